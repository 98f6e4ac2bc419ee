/* libh2osync against the fastest textbook design, own-permit on libc's semaphores and barrier,
 * with threads that rejoin in a loop. assets/docs/benchmarks.md has the method.
 * Exits 1 if a figure misses its target. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/spawn.h"
#include "h2osync/h2osync.h"
#include "support/figure.h"
#include "support/test.h"

enum { ROUNDS = 5, WARM_UP = 200 * MILLISECOND, WINDOW = 500 * MILLISECOND };
enum design { OWN_PERMIT, JOIN, SUBMIT };

struct arena {
    enum design design;
    struct h2osync *sync;
    sem_t gate[2];
    pthread_barrier_t gathered, start;
    _Alignas(64) _Atomic uint64_t releases; /* the oxygens among them are in the high half */
};

struct speed {
    double rate;     /* molecules a second */
    double switches; /* context switches for each molecule */
};

struct runner {
    struct arena *arena;
    int oxygen;
};

/* After each third release there must have been exactly one oxygen to a molecule. */
static void bond(void *argument)
{
    const struct runner *runner = argument;
    const uint64_t step = 1 + ((uint64_t)runner->oxygen << 32);
    const uint64_t total = atomic_fetch_add(&runner->arena->releases, step) + step;
    if ((uint32_t)total % 3 == 0 && total >> 32 != (uint32_t)total / 3)
        abort();
}

static void *rejoin(void *argument)
{
    struct runner *runner = argument;
    struct arena *arena = runner->arena;
    struct runner hydrogen = { arena, 0 }, oxygen = { arena, 1 };
    pthread_barrier_wait(&arena->start);
    for (;;)
        if (arena->design == OWN_PERMIT) {
            sem_wait(&arena->gate[runner->oxygen]);
            pthread_barrier_wait(&arena->gathered);
            bond(runner);
            sem_post(&arena->gate[runner->oxygen]);
        } else if (arena->design == JOIN) {
            h2osync_join(arena->sync, runner->oxygen ? "O" : "H", bond, runner);
        } else {
            h2osync_submit(arena->sync, "H", bond, NULL, &hydrogen);
            h2osync_submit(arena->sync, "O", bond, NULL, &oxygen);
            h2osync_submit(arena->sync, "H", bond, NULL, &hydrogen);
        }
    return NULL;
}

static void pass_time(int64_t micros)
{
    const struct timespec span = clock_span(micros);
    nanosleep(&span, NULL);
}

static long switches_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

static struct speed count_molecules(enum design design, int threads)
{
    static struct arena arena;
    arena.design = design;
    arena.sync = h2osync_new("H2O");
    sem_init(&arena.gate[0], 0, 2);
    sem_init(&arena.gate[1], 0, 1);
    pthread_barrier_init(&arena.gathered, NULL, 3);
    pthread_barrier_init(&arena.start, NULL, (unsigned)threads + 1);
    spawn_expect_many();
    static struct runner runners[2];
    for (int i = 0; i < threads; i++) {
        pthread_t thread;
        struct runner *runner = &runners[i % 3 == 2];
        if (!runner->arena)
            *runner = (struct runner){ &arena, i % 3 == 2 };
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 64 << 10);
        REQUIRE(pthread_create(&thread, &small, rejoin, runner) == 0);
    }
    pthread_barrier_wait(&arena.start);
    pass_time(WARM_UP);
    const long switches_before = switches_so_far();
    const int64_t began = clock_now();
    const uint32_t before = (uint32_t)atomic_load(&arena.releases);
    pass_time(WINDOW);
    const double molecules = ((uint32_t)atomic_load(&arena.releases) - before) / 3.0;
    const double seconds = (double)(clock_now() - began) / SECOND;
    return (struct speed){ molecules / seconds,
                           (double)(switches_so_far() - switches_before) / molecules };
}

/* In a process of its own, which is the only way to end threads that are inside a barrier. */
static struct speed measure(enum design design, int threads)
{
    int channel[2];
    struct speed result = { 0, 0 };
    REQUIRE(pipe(channel) == 0);
    const pid_t child = fork();
    if (child == 0) {
        result = count_molecules(design, threads);
        _exit(write(channel[1], &result, sizeof result) != sizeof result);
    }
    close(channel[1]);
    if (read(channel[0], &result, sizeof result) != sizeof result)
        test_fail("a run of %d threads made a malformed molecule, or died", threads);
    close(channel[0]);
    waitpid(child, NULL, 0);
    return result;
}

/* The ratio is of rates, to the baseline's. With `most_switches` 0, switches have no target. */
static bool compare(const char *what, enum design design, int threads, double least_ratio,
                    double most_switches)
{
    double rates[2][ROUNDS], switches[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int ours = 0; ours < 2; ours++) {
            const struct speed speed =
                ours ? measure(design, threads) : measure(OWN_PERMIT, threads < 3 ? 3 : threads);
            rates[ours][round] = speed.rate;
            switches[ours][round] = speed.switches;
        }
    const double our = figure_median(rates[1], ROUNDS), their = figure_median(rates[0], ROUNDS);
    bool met = figure_at_least(what, our / their, least_ratio, "x",
                               test_format("%.0f molecules a second against %.0f", our, their));
    if (most_switches > 0)
        met &= figure_at_most(
            "  switches a molecule", figure_median(switches[1], ROUNDS), most_switches, "",
            test_format("own-permit makes %.2f", figure_median(switches[0], ROUNDS)));
    return met;
}

/* Three threads on two cores need one switch for each molecule. In a longer queue every atom has to
 * give up its core, which makes three. */
int main(void)
{
    bool met = compare("join, 3 threads", JOIN, 3, 1, 1.1);
    met &= compare("join, 30 threads", JOIN, 30, 1, 3.3);
    met &= compare("join, 300 threads", JOIN, 300, 1, 0);
    met &= compare("join, 3,000 threads", JOIN, 3000, 1, 3.3);
    met &= compare("submit, 1 thread", SUBMIT, 1, 50, 0);
    met &= compare("submit, 3 threads", SUBMIT, 3, 1, 0);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
