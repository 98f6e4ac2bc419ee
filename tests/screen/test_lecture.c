/* Gives the manual's lecture: presses each row's keys, and waits for the text that it quotes. */
#include <stdio.h>
#include <string.h>

#include "support/terminal.h"

static void await_literal(struct terminal *terminal, const char *text)
{
    char pattern[512];
    size_t used = 0;
    for (; *text && used + 3 < sizeof pattern; text++) {
        if (strchr("\\.[]()*+?{}|^$", *text))
            pattern[used++] = '\\';
        pattern[used++] = *text;
    }
    pattern[used] = '\0';
    terminal_await(terminal, pattern);
}

/* Cuts the next `quotation` out of a cell; NULL if there is none. */
static const char *next_quotation(char **cell)
{
    char *open = strchr(*cell, '`');
    char *close = open ? strchr(open + 1, '`') : NULL;
    if (!close)
        return NULL;
    *close = '\0';
    *cell = close + 1;
    return open + 1;
}

static void follow_row(struct terminal *terminal, char *row)
{
    char *rest = NULL;
    char *keys = strtok_r(row, "|", &rest);
    char *shown = strtok_r(NULL, "|", &rest);
    assert_non_null(shown);
    const char *quoted = next_quotation(&keys);
    if (quoted)
        terminal_press(terminal, quoted);
    int quotations = 0;
    for (; (quoted = next_quotation(&shown)); quotations++)
        await_literal(terminal, quoted);
    assert_true(quotations > 0);
}

static void the_lecture_goes_as_planned(void **state)
{
    FILE *plan = fopen("assets/docs/lesson-plan.md", "r");
    assert_non_null(plan);
    struct terminal *terminal = LAUNCH(state, "third-hydrogen", "--paused", "--speed", "64");
    char line[1024];
    bool in_script = false;
    int rows = 0;
    while (fgets(line, sizeof line, plan)) {
        if (line[0] != '|') {
            in_script = false;
        } else if (strstr(line, "| Keys |")) {
            in_script = true;
        } else if (in_script && line[1] != '-') {
            follow_row(terminal, line);
            rows++;
        }
    }
    fclose(plan);
    assert_true(rows > 20);
    terminal_press(terminal, "Escape");
    terminal_await_gone(terminal, "every interleaving");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = { TERMINAL_TEST(the_lecture_goes_as_planned) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
