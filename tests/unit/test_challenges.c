/* Challenges, played on real threads by the advice of the search. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "model/scenario/goal.h"
#include "model/scenario/lessons.h"
#include "strategies/catalog.h"
#include "support/loading.h"
#include "support/playing.h"
#include "support/recording.h"
#include "support/scratch.h"

enum { POSITIONS = SEARCH_BOUND(8, 2) };

static struct scenario *challenge_at(size_t index)
{
    struct scenario *scenario = session_lesson(lesson_count() + index);
    assert_non_null(scenario);
    return scenario;
}

static void go_back(struct playing playing, int steps)
{
    session_seek(playing.session, session_status(playing.session).step - (uint64_t)steps);
}

/* Every count on the way must hold, and the validator must agree at the last step and no sooner.
 * Returns whether it had to go back first. */
static bool win_by_hints(struct playing playing)
{
    struct advice advice = playing_advice(playing);
    const bool lost = advice.outlook == OUTLOOK_LOST;
    if (lost) {
        go_back(playing, advice.back - 1);
        assert_int_equal(playing_advice(playing).outlook, OUTLOOK_LOST);
        go_back(playing, 1);
        advice = playing_advice(playing);
    }
    for (int left = advice.steps;; left--, advice = playing_advice(playing)) {
        if (advice.outlook != OUTLOOK_WINNABLE || advice.steps != left ||
            playing_has_won(playing) != (left == 0))
            test_fail("%s: %d steps were promised, and now the outlook is %d with %d; %s",
                      session_scenario(playing.session)->origin, left, advice.outlook, advice.steps,
                      advice.reason);
        if (left == 0)
            return lost;
        playing_move(playing, advice.move);
    }
}

/* Seeded positions, every other one a stray from the shortest win. Returns how many were lost. */
static int win_from_everywhere(struct playing playing, int positions)
{
    const int shortest = playing_advice(playing).shortest;
    int lost = 0;
    for (int seed = 0; seed <= positions; seed++) {
        session_seek(playing.session, 0);
        for (int i = 0; seed % 2 && i < shortest * seed / (positions + 1); i++)
            playing_move(playing, playing_advice(playing).move);
        playing_wander(playing, (uint64_t)seed, seed % 2 ? 4 : shortest * seed / positions);
        lost += win_by_hints(playing);
        const int steps = (int)session_status(playing.session).step;
        assert_true(seed ? steps >= shortest : steps == shortest);
    }
    playing_close(playing);
    return lost;
}

static void hints_win_every_challenge_in_the_promised_steps(void **state)
{
    (void)state;
    int lost = 0;
    for (size_t i = 0; i < challenge_count(); i++) {
        struct scenario *scenario = challenge_at(i);
        const int positions = scenario->bundled_file ? POSITIONS / 3 + 1 : POSITIONS;
        lost += win_from_everywhere(playing_open(scenario, NULL), positions);
    }
    assert_true(lost > 0);
}

static void leaving_moves_out_of_the_search_changes_no_count(void **state)
{
    (void)state;
    for (size_t i = 0; i < challenge_count() - 1; i++) {
        struct scenario *scenario = challenge_at(i);
        if (goal_lineup(scenario).count > SEARCH_BOUND(6, 4)) {
            scenario_free(scenario);
            continue;
        }
        const struct playing playing = playing_open(scenario, NULL);
        struct solver *plain =
            solver_new(scenario, catalog_find(scenario->strategy)->program, true);
        for (int seed = 0; seed < POSITIONS; seed++) {
            session_seek(playing.session, 0);
            playing_wander(playing, 100 + (uint64_t)seed, 4 * seed);
            const struct advice advice = playing_advice(playing);
            const struct advice oracle = solver_advise(plain, session_moves(playing.session),
                                                       session_status(playing.session).step);
            assert_int_equal(advice.outlook, oracle.outlook);
            assert_int_equal(advice.shortest, oracle.shortest);
            assert_int_equal(advice.steps, oracle.steps);
            assert_int_equal(advice.back, oracle.back);
        }
        solver_free(plain);
        playing_close(playing);
    }
}

/* So the search knows every move that the screen lists, and none is a short cut. */
static void no_listed_move_beats_the_hint(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "{strategy: lost-wakeup, arrivals: HHOHHO, goal: progress}",
        "{strategy: if-not-while, arrivals: HHOH, goal: composition, spurious: true}",
    };
    for (size_t i = 0; i < ARRAY_LEN(texts); i++) {
        const struct playing playing = playing_open(recording_scenario(texts[i]), NULL);
        for (struct advice best; (best = playing_advice(playing)).steps;) {
            const struct possible_moves possible = *session_possible_moves(playing.session);
            for (int k = 0; k < possible.count; k++) {
                playing_move(playing, move_from(&possible.items[k]));
                const struct advice after = playing_advice(playing);
                assert_true(after.outlook == OUTLOOK_LOST ? after.back == 1
                                                          : after.steps >= best.steps - 1);
                go_back(playing, 1);
            }
            playing_move(playing, best.move);
        }
        assert_true(playing_has_won(playing));
        playing_close(playing);
    }
}

