#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "model/scenario/lessons.h"
#include "support/loading.h"

static void every_key_is_read(void **state)
{
    (void)state;
    struct scenario *s = loading_parse(
        "version: 1\nname: Boat\nchapter: Others\ndescription: |\n  Two\n  lines\n"
        "molecule: [D4, D2R2]\nlabels: {r: serf, group: crew}\nleader: {action: row, element: d}\n"
        "strategy: No_Gates\ncompare: Barrier\nseed: 010\nwakeup: LIFO\nspurious: yes\n"
        "delays: {arrival: 1, step: 2 us, bond: 0.8s, jitter: 4ms}\n"
        "arrivals:\n- DD\n- {atoms: R, repeat: 2, shuffle: true, after: 2s, note: Why?, pause: "
        "on}\n"
        "limit: 9\nschedule: [D1, D1>R2, close]\nrequire: [quorum]\n"
        "notes: [{when: R3 wait, note: a, pause: true}, {when: 31, note: b}]\n"
        "expect: {molecules: 1, leftover: RRD, broken: [quorum, once]}\n",
        NULL);
    assert_string_equal(s->name, "Boat");
    assert_string_equal(s->chapter, "Others");
    assert_string_equal(s->description, "Two\nlines");
    assert_int_equal(s->molecule.compositions, 2);
    assert_string_equal(scenario_label(s, 0), "D");
    assert_string_equal(scenario_label(s, 1), "serf");
    assert_string_equal(scenario_group_label(s), "crew");
    assert_string_equal(s->leader_action, "row");
    assert_int_equal(s->leader_element, 0);
    assert_string_equal(s->strategy, "no-gates");
    assert_string_equal(s->compare, "barrier");
    assert_true(s->seed == 10 && s->wakeup == WAKEUP_LIFO && s->spurious && s->limit == 9);
    const struct delays delays = { 1000, 2, 800000, 4000 };
    assert_memory_equal(&s->delays, &delays, sizeof delays);

    assert_string_equal(loading_arrivals(s, 9).text, "DDRR");
    assert_int_equal(s->batches[0].after, USUAL_GAP);
    assert_true(s->batches[1].shuffle && s->batches[1].pause && s->batches[1].after == 2000000);
    assert_string_equal(s->batches[1].note, "Why?");
    assert_int_equal(s->schedule_length, 3);
    assert_int_equal(s->schedule[1].sleeper.number, 2);
    assert_int_equal(s->note_count, 2);
    assert_true(s->notes[0].when.event == EVENT_WAIT && s->notes[0].when.atom.number == 3 &&
                s->notes[0].pause);
    assert_int_equal(s->notes[1].when.step, 31);
    assert_int_equal(s->require, RULE_BIT(RULE_QUORUM));
    assert_true(s->expect.given && s->expect.has_molecules && s->expect.molecules == 1);
    assert_true(s->expect.has_leftover && s->expect.leftover[0] == 1 && s->expect.leftover[1] == 2);
    assert_int_equal(s->expect.broken, RULE_BIT(RULE_QUORUM) | RULE_BIT(RULE_ONCE));
    scenario_free(s);
}

static void assert_same_meaning(const char *a, const char *b)
{
    struct scenario *first = loading_parse(a, NULL);
    struct scenario *second = loading_parse(b, NULL);
    assert_scenarios_equal(first, second);
    scenario_free(first);
    scenario_free(second);
}

static void spellings_of_the_plainest_scenario(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "arrivals: hho",
        "arrivals: H H O",
        "arrivals: H, H, O",
        "arrivals: [H, H, O]",
        "arrivals: ['H','H','O']",
        "arrivals: [H H O]",
        "arrivals:\n  - H\n  - H\n  -\n  - O\n",
        "arrivals: [H, {atoms: [H, O]}]",
        "arrivals: [[H, H], O]",
        "arrivals: {atoms: HHO}",
        "arrivals: |\n  HH\n  O\n",
        "ARRIVALS: HHO\nMolecule: h2o",
        "\ufeffarrivals: HHO\r\nseed: 1\r\n",
        "---\narrivals: HHO # water\n---\n",
        "{\"arrivals\": [\"H\", \"H\", \"O\"], \"name\": null}",
        "arrivals: [&h H, *h, !!str O]",
        "arrivals: HHO\nseed: 1\u00a0",
        "arrivals: HHO\ndelays:\nlabels: {}\nnotes: []\nschedule: []\nrequire: []\nexpect: {}",
        "arrivals: HHO\nmolecule: H\u2082O\nstrategy: barrier\nwakeup: random\nspurious: false",
        "arrivals: HHO\ndelays: {arrival: 600ms, step: 150ms, bond: 0.8s, jitter: 0ms}",
    };
    for (size_t i = 0; i < ARRAY_LEN(spellings); i++)
        assert_same_meaning("arrivals: HHO", spellings[i]);
}

