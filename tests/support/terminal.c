#include "support/terminal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/process.h"
#include "support/scratch.h"

enum { DEFAULT_COLUMNS = 80, DEFAULT_ROWS = 24 };

#define SHELL_SAYS "shell: status "
#define SHELL_REPORT SHELL_SAYS ".*\\.$"
#define STOPPED "148" /* by SIGTSTP */

/* `set -m` gives the program a process group of its own, so that Ctrl-Z can stop it. */
static const char shell_script[] =
    "set -m\n"
    "ulimit -c 0\n"
    "trap : INT\n"
    "before=$(stty -g)\n"
    "sh -c 'echo $$ >pid; exec env \"$@\" 2>stderr' sh \"$@\"\n"
    "while status=$?; do\n"
    "    [ \"$(stty -g)\" = \"$before\" ] && modes=restored || modes=changed\n"
    "    echo \"" SHELL_SAYS "$status, modes $modes.\"\n"
    "    read -r line || exit\n"
    "    printf '\\033[H\\033[J'\n"
    "    fg >/dev/null\n"
    "done\n";

int terminal_setup(void **state)
{
    struct terminal *terminal = memory_new(1, sizeof *terminal);

    terminal->folder = scratch_create();
    scratch_write(terminal->folder, "stderr", "");
    *state = terminal;
    return 0;
}

int terminal_teardown(void **state)
{
    struct terminal *terminal = *state;
    char *errors = terminal_errors(terminal);

    if (terminal->tmux.client)
        tmux_stop(terminal->tmux);
    scratch_remove(terminal->folder);
    free(terminal->screen);
    free(terminal);
    process_check_errors(errors);
    free(errors);
    return 0;
}

struct terminal *terminal_launch(void **state, struct launch launch)
{
    struct terminal *terminal = *state;
    const char **command =
        test_join(LIST("sh", "shell.sh"), launch.environment, LIST(process_h2oviz()));

    scratch_write(terminal->folder, "shell.sh", shell_script);
    terminal->tmux =
        tmux_start(terminal->folder, launch.columns ? launch.columns : DEFAULT_COLUMNS,
                   launch.rows ? launch.rows : DEFAULT_ROWS, command, launch.arguments);
    free(command);
    return terminal;
}

void terminal_press(struct terminal *terminal, const char *keys)
{
    free(tmux_ask(terminal->tmux, "send-keys -- %s", keys));
}

void terminal_repeat(struct terminal *terminal, const char *key, int times)
{
    free(tmux_ask(terminal->tmux, "send-keys -N %d -- %s", times, key));
}

static const char *capture(struct terminal *terminal, const char *options)
{
    char *screen = tmux_ask(terminal->tmux, "capture-pane -p %s", options);

    free(terminal->screen);
    terminal->screen = screen;
    return screen;
}

const char *terminal_styled(struct terminal *terminal)
{
    return capture(terminal, "-e");
}

static _Noreturn void give_up(struct terminal *terminal, const char *goal, const char *detail)
{
    test_fail("waited in vain for %s %s\n%s%s", goal, detail, capture(terminal, ""),
              terminal_errors(terminal));
}

static int time_left(double began)
{
    return DEADLINE_MS - (int)((process_clock() - began) * 1000);
}

static void await_match(struct terminal *terminal, const char *pattern, bool wanted)
{
    const double began = process_clock();

    while (test_matches(capture(terminal, ""), pattern) != wanted) {
        bool ended = test_matches(terminal->screen, SHELL_REPORT) &&
                     !test_matches(terminal->screen, SHELL_SAYS STOPPED);

        if (ended || !tmux_await_output(&terminal->tmux, 1, time_left(began)))
            give_up(terminal, wanted ? "a match of" : "no match of", pattern);
    }
}

void terminal_await(struct terminal *terminal, const char *pattern)
{
    await_match(terminal, pattern, true);
}

void terminal_await_gone(struct terminal *terminal, const char *pattern)
{
    await_match(terminal, pattern, false);
}

void terminal_await_same(struct terminal *one, struct terminal *other)
{
    const struct tmux both[] = { one->tmux, other->tmux };
    const double began = process_clock();

    while (strcmp(terminal_styled(one), terminal_styled(other)) != 0)
        if (!tmux_await_output(both, 2, time_left(began)))
            give_up(one, "these to be the same:\n", capture(other, ""));
}

static bool has_size(int tty, int columns, int rows)
{
    struct winsize size;

    REQUIRE(ioctl(tty, TIOCGWINSZ, &size) == 0);
    return size.ws_col == columns && size.ws_row == rows;
}

void terminal_resize(struct terminal *terminal, int columns, int rows)
{
    char *path = tmux_ask(terminal->tmux, "display-message -p '#{pane_tty}'");

    path[strcspn(path, "\n")] = '\0';
    int tty = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    free(path);
    REQUIRE(tty >= 0);

    /* tmux passes a new size on after a pause of its own; the program's redraw ends the wait. */
    const double began = process_clock();
    free(tmux_ask(terminal->tmux, "resize-window -x %d -y %d", columns, rows));
    while (capture(terminal, ""), !has_size(tty, columns, rows))
        if (!tmux_await_output(&terminal->tmux, 1, time_left(began)))
            give_up(terminal, "a redraw", "at the new size");
    close(tty);
}

pid_t terminal_program(const struct terminal *terminal)
{
    char *text = scratch_read(terminal->folder, "pid");
    pid_t program = (pid_t)strtol(text, NULL, 10);

    free(text);
    REQUIRE(program > 0);
    return program;
}

char *terminal_errors(const struct terminal *terminal)
{
    return scratch_read(terminal->folder, "stderr");
}

void terminal_await_shell(struct terminal *terminal, int status)
{
    char *wanted = test_format(SHELL_SAYS "%d, modes restored", status);

    terminal_await(terminal, SHELL_REPORT);
    assert_matches(terminal->screen, wanted);
    free(wanted);

    char *modes = tmux_ask(terminal->tmux, "display-message -p 'alternate screen #{alternate_on}, "
                                           "cursor #{cursor_flag}, keypad #{keypad_cursor_flag}, "
                                           "mouse #{mouse_any_flag}'");
    assert_string_equal(modes, "alternate screen 0, cursor 1, keypad 0, mouse 0\n");
    free(modes);
}

void terminal_quit(struct terminal *terminal)
{
    terminal_press(terminal, "q");
    terminal_await_shell(terminal, 0);
}
