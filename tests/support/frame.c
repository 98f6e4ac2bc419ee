#include "support/frame.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/playback.h"
#include "support/display.h"
#include "support/test.h"

enum { MOST_ARGUMENTS = 24 };

char *frame_render(const struct frame_case *wanted)
{
    REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
    REQUIRE(unsetenv("NO_COLOR") == 0);

    char *line = test_format("h2oviz %s", wanted->arguments), *words[MOST_ARGUMENTS + 1] = { 0 };
    int count = 0;
    for (char *rest = line; rest; count++) {
        assert_true(count < MOST_ARGUMENTS);
        words[count] = strsep(&rest, " ");
    }
    struct arguments arguments;
    struct display_request request = { .wanted = wanted };
    struct error error;
    if (!options_parse(COMMAND_SCREEN, count, words, &arguments, &error) ||
        !playback_speed(&arguments, &request.speed, &error))
        test_fail("%s", error.text);
    request.ascii = arguments.options[OPTION_ASCII] != NULL;

    if (arguments.operand_count && solution_is_file(arguments.operands[0])) {
        request.workbench = arguments.operands[0];
        arguments.operand_count = 0;
    }

    char *text = NULL;
    size_t size = 0;
    request.out = memory_checked(open_memstream(&text, &size));
    assert_int_equal(playback_run(&arguments, display_show, &request), STATUS_PASS);
    REQUIRE(fclose(request.out) == 0);
    free(line);
    return text;
}
