/* What the panes around the picture say, and that no note is lost. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "support/frame.h"
#include "support/scratch.h"
#include "ui/tui/draw/outline.h"

#define TWO_NOTES                                                                                  \
    "arrivals: HHO\n"                                                                              \
    "notes:\n"                                                                                     \
    "  - {when: H1 wait, note: FIRST, pause: true}\n"                                              \
    "  - {when: H1 wait, note: SECOND, pause: true}\n"
#define MALFORMED "--strategy no-gates --arrivals HHH"

struct shown {
    char text[1 << 16];
};

/* The text of the screen, without its heading and its colours. */
static struct shown screen_of(const char *arguments, int columns, int rows,
                              enum frame_moment moment, const char *keys)
{
    char *frame =
        frame_render(&(struct frame_case){ "", arguments, columns, rows, moment, keys, NULL });
    const char *start = strstr(frame, "\n\n") + 1;
    struct shown shown = { "" };
    text_append(shown.text, sizeof shown.text, "%.*s", (int)(strstr(start, "\n\n") - start), start);
    free(frame);
    return shown;
}

static struct shown after(const char *arguments, const char *keys)
{
    return screen_of(arguments, 80, 24, AT_START, keys);
}

static struct shown at_end(const char *arguments, const char *keys)
{
    return screen_of(arguments, 80, 24, AT_END, keys);
}

static struct text_path {
    char text[512];
} scenario(void **state, const char *yaml)
{
    struct text_path path = { "" };
    scratch_write(*state, "in.yaml", yaml);
    text_append(path.text, sizeof path.text, "%s/in.yaml", (char *)*state);
    return path;
}

static void two_notes_at_one_step_show_in_turn(void **state)
{
    const struct text_path path = scenario(state, TWO_NOTES);
    assert_matches(after(path.text, "n").text, "FIRST(.|\n)*1 of 2 .*Enter to read on");
    assert_no_match(after(path.text, "n").text, "SECOND");
    for (const char *const *keys = LIST("nn", "n<Right>", "n ", "nn<Right><Left>"); *keys; keys++)
        assert_matches(after(path.text, *keys).text, "step 3 (.|\n)*SECOND(.|\n)*2 of 2 ");
    assert_matches(after(path.text, "nn<Left>").text, "step 3 (.|\n)*FIRST");
    assert_matches(after(path.text, "nn<Home>n").text, "FIRST(.|\n)*1 of 2 ");
    assert_matches(after(path.text, "nnnzz").text, "FIRST(.|\n)*SECOND(.|\n)*H2 arrives");
}

static void a_key_stops_at_a_note_that_the_next_would_replace(void **state)
{
    const struct text_path path = scenario(
        state, "{arrivals: HHO, notes: [{when: 1, note: FIRST}, {when: 2, note: SECOND}]}");
    assert_matches(after(path.text, "n").text, "step 1 (.|\n)*FIRST");
    assert_matches(after(path.text, "nn").text, "step 2 (.|\n)*SECOND");
}

/* Notes of any length, some at the step of an alarm, on terminals of any size. */
static void turning_the_pages_shows_every_word_in_order(void **state)
{
    enum { ROUNDS = 8, MOST_WORDS = 90, MOST_PAGES = 80 };
    uint64_t draws = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const int columns = 40 + (int)(random_draw(1, DRAW_TEST, draws++) % 90);
        const int rows = 10 + (int)(random_draw(1, DRAW_TEST, draws++) % 26);
        char yaml[4096] = "strategy: no-sync\narrivals: OO\nnotes:\n", keys[MOST_PAGES + 1] = "";
        int words = 0, read = 0;
        for (int note = 0; note <= round % 3; note++) {
            text_append(yaml, sizeof yaml, "  - when: O2 bond-begin\n    note:");
            for (uint64_t left = 1 + random_draw(1, DRAW_TEST, draws++) % MOST_WORDS; left; left--)
                text_append(yaml, sizeof yaml, " w%dw", words++);
            text_append(yaml, sizeof yaml, "\n");
        }
        const struct text_path path = scenario(state, yaml);
        for (int page = 0; page < MOST_PAGES && read < words; keys[page++] = 'n') {
            const struct shown shown = screen_of(path.text, columns, rows, AT_TELLING_STEP, keys);
            if (page == 0)
                assert_matches(shown.text, "✗ Molecule 1 is malformed");
            for (char word[16]; sprintf(word, "w%dw", read) && strstr(shown.text, word);)
                read++;
            if (read < words)
                assert_matches(shown.text, "read on");
        }
        assert_int_equal(read, words);
    }
}

