/* The machine's primitives and the stepper's choices, seen through the events of small runs. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "strategies/sync/strategy.h"
#include "support/recording.h"
#include "support/threads.h"

struct water {
    mutex_t lock;
    cond_t ready;
    sem_t permits;
};

static void init(struct water *water)
{
    sem_init(&water->permits, 0, 0);
}

static void oxygen_posts(struct water *water, struct atom *me)
{
    if (me->element == 0)
        sem_wait(&water->permits);
    else
        sem_post(&water->permits);
}

static void oxygen_signals(struct water *water, struct atom *me)
{
    mutex_lock(&water->lock);
    if (me->element == 0)
        cond_wait(&water->ready, &water->lock);
    else
        cond_signal(&water->ready);
    mutex_unlock(&water->lock);
}

static void oxygen_broadcasts(struct water *water, struct atom *me)
{
    if (me->element == 0)
        oxygen_signals(water, me);
    else
        cond_broadcast(&water->ready);
}

/* The log, for the caller to free. `join` may be NULL for the scenario's own strategy. */
static char *log_of(void (*join)(struct water *, struct atom *), const char *yaml)
{
    const struct program program = { .size = sizeof(struct water), .init = init, .join = join };
    struct recording *recording = recording_open(yaml, join ? &program : NULL);
    recording_finish(recording);
    char *log = memory_string(recording->log);
    recording_free(recording);
    return log;
}

static void expect_log(void (*join)(struct water *, struct atom *), const char *yaml,
                       const char *present, const char *absent)
{
    char *log = log_of(join, yaml);
    assert_matches(log, present);
    if (absent)
        assert_no_match(log, absent);
    free(log);
}

static void a_post_wakes_the_sleeper_that_wakeup_names(void **state)
{
    (void)state;
    expect_log(oxygen_posts, "{arrivals: HHHO, wakeup: fifo}", "wake O1 H1", "wake O1 H[23]");
    expect_log(oxygen_posts, "{arrivals: HHHO, wakeup: lifo}", "wake O1 H3", "wake O1 H[12]");
    expect_log(oxygen_posts,
               "{arrivals: HHHO, wakeup: lifo, schedule: [H1, H1, H2, H2, H3, H3, O1, O1>H2]}",
               "leave H2", "wake O1 H[13]");
}

static void a_newcomer_can_take_the_permit_of_a_woken_thread(void **state)
{
    (void)state;
    expect_log(oxygen_posts, "{arrivals: HOH, schedule: [H1, H1, O1, O1, H2, H2, H1]}",
               "^7 [0-9]+ wait H1", "leave H1");
}

static void a_mutex_admits_one_and_hands_on(void **state)
{
    (void)state;
    expect_log(oxygen_signals, "{arrivals: OO, schedule: [O1, O2, O1, O2, O1, O1]}",
               "^4 [0-9]+ wait O2 O2 lock\n.*\n.*\n6 [0-9]+ wake O1 O2 unlock", NULL);
}

static void a_signal_wakes_one_and_is_not_remembered(void **state)
{
    (void)state;
    expect_log(oxygen_signals, "{arrivals: HHO, wakeup: fifo}", "call H1 H1 relock", "leave H2");
    expect_log(oxygen_signals, "{arrivals: OH}", "cancel H1", "wake");
    expect_log(oxygen_broadcasts, "{arrivals: HHO}", "wake O1 H1.*\n.*wake O1 H2", NULL);
}

static void a_condition_wakes_for_no_reason_only_when_asked(void **state)
{
    (void)state;
    expect_log(oxygen_signals, "{arrivals: H, schedule: [H1, H1, H1, H1~]}", "leave H1", NULL);
    expect_log(oxygen_signals, "{arrivals: HHHHHHHHHHHH, spurious: true}", "leave H", NULL);
    expect_log(oxygen_signals, "{arrivals: HHHHHHHHHHHH}", "cancel H12", "leave");
}

static void a_barrier_runs_its_action_before_it_opens_and_is_reusable(void **state)
{
    (void)state;
    char *log = log_of(NULL, "arrivals: HHOHHO");
    const char *open = strstr(log, "barrier-open");
    assert_non_null(open);
    assert_true(strstr(log, "sem-post") < open && open < strstr(log, "leave"));
    assert_matches(log, "leave O2");
    free(log);
}