static void every_broken_strategy_has_a_challenge_and_the_textbook_is_last(void **state)
{
    (void)state;
    assert_true(challenge_count() >= 15);
    const struct strategy *strategy;
    for (size_t k = 0; (strategy = catalog_at(k)); k++) {
        bool played = false;
        for (size_t i = 0; i < challenge_count(); i++) {
            struct scenario *scenario = challenge_at(i);
            played |= strcmp(scenario->strategy, strategy->name) == 0;
            assert_true(scenario->goal && scenario->hint_count >= 3);
            assert_int_equal(scenario->bundled_file != NULL, i == challenge_count() - 1);
            scenario_free(scenario);
        }
        if (played == strategy->correct)
            test_fail("%s should have a challenge if and only if it is broken", strategy->name);
    }
    for (size_t i = 0; i < lesson_count(); i++)
        for (size_t k = 0; k < challenge_count(); k++)
            assert_string_not_equal(lesson_at(i).name, lesson_at(lesson_count() + k).name);
}

static void an_edited_textbook_keeps_its_file_until_another_is_given(void **state)
{
    (void)state;
    char *folder = scratch_create(), *path = test_format("%s/week3.yaml", folder);
    const struct strategy_names known = catalog_names();
    struct error error;
    struct scenario *scenario = challenge_at(challenge_count() - 1);
    scenario->seed++;
    REQUIRE(scenario_save(scenario, path, FILE_REPLACE, &error));
    struct scenario *copy = scenario_load(path, NULL, known.names, &error);
    struct scenario *own = scenario_load(path, &(struct overrides){ .strategy = STRATEGY_EXTERNAL },
                                         known.names, &error);
    REQUIRE(copy && copy->bundled_file && own);
    assert_string_equal(copy->bundled_file->name, "textbook.c");
    assert_int_equal(copy->hint_count, 3);
    assert_null(own->bundled_file);
    assert_int_equal(own->hint_count, 0);
    scenario_free(own);
    scenario_free(copy);
    scenario_free(scenario);
    free(path);
    scratch_remove(folder);
}

static void advisory_rules_and_other_molecules_can_be_goals(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "{strategy: one-permit, arrivals: HHHO, goal: order}",
        "{strategy: eager, arrivals: OHH, goal: quorum}",
        "{strategy: worker, arrivals: HHO, goal: own-release}",
        "{strategy: early-permit, molecule: CO2, arrivals: COOCOO, goal: boundary}",
        "{strategy: never-notifies, arrivals: HHHOOHH, goal: progress, spurious: true}",
    };
    for (size_t i = 0; i < ARRAY_LEN(texts); i++)
        win_from_everywhere(playing_open(recording_scenario(texts[i]), NULL), POSITIONS / 2 + 1);
}

struct file_case {
    const char *file, *arrivals, *goal;
    enum outlook outlook;
};

static void play_file(struct file_case wanted)
{
    struct error error;
    char *diagnostics, *path = test_format("tests/solutions/%s", wanted.file);
    char *text =
        test_format("{strategy: external, arrivals: %s, goal: %s}", wanted.arrivals, wanted.goal);
    struct solution *solution = solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error);
    if (!solution)
        test_fail("%s", error.text);
    const struct playing playing = playing_open(recording_scenario(text), solution);
    struct advice advice = playing_advice(playing);
    if (advice.outlook != wanted.outlook)
        test_fail("%s has the outlook %d; %s", path, advice.outlook, advice.reason);
    if (advice.exact && advice.outlook == OUTLOOK_WINNABLE) {
        win_from_everywhere(playing, 2);
    } else {
        for (; advice.steps && !playing_has_won(playing); advice = playing_advice(playing))
            playing_move(playing, advice.move);
        assert_int_equal(playing_has_won(playing), wanted.outlook == OUTLOOK_WINNABLE);
        playing_close(playing);
    }
    solution_free(solution);
    free(diagnostics);
    free(text);
    free(path);
}

