/* libh2osync on real threads. The kernel picks the schedule, so these assert what holds for all. */
#include "support/test.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "h2osync/h2osync.h"
#include "h2osync/park.h"

enum way { JOINS, HAS_DEADLINE, SUBMITS };

struct trial {
    struct h2osync *sync;
    atomic_int begun, ended, overlaps, cancelled;
    char *printed;
};

struct caller {
    struct trial *trial;
    const char *element;
    enum way way;
    int64_t patience;
    pthread_t thread;
    bool own_thread;
    int result, releases; /* plain, so that a release unordered with its call is a race */
};

static void bond(void *argument)
{
    struct caller *caller = argument;
    struct trial *trial = caller->trial;
    const int place = atomic_fetch_add(&trial->begun, 1);
    trial->overlaps += trial->ended < place / 3 * 3;
    trial->printed[place] = *caller->element;
    caller->releases++;
    caller->own_thread = pthread_equal(pthread_self(), caller->thread);
    sched_yield();
    trial->ended++;
}

static void cancel(void *argument)
{
    ((struct caller *)argument)->trial->cancelled++;
}

static void *call(void *argument)
{
    struct caller *caller = argument;
    struct h2osync *sync = caller->trial->sync;
    const struct timespec deadline = clock_span(clock_now() + caller->patience);
    caller->thread = pthread_self();
    if (caller->way == SUBMITS)
        caller->result = h2osync_submit(sync, caller->element, bond, cancel, caller);
    else
        caller->result = h2osync_join_until(sync, caller->element, bond, caller,
                                            caller->way == JOINS ? NULL : &deadline);
    return NULL;
}

static void open_trial(struct trial *trial, int atoms)
{
    *trial =
        (struct trial){ .sync = h2osync_new("H2O"), .printed = memory_new((size_t)atoms + 1, 1) };
    assert_non_null(trial->sync);
}

static void close_trial(struct trial *trial)
{
    h2osync_free(trial->sync);
    assert_int_equal(trial->overlaps, 0);
    assert_int_equal(trial->begun % 3, 0);
    for (int i = 0; i < trial->begun; i += 3)
        assert_int_equal(trial->printed[i] + trial->printed[i + 1] + trial->printed[i + 2],
                         2 * 'H' + 'O');
    free(trial->printed);
}

/* Balanced atoms in a seeded order. With `mixed` they call in every way, and a close races them. */
static void run_crowd(uint64_t seed, int atoms, bool mixed)
{
    struct trial trial;
    open_trial(&trial, atoms);
    struct caller *callers = memory_new((size_t)atoms, sizeof *callers);
    pthread_t *threads = memory_new((size_t)atoms, sizeof *threads);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    const int close_at = mixed ? atoms / 2 + (int)(seed % (uint64_t)(atoms / 2)) : -1;
    for (int i = 0, oxygens = atoms / 3; i < atoms; i++) {
        const uint64_t draw = random_draw(seed, DRAW_TEST, (uint64_t)i);
        const bool oxygen = (int)(draw % (uint64_t)(atoms - i)) < oxygens;
        oxygens -= oxygen;
        callers[i] = (struct caller){ .trial = &trial,
                                      .element = oxygen ? "O" : "H",
                                      .way = mixed ? (enum way)((draw >> 32) % 3) : JOINS,
                                      .patience = (int64_t)((draw >> 40) % 300) };
        REQUIRE(pthread_create(&threads[i], &small, call, &callers[i]) == 0);
        if (i == close_at)
            h2osync_close(trial.sync);
    }
    for (int i = 0; i < atoms; i++)
        pthread_join(threads[i], NULL);

    int unreleased_submissions = 0;
    for (int i = 0; i < atoms; i++) {
        const struct caller *caller = &callers[i];
        if (caller->way == SUBMITS && caller->result == 0) {
            assert_in_range(caller->releases, 0, 1);
            unreleased_submissions += !caller->releases;
            continue;
        }
        assert_int_equal(caller->releases, caller->result == 0);
        assert_true(caller->result == 0 ? caller->own_thread : mixed);
        assert_true(caller->result == 0 || caller->result == ECANCELED ||
                    (caller->result == ETIMEDOUT && caller->way == HAS_DEADLINE));
        if (mixed && i > close_at)
            assert_int_equal(caller->result, ECANCELED);
    }
    assert_int_equal(trial.cancelled, unreleased_submissions);
    close_trial(&trial);
    pthread_attr_destroy(&small);
    free(callers);
    free(threads);
}

