/* Rewinding, branching and saving, as the screen does them. */
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "base/random.h"
#include "strategies/catalog.h"
#include "support/recording.h"
#include "support/scratch.h"
#include "ui/scene/scene.h"
#include "ui/session/history.h"
#include "ui/session/scene_setup.h"
#include "ui/session/session.h"

static struct session *open_text(const char *yaml)
{
    struct error error;
    struct session *session =
        session_open(recording_scenario(yaml), &(struct session_options){ .free = false }, &error);
    if (!session)
        test_fail("%s", error.text);
    return session;
}

static void advance(struct session *session, enum request_kind kind, uint64_t most)
{
    struct error error;
    for (enum step_result stepped = STEPPED; most-- && stepped == STEPPED;)
        assert_int_not_equal(stepped = session_step(session, kind, &error), STEPPED_FAILED);
}

/* The latest of the narration, with each line's step and time. */
static char *story(const struct session *session)
{
    const struct scene *scene = session_scene(session);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    enum { LATEST = 256 };
    const uint64_t count = scene_line_count(scene);
    for (uint64_t i = count > LATEST ? count - LATEST : 0; i < count; i++) {
        const struct scene_line *line = scene_line(scene, i);
        fprintf(stream, "%" PRIu64 " %" PRId64 " %s\n", line->step, line->micros, line->text);
    }
    fclose(stream);
    return text;
}

static void expect_story(const struct session *session, char *wanted)
{
    char *told = story(session);
    size_t line = 0;
    for (size_t at = 0; told[at] && told[at] == wanted[at]; at++)
        line = told[at] == '\n' ? at + 1 : line;
    assert_string_equal(told + line, wanted + line);
    free(told);
    free(wanted);
}

static uint64_t arrived(const struct session *session, int element)
{
    return scene_status(session_scene(session))->arrived[element];
}

static void a_step_looks_the_same_when_it_is_returned_to(void **state)
{
    (void)state;
    struct session *session = open_text("arrivals: [{atoms: HHO, repeat: 160, shuffle: true}]");
    static const uint64_t stops[] = { 0, 1, 700, 2047, 2048, 2049, 4200 };
    char *seen[ARRAY_LEN(stops)];
    for (size_t i = 0; i < ARRAY_LEN(stops); i++) {
        advance(session, REQUEST_CLOCK, stops[i] - session_status(session).step);
        assert_int_equal(session_status(session).step, stops[i]);
        seen[i] = story(session);
    }
    for (size_t i = 0; i < ARRAY_LEN(stops); i++) {
        const size_t pick = (i * 3 + 2) % ARRAY_LEN(stops);
        session_seek(session, stops[pick]);
        expect_story(session, seen[pick]);
    }
    session_close(session);
}

static void history_keeps_the_stated_rewind_and_no_more(void **state)
{
    (void)state;
    struct scenario *scenario = recording_scenario("arrivals: []");
    struct scene *scene = scene_for_run(&(struct run_setup){ .scenario = scenario });
    scene_mute(scene, true);
    struct history *history = history_new(scene);
    history_seek(history, 0);
    for (uint64_t step = 0; step <= REWIND_STEPS + 30000; step++)
        history_record(
            history,
            &(struct event){ .kind = EVENT_REST, .step = step, .thread = NOBODY, .atom = NOBODY });
    assert_int_equal(history->cursor, 30000);
    history_seek(history, 5);
    assert_int_equal(scene_status(history_at_cursor(history)->scene)->step, 30000);
    history_free(history);
    scenario_free(scenario);
}

static void next_arrival_runs_to_rest_and_can_be_taken_back(void **state)
{
    (void)state;
    struct session *session = open_text("{arrivals: HHOH, delays: {arrival: 0}}");
    for (int i = 0; i < 3; i++) {
        advance(session, REQUEST_ARRIVAL, 1);
        advance(session, REQUEST_THREADS, UINT64_MAX);
    }
    assert_int_equal(validator_verdict(scene_validator(session_scene(session)))->molecules, 1);
    assert_int_equal(arrived(session, 0), 2);
    session_seek(session, session_previous_arrival(session));
    assert_int_equal(arrived(session, 1), 0);
    uint8_t next[4];
    assert_int_equal(session_upcoming(session, next, 4), 2);
    assert_memory_equal(next, "\1\0", 2);
    session_close(session);
}

static void acting_in_the_past_branches_unless_it_fails(void **state)
{
    (void)state;
    struct session *session = open_text("arrivals: HHO");
    struct error error;
    advance(session, REQUEST_CLOCK, UINT64_MAX);
    const uint64_t last = session_status(session).last_step;
    session_seek(session, 3);
    assert_false(session_request(
        session, (struct request){ REQUEST_THREAD, .thread = (struct actor){ .number = 1 } },
        &error));
    assert_matches(error.text, "H1 is asleep");
    assert_int_equal(session_status(session).last_step, last);

    assert_true(session_request(session, (struct request){ REQUEST_ADD, .element = 1, .micros = 0 },
                                &error));
    assert_int_equal(session_status(session).last_step, 4);
    advance(session, REQUEST_CLOCK, UINT64_MAX);
    assert_int_equal(arrived(session, 1), 2);

    assert_true(session_switch_strategy(session, "no-gates", &error));
    uint8_t next[8];
    assert_int_equal(session_upcoming(session, next, 8), 4);
    assert_memory_equal(next, "\0\1\0\1", 4);
    session_close(session);
}

