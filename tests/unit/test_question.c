/* A question in a scenario file, and on the screen. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "model/scenario/lessons.h"
#include "support/frame.h"
#include "support/recording.h"
#include "support/scratch.h"
#include "ui/tui/draw/question.h"

#define OPENING "arrivals: HHHO\nnotes:\n  - when: start\n    note: Why.\n"
#define TO_QUESTION "<PgDn><PgDn><PgDn><PgDn><PgDn><PgDn>"

static const char *const strategies[] = { "barrier", NULL };

static struct scenario *parse(const char *keys, struct error *error)
{
    char *text = test_format(OPENING "%s", keys);
    struct scenario *scenario = scenario_parse("q", text, strlen(text), NULL, strategies, error);
    free(text);
    return scenario;
}

static void a_malformed_question_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "    choices: [a, b]\n    answer: 1\n", "^q:5:15: \"choices\" needs a question" },
        { "    answer: 1\n", "^q:5:13: \"answer\" needs a question" },
        { "    ask: ''\n", "^q:5:11: this question is empty" },
        { "    ask: Q\n    answer: 1\n", "^q:6:13: \"answer\" needs \"choices\"" },
        { "    ask: Q\n    choices: [a, b]\n", "^q:5:10: .* needs \"answer\"" },
        { "    ask: Q\n    choices: a, b\n    answer: 1\n", "^q:6:14: .* a list of two or more" },
        { "    ask: Q\n    choices: [a, b]\n    answer: 0\n",
          "^q:7:13: .* from 1 to 2, not \"0\"" },
        { "    ask: Q\n    choices: [0, 1, 2]\n    answer: 2\n",
          "^q:7:13: .* \"choice 3\" for the one that reads \"2\", or \"choice 2\" for \"1\"" },
        { "    ask: Q\n    choices: [a, b]\n    answer: c\n",
          "^q:7:13: .* from 1 to 2, not \"c\"" },
        { "    ask: Q\n    choices: [a, b]\n    answer: [1, 2]\n", "^q:7:13: .* not a list" },
        { "    ask: Q\n    choices: [a, b, a]\n    answer: 1\n", "^q:6:21: .* same as choice 1" },
        { "    ask: Q\n    choices:\n    - a\n    -\n    - b\n    answer: 2\n",
          "^q:8:[0-9]+: this choice is empty" },
        { "    ask: Q\n    choices:\n    - a\n    - No: never\n    answer: 1\n",
          "^q:8:7: .* quote text that has a colon" },
        { "    ask: Q\n    choices: [1,2,3,4,5,6,7,8,9,10]\n    answer: 1\n",
          "^q:6:33: .* at most 9 choices" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct error error;
        assert_null(parse(cases[i][0], &error));
        assert_matches(error.text, cases[i][1]);
    }
}

static void assert_asks(const struct scenario *scenario, const char *second)
{
    const struct question *question = &scenario->notes[0].question;
    assert_string_equal(question->ask, "Who?");
    assert_int_equal(question->choice_count, second ? 3 : 0);
    assert_int_equal(question->answer, second ? 2 : 0);
    if (second)
        assert_string_equal(question->choices[1], second);
    assert_string_equal(scenario->notes[0].text, "Why.");
    assert_true(scenario->notes[0].pause);
}

static void a_question_loads_however_it_is_typed_and_is_saved_whole(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "    ask: Who?\n", NULL },
        { "    ask: Who?\n    choices: []\n    pause: no\n", NULL },
        { "    ask: Who?\n    choices: [a, b, c,]\n    answer: '2'\n", "b" },
        { "    Answer: Choice 2\r\n    ASK: >\r\n      Who?\r\n    Choices: [0, 1, 2]\r\n", "1" },
        { "    ask: Who?\n    choices: [Yes, No, Maybe]\n    answer: no\n", "No" },
        { "    ask: Who?\n    choices: [1, 2, 3]\n    answer: 2\n", "2" },
        { "    ask: Who?\n    choices: [2, 4, 6]\n    answer: 4\n", "4" },
        { "    ask: Who?\n    choices: [H1., It waits., O1.]\n    answer: it waits\n",
          "It waits." },
        { "    ask: Who?\n    choices: [CO, Co, C]\n    answer: Co\n", "Co" },
        { "    ask: Who?\n    choices: [~, null, c]\n    answer: 2\n", "null" },
        { "    ask: Who?\n    answer: 2\n    choices:\n    - a\n    - |\n      b, \"é\":\n      "
          "#[\n"
          "    - c\n",
          "b, \"é\": #[" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct error error;
        struct scenario *loaded = parse(cases[i][0], &error);
        if (!loaded)
            test_fail("%s", error.text);
        struct scenario *copy = scenario_copy(loaded);
        scenario_free(loaded);
        size_t size;
        char *saved = scenario_format(copy, &size);
        struct scenario *again = recording_scenario(saved);
        assert_asks(copy, cases[i][1]);
        assert_asks(again, cases[i][1]);
        scenario_free(again);
        scenario_free(copy);
        free(saved);
    }
}

/* A pattern that starts with ! must not match. */
static void expect_on(const char *arguments, struct point size, const char *keys,
                      const char *const *patterns)
{
    char *frame =
        frame_render(&(struct frame_case){ "", arguments, size.x, size.y, AT_START, keys, NULL });
    for (; *patterns; patterns++)
        if (test_matches(frame, *patterns + (**patterns == '!')) == (**patterns == '!'))
            test_fail("after %s, wanted %s in:\n%.4000s", keys, *patterns, frame);
    free(frame);
}

