/* Each lesson asks a question, and its run bears out the answer: see choices.txt. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/scenario/lessons.h"
#include "support/command.h"
#include "support/lines.h"
#include "support/recording.h"
#include "support/scratch.h"

/* The sandbox has no atoms of its own. Its question names these. */
#define SANDBOX_ARRIVALS "OOOHHH"

static int number_of(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static bool happened_before(const json_t *lines, size_t index)
{
    const json_t *line = json_array_get(lines, index);
    for (size_t i = 0; i < index; i++)
        if (strcmp(lines_text(json_array_get(lines, i), "event"), lines_text(line, "event")) == 0 &&
            number_of(json_array_get(lines, i), "line") == number_of(line, "line"))
            return true;
    return false;
}

/* Append the words of each event after the question, or of all if the run asks none. */
static void add_events(json_t *events, struct outcome outcome, const char *side, int group_size)
{
    json_t *lines = lines_parse(outcome.out);
    bool asked = !strstr(outcome.out, "\"ask\":");
    for (size_t i = 0, bonds = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        char words[512] = "";
        text_append(words, sizeof words, "%s %s %s %s %s by:%s %s", side, lines_text(line, "atom"),
                    lines_text(line, "event"), lines_text(line, "call"), lines_text(line, "object"),
                    lines_text(line, "thread"), happened_before(lines, i) ? "again" : "");
        if (strcmp(lines_text(line, "event"), "bond-begin") == 0)
            text_append(words, sizeof words, " molecule:%zu", 1 + bonds++ / (size_t)group_size);
        json_t *rules = json_object_get(line, "rules");
        if (rules)
            text_append(words, sizeof words, " result:%s molecules:%d", lines_text(line, "result"),
                        number_of(line, "molecules"));
        for (void *at = json_object_iter(rules); at; at = json_object_iter_next(rules, at))
            text_append(words, sizeof words, " %s:%s", json_object_iter_key(at),
                        json_string_value(json_object_iter_value(at)));
        if (asked)
            json_array_append_new(events, json_string(words));
        asked |= json_object_get(line, "ask") != NULL;
    }
    json_decref(lines);
    outcome_free(outcome);
}

static json_t *events_of(const char *name, const struct scenario *scenario)
{
    const int size = scenario->molecule.size;
    json_t *events = json_array();
    add_events(events,
               scenario->batch_count ? RUN("run", name, "--json")
                                     : RUN("run", name, "--json", "--arrivals", SANDBOX_ARRIVALS),
               "", size);
    if (scenario->compare)
        add_events(events, RUN("run", name, "--json", "--strategy", scenario->compare), "right",
                   size);
    return events;
}

static bool has_words(const char *event, const char *wanted)
{
    if (text_starts_with(event, "right") != text_has_word(wanted, "right", strlen("right")))
        return false;
    for (size_t length; *(wanted += strspn(wanted, " ")); wanted += length)
        if (!text_has_word(event, wanted, length = strcspn(wanted, " ")))
            return false;
    return true;
}

static bool clause_holds(const json_t *events, char *clause)
{
    char *until = strsep(&clause, "=");
    const char *counted = strsep(&until, "<");
    long count = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *event = json_string_value(json_array_get(events, i));
        if (until && has_words(event, until))
            break;
        count += has_words(event, counted);
    }
    return clause ? count == strtol(clause, NULL, 10) : count > 0;
}

static bool choice_is_true(const json_t *events, const char *claims, const char *lesson,
                           const char *choice)
{
    char *key = test_format("\n%s | %s | ", lesson, choice);
    const char *row = strstr(claims, key);
    if (!row)
        test_fail("choices.txt has no row for \"%s\" of %s", choice, lesson);
    row += strlen(key);
    char *claim = test_format("%.*s", (int)strcspn(row, "\n"), row);
    bool holds = true;
    for (char *rest = claim; rest;)
        holds &= clause_holds(events, strsep(&rest, "&"));
    free(claim);
    free(key);
    return holds;
}

