#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/loading.h"

static void refuse_all(const char *const cases[][3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char start[32];
        snprintf(start, sizeof start, "s.yaml:%s: ", cases[i][1]);
        loading_refuse(cases[i][0], NULL, start, cases[i][2]);
    }
}

static void bad_syntax_and_keys(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "", "1:1", "needs arrivals" },
        { "# nothing\narrivals:\n", "1:1", "needs arrivals" },
        { "HHO", "1:1", "made of keys" },
        { "arrivals:HHO", "1:1", "\"arrivals: HHO\"" },
        { "seed: 1\narivals: H", "2:1", "did you mean \"arrivals\"?" },
        { "seed: 1\n\nSeed: 2", "3:1", "duplicate key \"seed\"; it is also on line 1" },
        { "arrivals: H\nrepeat: 2", "2:1", "belongs inside \"arrivals\"" },
        { "delays: {bond:400ms}", "1:10", "\"bond: 400ms\"" },
        { "delays: {bond: 1,5s}", "1:18", "comma" },
        { "delays: 1s", "1:9", "takes keys" },
        { "arrivals: {atoms: H, note: Wait, why?}", "1:34", "quote a value that has a comma" },
        { "arrivals: {atoms: H, pause}", "1:22", "no value" },
        { "arrivals:\n- note: a", "2:3", "needs \"atoms\"" },
        { "seed: [1]", "1:7", "not a list" },
        { "delays: {<<: {bond: 1}}", "1:10", "merges" },
        { "name: !important", "1:7", "tag" },
        { "arrivals: H\n---\narrivals: O", "3:1", "second document" },
        { "arrivals:\n\t- H", "2:1", "tabs" },
        { "arrivals: [H, H\nseed: 1", "2:5", "starts on line 1" },
        { "name: a: b", "1:8", "quote text" },
        { "```yaml\narrivals: H\n```", "1:1", "Markdown" },
        { "name:\u00a0a\narrivals: H", "2:9", "no-break" },
        { "delays:\n\u00a0\u00a0bond: 1", "2:1", "no-break" },
        { "seed: 1\nname: \xff", "2:7", "UTF-8" },
        { "arrivals: *a", "1:11", "no anchor" },
        { "arrivals: &a [*a]", "1:15", "its own anchor" },
        { "\"\\e[2J\": 1", "1:1", "\"?[2J\"" },
    };
    refuse_all(cases, ARRAY_LEN(cases));
}