static void thousands_of_threads_in_random_order(void **state)
{
    (void)state;
    run_crowd(1, 3000, false);
}

static void close_and_deadlines_race_arrivals(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++)
        run_crowd(seed, 48, true);
}

static void first_come_is_first_served_and_a_deadline_harms_nobody(void **state)
{
    (void)state;
    struct trial trial;
    open_trial(&trial, 9);
    struct caller callers[9];
    static const char *const elements[] = { "H", "H", "H", "H", "H", "H", "O", "O", "O" };
    for (int i = 0; i < 9; i++) {
        callers[i] = (struct caller){ .trial = &trial,
                                      .element = elements[i],
                                      .way = i == 1 ? HAS_DEADLINE : SUBMITS };
        call(&callers[i]);
        assert_int_equal(callers[i].result, i == 1 ? ETIMEDOUT : 0);
        if (i == 6)
            assert_true(callers[0].releases && callers[2].releases && !callers[3].releases);
    }
    assert_true(!callers[1].releases && callers[4].releases && !callers[5].releases);
    close_trial(&trial);
    assert_int_equal(trial.cancelled, 2);
}

static void nothing(void *argument)
{
    (void)argument;
}

static void *join_as_hydrogen(void *sync)
{
    return h2osync_hydrogen(sync, nothing, NULL) == 0 ? sync : NULL;
}

static void *give_up_soon(void *sync)
{
    const struct timespec deadline = clock_span(clock_now() + 2000);
    h2osync_join_until(sync, "H", nothing, NULL, &deadline);
    return NULL;
}

/* Waiters share a futex by their place in the queue, which a deadline shifts; and those far back
 * have none to share. A lost wake-up would hang this. */
static void a_waiter_is_woken_wherever_it_stood(void **state)
{
    (void)state;
    enum { WAITERS = 12 };
    static const int depths[] = { 0, 1, 2 * SHARED_FUTEXES - WAITERS / 2, 4 * SHARED_FUTEXES };
    struct h2osync *sync = h2osync_new("H2O");
    for (size_t d = 0; d < ARRAY_LEN(depths); d++) {
        for (int i = 0; i < depths[d]; i++)
            h2osync_submit(sync, "H", nothing, NULL, NULL);
        pthread_t waiters[WAITERS], impatient[WAITERS];
        for (int i = 0; i < WAITERS; i++) {
            REQUIRE(pthread_create(&impatient[i], NULL, give_up_soon, sync) == 0);
            REQUIRE(pthread_create(&waiters[i], NULL, join_as_hydrogen, sync) == 0);
        }
        for (int i = 0; i < WAITERS; i++)
            pthread_join(impatient[i], NULL);
        if (depths[d] % 2)
            h2osync_submit(sync, "H", nothing, NULL, NULL);
        for (int i = 0; i < (depths[d] + 1 + WAITERS) / 2; i++)
            assert_int_equal(h2osync_oxygen(sync, nothing, NULL), 0);
        for (int i = 0; i < WAITERS; i++) {
            void *served = NULL;
            pthread_join(waiters[i], &served);
            assert_non_null(served);
        }
    }
    h2osync_free(sync);
}

static void close_from_release(void *argument)
{
    bond(argument);
    h2osync_close(((struct caller *)argument)->trial->sync);
}