static bool cancel_at(const struct meter *meter)
{
    uint64_t *left = meter->context;
    assert_in_range(meter->done, 1, meter->total);
    return --*left;
}

static void a_branch_cancelled_at_any_step_loses_nothing(void **state)
{
    (void)state;
    static const char *const runs[] = { "arrivals: HHO", "{arrivals: HHO, compare: baton}" };
    for (size_t i = 0; i < ARRAY_LEN(runs); i++) {
        struct session *session = open_text(runs[i]);
        advance(session, REQUEST_CLOCK, UINT64_MAX);
        const uint64_t last = session_status(session).last_step;
        session_seek(session, 9);
        const struct session *second = session_second(session);
        const uint64_t total = 9 + (second ? session_status(second).step : 0);
        const struct request add = { .kind = REQUEST_ADD };
        struct error error;
        uint64_t left = 0;
        session_set_meter(session, (struct meter){ .report = cancel_at, .context = &left });
        for (uint64_t steps = 1; steps <= total; steps++) {
            char *before = story(session);
            left = steps;
            assert_false(session_request(session, add, &error));
            assert_matches(error.text, "cancelled");
            assert_int_equal(session_status(session).last_step, last);
            expect_story(session, before);
        }
        left = total + 1;
        assert_true(session_request(session, add, &error));
        assert_int_equal(left, 1);
        assert_int_equal(session_status(session).last_step, 10);
        session_close(session);
    }
}

static void a_replay_saved_part_way_keeps_the_rest_of_its_schedule(void **state)
{
    char *path = test_format("%s/saved.yaml", (char *)*state);
    struct session *session = open_text("arrivals: [{atoms: HHO, repeat: 4, shuffle: true}]");
    struct error error;
    advance(session, REQUEST_CLOCK, UINT64_MAX);
    assert_true(session_save(session, path, FILE_REPLACE, &error));
    char *whole = scratch_read(*state, "saved.yaml");
    for (uint64_t steps = 0; steps < 60; steps += 7) {
        assert_true(session_load(session, path, &error));
        advance(session, REQUEST_CLOCK, steps);
        assert_true(session_save(session, path, FILE_REPLACE, &error));
        char *again = scratch_read(*state, "saved.yaml");
        assert_string_equal(again, whole);
        free(again);
    }
    free(whole);
    free(path);
    session_close(session);
}

static void act_at_random(struct session *session, uint64_t draw)
{
    const struct session_status status = session_status(session);
    const uint64_t amount = draw >> 8;
    struct actor thread = NOBODY;
    struct error refusal;
    switch (draw % 16) {
    case 0:
    case 1:
        session_request(session,
                        (struct request){ REQUEST_ADD, .element = (int)(amount % 2),
                                          .micros = status.micros + 40000 },
                        &refusal);
        break;
    case 2:
        session_seek(session, status.step - amount % (status.step / 4 + 1));
        break;
    case 3:
    case 4:
        for (uint64_t i = 0; i <= amount % 4; i++)
            thread = scene_next_thread(session_scene(session), thread);
        if (thread.number)
            session_request(session, (struct request){ REQUEST_THREAD, .thread = thread },
                            &refusal);
        break;
    case 5:
        if (amount % 3 == 0)
            session_request(
                session,
                (struct request){ REQUEST_DELAYS,
                                  .delays =
                                      (struct delays){ SECOND, (int64_t)(amount % 999), 0, 70 } },
                &refusal);
        break;
    case 6:
        if (amount % 8 == 0)
            session_shut_down(session, &refusal);
        break;
    default:
        advance(session, (enum request_kind)(draw % 3), 1 + amount % 4);
    }
}

static void whatever_was_done_a_saved_run_replays_it(void **state)
{
    char *path = test_format("%s/saved.yaml", (char *)*state);
    const struct strategy *strategy = NULL;
    for (uint64_t seed = 0, index = 0; seed < 40; seed++, index++) {
        if (!(strategy = catalog_at(index)))
            strategy = catalog_at(index = 0);
        char *yaml = test_format("{strategy: %s, seed: %" PRIu64 ", spurious: true,"
                                 " delays: {jitter: 30ms}, arrivals: [{atoms: OH, note: Hello},"
                                 " {atoms: HHO, after: 1s, repeat: %s, shuffle: true}]}",
                                 strategy->name, seed, seed % 2 ? "3" : "forever");
        struct session *session = open_text(yaml);
        for (uint64_t i = 0; i < 36; i++)
            act_at_random(session, random_draw(seed, DRAW_TEST, i));
        const uint64_t last = session_status(session).last_step;
        session_seek(session, last);
        char *original = story(session);

        struct error error;
        if (!session_save(session, path, FILE_REPLACE, &error) ||
            !session_load(session, path, &error))
            test_fail("seed %" PRIu64 ": %s", seed, error.text);
        advance(session, REQUEST_CLOCK, last);
        expect_story(session, original);
        assert_false(session_save(session, path, FILE_KEEP_EXISTING, &error));
        session_close(session);
        free(yaml);
    }
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_looks_the_same_when_it_is_returned_to),
        cmocka_unit_test(history_keeps_the_stated_rewind_and_no_more),
        cmocka_unit_test(next_arrival_runs_to_rest_and_can_be_taken_back),
        cmocka_unit_test(acting_in_the_past_branches_unless_it_fails),
        cmocka_unit_test(a_branch_cancelled_at_any_step_loses_nothing),
        SCRATCH_TEST(a_replay_saved_part_way_keeps_the_rest_of_its_schedule),
        SCRATCH_TEST(whatever_was_done_a_saved_run_replays_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
