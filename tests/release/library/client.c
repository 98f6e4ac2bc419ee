/* A program written against the released header. It calls every function, and
 * exits 0 if each does what that header says. */
#include "h2osync.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(claim) check(claim, #claim)

struct counts {
    struct h2osync *sync;
    atomic_int released, cancelled;
};

static void check(int holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "false: %s\n", claim);
        exit(EXIT_FAILURE);
    }
}

static void release(void *counts)
{
    ((struct counts *)counts)->released++;
}

static void cancel(void *counts)
{
    ((struct counts *)counts)->cancelled++;
}

static void *hydrogen(void *argument)
{
    struct counts *counts = argument;
    CHECK(h2osync_hydrogen(counts->sync, release, counts) == 0);
    return NULL;
}

int main(void)
{
    CHECK(h2osync_new("") == NULL && errno == EINVAL);
    struct h2osync *sync = h2osync_new("H2O");
    CHECK(sync != NULL);
    struct counts counts = { .sync = sync };

    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, hydrogen, &counts) == 0);
    CHECK(h2osync_oxygen(sync, release, &counts) == 0);
    for (int i = 0; i < 2; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(counts.released == 3);

    struct timespec now;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    CHECK(h2osync_join_until(sync, "O", release, &counts, &now) == ETIMEDOUT);
    CHECK(h2osync_join(sync, "C", release, &counts) == EINVAL);
    CHECK(h2osync_submit(sync, "H", release, cancel, &counts) == 0);
    CHECK(h2osync_submit(sync, "H", release, NULL, &counts) == 0);
    CHECK(counts.released == 3);
    CHECK(h2osync_join(sync, "O", release, &counts) == 0);
    CHECK(counts.released == 6);

    CHECK(h2osync_submit(sync, "O", release, cancel, &counts) == 0);
    h2osync_close(sync);
    h2osync_close(sync);
    CHECK(h2osync_hydrogen(sync, release, &counts) == ECANCELED);
    CHECK(h2osync_submit(sync, "H", release, cancel, &counts) == ECANCELED);
    h2osync_free(sync);
    h2osync_free(NULL);
    CHECK(counts.released == 6 && counts.cancelled == 1);
    return EXIT_SUCCESS;
}