static void spellings_of_other_keys(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "schedule: [H1, H1>H2, O1~]", "schedule: H1 H1>H2, O1~" },
        { "schedule: [H1>H2@1s]", "schedule: [H1 > H2 @ 1 s]" },
        { "require: [quorum, own-release]", "require: Quorum, own_release" },
        { "molecule: [H3, H2O]", "molecule: H3, H2O" },
        { "expect: {leftover: HHO}", "expect: {leftover: [H, H, O]}" },
        { "expect: {leftover: HH}", "expect: {leftover: {h: 2, O: 0}}" },
        { "expect: {leftover: [], broken: []}", "expect: {leftover: none, broken: none}" },
        { "expect: {leftover: {}, broken: ''}", "expect:\n  leftover:\n  broken:\n" },
        { "labels: {H: a, O: b}", "labels:\n- H: a\n- O: b" },
        { "notes: [{when: 1, note: a}, {when: 1, note: a}]", "notes: [&n {when: 1, note: a}, *n]" },
        { "name: '?[2J a?b c'", "name: \"\\e[2J a\\0b\\nc\"" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char texts[2][200];
        for (size_t side = 0; side < 2; side++)
            snprintf(texts[side], sizeof texts[side], "arrivals: HHO\n%s", cases[i][side]);
        assert_same_meaning(texts[0], texts[1]);
    }
}

static void an_empty_list_is_expected_but_an_absent_one_is_not(void **state)
{
    (void)state;
    struct scenario *s = loading_parse("arrivals: []\nexpect: {broken: []}", NULL);
    assert_int_equal(s->batch_count, 0);
    assert_true(s->expect.given && s->expect.has_broken);
    assert_false(s->expect.has_leftover || s->expect.has_molecules);
    assert_string_equal(scenario_label(s, 1), "oxygen");
    assert_string_equal(scenario_group_label(s), "molecule");
    scenario_free(s);
}

static void utf16_loads(void **state)
{
    (void)state;
    static const uint16_t text[] = u"\ufeffarrivals: OHH\r\n";
    struct error error;
    struct scenario *s = scenario_parse("s.yaml", (const char *)text, sizeof text - sizeof text[0],
                                        NULL, loading_strategies, &error);
    assert_non_null(s);
    assert_string_equal(loading_arrivals(s, 9).text, "OHH");
    scenario_free(s);
}

static void lessons_are_found_by_name(void **state)
{
    (void)state;
    struct error error;
    struct lesson found;
    assert_true(lesson_count() > 0);
    for (size_t i = 0; i < lesson_count(); i++) {
        const struct lesson lesson = lesson_at(i);
        char name[100];
        snprintf(name, sizeof name, "01-%s.yaml", lesson.name);
        assert_true(lesson_find(name, &found, &error));
        assert_ptr_equal(found.text, lesson.text);
    }
    assert_null(scenario_load("third-hydrogn", NULL, loading_strategies, &error));
    assert_error_has(&error, "did you mean \"third-hydrogen\"?");
    assert_null(scenario_load("missing/third-hydrogen", NULL, loading_strategies, &error));
    assert_error_has(&error, "cannot read missing/third-hydrogen");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_read),
        cmocka_unit_test(spellings_of_the_plainest_scenario),
        cmocka_unit_test(spellings_of_other_keys),
        cmocka_unit_test(an_empty_list_is_expected_but_an_absent_one_is_not),
        cmocka_unit_test(utf16_loads),
        cmocka_unit_test(lessons_are_found_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