static void the_validator_ticks_only_what_it_has_judged(void **state)
{
    (void)state;
    assert_matches(after("--arrivals HHO", "nn").text,
                   "no triple yet.*\n.*· two H and one O.*\n.*· one molecule at a time.*\n"
                   ".*· nobody is stuck");
    assert_matches(at_end("--arrivals HHO", NULL).text,
                   "[HO]{3} ✓.*\n.*✓ two H and one O.*\n.*✓ one molecule at a time.*\n"
                   ".*✓ nobody is stuck");
    assert_no_match(at_end("--arrivals HHO", NULL).text, "crash|spin|quorum|longest wait");
    assert_no_match(
        at_end("--arrivals HHO --repeat 3 --strategy tests/solutions/crash_assert.c", NULL).text,
        "✓ (two|one|nobody)");
}

static void the_validator_follows_the_formula_and_the_labels(void **state)
{
    assert_matches(after("--molecule C2H6 --arrivals C", NULL).text,
                   "no molecule yet.*\n.*two C and six H");
    const struct text_path ride = scenario(
        state, "{molecule: DR3, labels: {D: driver, R: rider, group: ride}, arrivals: DRRR}");
    assert_matches(after(ride.text, NULL).text,
                   "no ride yet.*\n.*1 driver \\+ 3 riders.*\n.*one ride at a time");
    assert_matches(screen_of(ride.text, 120, 36, AT_START, NULL).text,
                   "one driver and three riders");
}

static void another_rule_shows_when_it_is_required_or_breaks(void **state)
{
    (void)state;
    assert_matches(after("--arrivals HHO --require quorum", NULL).text,
                   "· each waits for partners");
    assert_no_match(after("--arrivals HHO --strategy bond-first", NULL).text, "partners|too soon");
    assert_matches(after("--arrivals HHO --strategy bond-first", "n").text, "! one went too soon");
    assert_matches(at_end("--arrivals HHO --require order", NULL).text, "longest wait H1");
    assert_matches(at_end(MALFORMED, "zzz").text,
                   "✗ composition +Each molecule is two H and one O(.|\n)* spin +A thread");
}

static void a_failure_is_never_out_of_sight(void **state)
{
    (void)state;
    assert_matches(at_end("--strategy no-sync --arrivals HHHOOOHHOHHOHHOHHOHHO", NULL).text,
                   "HHH ✗ malformed");
    assert_matches(at_end("--arrivals HHO --repeat 3 --require order,spin --strategy "
                          "tests/solutions/crash_assert.c",
                          NULL)
                       .text,
                   "✗ it crashed");
}

static void the_source_opens_on_what_threads_run(void **state)
{
    (void)state;
    assert_matches(after("--arrivals HHO --strategy own-permit", NULL).text,
                   "sem_wait.*\n.*barrier_wait.*\n.*release.*\n.*sem_post");
    assert_matches(after("--arrivals HHO --strategy tests/solutions/ok_barrier.c", NULL).text,
                   "releaseHydrogen\\(\\);");
}

static void the_mark_stands_beside_the_thread_in_focus(void **state)
{
    (void)state;
    assert_matches(after("--arrivals HHO", "nn").text, "H1 ▶H2 │ +barrier_wait");
    assert_matches(after("--arrivals HHO", "nn<Tab>").text, "H2 ▶H1 │ +barrier_wait");
    assert_matches(after("--arrivals HHHHHHH", "nnnnnnn").text, "\\+3 H3 ▶H7 │|\\+4 ▶H7 │");
}

