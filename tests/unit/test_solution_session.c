/* A user's file under the screen's session: saving, branching and switching. */
#include "support/test.h"

#include <stdlib.h>

#include "engine/run/run.h"
#include "support/recording.h"
#include "support/scratch.h"
#include "ui/scene/scene.h"
#include "ui/session/session.h"

static struct solution *compile(const char *name)
{
    char *path = test_format("tests/solutions/%s.c", name), *diagnostics = NULL;
    struct error error;
    struct solution *solution = solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error);
    if (!solution)
        test_fail("%s", error.text);
    free(path);
    return solution;
}

static struct session *open_file(const struct solution *solution, const char *yaml)
{
    struct error error;
    struct session *session = session_open(
        recording_scenario(yaml), &(struct session_options){ .solution = solution }, &error);
    if (!session)
        test_fail("%s", error.text);
    return session;
}

/* Returns the last step. */
static uint64_t finish(struct session *session, enum request_kind kind)
{
    struct error error;
    for (enum step_result stepped = STEPPED; stepped == STEPPED;)
        if ((stepped = session_step(session, kind, &error)) == STEPPED_FAILED)
            test_fail("%s", error.text);
    return session_status(session).step;
}

static void save_and_load(struct session *session, const char *folder)
{
    struct error error;
    char *path = test_format("%s/saved.yaml", folder);
    if (!session_save(session, path, FILE_REPLACE, &error) || !session_load(session, path, &error))
        test_fail("%s", error.text);
    assert_string_equal(session_scenario(session)->strategy, STRATEGY_EXTERNAL);
    free(path);
}

static void a_saved_run_replays_its_crash(void **state)
{
    struct solution *solution = compile("crash_segfault");
    struct session *session = open_file(solution, "{strategy: external, arrivals: HHO}");
    const uint64_t last = finish(session, REQUEST_CLOCK);
    save_and_load(session, *state);
    assert_int_equal(session_scenario(session)->schedule_length, last);
    assert_int_equal(finish(session, REQUEST_CLOCK), last);
    assert_int_equal(scene_status(session_scene(session))->broken, RULE_CRASH);
    assert_int_equal(scene_status(session_scene(session))->broken_at, last);
    session_close(session);
    solution_free(solution);
}

static void pollers_rest_at_the_same_step_when_branched_and_saved(void **state)
{
    struct solution *solution = compile("warn_polling");
    struct session *session = open_file(solution, "{strategy: external, arrivals: HHHH}");
    struct error error;
    const uint64_t rest = finish(session, REQUEST_CLOCK);
    assert_true(scene_status(session_scene(session))->at_rest);
    assert_true(session_request(session, (struct request){ REQUEST_ADD, .element = 0, .micros = 0 },
                                &error));
    session_seek(session, rest);
    assert_true(session_request(session, (struct request){ REQUEST_ADD, .element = 1, .micros = 0 },
                                &error));
    const uint64_t last = finish(session, REQUEST_THREADS);

    save_and_load(session, *state);
    assert_int_equal(finish(session, REQUEST_CLOCK), last);
    assert_int_equal(scene_verdict(session_scene(session)).molecules, 1);
    session_close(session);
    solution_free(solution);
}

static void the_menu_leads_to_a_built_in_and_back(void **state)
{
    (void)state;
    struct solution *solution = compile("ok_barrier");
    struct session *session = open_file(solution, "{strategy: external, arrivals: HHO}");
    struct error error;

    assert_true(session_load(session, "third-hydrogen", &error));
    assert_string_equal(session_source(session).file, "ok_barrier.c");
    assert_true(session_switch_strategy(session, "monitor", &error));
    assert_string_equal(session_source(session).file, "monitor.c");
    const struct session_choice choice = session_choice(session, 0);
    assert_true(choice.own);
    assert_true(session_switch_strategy(session, choice.name, &error));
    assert_true(session_restart(session, &error));
    assert_matches(session_source(session).text, "h2oCreate");
    finish(session, REQUEST_CLOCK);
    assert_int_equal(scene_verdict(session_scene(session)).rules[RULE_RACE], RULE_OK);
    session_close(session);
    solution_free(solution);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_saved_run_replays_its_crash),
        SCRATCH_TEST(pollers_rest_at_the_same_step_when_branched_and_saved),
        cmocka_unit_test(the_menu_leads_to_a_built_in_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