#define EXPECT(arguments, keys, ...)                                                               \
    expect_on(arguments, (struct point){ 80, 24 }, keys, (const char *[]){ __VA_ARGS__, NULL })
#define ASKED                                                                                      \
    "Where will it wait\\?", "\\[2\\] At the barrier", "1-3 answer", "!answer is", REASON_NOT
#define REASON "H1 and H2 hold both\\."
#define REASON_NOT ("!" REASON)

static void a_digit_answers_and_enter_or_page_down_reveals(void **state)
{
    (void)state;
    EXPECT("third-hydrogen", TO_QUESTION, ASKED, "Enter reveal");
    EXPECT("third-hydrogen", TO_QUESTION "1", "Right! The answer is \\[1\\] At the gate", REASON);
    EXPECT("third-hydrogen", TO_QUESTION "2", "Not quite\\. The answer is \\[1\\]", REASON);
    EXPECT("third-hydrogen", TO_QUESTION "<Enter>", "│ The answer is \\[1\\]", REASON, "step 6 ");
    EXPECT("third-hydrogen", TO_QUESTION "<PgDn>", "│ The answer is \\[1\\]", REASON, "step 6 ");
    EXPECT("third-hydrogen", TO_QUESTION "<PgDn><PgDn>", "H3 waits at the H gate", "!answer is");
}

static void a_stray_digit_neither_answers_nor_adds_an_atom(void **state)
{
    (void)state;
    EXPECT("third-hydrogen", TO_QUESTION "4", "The choices are 1 to 3", ASKED);
    EXPECT("third-hydrogen", TO_QUESTION "211", "Not quite", "step 6 ");
    EXPECT("sandbox", "2<Enter>2", "│ O1 │");
}

static void stepping_back_asks_again(void **state)
{
    (void)state;
    EXPECT("third-hydrogen", TO_QUESTION "1<Left>", ASKED);
    EXPECT("third-hydrogen", TO_QUESTION "1<Right><Left>", ASKED);
    EXPECT("third-hydrogen", TO_QUESTION "1<PgDn><PgUp>", ASKED);
    EXPECT("third-hydrogen", TO_QUESTION "1<Home>" TO_QUESTION, ASKED);
    EXPECT("third-hydrogen", TO_QUESTION "1<Left><Enter>", "answer is", "!Right!");
}

