/* The workbench on a real terminal, with files saved as editors save them. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "support/command.h"
#include "support/scratch.h"
#include "support/terminal.h"

/* Right if PERMITS is 2. Each pass is a whole search, so the design is a cheap one. */
#define DESIGN                                                                                     \
    "sem_t h, o; pthread_barrier_t b;\n"                                                           \
    "void h2oCreate(void)\n"                                                                       \
    "{ sem_init(&h, 0, PERMITS); sem_init(&o, 0, 1); pthread_barrier_init(&b, 0, 3); }\n"          \
    "void hydrogen(void)\n"                                                                        \
    "{ sem_wait(&h); pthread_barrier_wait(&b); releaseHydrogen(); sem_post(&h); }\n"               \
    "void oxygen(void)\n"                                                                          \
    "{ sem_wait(&o); pthread_barrier_wait(&b); releaseOxygen(); sem_post(&o); }\n"
#define RIGHT "#define PERMITS 2\n" DESIGN
#define MIXES "#define PERMITS 3\n" DESIGN
#define HANGS "#define PERMITS 1\n" DESIGN
#define MIXED "FAIL .*not two H and one O"
#define HUNG "FAIL .*somebody is stuck"

static const char *folder_of(void **state)
{
    return ((struct terminal *)*state)->folder;
}

static void move(void **state, const char *from, const char *to)
{
    char *old = file_join(folder_of(state), from), *new = file_join(folder_of(state), to);
    REQUIRE(rename(old, new) == 0);
    free(old);
    free(new);
}

static void save_by_rename(void **state, const char *name, const char *text)
{
    scratch_write(folder_of(state), "new", text);
    move(state, "new", name);
}

static struct terminal *launch_with(void **state, const char *const *arguments, const char *editor)
{
    char *progress = test_format("XDG_STATE_HOME=%s", folder_of(state));
    struct terminal *terminal = terminal_launch(
        state, (struct launch){ .arguments = arguments, .environment = LIST(progress, editor) });
    free(progress);
    return terminal;
}

static void a_student_repairs_the_first_exercise(void **state)
{
    scratch_write(
        folder_of(state), "my editor",
        "echo \"editing $*\"; read -r reply; sed -i 's/h_gate, 0, 3/h_gate, 0, 2/' \"$3\"");
    struct terminal *terminal =
        launch_with(state, LIST("--speed", "64"), "EDITOR=sh 'my editor' -w");
    terminal_await(terminal, "Lessons");
    terminal_press(terminal, "End Up");
    terminal_await(terminal, "▶ .*Exercises.*0 of 14");
    terminal_press(terminal, "Enter");
    terminal_await(terminal, "writes the files, and opens[ │\n]+exercises/01-gates.c");
    terminal_press(terminal, "Enter");
    terminal_await(terminal, MIXED);
    terminal_await(terminal, "shortest way to fail.*paused");
    terminal_press(terminal, "Space");
    terminal_await(terminal, "how many permits(.|\n)*Press e to edit");
    terminal_press(terminal, "Home Enter");
    terminal_await(terminal, "▶H1 │ +pthread_barrier_wait");
    terminal_press(terminal, "e");
    terminal_await(terminal, "editing -w \\+29 exercises/01-gates.c");
    terminal_press(terminal, "Enter"); /* a whole line is read only if the modes were restored */
    terminal_await(terminal, "PASS +01-gates.c");
    terminal_await(terminal, "next exercise: more water");
    terminal_press(terminal, "Enter");
    terminal_await(terminal, "FAIL +02-more-water.c");
    terminal_press(terminal, "[ [");
    terminal_await(terminal, "✓ +1 +gates");
    terminal_await(terminal, "▶ +2 +more water");
    terminal_press(terminal, "l Home Enter");
    terminal_await(terminal, "1/[0-9]+ +What a thread is");
    terminal_await_gone(terminal, "FAIL|PASS|CHECKING");
    terminal_quit(terminal);
    char *kept = scratch_read(folder_of(state), "h2oviz/progress.json");
    assert_matches(kept, "\"01-gates.c\"");
    assert_no_match(kept, "02-more-water");
    free(kept);
}

static void every_way_of_saving_is_seen(void **state)
{
    const char *folder = folder_of(state);
    char *real = file_join(folder, "real"), *link = file_join(folder, "mine.c");
    REQUIRE(mkdir(real, S_IRWXU) == 0 && symlink("real/water.c", link) == 0);
    scratch_write(real, "water.c", MIXES);
    free(real);
    free(link);
    struct terminal *terminal = LAUNCH(state, "mine.c");
    terminal_await(terminal, MIXED);
    scratch_write(folder, "real/water.c", HANGS);
    terminal_await(terminal, HUNG);
    save_by_rename(state, "real/water.c", MIXES);
    terminal_await(terminal, MIXED);

    move(state, "real", "away");
    terminal_await(terminal, "MISSING");
    terminal_await_gone(terminal, "FAIL|way to fail");
    scratch_write(folder, "away/water.c", "#include \"permits.h\"\n" DESIGN);
    move(state, "away", "real");
    terminal_await(terminal, "1 ✗ #include \"permits.h\"");
    scratch_write(folder, "permits.h", "\nenum { PERMITS = one };\n");
    terminal_await(terminal, "ERROR +permits.h");
    terminal_await(terminal, "2 ✗ enum .*\n.*↑ .*'one'");
    save_by_rename(state, "permits.h", "enum { PERMITS = 1 };\n");
    terminal_await(terminal, HUNG);
    terminal_quit(terminal);
}