static void bad_values(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "version: 3", "1:10", "unknown version" },
        { "seed: 10ms", "1:7", "whole number" },
        { "spurious: flase", "1:11", "did you mean \"false\"?" },
        { "spurious: n", "1:11", "true or false" },
        { "wakeup: fifi", "1:9", "did you mean \"fifo\"?" },
        { "strategy: barrier.", "1:11", "did you mean \"barrier\"?" },
        { "compare: barier", "1:10", "did you mean \"barrier\"?" },
        { "compare: mine.c", "1:10", "--compare FILE.c" },
        { "compare: Mine.java", "1:10", "--compare FILE.c" },
        { "strategy: mine.py", "1:11", "never runs outside code" },
        { "arrivals: H\ngoal: Deadlock", "2:7", "breaks \"progress\"" },
        { "arrivals: H\nnotes: {when: end, note: a}", "2:15", "write \"rest\"" },
        { "program: {bond: 11, 12}", "1:21", "quote a list" },
        { "compare: external", "1:10", "--compare FILE.c" },
        { "seed: 2\ncompare: Barrier", "2:10", "needs a second strategy" },
        { "strategy: mine.c", "1:11", "never runs outside code" },
        { "delays:\n  bond: -1s", "2:9", "negative" },
        { "molecule: H20", "1:11", "H2O" },
        { "molecule: [D4, R3]", "1:16", "one size" },
        { "molecule: []", "1:11", "expected a formula" },
        { "require: order, qorum", "1:17", "did you mean \"quorum\"?" },
        { "labels: {N: a}", "1:10", "not an element" },
        { "labels: {H: a, h: b}", "1:16", "duplicate" },
        { "labels: {H: big, light}", "1:18", "no value" },
        { "labels: H", "1:9", "takes keys" },
        { "molecule: [D2, R2]\nleader: {element: D}", "2:19", "R2 has no D" },
        { "arrivals: HH0", "1:13", "letter O" },
        { "arrivals: \"H\u00a0N\"", "1:14", "not an element" },
        { "arrivals:\n- H\n  - H", "2:3", "indent" },
        { "arrivals: {atoms: H, repeat: 0}", "1:30", "from 1 to" },
        { "arrivals: {atoms: H, repeat: always}", "1:30", "forever" },
        { "arrivals: {atoms: '', note: a}", "1:20", "no atoms" },
        { "arrivals: [{atoms: H, repeat: forever}, O]", "1:41", "never arrive" },
        { "arrivals: H\nschedule: H1 H1 N1", "2:17", "not an element" },
        { "arrivals: H\nnotes: {when: H1 wiat, note: a}", "2:15", "did you mean \"wait\"?" },
        { "arrivals: H\nnotes: {when: H1, note: a}", "2:15", "a step or an event" },
        { "arrivals: H\nnotes: {when: H1 start, note: a}", "2:15", "alone" },
        { "arrivals: H\nnotes: {when: strat, note: a}", "2:15", "did you mean \"start\"?" },
        { "arrivals: H\nnotes: {when: O1 singal, note: a}", "2:15", "did you mean \"signal\"?" },
        { "arrivals: H\nnotes: {when: none, note: a}", "2:15", "a call such as" },
        { "arrivals: H\nnotes: {when: before, note: a}", "2:15", "takes an atom" },
        { "arrivals: H\nnotes: {when: before 3, note: a}", "2:15", "takes an atom" },
        { "arrivals: H\nnotes: {when: before T1, note: a}", "2:15", "takes an atom" },
        { "arrivals: H\nnotes: {when: before H1 wait, note: a}", "2:15", "takes an atom" },
        { "arrivals: H\nnotes: {when: H1 rest, note: a}", "2:15", "alone" },
        { "arrivals: H\nexpect: {broken: [order]}", "2:19", "add order to \"require\"" },
        { "arrivals: H\nexpect: {leftover: 0}", "2:20", "write none" },
        { "arrivals: H\nexpect: {leftover: {H: 0, H: 1}}", "2:27", "duplicate" },
    };
    refuse_all(cases, ARRAY_LEN(cases));
}

static void limits_are_named(void **state)
{
    (void)state;
    char *text = memory_new(MAX_SCENARIO_SIZE + 2, 1);
    memset(stpcpy(text, "arrivals: "), '[', 100000);
    loading_refuse(text, NULL, "s.yaml:1:26: ", "16 levels of nesting");

    char *end = stpcpy(text, "a0: &a0 [H]\n");
    for (int i = 1; i < 10; i++) {
        end += sprintf(end, "a%d: &a%d [", i, i);
        for (int copy = 0; copy < 9; copy++)
            end += sprintf(end, "*a%d, ", i - 1);
        end = stpcpy(end, "]\n");
    }
    loading_refuse(text, NULL, "s.yaml:", "aliases expand past the limit");

    memset(text, '#', MAX_SCENARIO_SIZE + 1);
    loading_refuse(text, NULL, "s.yaml:", "16 MiB");
    free(text);
}

static void any_slip_loads_or_gets_a_place(void **state)
{
    (void)state;
    static const char sample[] =
        "molecule: [H2O, H3]\nlabels: {H: &l a}\nleader: {action: *l}\ndelays:\n  bond: 1.5s\n"
        "arrivals:\n- &b {atoms: [H, O], repeat: 2}\n- *b\nschedule: H1>H2 O1~\n"
        "notes: [{when: H1 wait, note: \"x\"}]\nexpect: {leftover: {H: 1}, broken: [once]}\n";
    static const char slips[] = " \n\t:-,[]{}\"'&*!|>#?~0Hx\xc3";
    scenario_free(loading_parse(sample, NULL));
    for (uint64_t seed = 0; seed < 3000; seed++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (uint64_t i = 0; i <= seed % 3; i++)
            text[random_draw(seed, DRAW_TEST, 2 * i) % (sizeof sample - 1)] =
                slips[random_draw(seed, DRAW_TEST, 2 * i + 1) % (sizeof slips - 1)];
        struct error error;
        struct scenario *scenario =
            scenario_parse("s", text, strlen(text), NULL, loading_strategies, &error);
        if (!scenario)
            assert_in_range(strtol(error.text + strlen("s:"), NULL, 10), 1, 16);
        scenario_free(scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_syntax_and_keys),
        cmocka_unit_test(bad_values),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(any_slip_loads_or_gets_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
