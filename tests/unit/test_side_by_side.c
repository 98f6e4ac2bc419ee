/* Two strategies stepped together, and the lines in which they differ. */
#include "support/test.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "strategies/catalog.h"
#include "support/recording.h"
#include "ui/scene/scene.h"
#include "ui/session/line_diff.h"
#include "ui/session/session.h"

enum { MOST_ROUNDS = 2000 };

#define MONITOR_PACE "wakeup: fifo\ndelays: {arrival: 1.6s, step: 100ms, bond: 400ms}\n"

static struct session *open_pair(const char *yaml, const char *first, const char *second)
{
    struct scenario *scenario = recording_scenario(yaml);
    struct error error;
    scenario_set_strategy(scenario, first);
    /* Set directly, so that a test may put a strategy beside itself. */
    scenario->compare = memory_string(second);
    struct session *session = session_open(scenario, &(struct session_options){ 0 }, &error);
    if (!session)
        test_fail("%s", error.text);
    return session;
}

static bool step(struct session *session, enum request_kind kind)
{
    struct error error;
    const enum step_result result = session_step(session, kind, &error);
    if (result == STEPPED_FAILED)
        test_fail("%s", error.text);
    return result == STEPPED;
}

static void finish(struct session *session)
{
    for (int rounds = 0; step(session, REQUEST_CLOCK); rounds++)
        assert_true(rounds < MOST_ROUNDS);
}

static const struct scene_status *status_of(const struct session *side)
{
    return scene_status(session_scene(side));
}

static void expect_same_story(const struct session *got, const struct session *wanted)
{
    const struct scene *a = session_scene(got), *b = session_scene(wanted);
    assert_int_equal(scene_line_count(a), scene_line_count(b));
    for (uint64_t i = 0; i < scene_line_count(a); i++)
        if (scene_line(a, i))
            assert_string_equal(scene_line(a, i)->text, scene_line(b, i)->text);
}

static char *random_scenario(uint64_t seed)
{
    return test_format("{seed: %" PRIu64 ", spurious: %s, arrivals: [{atoms: HHHHHOO, shuffle: "
                       "true}], delays: {arrival: %dms, jitter: %dms}}",
                       seed, seed % 3 ? "false" : "true", (int)(seed % 4) * 200,
                       (int)(seed % 2) * 500);
}

static size_t strategy_count(void)
{
    size_t count = 1;
    while (catalog_at(count))
        count++;
    return count;
}

/* Otherwise a difference on screen might come from the stepping, and not from the design. */
static void a_strategy_beside_itself_does_the_same(void **state)
{
    (void)state;
    for (size_t i = 0; i < strategy_count(); i++) {
        char *yaml = random_scenario(i);
        struct session *session = open_pair(yaml, catalog_at(i)->name, catalog_at(i)->name);
        while (step(session, REQUEST_CLOCK)) {
            assert_int_equal(status_of(session)->step, status_of(session_second(session))->step);
            assert_false(session_status(session).parted);
        }
        expect_same_story(session, session_second(session));
        session_close(session);
        free(yaml);
    }
}

static void the_first_runs_as_it_would_alone_and_the_second_runs_to_its_end(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        const struct strategy *first =
            catalog_at(random_draw(seed, DRAW_TEST, 0) % strategy_count());
        const struct strategy *second = catalog_at(seed % strategy_count());
        char *yaml = random_scenario(seed);
        struct session *pair = open_pair(yaml, first->name, second->name);
        struct session *alone = open_pair(yaml, first->name, NULL);
        for (int64_t before = 0; step(pair, REQUEST_CLOCK); before = session_status(pair).micros) {
            assert_true(session_status(pair).micros >= before);
            assert_memory_equal(status_of(pair)->arrived, status_of(session_second(pair))->arrived,
                                sizeof status_of(pair)->arrived);
        }
        finish(alone);
        expect_same_story(pair, alone);
        assert_true(status_of(session_second(pair))->at_rest);
        if (second->correct)
            assert_int_equal(status_of(session_second(pair))->broken, RULE_COUNT);
        session_close(pair);
        session_close(alone);
        free(yaml);
    }
}

static void the_runs_pause_where_the_verdicts_part(void **state)
{
    static const struct {
        const char *yaml, *broken, *sound;
        enum rule rule;
        const char *line; /* that only the broken one has */
    } pairs[] = {
        { MONITOR_PACE "arrivals: HHHHHO", "if-not-while", "eager", RULE_COMPOSITION, "if \\(" },
        { MONITOR_PACE "arrivals: [HHHHO, {atoms: O, after: 3s}]", "lost-wakeup", "eager",
          RULE_PROGRESS, "cond_signal" },
        { "delays: {arrival: 2s}\narrivals: HHHHOO", "early-permit", "own-permit", RULE_COMPOSITION,
          "barrier_wait" },
    };
    (void)state;
    for (size_t i = 0; i < 2 * ARRAY_LEN(pairs); i++) {
        const bool swapped = i % 2;
        const char *names[] = { pairs[i / 2].broken, pairs[i / 2].sound };
        struct session *session = open_pair(pairs[i / 2].yaml, names[swapped], names[!swapped]);
        const struct session *sides[] = { session, session_second(session) };
        while (session_stop(session) != STOP_PAUSE)
            assert_true(step(session, REQUEST_CLOCK));
        assert_true(session_status(session).parted);
        assert_int_equal(status_of(sides[swapped])->broken, pairs[i / 2].rule);
        if (pairs[i / 2].rule == RULE_PROGRESS && !swapped)
            assert_int_equal(scene_verdict(session_scene(sides[1])).molecules, 2);
        finish(session);
        assert_int_equal(status_of(sides[!swapped])->broken, RULE_COUNT);

        const struct session_source source = session_source(sides[swapped]);
        char marked[1024] = "";
        const char *text = source.text;
        for (int line = 1; *text; line++, text += strcspn(text, "\n") + 1)
            if (source.differs[line])
                text_append(marked, sizeof marked, "%.*s\n", (int)strcspn(text, "\n"), text);
        assert_matches(marked, pairs[i / 2].line);
        assert_no_match(marked, "Flaw|release|#include");
        session_close(session);
    }
}