/* That the release can close also shows that no lock is held. */
static void a_begun_molecule_finishes_after_close(void **state)
{
    (void)state;
    struct trial trial;
    open_trial(&trial, 5);
    struct caller hydrogen = { .trial = &trial, .element = "H" },
                  oxygen = { .trial = &trial, .element = "O" };
    for (int i = 0; i < 3; i++)
        assert_int_equal(h2osync_submit(trial.sync, "H", close_from_release, cancel, &hydrogen), 0);
    assert_int_equal(h2osync_oxygen(trial.sync, bond, &oxygen), 0);
    assert_int_equal(trial.ended, 3);
    assert_int_equal(trial.cancelled, 1);
    assert_int_equal(h2osync_hydrogen(trial.sync, bond, &hydrogen), ECANCELED);
    close_trial(&trial);
}

static sem_t handled;

static void note_signal(int number)
{
    (void)number;
    sem_post(&handled);
}

static void a_signal_does_not_interrupt_a_wait(void **state)
{
    (void)state;
    struct trial trial;
    open_trial(&trial, 3);
    sem_init(&handled, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = note_signal }, NULL);
    struct caller waiter = { .trial = &trial, .element = "O" },
                  other = { .trial = &trial, .element = "H", .way = SUBMITS };
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, call, &waiter) == 0);
    for (int i = 0; i < 2000; i++) {
        pthread_kill(thread, SIGUSR1);
        sched_yield();
    }
    assert_int_equal(trial.begun, 0);
    call(&other);
    call(&other);
    pthread_join(thread, NULL);
    assert_int_equal(waiter.result, 0);
    assert_int_equal(sem_trywait(&handled), 0);
    close_trial(&trial);
}

static void measure_heap(void *in_use)
{
    *(size_t *)in_use = mallinfo2().uordblks;
}

static void a_join_allocates_nothing_however_long_the_stream(void **state)
{
    (void)state;
    struct h2osync *sync = h2osync_new("He");
    size_t before, during = 0;
    measure_heap(&before);
    for (int i = 0; i < 20000; i++) {
        assert_int_equal(h2osync_join(sync, "He", measure_heap, &during), 0);
        assert_int_equal(during, before);
    }
    h2osync_free(sync);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    static const char *const formulas[] = { NULL, "", "H20", "H0", "2H", "H65", "D4,R4", "nacl" };
    for (size_t i = 0; i < ARRAY_LEN(formulas); i++) {
        errno = 0;
        assert_null(h2osync_new(formulas[i]));
        assert_int_equal(errno, EINVAL);
    }
    struct h2osync *sync = h2osync_new("CO2");
    assert_int_equal(h2osync_hydrogen(sync, bond, NULL), EINVAL);
    assert_int_equal(h2osync_join(sync, "", bond, NULL), EINVAL);
    assert_int_equal(h2osync_join(sync, NULL, bond, NULL), EINVAL);
    assert_int_equal(h2osync_submit(sync, "C", NULL, NULL, NULL), EINVAL);
    assert_int_equal(h2osync_join_until(sync, "C", bond, NULL, &(struct timespec){ 0, -1 }),
                     EINVAL);
    assert_int_equal(h2osync_join_until(sync, "C", bond, NULL, &(struct timespec){ -1, 0 }),
                     ETIMEDOUT);
    h2osync_free(sync);
    h2osync_free(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_of_threads_in_random_order),
        cmocka_unit_test(close_and_deadlines_race_arrivals),
        cmocka_unit_test(first_come_is_first_served_and_a_deadline_harms_nobody),
        cmocka_unit_test(a_waiter_is_woken_wherever_it_stood),
        cmocka_unit_test(a_begun_molecule_finishes_after_close),
        cmocka_unit_test(a_signal_does_not_interrupt_a_wait),
        cmocka_unit_test(a_join_allocates_nothing_however_long_the_stream),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
