/* The command that opens the user's editor. */
#include "support/test.h"

#include <stdlib.h>

#include "ui/tui/editor.h"

static void each_editor_gets_the_line_in_its_own_way(void **state)
{
    (void)state;
    static const struct {
        const char *visual, *editor, *path, *command;
    } cases[] = {
        { "vim", "nano", "a.c", "vim +7 a.c" },
        { " ", "emacs -nw", "it's mine.c", "emacs -nw +7 'it'\\''s mine.c'" },
        { "code --wait", "", "a.c", "code --wait --goto a.c:7" },
        { "'/my apps/subl' -w", "", "a.c", "'/my apps/subl' -w a.c:7" },
        { "vim", "", "+a.c", "vim +7 ./+a.c" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        REQUIRE(setenv("VISUAL", cases[i].visual, 1) == 0 &&
                setenv("EDITOR", cases[i].editor, 1) == 0);
        char *command = editor_command(cases[i].path, 7);
        assert_string_equal(command, cases[i].command);
        free(command);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(
        each_editor_gets_the_line_in_its_own_way) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
