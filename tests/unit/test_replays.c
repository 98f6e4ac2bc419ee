/* Every failure of every failing sample replays: for `verify`, and in the screen's own session. */
#include "support/test.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "cli/playback.h"
#include "engine/verify/verification.h"
#include "support/scratch.h"
#include "ui/scene/scene.h"
#include "ui/session/session.h"

struct sample {
    const char *path;
    int molecules; /* at which it fails */
};

static void check_words(const char *path, const struct replay *replay)
{
    for (size_t i = 0; i < replay->event_count; i++) {
        const struct event *event = &replay->events[i];
        if (event->op && event->text && test_matches(event->text, "0x|heap (variable|memory)"))
            test_fail("%s, line %d: an object is called \"%s\"", path, event->line, event->text);
    }
    for (size_t i = 0; i < replay->length; i++)
        if (replay->calls[i].thread.number && !replay->calls[i].line)
            test_fail("%s: step %zu has no line", path, i + 1);
}

static void check_on_screen(struct session *session, const struct verification *verification,
                            enum rule rule, const char *path)
{
    struct error error;
    const struct finding *found = &verification_verdict(verification)->findings[rule];
    if (!session_play(session, verification_failure(verification, rule), &error))
        test_fail("%s: %s", path, error.text);
    while (scene_verdict(session_scene(session)).rules[rule] != RULE_BROKEN)
        if (session_step(session, REQUEST_CLOCK, &error) != STEPPED)
            test_fail("%s: the screen does not break %s", path, rule_names[rule]);
    const struct verdict shown = scene_verdict(session_scene(session));
    assert_int_equal(shown.findings[rule].step, found->step);
    assert_string_equal(shown.findings[rule].cause, found->cause);
}

/* In the screen's place. */
static bool verify_and_play(struct session *session, const void *how, struct error *error)
{
    const struct sample *sample = how;
    char *diagnostics = NULL;
    struct scenario *scenario = scenario_copy(session_scenario(session));
    struct solution *solution =
        solution_compile(sample->path, SOLUTION_INSTRUMENTED, &diagnostics, error);
    assert_non_null(solution);
    const struct verify_request request = { scenario, solution, .molecules = sample->molecules };
    struct verification *verification = verification_start(&request, error);
    assert_non_null(verification);
    while (!verification_proof(verification)->finished)
        verification_update(verification);
    assert_int_equal(verification_verdict(verification)->result, RESULT_FAIL);

    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!(verification_proof(verification)->broken & RULE_BIT(rule)))
            continue;
        if (!verification_replay(verification, rule)->confirmed)
            test_fail("%s: a replay does not break %s", sample->path, rule_names[rule]);
        check_words(sample->path, verification_replay(verification, rule));
        check_on_screen(session, verification, rule, sample->path);
    }
    verification_free(verification);
    solution_free(solution);
    scenario_free(scenario);
    return true;
}

static void its_failures_replay(void **state)
{
    const struct sample *sample = *state;
    char *words[] = { "h2oviz", "--arrivals=HHO", "--strategy", (char *)sample->path, NULL };
    struct arguments arguments;
    struct error error;
    assert_true(options_parse(COMMAND_SCREEN, ARRAY_LEN(words) - 1, words, &arguments, &error));
    assert_int_equal(playback_run(&arguments, verify_and_play, sample), STATUS_PASS);
}

/* A sample says how it fails in a line that tests/cli/test_verify_solutions.c describes. */
int main(void)
{
    glob_t paths;
    if (glob("tests/solutions/*.c", 0, NULL, &paths) != 0)
        return EXIT_FAILURE;
    struct sample *samples = memory_new(paths.gl_pathc, sizeof *samples);
    struct CMUnitTest *tests = memory_new(paths.gl_pathc, sizeof *tests);
    size_t count = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        char *source = scratch_read(".", paths.gl_pathv[i]);
        const char *fails = strstr(source, "/* expect: fail");
        const char *from = fails ? strstr(fails, "from: ") : NULL;
        const int molecules = from ? (int)strtol(from + strlen("from: "), NULL, 10) : 0;
        free(source);
        /* Each replay of an endless loop spins for seconds, and a sanitizer learns nothing. */
        const bool endless = test_matches(paths.gl_pathv[i], "endless|flood");
        if (!molecules || molecules > SEARCH_BOUND(4, 1) || (endless && SEARCH_BOUND(0, 1)))
            continue;
        samples[count] = (struct sample){ paths.gl_pathv[i], molecules };
        tests[count] = (struct CMUnitTest){ paths.gl_pathv[i], its_failures_replay,
                                            .initial_state = &samples[count] };
        count++;
    }
    const int failed = _cmocka_run_group_tests("replays", tests, count, NULL, NULL);
    free(tests);
    free(samples);
    globfree(&paths);
    return failed;
}
