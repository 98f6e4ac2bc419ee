/* A client whose plain variables are ordered by the library alone, so ThreadSanitizer must find no
 * race: one molecule comes before the next, and a close comes before the calls that it cancels. */
#include <assert.h>
#include <h2osync.h>
#include <pthread.h>
#include <stddef.h>

enum { THREADS = 3, ROUNDS = 200 };

struct shared {
    struct h2osync *sync;
    int molecules, closing;
};

static void nothing(void *argument)
{
    (void)argument;
}

static void count(void *argument)
{
    ((struct shared *)argument)->molecules++;
}

static void *carbon(void *argument)
{
    struct shared *shared = argument;
    while (h2osync_join(shared->sync, "C", count, shared) == 0)
        continue;
    assert(shared->closing);
    return NULL;
}

int main(void)
{
    struct shared shared = { .sync = h2osync_new("CO") };
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, carbon, &shared);
    for (int i = 0; i < ROUNDS; i++)
        h2osync_oxygen(shared.sync, nothing, NULL);
    shared.closing = 1;
    h2osync_close(shared.sync);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert(shared.molecules == ROUNDS);
    h2osync_free(shared.sync);
    return 0;
}