static void errors_are_shown_from_the_start(void **state)
{
    scratch_write(folder_of(state), "mine.c", MIXES "int late = ;\n");
    struct terminal *terminal = launch_with(state, LIST("mine.c"), "VISUAL=./no-such-editor");
    terminal_await(terminal, "9 ✗ int late = ;.*\n.*↑ expected expression");
    terminal_press(terminal, "Space Enter Right End h t s c w x Up e");
    terminal_await(terminal, "editor did not start");
    scratch_write(folder_of(state), "mine.c", "#define PERMITS fork()\n" DESIGN);
    terminal_await(terminal, "4 ✗ .*\n.*↑ uses fork, which is refused");
    scratch_write(folder_of(state), "mine.c", "");
    terminal_await(terminal, "Is empty");
    terminal_quit(terminal);
}

static void no_verdict_outlives_its_source(void **state)
{
    scratch_write(folder_of(state), "mine.c", RIGHT);
    struct terminal *terminal = LAUNCH(state, "--strategy", "mine.c", "--paused");
    terminal_await(terminal, "Sandbox|Lessons");
    terminal_press(terminal, "Escape");
    terminal_await(terminal, "─ mine.c ─");
    terminal_press(terminal, "v");
    terminal_await(terminal, "pass +proved");
    save_by_rename(state, "mine.c", MIXES);
    terminal_await(terminal, "file has changed");
    terminal_await_gone(terminal, "proved");
    terminal_press(terminal, "v");
    terminal_await(terminal, "Breaking composition");
    save_by_rename(state, "mine.c", RIGHT);
    terminal_await(terminal, "file has changed");
    terminal_await_gone(terminal, "Breaking|malformed");
    terminal_quit(terminal);
}

/* The compiler does not end while the test holds a lock. */
static void keys_and_saves_are_taken_while_it_compiles(void **state)
{
    const char *folder = folder_of(state);
    scratch_write(folder, "mine.c", MIXES);
    scratch_write(folder, "slow", "cc \"$@\" && flock slow true");
    char *slow = file_join(folder, "slow");
    const int lock = open(slow, O_RDONLY | O_CLOEXEC);
    free(slow);
    REQUIRE(flock(lock, LOCK_EX) == 0);
    struct terminal *terminal = launch_with(state, LIST("mine.c"), "CC=sh slow");
    terminal_await(terminal, "Compiling");
    terminal_press(terminal, "?");
    terminal_await(terminal, "Play or pause");
    terminal_press(terminal, "Escape");
    terminal_await_gone(terminal, "Play or pause");
    save_by_rename(state, "mine.c", HANGS "// saved again\n");
    terminal_await(terminal, "saved again");
    REQUIRE(flock(lock, LOCK_UN) == 0 && close(lock) == 0);
    terminal_await(terminal, HUNG);
    terminal_quit(terminal);
}

static void quitting_does_not_wait_for_the_compiler(void **state)
{
    const char *folder = folder_of(state);
    scratch_write(folder, "mine.c", MIXES);
    scratch_write(folder, "slow", "echo >started; flock slow true");
    char *slow = file_join(folder, "slow"), *started = file_join(folder, "started");
    const int lock = open(slow, O_RDONLY | O_CLOEXEC);
    REQUIRE(flock(lock, LOCK_EX) == 0 && mkfifo(started, S_IRWXU) == 0);
    struct terminal *terminal = launch_with(state, LIST("mine.c"), "CC=sh slow");
    const int pipe_end = open(started, O_RDONLY | O_CLOEXEC);
    free(scratch_drain(pipe_end));
    terminal_await(terminal, "Compiling");
    terminal_quit(terminal);
    close(lock);
    free(slow);
    free(started);
}

static void restarting_reads_the_scenario_again(void **state)
{
    scratch_write(folder_of(state), "run.yaml", "{name: Before, arrivals: HHO}");
    struct terminal *terminal = LAUNCH(state, "run.yaml", "--paused", "--strategy", "monitor");
    terminal_await(terminal, "Before");
    scratch_write(folder_of(state), "run.yaml", "{name: After, arivals: HHO}");
    terminal_press(terminal, "r");
    terminal_await(terminal, "run.yaml:1:.*arivals");
    scratch_write(folder_of(state), "run.yaml", "{name: After, arrivals: HHO}");
    terminal_press(terminal, "r");
    terminal_await(terminal, "After .* monitor");
    terminal_quit(terminal);
}

static void bad_usage_ends_it_at_once(void **state)
{
    (void)state;
    const char *file = "assets/exercises/01-gates.c";
    const struct {
        struct outcome outcome;
        const char *says;
    } cases[] = {
        { RUN("no-such-file.c"), "cannot read no-such-file.c" },
        { RUN(file, "--free"), "with --strategy" },
        { RUN(file, "--molecule", "CO2"), "only H2O" },
        { RUN(file, "--arrivals", "HXO"), "--arrivals" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        assert_status(cases[i].outcome, STATUS_USAGE);
        assert_matches(cases[i].outcome.err, cases[i].says);
        outcome_free(cases[i].outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(a_student_repairs_the_first_exercise),
        TERMINAL_TEST(every_way_of_saving_is_seen),
        TERMINAL_TEST(errors_are_shown_from_the_start),
        TERMINAL_TEST(no_verdict_outlives_its_source),
        TERMINAL_TEST(keys_and_saves_are_taken_while_it_compiles),
        TERMINAL_TEST(quitting_does_not_wait_for_the_compiler),
        TERMINAL_TEST(restarting_reads_the_scenario_again),
        cmocka_unit_test(bad_usage_ends_it_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