/* The schedule brings O1 first and holds H1 back, and its last moves fit only no-sync. */
static void the_second_follows_a_schedule_as_far_as_it_can(void **state)
{
    (void)state;
    struct session *session =
        open_pair("{strategy: no-sync, arrivals: HHO, schedule: O1 H1 H2 H2 H2 O1 O1 H1 H1}",
                  "no-sync", "own-permit");
    for (int i = 0; i < 5; i++)
        assert_true(step(session, REQUEST_CLOCK));
    const struct scene *second = session_scene(session_second(session));
    assert_true(scene_namesake(second, (struct actor){ .number = 2 })->asleep);
    assert_int_equal(scene_namesake(second, (struct actor){ .number = 1 })->op, OP_SEM_WAIT);
    finish(session);
    assert_int_equal(scene_verdict(session_scene(session_second(session))).molecules, 1);
    session_close(session);
}

static void a_second_with_more_steps_keeps_up_with_an_endless_run(void **state)
{
    static const char *const delays[] = { "{arrival: 100ms}", "{arrival: 0, step: 0, bond: 0}" };
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(delays); i++) {
        char *yaml =
            test_format("{arrivals: [{atoms: HHO, repeat: forever}], delays: %s}", delays[i]);
        struct session *session = open_pair(yaml, "no-sync", "own-permit");
        for (int round = 0; round < 2000; round++)
            assert_true(step(session, REQUEST_CLOCK));
        const uint64_t made = scene_verdict(session_scene(session_second(session))).molecules;
        assert_true(3 * made + 140 >= session_status(session).arrivals);
        session_close(session);
        free(yaml);
    }
}

static void rewinding_and_requests_act_on_both(void **state)
{
    (void)state;
    struct session *session = open_pair("arrivals: HHHO", "early-permit", "barrier");
    uint64_t steps[MOST_ROUNDS][2];
    size_t rounds = 0;
    do {
        steps[rounds][0] = status_of(session)->step;
        steps[rounds++][1] = status_of(session_second(session))->step;
    } while (step(session, REQUEST_CLOCK));
    for (const size_t half = rounds / 2; --rounds > half;) {
        assert_true(session_step_back(session));
        assert_int_equal(status_of(session)->step, steps[rounds - 1][0]);
        assert_int_equal(status_of(session_second(session))->step, steps[rounds - 1][1]);
    }

    struct error error;
    const struct request add = { REQUEST_ADD, .element = 1 };
    const struct request retime = { REQUEST_DELAYS, .delays = { .step = 7 } };
    assert_false(
        session_request(session, (struct request){ REQUEST_THREAD, .thread.number = 9 }, &error));
    assert_true(session_status(session).step < session_status(session).last_step);
    assert_true(session_request(session, retime, &error) && session_request(session, add, &error));
    finish(session);
    assert_true(session_shut_down(session, &error));
    finish(session);
    for (int side = 0; side < 2; side++) {
        const struct session *each = side ? session_second(session) : session;
        assert_int_equal(status_of(each)->arrived[1], 2);
        assert_int_equal(session_status(each).delays.step, 7);
        assert_true(status_of(each)->ended);
    }

    assert_true(session_restart(session, &error));
    assert_int_equal(status_of(session_second(session))->step, 0);
    assert_true(session_switch_strategy(session, "baton", &error));
    assert_string_equal(session_source(session_second(session)).strategy, "barrier");
    assert_false(session_compare(session, "baton", &error));
    assert_true(session_compare(session, NULL, &error));
    assert_null(session_second(session));
    session_close(session);
}

static void only_code_counts_as_a_difference(void **state)
{
    static const char *const cases[][4] = {
        { "a;\nb;\nc;", "a;\nx;\nb;\nc;", "...", ".*.." },
        { "a; /* one\ntwo */ b;\n", "\n  a ; // three\nb;", "..", "..." },
        { "p(\"a b\");\nq(\"/*\");\nr;", "p(\"ab\");\nq(\"/*\");\ns;", "*.*", "*.*" },
        { "c = '\"'; // x\nd;", "c = '\"';\nd;", "..", ".." },
        { "a;\nb;\nc;\nd;", "b;\nc;\nd;\na;", "*...", "...*" },
        { "", "a;", ".", "*" },
    };
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        bool *differs[2];
        line_diff(cases[i], differs);
        for (int side = 0; side < 2; side++) {
            char marks[8] = "";
            for (size_t line = 0; cases[i][2 + side][line]; line++)
                marks[line] = differs[side][line + 1] ? '*' : '.';
            assert_string_equal(marks, cases[i][2 + side]);
            free(differs[side]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strategy_beside_itself_does_the_same),
        cmocka_unit_test(the_first_runs_as_it_would_alone_and_the_second_runs_to_its_end),
        cmocka_unit_test(the_runs_pause_where_the_verdicts_part),
        cmocka_unit_test(the_second_follows_a_schedule_as_far_as_it_can),
        cmocka_unit_test(a_second_with_more_steps_keeps_up_with_an_endless_run),
        cmocka_unit_test(rewinding_and_requests_act_on_both),
        cmocka_unit_test(only_code_counts_as_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
