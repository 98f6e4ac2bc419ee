/* The lanes agree with the scene and the validator, rewind with them, and stay bounded. */
#include "support/test.h"

#include <stdlib.h>

#include "support/recording.h"
#include "ui/scene/timeline.h"
#include "ui/session/session.h"

static struct session *played(struct scenario *scenario)
{
    struct error error;
    struct session *session = session_open(scenario, &(struct session_options){ 0 }, &error);
    if (!session)
        test_fail("%s", error.text);
    for (enum step_result stepped = STEPPED; stepped == STEPPED;)
        assert_int_not_equal(stepped = session_step(session, REQUEST_CLOCK, &error),
                             STEPPED_FAILED);
    return session;
}

static int64_t time_in(const struct timeline *timeline, int lane, enum lane_phase phase)
{
    int64_t total = 0;
    struct interval interval;
    for (size_t cursor = 0; timeline_next_span(timeline, &cursor, &interval);)
        if (interval.lane == lane && interval.phase == phase)
            total += interval.to.micros - interval.from.micros;
    return total;
}

static void an_overlap_is_measured_and_rewinds(void **state)
{
    (void)state;
    struct session *session = played(recording_scenario(
        "{arrivals: HHOH, strategy: no-sync, delays: {arrival: 1s, step: 0ms, bond: 1500ms}}"));
    const struct timeline *timeline = session_timeline(session);
    assert_int_equal(timeline->lane_count, 4);
    assert_int_equal(time_in(timeline, 0, LANE_BONDING), 1500 * MILLISECOND);
    assert_int_equal(time_in(timeline, 1, LANE_OVERLAP), 0);
    assert_int_equal(time_in(timeline, 2, LANE_OVERLAP), 500 * MILLISECOND);
    assert_int_equal(time_in(timeline, 3, LANE_OVERLAP), 500 * MILLISECOND);
    assert_int_equal(timeline_bracket(timeline, 1)->to.micros, 3500 * MILLISECOND);
    assert_string_equal(timeline_label(timeline_bracket(timeline, 1)).text, "#1 HHO");
    assert_true(timeline_bracket(timeline, 2)->early);
    assert_false(timeline_counts_steps(timeline));

    session_seek(session, session_previous_arrival(session));
    timeline = session_timeline(session);
    assert_int_equal(timeline->lane_count, 3);
    assert_null(timeline_bracket(timeline, 2));
    assert_false(timeline->seen[LANE_OVERLAP]);
    session_close(session);
}

static void check_lane_is_seamless(const struct timeline *timeline, int index)
{
    const struct lane *lane = &timeline->lanes[index];
    uint64_t step = lane->opened.step;
    struct interval interval;
    for (size_t cursor = 0; timeline_next_span(timeline, &cursor, &interval);)
        if (interval.lane == index) {
            assert_int_equal(interval.from.step, step);
            step = interval.to.step;
        }
    assert_int_equal(step, lane->fate == FATE_ALIVE ? timeline->now.step : lane->changed.step);
}

static void overlaps_are_shown_exactly_when_the_boundary_breaks(void **state)
{
    (void)state;
    const char *const strategies[] = { "barrier", "no-sync", "early-permit", "worker", "eager" };
    int overlaps = 0;
    for (size_t seed = 0; seed < 20; seed++) {
        char *yaml = test_format("{arrivals: [{atoms: HHO, repeat: 4, shuffle: true}], seed: %zu, "
                                 "strategy: %s, delays: {arrival: %zums, jitter: 300ms}}",
                                 seed, strategies[seed % ARRAY_LEN(strategies)], seed * 40);
        struct session *session = played(recording_scenario(yaml));
        const struct timeline *timeline = session_timeline(session);
        const struct verdict verdict = scene_verdict(session_scene(session));
        uint64_t malformed = 0;
        bool early = false;
        for (uint64_t group = 1; group <= timeline->group_count; group++) {
            const struct bracket *bracket = timeline_bracket(timeline, group);
            malformed += bracket->malformed && bracket->whole;
            early |= bracket->early;
        }
        assert_int_equal(malformed, verdict.malformed);
        assert_int_equal(early, verdict.rules[RULE_BOUNDARY] == RULE_BROKEN);
        assert_int_equal(early, timeline->seen[LANE_OVERLAP]);
        for (int lane = 0; lane < timeline->lane_count; lane++)
            check_lane_is_seamless(timeline, lane);
        overlaps += early;
        session_close(session);
        free(yaml);
    }
    assert_in_range(overlaps, 1, 19);
}

static void a_long_queue_keeps_its_front_and_the_latest_bonds(void **state)
{
    (void)state;
    struct session *session = played(recording_scenario(
        "{arrivals: [{atoms: H, repeat: 420}, {atoms: O, repeat: 140}], wakeup: lifo}"));
    const struct timeline *timeline = session_timeline(session);
    int latest = 0, starving = 0;
    for (int i = 0; i < timeline->lane_count; i++) {
        const struct lane *lane = &timeline->lanes[i];
        latest += lane->group == 140;
        starving += lane->actor.element == 0 && lane->actor.number == 3 && lane->opened.step < 20;
    }
    assert_true(timeline->partial);
    assert_int_equal(latest, 3);
    assert_int_equal(starving, 1);
    assert_null(timeline_bracket(timeline, 1));
    assert_true(timeline_bracket(timeline, timeline_first_group(timeline))->whole);
    session_close(session);
}

static void instant_bonds_are_set_out_by_step(void **state)
{
    (void)state;
    struct session *session =
        played(recording_scenario("{arrivals: HHO, delays: {step: 0ms, bond: 0ms}}"));
    const struct timeline *timeline = session_timeline(session);
    assert_int_equal(timeline_position(timeline, timeline->now), session_status(session).step);
    assert_string_equal(timeline_tick_label(timeline, 20).text, "20");
    session_close(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overlap_is_measured_and_rewinds),
        cmocka_unit_test(overlaps_are_shown_exactly_when_the_boundary_breaks),
        cmocka_unit_test(a_long_queue_keeps_its_front_and_the_latest_bonds),
        cmocka_unit_test(instant_bonds_are_set_out_by_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