static void a_flaw_is_hidden_until_it_has_shown(void **state)
{
    (void)state;
    assert_no_match(after(MALFORMED, "z<Up><Up><Up><Up><Up><Up><Up><Up>").text, "Flaw|Any three");
    assert_matches(screen_of(MALFORMED, 160, 60, AT_START, "z").text,
                   "Hidden until(.|\n)*#include");
    assert_matches(screen_of(MALFORMED, 160, 60, AT_END, "z").text, "Flaw(.|\n)*Any three");
    assert_no_match(screen_of(MALFORMED, 160, 60, AT_END, "z<Home>").text, "Flaw|Any three");
}

static void the_narration_scrolls_back_to_the_start(void **state)
{
    (void)state;
    const char *many = "--arrivals HHO --repeat 10"; /* some 300 sentences */
    char keys[2048] = "zz";
    assert_no_match(at_end(many, keys).text, "H1 arrives");
    for (int i = 0; i < 400; i++)
        text_append(keys, sizeof keys, "<Up>");
    assert_matches(at_end(many, keys).text, "What happened.*\n.*H1 arrives");
    text_append(keys, sizeof keys, "<Down>");
    assert_no_match(at_end(many, keys).text, "H1 arrives");
}

static void a_long_line_of_code_wraps_and_stays_in_sight(void **state)
{
    (void)state;
    const struct shown asleep = after("--strategy h2osync --arrivals H", "n");
    assert_matches(asleep.text,
                   "▶H1 │ +if \\(!h2osync_park\\(&s->lot, &me.spot,.*\n.*│ +soon, deadline");
    assert_no_match(asleep.text, "…");

    char *frames = frame_render(&(struct frame_case){ "", "--strategy h2osync --arrivals HHHO", 80,
                                                      24, AT_EVERY_STEP, 0, 0 });
    assert_no_match(frames, "▶[HO][0-9] │[^│]*…");
    free(frames);

    char keys[2048] = "z";
    for (int i = 0; i < 300; i++)
        text_append(keys, sizeof keys, "<Down>");
    assert_matches(screen_of("--strategy h2osync", 50, 24, AT_START, keys).text,
                   "│ \\} +│.*\n.*What happened");
}

static void functions_are_found_by_their_braces(void **state)
{
    (void)state;
    const char *source = "void hydrogen(void (*go)());\n"
                         "struct s { int (*f)(void); };\n"
                         "/* hydrogen() { */\n"
                         "void hydrogen (void (*go)()) {\n"
                         "    if (x) { puts(\"}\"); }\n"
                         "}\n"
                         "void oxygen(int a,\n"
                         "            int b)\n"
                         "{\n"
                         "}";
    const struct function_lines hydrogen = outline_function_named(source, "hydrogen");
    assert_true(hydrogen.first == 4 && hydrogen.brace == 4 && hydrogen.last == 6);
    const struct function_lines oxygen = outline_function_at(source, 8);
    assert_true(oxygen.first == 7 && oxygen.brace == 9 && oxygen.last == 10);
    assert_int_equal(outline_function_at(source, 2).last, 0);
    assert_int_equal(outline_function_named(source, "hydro").last, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(two_notes_at_one_step_show_in_turn),
        SCRATCH_TEST(a_key_stops_at_a_note_that_the_next_would_replace),
        SCRATCH_TEST(turning_the_pages_shows_every_word_in_order),
        cmocka_unit_test(the_validator_ticks_only_what_it_has_judged),
        SCRATCH_TEST(the_validator_follows_the_formula_and_the_labels),
        cmocka_unit_test(another_rule_shows_when_it_is_required_or_breaks),
        cmocka_unit_test(a_failure_is_never_out_of_sight),
        cmocka_unit_test(the_source_opens_on_what_threads_run),
        cmocka_unit_test(the_mark_stands_beside_the_thread_in_focus),
        cmocka_unit_test(a_flaw_is_hidden_until_it_has_shown),
        cmocka_unit_test(the_narration_scrolls_back_to_the_start),
        cmocka_unit_test(a_long_line_of_code_wraps_and_stays_in_sight),
        cmocka_unit_test(functions_are_found_by_their_braces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
