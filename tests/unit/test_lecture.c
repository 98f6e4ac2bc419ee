/* Gives the manual's classes and its lab: presses each row's keys, and looks for the text that it
 * quotes. */
#include "support/test.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "model/scenario/lessons.h"
#include "support/command.h"
#include "support/frame.h"
#include "support/recording.h"
#include "support/scratch.h"

#define TIMES " ×"

enum { MOST_ROWS = 20, PERIOD = 50 };

/* One start of the screen, and the rows of the table that follows it. */
struct script {
    const char *arguments;
    FILE *pressed;
    char *keys;
    size_t size;
    char *expected[MOST_ROWS];
    int rows;
};

/* Cuts the next `quotation` out of a cell; NULL if there is none. */
static char *next_quotation(char **cell)
{
    strsep(cell, "`");
    char *quotation = strsep(cell, "`");
    return *cell ? quotation : NULL;
}

/* Adds a cell's keys, as struct frame_case writes them. What follows `e` is typed in the editor. */
static void add_keys(FILE *pressed, char *cell)
{
    for (char *keys; (keys = next_quotation(&cell));) {
        if (strcmp(keys, "e") == 0) {
            const char *old = next_quotation(&cell), *new = next_quotation(&cell);
            REQUIRE(old && new);
            fprintf(pressed, "e<Edit>%s<To>%s<Save>", old, new);
            continue;
        }
        const bool repeated = strncmp(cell, TIMES, strlen(TIMES)) == 0;
        const long times = repeated ? strtol(cell + strlen(TIMES), NULL, 10) : 1;
        for (const char *key; (key = strsep(&keys, " "));)
            for (long i = 0; i < times; i++)
                if (isupper((unsigned char)*key))
                    fprintf(pressed, "<%s>", key);
                else
                    fprintf(pressed, "%s%s", key, strstr("v i", key) ? "<Wait>" : "");
    }
    fputs("<Frame>", pressed);
}

/* The screen's letters and digits alone, so that a quotation may wrap. A row's number is cut. */
static char *letters_of(const char *text)
{
    char *letters = memory_string(text), *end = letters;
    for (const char *at = text; *at; at++)
        if (*at == '\n')
            at += strspn(at + 1, " 0123456789");
        else if (isalnum((unsigned char)*at))
            *end++ = *at;
    *end = '\0';
    return letters;
}

static void assert_shown(const char *frame, char *cell)
{
    char *shown = letters_of(frame);
    int quotations = 0;
    for (const char *quoted; (quoted = next_quotation(&cell)); quotations++) {
        char *wanted = letters_of(quoted);
        if (!strstr(shown, wanted))
            test_fail("\"%s\" is not on the screen:\n%.3200s", quoted, frame);
        free(wanted);
    }
    free(shown);
    assert_true(quotations > 0);
}

static void perform(struct script *script)
{
    REQUIRE(fclose(script->pressed) == 0);
    char *frames = frame_render(
        &(struct frame_case){ "", script->arguments, 80, 24, AT_START, script->keys, NULL });
    char *rest = frames;
    for (int row = 0; row < script->rows; row++)
        assert_shown(strsep(&rest, "\f"), script->expected[row]);
    free(frames);
    free(script->keys);
    *script = (struct script){ 0 };
}

/* Returns the row's minutes. */
static int add_row(struct script *script, char *row)
{
    REQUIRE(script->rows < MOST_ROWS);
    if (!script->pressed)
        script->pressed = memory_checked(open_memstream(&script->keys, &script->size));
    const long minutes = strtol(strsep(&row, "|"), NULL, 10);
    add_keys(script->pressed, strsep(&row, "|"));
    script->expected[script->rows++] = strsep(&row, "|");
    return (int)minutes;
}

static void two_classes_and_a_lab_go_as_planned(void **state)
{
    char *plan = scratch_read("assets/docs", "lesson-plan.md"), *project = getcwd(NULL, 0);
    struct script script = { 0 };
    int periods = 0, minutes = 0;
    for (char *rest = strstr(plan, "\n## Class"), *line; (line = strsep(&rest, "\n"));) {
        if (text_starts_with(line, "h2oviz exercises ")) {
            const struct outcome outcome = command_run((struct command){
                .folder = *state, .arguments = LIST("exercises", strrchr(line, ' ') + 1) });
            assert_status(outcome, STATUS_PASS);
            outcome_free(outcome);
            REQUIRE(chdir(*state) == 0);
        } else if (text_starts_with(line, "h2oviz ")) {
            script.arguments = line + strlen("h2oviz ");
        } else if (script.arguments && line[0] == '|' && isdigit((unsigned char)line[2])) {
            minutes += add_row(&script, line + 1);
        } else if (script.rows) {
            perform(&script);
            assert_int_equal(minutes, ++periods * PERIOD);
        }
    }
    assert_int_equal(periods, 3);
    REQUIRE(chdir(project) == 0);
    free(project);
    free(plan);
}

static void the_plan_lists_each_chapter_with_its_lessons(void **state)
{
    (void)state;
    char *plan = scratch_read("assets/docs", "lesson-plan.md");
    for (size_t first = 0, end = 0; first < lesson_count(); first = end) {
        struct scenario *opening = recording_scenario(lesson_at(first).text);
        for (bool same = true; same && ++end < lesson_count();) {
            struct scenario *next = recording_scenario(lesson_at(end).text);
            same = strcmp(next->chapter, opening->chapter) == 0;
            scenario_free(next);
        }
        char *row = test_format("^\\| %zu–%zu \\| %s \\|", first + 1, end, opening->chapter);
        assert_matches(plan, row);
        free(row);
        scenario_free(opening);
    }
    free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plan_lists_each_chapter_with_its_lessons),
        SCRATCH_TEST(two_classes_and_a_lab_go_as_planned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
