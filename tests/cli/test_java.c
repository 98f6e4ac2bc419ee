/* Java files: the samples' verdicts, the models against a JVM, and what a user is told. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/command.h"
#include "support/process.h"
#include "support/scratch.h"

static const struct sample {
    const char *name;
    enum status status;
    const char *says;
} samples[] = {
    { "ok_atomic_counter", STATUS_PASS, "race +ok" },
    { "ok_barrier_action", STATUS_PASS, "quorum +ok" },
    { "ok_blocking_queues", STATUS_PASS, "quorum +ok" },
    { "ok_conditions", STATUS_PASS, "quorum +warning" },
    { "ok_fair_handover", STATUS_PASS, "composition +ok" },
    { "ok_gates_barrier", STATUS_PASS, "quorum +ok" },
    { "ok_monitor", STATUS_PASS, "race +ok" },
    { "ok_phaser", STATUS_PASS, "quorum +ok" },
    { "ok_pool_worker", STATUS_PASS, "progress +ok" },
    { "ok_queued_callbacks", STATUS_PASS, "own-release +warning" },
    { "ok_tickets", STATUS_PASS, "progress +ok" },
    { "ok_two_permits", STATUS_PASS, "quorum +warning" },
    { "ok_worker", STATUS_PASS, "progress +ok" },
    { "bug_barrier_reset", STATUS_BROKEN, "BrokenBarrierException at line 9" },
    { "bug_head_of_line", STATUS_BROKEN, "progress +broken" },
    { "bug_if_not_while", STATUS_BROKEN, "composition +broken" },
    { "bug_latch_once", STATUS_BROKEN, "composition +broken" },
    { "bug_notify_one", STATUS_BROKEN, "progress +broken" },
    { "bug_plain_counter", STATUS_BROKEN, "race +broken" },
    { "bug_pool", STATUS_BROKEN, "composition +broken" },
    { "bug_unfair_handover", STATUS_BROKEN, "composition +broken" },
    { "bug_unlocked_list", STATUS_BROKEN, "race +broken" },
    { "bug_volatile_counter", STATUS_BROKEN, "progress +broken" },
    { "bug_wait_unowned", STATUS_BROKEN, "IllegalMonitorStateException at line" },
    { "limit_boxed_lock", STATUS_INCONCLUSIVE, "each value is another lock. at line 6" },
    { "refused_scheduler", STATUS_USAGE, "java:3: uses Executors.newScheduledThreadPool" },
};

static int run_tool(const char *const *command)
{
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (!child)
        process_become(command, NULL, NULL);
    return process_wait(child);
}

static int compile_samples(void **state)
{
    scratch_setup(state);
    return run_tool(LIST("sh", "tests/java/compile.sh", *state));
}

static struct outcome run_compiled(const char *folder, const char *name, const char *command,
                                   const char *const *options)
{
    char *top = getcwd(NULL, 0);
    char *javac = test_format("JAVAC=sh %s/tests/java/compile.sh %s %s", top, folder, name);
    char *path = test_format("tests/solutions/java/%s.java", name);
    const char **arguments = test_join(LIST(command, "--strategy", path), options, NULL);
    const struct outcome outcome =
        command_run((struct command){ .arguments = arguments, .environment = LIST(javac) });
    free((void *)arguments);
    free(path);
    free(javac);
    free(top);
    return outcome;
}

static void expect(struct outcome outcome, enum status status, const char *pattern)
{
    assert_status(outcome, (int)status);
    assert_matches(status == STATUS_USAGE ? outcome.err : outcome.out, pattern);
    outcome_free(outcome);
}

static void samples_get_their_verdicts(void **state)
{
    for (size_t i = 0; i < ARRAY_LEN(samples); i++)
        expect(run_compiled(*state, samples[i].name, "verify", LIST("--molecules", "2")),
               samples[i].status, samples[i].says);
}

static void what_passes_here_runs_right_on_a_jvm(void **state)
{
    const char *command[ARRAY_LEN(samples) + 6] = { "java", "-cp", *state, "Stress", "5" };
    for (size_t i = 0, count = 5; i < ARRAY_LEN(samples); i++)
        if (samples[i].status == STATUS_PASS)
            command[count++] = samples[i].name;
    assert_int_equal(run_tool(command), 0);
}

static void each_modelled_call_gives_what_a_jvm_gives(void **state)
{
    assert_int_equal(run_tool(LIST("java", "-cp", *state, "Conformance")), 0);
    expect(RUN("verify", "tests/java/Conformance.java", "--molecules", "1"), STATUS_PASS,
           "crash +ok");
}

static void steps_have_the_users_names_and_lines(void **state)
{
    expect(run_compiled(*state, "ok_two_permits", "run", LIST("--arrivals", "HHO")), STATUS_PASS,
           "O1 takes 2 permits from \"?o");
    expect(run_compiled(*state, "ok_two_permits", "run", LIST("--arrivals", "HO")), STATUS_PASS,
           "needs 2 permits at once");
    expect(run_compiled(*state, "bug_if_not_while", "verify", LIST("--molecules", "2")),
           STATUS_BROKEN, "H1 takes the lock\\. +line 5");
    expect(run_compiled(*state, "ok_two_permits", "verify",
                        LIST("--require", "order", "--molecules", "1")),
           STATUS_INCONCLUSIVE, "queues are fair");
}

static void fairness_is_no_step_of_a_schedule(void **state)
{
    const struct outcome outcome =
        run_compiled(*state, "ok_fair_handover", "run", LIST("--arrivals", "HHO"));
    assert_null(strstr(outcome.out, "cannot be checked"));
    expect(outcome, STATUS_PASS, "O1 bonds");
}

static void a_class_and_its_file_may_have_any_name(void **state)
{
    scratch_write(*state, "my try.java",
                  "/* public class Not, caf\xe9 \xc7\xe2 */ package a.b;\n"
                  "import org.junit.Test; import static org.junit.Assert.*; "
                  "public final class H2O\u751f { @Test void t() { assertTrue(true); } "
                  "void main() { missing(); } class H2O {\n"
                  "  Semaphore gate;\n"
                  "  void hydrogen(Runnable r) { gate.release(); }\n"
                  "  void oxygen(Runnable r) { r.run(); } } }\n");
    expect(command_run(
               (struct command){ .folder = *state, .arguments = LIST("verify", "my try.java") }),
           STATUS_BROKEN, "NullPointerException at line 4");
}

