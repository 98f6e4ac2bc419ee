#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/loading.h"
#include "support/scratch.h"

/* Checks that a copy, saved and loaded, equals the scenario. Returns the file's text. */
static char *round_trip(const char *folder, const struct scenario *scenario)
{
    char *path = test_format("%s/saved.yaml", folder);
    struct error error;
    struct scenario *copy = scenario_copy(scenario);
    assert_true(scenario_save(copy, path, FILE_REPLACE, &error));
    scenario_free(copy);

    size_t size = 0;
    char *text = file_read(path, MAX_SCENARIO_SIZE, &size, &error);
    struct scenario *loaded = scenario_load(path, NULL, loading_strategies, &error);
    free(path);
    if (!loaded)
        test_fail("%s\n%s", text, error.text);
    assert_scenarios_equal(scenario, loaded);
    scenario_free(loaded);
    return text;
}

static void a_saved_file_uses_the_shorthand(void **state)
{
    struct scenario *scenario = loading_parse(
        "arrivals: [H, H, {atoms: O, after: 2000}]\nlabels: {H: no}\nschedule: H1 H1>H2\n"
        "expect: {leftover: HH, broken: none}",
        NULL);
    char *text = round_trip(*state, scenario);
    assert_string_equal(text, "version: 1\n"
                              "molecule: H2O\n"
                              "labels: {H: \"no\"}\n"
                              "strategy: barrier\n"
                              "seed: 1\n"
                              "wakeup: random\n"
                              "delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}\n"
                              "expect: {leftover: {H: 2}, broken: []}\n"
                              "arrivals:\n"
                              "- HH\n"
                              "- {atoms: O, after: 2s}\n"
                              "schedule: [H1, H1>H2]\n");
    free(text);
    scenario_free(scenario);
}

static void any_mix_of_keys_survives(void **state)
{
    enum { WAYS = 4 };
    static const char *const keys[][WAYS] = {
        { "", "name: 'null'", "name: \"a: #b \\\\ \\\" \\U0001f4a7\"", "name: '~'" },
        { "", "description: \"one\\n\\n  two, [three]\"", "chapter: 010", "chapter: '1:2+3'" },
        { "molecule: NULH", "molecule: [N2ULH, U2NLH]", "molecule: HNULT", "molecule: NUL(HNo)12" },
        { "", "labels: {h: 'yes', group: ride}", "labels: {group: '*'}", "labels: {L: a, N: b}" },
        { "", "leader: {}", "leader: {action: drive, element: H}", "leader: {element: any}" },
        { "compare: no-gates", "strategy: external", "seed: 18446744073709551615",
          "spurious: true\nwakeup: fifo" },
        { "", "delays: {step: 1us}", "delays: {jitter: 0.1s, bond: 86400s}", "limit: 0" },
        { "arrivals: []", "arrivals: 'NULL'", "arrivals: [H, {atoms: UN, after: 0, pause: on}, L]",
          "arrivals: [{atoms: H, note: 'a, b'}, {atoms: LH, repeat: forever, shuffle: true}]" },
        { "", "schedule: H1", "schedule: Thread1>H2@1.000001s H2~ close", "schedule: T1 N9" },
        { "", "notes: [{when: 3, note: x}, {when: lead, note: x, pause: true}]",
          "notes: [{when: H2 bond_end, note: x}, {when: rest, note: y}, {when: signal, note: z}]",
          "pause: yes\nnotes: [{when: Start, note: x, pause: no}, {when: before H2, note: y}, "
          "{when: H1 sem_post, note: z}]" },
        { "", "expect: {molecules: 0}", "expect: {leftover: none, broken: [race]}",
          "require: [spin, order]\nexpect: {leftover: {N: 70000}, broken: spin}" },
    };
    for (uint64_t seed = 0; seed < 100; seed++) {
        char text[1024];
        char *end = text;
        for (size_t key = 0; key < ARRAY_LEN(keys); key++)
            end = stpcpy(stpcpy(end, keys[key][random_draw(seed, DRAW_TEST, key) % WAYS]), "\n");
        struct scenario *scenario = loading_parse(text, NULL);
        free(round_trip(*state, scenario));
        scenario_free(scenario);
    }
}

static void a_long_run_is_wrapped(void **state)
{
    enum { STEPS = 100000, WIDEST = 120 };
    struct scenario *scenario = loading_parse("arrivals: H", NULL);
    struct atoms *atoms = &scenario->batches[0].atoms;
    free(atoms->elements);
    *atoms = (struct atoms){ memory_new(STEPS, 1), STEPS };
    scenario->schedule = memory_new(STEPS, sizeof *scenario->schedule);
    scenario->schedule_length = STEPS;
    for (uint32_t i = 0; i < STEPS; i++) {
        atoms->elements[i] = (uint8_t)(random_draw(1, DRAW_TEST, i) % 2);
        scenario->schedule[i] = (struct move){
            .thread = { .number = 1 + i / 20, .element = (int8_t)atoms->elements[i] },
            .micros = MOVE_UNTIMED,
        };
    }
    char *text = round_trip(*state, scenario);
    assert_true(strlen(text) < 10 * STEPS);
    for (const char *line = text; *line; line += strcspn(line, "\n") + 1)
        assert_in_range(strcspn(line, "\n"), 1, WIDEST);
    free(text);
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_saved_file_uses_the_shorthand),
        SCRATCH_TEST(any_mix_of_keys_survives),
        SCRATCH_TEST(a_long_run_is_wrapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
