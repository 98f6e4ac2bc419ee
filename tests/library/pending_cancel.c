/* A client whose callbacks reach a cancellation point while a cancel is pending. Each call must
 * finish, and the cancel must take effect afterwards. */
#include <assert.h>
#include <h2osync.h>
#include <pthread.h>
#include <stddef.h>

enum call { JOIN, SUBMIT, CLOSE, FREE, CALLS };

struct trial {
    enum call call;
    struct h2osync *sync;
    int callbacks, returned;
};

static void callback(void *argument)
{
    pthread_testcancel();
    ((struct trial *)argument)->callbacks++;
}

static void *call_while_cancelled(void *argument)
{
    struct trial *trial = argument;
    pthread_cancel(pthread_self());
    if (trial->call == JOIN)
        h2osync_oxygen(trial->sync, callback, trial);
    else if (trial->call == SUBMIT)
        h2osync_submit(trial->sync, "O", callback, NULL, trial);
    else if (trial->call == CLOSE)
        h2osync_close(trial->sync);
    else
        h2osync_free(trial->sync);
    trial->returned = 1;
    pthread_testcancel();
    return NULL;
}

int main(void)
{
    for (enum call call = JOIN; call < CALLS; call++) {
        struct trial trial = { .call = call, .sync = h2osync_new("H2O") };
        for (int i = 0; i < 2; i++)
            h2osync_submit(trial.sync, "H", callback, callback, &trial);
        pthread_t thread;
        void *result = NULL;
        pthread_create(&thread, NULL, call_while_cancelled, &trial);
        pthread_join(thread, &result);
        assert(trial.returned && result == PTHREAD_CANCELED);
        assert(trial.callbacks == (call <= SUBMIT ? 3 : 2));
        if (call != FREE)
            h2osync_free(trial.sync);
    }

    /* A caller that had turned cancellation off finds it still off. */
    struct trial trial = { .sync = h2osync_new("He") };
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    h2osync_join(trial.sync, "He", callback, &trial);
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &state);
    assert(state == PTHREAD_CANCEL_DISABLE);
    h2osync_free(trial.sync);
    return 0;
}