static void the_clock_follows_the_delays(void **state)
{
    (void)state;
    const char *yaml = "{delays: {arrival: 1s, step: 10ms, bond: 500ms},"
                       " arrivals: [HH, {atoms: O, after: 3s}]}";
    expect_log(NULL, yaml, "^1 0 arrive H1.*\n2 10 call H1", NULL);
    expect_log(NULL, yaml, " 4000 arrive O1", NULL);
    expect_log(NULL, yaml, " 4530 bond-end O1", NULL);
}

static void the_seed_alone_decides_a_run(void **state)
{
    (void)state;
#define CROWD_OF(seed)                                                                             \
    "{seed: " #seed ", delays: {jitter: 90ms}, arrivals: [{atoms: HHO, repeat: 9, shuffle: "       \
    "true}]}"
    char *first = log_of(NULL, CROWD_OF(7)), *again = log_of(NULL, CROWD_OF(7));
    char *other = log_of(NULL, CROWD_OF(8));
    assert_string_equal(first, again);
    assert_string_not_equal(first, other);
    free(first);
    free(again);
    free(other);
}

static void each_waiting_atom_is_a_real_thread(void **state)
{
    (void)state;
    struct recording *recording = recording_open("arrivals: HHHHH", NULL);
    struct error error;
    while (recording->run->handle(recording->run, &(struct request){ .kind = REQUEST_CLOCK },
                                  &error) == STEPPED)
        continue;
    char *names = threads_read(getpid(), "comm");
    assert_matches(names, "^H1\nH2\nH3\nH4\nH5$");
    free(names);
    assert_int_equal(recording_finish(recording)->leftover[0], 5);
    assert_matches(recording->log, "cancel H5.*\n.* end ");
    recording_free(recording);
}

static void a_stream_does_not_outrun_the_threads(void **state)
{
    (void)state;
    char *log = log_of(NULL, "{delays: {arrival: 0}, arrivals: [{atoms: HHO, repeat: 60}]}");
    int alive = 0, most = 0;
    char *rest = NULL;
    for (char *line = strtok_r(log, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        alive += (strstr(line, "arrive") != NULL) - (strstr(line, "leave") != NULL);
        most = alive > most ? alive : most;
    }
    assert_int_equal(most, 64);
    assert_int_equal(alive, 0);
    free(log);
}

static void an_impossible_step_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "H2", "step 1 .*H2 cannot arrive before H1" },
        { "O1, O2", "O2 is not among the arrivals" },
        { "H1, H1, H1, H1", "step 4 .*H1 is asleep" },
        { "H1, H1~", "not waiting on a condition" },
        { "H1, H1>H2", "H2 is not asleep" },
        { "T1", "T1 has not started" },
        { "close, H1", "shut down" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *yaml = test_format("{arrivals: HHO, schedule: [%s]}", cases[i][0]);
        struct recording *recording = recording_open(yaml, NULL);
        const atomic_bool never = false;
        struct error error;
        assert_false(run_to_end(recording->run, &never, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_matches(error.text, cases[i][1]);
        recording_free(recording);
        free(yaml);
    }
}

/* In other calls, the same argument is a size, an element or a barrier's action. */
static void only_a_wait_can_be_timed(void **state)
{
    (void)state;
    static const enum op waits[] = { OP_SEM_WAIT, OP_LOCK, OP_RDLOCK, OP_WRLOCK, OP_COND_WAIT };
    static const enum op others[] = { OP_READ, OP_WRITE, OP_ATOMIC, OP_BOND_BEGIN,
                                      OP_BARRIER_WAIT };
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        assert_true(call_is_timed(&(struct call){ .op = waits[i], .argument = CALL_TIMED }));
        assert_false(call_is_timed(&(struct call){ .op = waits[i] }));
        assert_false(call_polls(&(struct call){ .op = others[i], .argument = CALL_TIMED }));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_post_wakes_the_sleeper_that_wakeup_names),
        cmocka_unit_test(a_newcomer_can_take_the_permit_of_a_woken_thread),
        cmocka_unit_test(a_mutex_admits_one_and_hands_on),
        cmocka_unit_test(a_signal_wakes_one_and_is_not_remembered),
        cmocka_unit_test(a_condition_wakes_for_no_reason_only_when_asked),
        cmocka_unit_test(a_barrier_runs_its_action_before_it_opens_and_is_reusable),
        cmocka_unit_test(the_clock_follows_the_delays),
        cmocka_unit_test(the_seed_alone_decides_a_run),
        cmocka_unit_test(each_waiting_atom_is_a_real_thread),
        cmocka_unit_test(a_stream_does_not_outrun_the_threads),
        cmocka_unit_test(an_impossible_step_is_named),
        cmocka_unit_test(only_a_wait_can_be_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
