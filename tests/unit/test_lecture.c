/* Gives the manual's lecture: presses each row's keys, and looks for the text that it quotes. */
#include "support/test.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/scenario/lessons.h"
#include "support/frame.h"
#include "support/recording.h"
#include "support/scratch.h"

#define TIMES " ×"

/* Cuts the next `quotation` out of a cell; NULL if there is none. */
static char *next_quotation(char **cell)
{
    strsep(cell, "`");
    char *quotation = strsep(cell, "`");
    return *cell ? quotation : NULL;
}

/* Adds a cell's keys to those pressed so far, as struct frame_case writes them. */
static void add_keys(FILE *pressed, char *cell)
{
    for (char *keys; (keys = next_quotation(&cell));) {
        const bool repeated = strncmp(cell, TIMES, strlen(TIMES)) == 0;
        const long times = repeated ? strtol(cell + strlen(TIMES), NULL, 10) : 1;
        for (const char *key; (key = strsep(&keys, " "));)
            for (long i = 0; i < times; i++)
                if (isupper((unsigned char)*key))
                    fprintf(pressed, "<%s>", key);
                else
                    fputs(strcmp(key, "v") == 0 ? "v<Wait>" : key, pressed);
    }
    REQUIRE(fflush(pressed) == 0);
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

static void assert_shown(const char *keys, char *cell)
{
    char *frame =
        frame_render(&(struct frame_case){ "lecture", "threads", 80, 24, AT_START, keys, NULL });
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
    free(frame);
}

static void the_lecture_goes_as_planned(void **state)
{
    (void)state;
    char *plan = scratch_read("assets/docs", "lesson-plan.md"), *keys = NULL;
    size_t size = 0;
    FILE *pressed = memory_checked(open_memstream(&keys, &size));
    bool in_script = false;
    int rows = 0;
    for (char *rest = plan, *line; (line = strsep(&rest, "\n"));) {
        if (line[0] != '|') {
            in_script = false;
        } else if (strstr(line, "| Keys |")) {
            in_script = true;
        } else if (in_script && line[1] != '-') {
            line++;
            add_keys(pressed, strsep(&line, "|"));
            assert_shown(keys, strsep(&line, "|"));
            rows++;
        }
    }
    assert_true(rows > 20);
    REQUIRE(fclose(pressed) == 0);
    free(keys);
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
        cmocka_unit_test(the_lecture_goes_as_planned),
        cmocka_unit_test(the_plan_lists_each_chapter_with_its_lessons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
