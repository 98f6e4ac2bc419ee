/* A course, its progress file and two strategies, on a real terminal. */
#include <stdlib.h>
#include <unistd.h>

#include "support/command.h"
#include "support/scratch.h"
#include "support/terminal.h"

static void write_course(const char *folder)
{
    scratch_write(folder, "1.yaml",
                  "{name: Opening, arrivals: HHO, notes: [{when: H2 arrive, note: Halfway, pause: "
                  "true}, {when: rest, note: Learned}]}");
    scratch_write(folder, "2.yaml", "arivals: HHO");
    scratch_write(folder, "10.yml", "{name: Closing, arrivals: HHO}");
}

static void a_remote_gives_a_folder_and_its_progress_is_kept(void **state)
{
    const char *folder = ((struct terminal *)*state)->folder;
    char *variable = test_format("XDG_STATE_HOME=%s/state", folder);
    write_course(folder);
    struct terminal *terminal =
        terminal_launch(state, (struct launch){ .arguments = LIST(".", "--speed", "64"),
                                                .environment = LIST(variable) });
    free(variable);
    terminal_await(terminal, "2.yaml:1:1: .*arivals");
    terminal_await(terminal, "▶ +1 +Opening");
    terminal_press(terminal, "Enter");
    terminal_await(terminal, "1/3 +Opening.*paused");
    terminal_await(terminal, "Halfway");
    terminal_press(terminal, "NPage");
    terminal_await(terminal, "Learned");
    terminal_press(terminal, "l");
    terminal_await(terminal, "✓ +1 +Opening");
    terminal_await(terminal, "▶ +3 +Closing");
    terminal_press(terminal, "q");
    terminal_await_shell(terminal, 0);
    char *kept = scratch_read(folder, "state/h2oviz/progress.json");
    assert_matches(kept, "/1.yaml\"");
    assert_no_match(kept, "10.yml");
    free(kept);
}

static void the_picker_reads_the_progress_file(void **state)
{
    const char *folder = ((struct terminal *)*state)->folder;
    char *variable = test_format("XDG_STATE_HOME=%s", folder);
    char *inner = test_format("%s/h2oviz", folder);
    char *fixture = scratch_read("tests/progress", "version-1.json");
    REQUIRE(symlink(".", inner) == 0);
    scratch_write(folder, "progress.json", fixture);
    struct terminal *terminal = terminal_launch(
        state, (struct launch){ .arguments = LIST("--paused"), .environment = LIST(variable) });
    free(variable);
    free(inner);
    free(fixture);
    terminal_await(terminal, "✓ +[0-9]+ +The third hydrogen");
    terminal_quit(terminal);
}

static void c_puts_a_second_strategy_beside_the_first(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--arrivals", "HHHOOO", "--strategy", "no-sync", "--speed", "64");
    terminal_await(terminal, "malformed");
    terminal_press(terminal, "c Home Down Enter NPage");
    terminal_await(terminal, "no-sync +✗.*┬ barrier +✓");
    terminal_await(terminal, "different verdicts");
    terminal_press(terminal, "c Home Enter");
    terminal_await_gone(terminal, "side by side");
    terminal_quit(terminal);
}

static void commands_leave_progress_alone_and_tell_of_the_second_strategy(void **state)
{
    char *variable = test_format("XDG_STATE_HOME=%s/state", (char *)*state);
    scratch_write(*state, "pair.yaml", "{arrivals: HHHOOO, strategy: no-sync, compare: barrier}");
    const struct {
        const char *const *arguments;
        int status;
        const char *output;
    } cases[] = {
        { LIST("run", "pair.yaml"), STATUS_BROKEN, "^Beside it, barrier: pass" },
        { LIST("run", "pair.yaml", "--strategy", "barrier"), STATUS_PASS, "^barrier: pass" },
        { LIST("export", "pair.yaml", "-o", "pair.txt"), STATUS_PASS, "" },
        { LIST("export", "pair.yaml", "-o", "pair.svg"), STATUS_PASS, "" },
        { LIST("export", "pair.yaml", "-o", "pair.cast"), STATUS_PASS, "" },
        { LIST("run", "third-hydrogen"), STATUS_PASS, "" },
        { LIST("pair.yaml", "--compare", "egaer"), STATUS_USAGE, "--compare: .*\"eager\"" },
        { LIST("pair.yaml", "--compare", "no-sync"), STATUS_USAGE, "needs a second strategy" },
        { LIST("pair.yaml", "--compare", "eager", "--free"), STATUS_USAGE, "leave out --free" },
        { LIST(".", "--seed", "2"), STATUS_USAGE, "is a folder" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct outcome outcome = command_run((struct command){
            .arguments = cases[i].arguments, .environment = LIST(variable), .folder = *state });
        assert_status(outcome, cases[i].status);
        if (*cases[i].output)
            assert_matches(cases[i].status == STATUS_USAGE ? outcome.err : outcome.out,
                           cases[i].output);
        outcome_free(outcome);
    }
    assert_int_not_equal(access(variable + sizeof "XDG_STATE_HOME", F_OK), 0);
    char *handout = scratch_read(*state, "pair.txt");
    assert_matches(handout, "no-sync +✗.*┬ barrier +✓");
    free(handout);
    free(variable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(a_remote_gives_a_folder_and_its_progress_is_kept),
        TERMINAL_TEST(the_picker_reads_the_progress_file),
        TERMINAL_TEST(c_puts_a_second_strategy_beside_the_first),
        SCRATCH_TEST(commands_leave_progress_alone_and_tell_of_the_second_strategy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
