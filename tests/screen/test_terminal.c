/* Plain terminals, signals, and leaving the terminal as it was found. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/command.h"
#include "support/process.h"
#include "support/pty.h"
#include "support/scratch.h"
#include "support/terminal.h"

#define COLOUR "\033\\[([0-9]+;)*([349][0-8]|10[0-7])[;m]"
#define BEYOND_ASCII "[\x80-\xff]"

/* Stops with atoms alive and a malformed triple on show. */
static struct terminal *open_with(void **state, const char *setting, const char *option)
{
    struct terminal *terminal = terminal_launch(
        state, (struct launch){ .arguments = LIST("--strategy", "no-gates", "--arrivals", "HHHO",
                                                  "--speed", "16", option),
                                .environment = LIST(setting) });

    terminal_await(terminal, "paused");
    terminal_await(terminal, "malformed");
    terminal_await(terminal, "q quit");
    return terminal;
}

static void by_default_there_is_colour_on_the_terminals_own_background(void **state)
{
    struct terminal *terminal = open_with(state, NULL, NULL);
    const char *screen = terminal_styled(terminal);

    assert_matches(screen, COLOUR);
    assert_matches(screen, BEYOND_ASCII);
    /* Black or white ink, or paper, would be wrong on either a dark or a light background. */
    assert_no_match(screen, "\033\\[(30|37|97|40|47|107)m");
    terminal_quit(terminal);
}

static void no_color_is_honoured(void **state)
{
    struct terminal *terminal = open_with(state, "NO_COLOR=1", NULL);

    terminal_await(terminal, "✗ not two H and one O");
    assert_no_match(terminal_styled(terminal), COLOUR);
    terminal_quit(terminal);
}

static void assert_ascii(struct terminal *terminal)
{
    terminal_await(terminal, "x not two H and one O");
    assert_no_match(terminal->screen, BEYOND_ASCII "|M-");
    terminal_press(terminal, "?");
    terminal_await(terminal, "Space  +Play or pause");
    assert_no_match(terminal->screen, BEYOND_ASCII "|M-");
    terminal_press(terminal, "Escape");
    terminal_await_gone(terminal, "Play or pause");
    terminal_quit(terminal);
}

static void an_ascii_locale_gets_only_ascii(void **state)
{
    assert_ascii(open_with(state, "LC_ALL=C", NULL));
}

static void the_ascii_option_gives_only_ascii(void **state)
{
    assert_ascii(open_with(state, NULL, "--ascii"));
}

static void assert_pointed_to_run(void **state, const char *const *environment)
{
    struct terminal *terminal = terminal_launch(
        state, (struct launch){ .arguments = LIST("third-hydrogen"), .environment = environment });

    terminal_await_shell(terminal, STATUS_USAGE);
    char *errors = terminal_errors(terminal);
    assert_matches(errors, "h2oviz run");
    free(errors);
}

static void a_dumb_terminal_is_pointed_to_run(void **state)
{
    assert_pointed_to_run(state, LIST("TERM=dumb"));
}

static void an_unknown_terminal_is_pointed_to_run(void **state)
{
    /* A newterm() that fails keeps a block that ncurses gives no way to free. */
    assert_pointed_to_run(state, LIST("TERM=no-such-terminal", "LSAN_OPTIONS=detect_leaks=0"));
}

static void ctrl_z_gives_the_terminal_back_until_the_run_resumes(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHHO", "--paused", "--speed", "16");

    terminal_await(terminal, "step 0 ");
    terminal_press(terminal, "n n n");
    for (int round = 0; round < 2; round++) {
        terminal_await(terminal, "H3 waits at the H gate");
        terminal_press(terminal, "C-z");
        terminal_await_shell(terminal, SIGNALLED + SIGTSTP);
        assert_no_match(terminal->screen, "Validator");
        terminal_press(terminal, "Enter");
    }
    terminal_await(terminal, "H3 waits at the H gate");
    terminal_press(terminal, "NPage");
    terminal_await(terminal, "made 1");
    terminal_quit(terminal);
}

static void ctrl_c_quits(void **state)
{
    struct terminal *terminal = open_with(state, NULL, NULL);

    terminal_press(terminal, "C-c");
    terminal_await_shell(terminal, STATUS_PASS);
}

static void a_request_to_terminate_restores_the_terminal(void **state)
{
    struct terminal *terminal = open_with(state, NULL, NULL);

    REQUIRE(kill(terminal_program(terminal), SIGTERM) == 0);
    terminal_await_shell(terminal, STATUS_PASS);
}

static void an_abort_restores_the_terminal(void **state)
{
    struct terminal *terminal = open_with(state, NULL, NULL);

    REQUIRE(kill(terminal_program(terminal), SIGABRT) == 0);
    terminal_await_shell(terminal, SIGNALLED + SIGABRT);
}

static void a_hang_up_ends_the_program(void **state)
{
    const char *const *commands[] = {
        LIST(process_h2oviz(), "third-hydrogen", "--paused"),
        LIST(process_h2oviz(), "--arrivals", "HHO", "--repeat", "forever", "--speed", "16"),
        /* The shell takes the signal, so the program has only the dead terminal to go by. */
        LIST("sh", "-c", "trap : HUP; \"$0\" third-hydrogen --paused; exit", process_h2oviz()),
    };

    for (size_t i = 0; i < ARRAY_LEN(commands); i++) {
        struct pty pty = pty_start(*state, commands[i]);

        pty_await(pty, "quit");
        int status = pty_hang_up(pty);
        char *errors = scratch_read(*state, "stderr");
        assert_string_equal(errors, "");
        assert_int_equal(status, STATUS_PASS);
        free(errors);
    }
}

static void a_scenario_can_come_through_a_pipe(void **state)
{
    struct pty pty =
        pty_start(*state, LIST("sh", "-c", "echo '{name: Piped, arrivals: HHO}' | \"$0\" -",
                               process_h2oviz()));

    pty_await(pty, "Piped");
    pty_press(pty, 'q');
    assert_int_equal(process_wait(pty.program), STATUS_PASS);
    close(pty.master);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(by_default_there_is_colour_on_the_terminals_own_background),
        TERMINAL_TEST(no_color_is_honoured),
        TERMINAL_TEST(an_ascii_locale_gets_only_ascii),
        TERMINAL_TEST(the_ascii_option_gives_only_ascii),
        TERMINAL_TEST(a_dumb_terminal_is_pointed_to_run),
        TERMINAL_TEST(an_unknown_terminal_is_pointed_to_run),
        TERMINAL_TEST(ctrl_z_gives_the_terminal_back_until_the_run_resumes),
        TERMINAL_TEST(ctrl_c_quits),
        TERMINAL_TEST(a_request_to_terminate_restores_the_terminal),
        TERMINAL_TEST(an_abort_restores_the_terminal),
        SCRATCH_TEST(a_hang_up_ends_the_program),
        SCRATCH_TEST(a_scenario_can_come_through_a_pipe),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