static void a_users_file_can_be_played(void **state)
{
    (void)state;
    static const struct file_case cases[] = {
        { "bug_no_gate.c", "HHOHHO", "composition", OUTLOOK_WINNABLE },
        { "bug_unlocked_counter.c", "HHO", "race", OUTLOOK_WINNABLE },
        { "bug_unlocked_counter.c", "HHOHHO", "progress", OUTLOOK_WINNABLE },
        { "python/bad_lost_update.py", "HHO", "progress", OUTLOOK_WINNABLE },
        { "crash_assert.c", "HHOHHO", "crash", OUTLOOK_WINNABLE },
        { "bug_deadline_overflow.c", "HHHO", "composition", OUTLOOK_WINNABLE },
        { "ok_barrier.c", "HHOHHO", "progress", OUTLOOK_NEVER },
        { "warn_spinning.c", "HHO", "spin", OUTLOOK_UNKNOWN },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        play_file(cases[i]);
}

static void nobody_can_win_against_a_correct_strategy(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "{strategy: barrier, arrivals: HHOHHO, goal: composition}",
        "{strategy: eager, arrivals: HHOHHO, goal: progress, spurious: true}",
        "{strategy: fifo, arrivals: HHHHOO, goal: order}",
    };
    for (size_t i = 0; i < ARRAY_LEN(texts); i++) {
        const struct playing playing = playing_open(recording_scenario(texts[i]), NULL);
        assert_int_equal(playing_advice(playing).outlook, OUTLOOK_NEVER);
        playing_wander(playing, i, 500);
        assert_false(playing_has_won(playing));
        playing_close(playing);
    }
}

static void a_malformed_challenge_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "arrivals: H\ngoal: progres", "s.yaml:2:7: ", "did you mean \"progress\"?" },
        { "arrivals: H\nhints: [Look]", "s.yaml:2:9: ", "give a \"goal\"" },
        { "arrivals: H\ngoal: once\nhints: [A, \"\"]", "s.yaml:3:", "hint is empty" },
        { "arrivals: []\ngoal: once", "s.yaml:2:7: ", "from 1 to 12 arrivals" },
        { "arrivals: [{atoms: H, repeat: forever}]\ngoal: once", "s.yaml:2:7: ", "1 to 12" },
        { "arrivals: H\ngoal: once\nschedule: H1", "s.yaml:2:7: ", "no \"schedule\"" },
        { "arrivals: H\ngoal: once\ncompare: no-gates", "s.yaml:2:7: ", "no \"compare\"" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        loading_refuse(cases[i][0], NULL, cases[i][1], cases[i][2]);
    loading_refuse("arrivals: H", &(struct overrides){ .goal = "win" }, "--goal: ", "unknown rule");
    loading_refuse("arrivals: H", &(struct overrides){ .goal = "once", .repeat = "13" },
                   "a challenge", "1 to 12");
}

static void hints_are_saved_and_last_only_while_they_are_true(void **state)
{
    (void)state;
    const char *text = "{arrivals: HHH, goal: Quorum, hints: [\"First: look\", Then act]}";
    struct scenario *scenario = loading_parse(text, NULL);
    size_t size;
    char *saved = scenario_format(scenario, &size);
    struct scenario *again = loading_parse(saved, NULL);
    assert_int_equal(again->goal, RULE_BIT(RULE_QUORUM));
    assert_int_equal(again->require, RULE_BIT(RULE_QUORUM));
    assert_int_equal(again->hint_count, 2);
    assert_string_equal(again->hints[0], "First: look");
    scenario_free(again);
    scenario_free(scenario);
    free(saved);

    static const struct overrides changes[] = { { .strategy = "no-gates" },
                                                { .arrivals = "HHO" },
                                                { .goal = "progress" } };
    for (size_t i = 0; i < ARRAY_LEN(changes); i++) {
        scenario = loading_parse(text, &changes[i]);
        assert_true(scenario->goal && !scenario->hint_count);
        scenario_free(scenario);
    }
    scenario = loading_parse("arrivals: []", &(struct overrides){ .goal = "progress" });
    assert_string_equal(loading_arrivals(scenario, 20).text, "HHOHHOHHO");
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_win_every_challenge_in_the_promised_steps),
        cmocka_unit_test(leaving_moves_out_of_the_search_changes_no_count),
        cmocka_unit_test(no_listed_move_beats_the_hint),
        cmocka_unit_test(every_broken_strategy_has_a_challenge_and_the_textbook_is_last),
        cmocka_unit_test(an_edited_textbook_keeps_its_file_until_another_is_given),
        cmocka_unit_test(advisory_rules_and_other_molecules_can_be_goals),
        cmocka_unit_test(a_users_file_can_be_played),
        cmocka_unit_test(nobody_can_win_against_a_correct_strategy),
        cmocka_unit_test(a_malformed_challenge_is_refused_with_its_line),
        cmocka_unit_test(hints_are_saved_and_last_only_while_they_are_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