static void the_run_bears_out_each_answer_and_no_other_choice(void **state)
{
    (void)state;
    char *claims = scratch_read("tests/cli", "choices.txt");
    int wrong = 0, answers[MOST_CHOICES + 1] = { 0 };
    for (size_t i = 0; i < lesson_count(); i++) {
        const struct lesson lesson = lesson_at(i);
        struct scenario *scenario = recording_scenario(lesson.text);
        json_t *events = events_of(lesson.name, scenario);
        int asked = 0;
        for (size_t k = 0; k < scenario->note_count; k++) {
            const struct question *question = &scenario->notes[k].question;
            asked += question->choice_count > 0;
            answers[question->answer]++;
            for (int n = 1; n <= question->choice_count; n++) {
                const char *choice = question->choices[n - 1];
                const bool holds = choice_is_true(events, claims, lesson.name, choice);
                if (holds != (n == question->answer) && ++wrong)
                    print_error("%s: \"%s\" is %s\n", lesson.name, choice,
                                holds ? "true" : "false");
            }
        }
        if (asked != 1)
            test_fail("%s asks %d questions; the claims are written for one", lesson.name, asked);
        json_decref(events);
        scenario_free(scenario);
    }
    assert_int_equal(wrong, 0);
    /* Nobody does well by always pressing one key. */
    for (int n = 1; n <= 3; n++)
        assert_in_range(answers[n], lesson_count() / 6, lesson_count() / 2);
    free(claims);
}

static const char asking[] =
    "arrivals: HHHO\n"
    "notes:\n"
    "  - {when: start, note: Plain.}\n"
    "  - {when: start, ask: Why?, note: Because.}\n"
    "  - {when: before H3, ask: Where?, choices: [Here, There], answer: 2, note: No room.}\n";

static void run_prints_the_question_its_choices_and_then_the_answer(void **state)
{
    (void)state;
    struct outcome outcome = RUN_ON(asking, "run", "-");
    assert_non_null(strstr(outcome.out, "   0  Note: Plain.\n"
                                        "   0  Question: Why?\n"
                                        "      Answer: Because.\n"));
    assert_non_null(strstr(outcome.out, "  Question: Where?\n"
                                        "        [1] Here\n"
                                        "        [2] There\n"
                                        "      Answer: [2] No room.\n"));
    outcome_free(outcome);
}

static void in_json_a_question_is_a_note_with_more_keys(void **state)
{
    (void)state;
    struct outcome outcome = RUN_ON(asking, "run", "-", "--json");
    assert_matches(outcome.out, "\"event\":\"note\",\"step\":0,\"ms\":0,\"text\":\"Plain.\"}");
    assert_matches(outcome.out, "\"text\":\"Because.\",\"ask\":\"Why\\?\"}");
    json_t *lines = lines_parse(outcome.out);
    assert_int_equal(lines_count(lines, "{'event':'note','text':'No room.','ask':'Where?',"
                                        "'choices':['Here','There'],'answer':2}"),
                     1);
    json_decref(lines);
    outcome_free(outcome);
}

static void a_question_is_asked_in_a_free_run_too(void **state)
{
    (void)state;
    struct outcome outcome = RUN_ON(asking, "run", "-", "--free");
    assert_non_null(strstr(outcome.out, "Answer: [2] No room.\n"));
    outcome_free(outcome);
}

static void run_names_a_note_whose_moment_never_came(void **state)
{
    (void)state;
    const struct outcome outcome = RUN_ON("arrivals: HHO\nnotes:\n- {when: before H2, note: Seen}\n"
                                          "- {when: before H3, ask: Who?, note: Missed}\n",
                                          "run", "-");
    assert_matches(outcome.out, "^Note 2 was not shown: \"before H3\" never came");
    assert_no_match(outcome.out, "Note 1 was not");
    outcome_free(outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_run_bears_out_each_answer_and_no_other_choice),
        cmocka_unit_test(run_prints_the_question_its_choices_and_then_the_answer),
        cmocka_unit_test(in_json_a_question_is_a_note_with_more_keys),
        cmocka_unit_test(a_question_is_asked_in_a_free_run_too),
        cmocka_unit_test(run_names_a_note_whose_moment_never_came),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