static void a_compile_error_is_javacs_own(void **state)
{
    scratch_write(*state, "wrong.java", "class H2O { int n = ; }\n");
    expect(command_run(
               (struct command){ .folder = *state, .arguments = LIST("verify", "wrong.java") }),
           STATUS_USAGE,
           "^wrong.java:1: error: illegal start.*\nclass H2O . int n = ; .\n {20}\\^");
}

static void what_cannot_be_done_is_explained(void **state)
{
    (void)state;
    const char *path = "tests/solutions/java/ok_monitor.java";
    expect(RUN("run", "--strategy", path, "--arrivals", "HHO", "--free"), STATUS_USAGE,
           "never runs on real threads");
    expect(command_run((struct command){ .arguments = LIST("verify", path),
                                         .environment = LIST("JAVAC=no-such-javac") }),
           STATUS_USAGE, "install default-jdk-headless");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_get_their_verdicts),
        cmocka_unit_test(what_passes_here_runs_right_on_a_jvm),
        cmocka_unit_test(each_modelled_call_gives_what_a_jvm_gives),
        cmocka_unit_test(steps_have_the_users_names_and_lines),
        cmocka_unit_test(fairness_is_no_step_of_a_schedule),
        cmocka_unit_test(a_class_and_its_file_may_have_any_name),
        cmocka_unit_test(a_compile_error_is_javacs_own),
        cmocka_unit_test(what_cannot_be_done_is_explained),
    };
    return cmocka_run_group_tests(tests, compile_samples, scratch_teardown);
}