static void a_question_is_asked_side_by_side(void **state)
{
    (void)state;
    EXPECT("early-permit", "<PgDn>", "side by side", "\\[4\\] On neither", "1-4 answer");
    EXPECT("early-permit", "<PgDn>1", "side by side", "Right! The answer is \\[1\\] On the left");
}

static void a_strategy_is_not_named_until_it_has_failed(void **state)
{
    (void)state;
    EXPECT("never-posts", "<PgDn>", "Will it get a permit", "The code",
           "!never.posts +paused|never_posts");
    EXPECT("never-posts", "<End><End>", "never-posts +stuck", "never_posts\\.c");
    EXPECT("third-hydrogen", "", "The code", "!own.permit");
    EXPECT("lost-wakeup", "<PgDn>", " left side ─", " right side ─", "!lost.wakeup[ .]|eager");
    EXPECT("lost-wakeup", "l", "Signal against broadcast +│");
}

static void quorum_is_remarked_on_only_by_its_own_lesson(void **state)
{
    (void)state;
    const char *too_soon = "one went too soon", *warning = "before its partners had arrived";
    EXPECT("threads", "<End><End>", "HHO ✓", "!too soon");
    EXPECT("threads", "<PgDn><PgDn><PgDn><PgDn><PgDn>", "H1 bonds", "!before its partners");
    EXPECT("lost-wakeup", "<End><End>zzz", "! quorum");
    EXPECT("bond-first", "<End><End>", too_soon);
    EXPECT("--strategy no-sync --arrivals HHO", "n", too_soon, warning);
}

static void on_a_small_screen_every_word_has_a_page(void **state)
{
    (void)state;
    char *folder = scratch_create();
    scratch_write(folder, "q.yaml",
                  OPENING "    ask: A question that is a good deal longer than a row of it?\n"
                          "    choices: [First of the choices, Second of the choices,\n"
                          "      The third choice is so long that it wraps at the end]\n"
                          "    answer: 3\n");
    char *path = test_format("%s/q.yaml", folder);
    const struct point small = { 40, 10 };
    expect_on(path, small, "", (const char *[]){ "A question", "!the end", "read on", NULL });
    expect_on(path, small, "<Enter>", (const char *[]){ "the end", "!answer is", NULL });
    expect_on(path, small, "3", (const char *[]){ "Right!", NULL });
    free(path);
    scratch_remove(folder);
}

static void each_lesson_asks_on_one_page_and_never_in_a_plain_note(void **state)
{
    (void)state;
    for (size_t i = 0; i < lesson_count(); i++) {
        struct scenario *scenario = recording_scenario(lesson_at(i).text);
        for (size_t k = 0; k < scenario->note_count; k++) {
            const struct timed_note *note = &scenario->notes[k];
            assert_no_match(note->text, "[^ ]\\?");
            if (note->question.ask && question_rows(&note->question, (struct point){ 76, 5 }) > 5)
                test_fail("the question of %s is too long", lesson_at(i).name);
        }
        scenario_free(scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_question_is_refused_with_its_line),
        cmocka_unit_test(a_question_loads_however_it_is_typed_and_is_saved_whole),
        cmocka_unit_test(a_digit_answers_and_enter_or_page_down_reveals),
        cmocka_unit_test(a_stray_digit_neither_answers_nor_adds_an_atom),
        cmocka_unit_test(stepping_back_asks_again),
        cmocka_unit_test(a_question_is_asked_side_by_side),
        cmocka_unit_test(a_strategy_is_not_named_until_it_has_failed),
        cmocka_unit_test(quorum_is_remarked_on_only_by_its_own_lesson),
        cmocka_unit_test(on_a_small_screen_every_word_has_a_page),
        cmocka_unit_test(each_lesson_asks_on_one_page_and_never_in_a_plain_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
