/* h2oviz check, as a script sees it. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/command.h"
#include "support/lines.h"
#include "support/process.h"
#include "support/scratch.h"

static void assert_says(struct outcome outcome, enum status status, const char *pattern)
{
    assert_status(outcome, (int)status);
    assert_matches(status == STATUS_USAGE ? outcome.err : outcome.out, pattern);
    assert_string_equal(status == STATUS_USAGE ? outcome.out : outcome.err, "");
    outcome_free(outcome);
}

static void assert_verdict(struct outcome outcome, const char *subset)
{
    json_t *lines = lines_parse(outcome.out);
    assert_has(lines_verdict(lines), subset);
    json_decref(lines);
    outcome_free(outcome);
}

static void points_at_the_first_bad_group(void **state)
{
    (void)state;
    assert_says(RUN_ON("HHOHHO\n", "check"), STATUS_PASS, "pass: 2 molecules\n +ok +composition$");
    assert_says(RUN_ON("HHO\n OOH HHH", "check", "-"), STATUS_BROKEN,
                "^standard input:2:2: molecule 2 is malformed: O O H$");
    assert_says(RUN_ON("HHOHO", "check"), STATUS_BROKEN, ":1:4: molecule 2 is unfinished: H O$");
    assert_says(RUN_ON("HHOHO", "check", "--quiet"), STATUS_BROKEN, "\\`standard input: fail");
}

static void writes_a_verdict_as_json(void **state)
{
    (void)state;
    assert_verdict(RUN_ON("go\nHHO", "check", "--json", "--skip-other-lines"),
                   "{'result':'pass','molecules':1,'leftover':{},'skipped_lines':1,'rules':"
                   "{'composition':'ok','boundary':'unchecked','progress':'unchecked',"
                   "'once':'unchecked','quorum':'unchecked'}}");
    assert_verdict(RUN_ON("HHO\nHH", "check", "--json"),
                   "{'result':'fail','leftover':{'H':2},'rules':{'composition':'broken'},"
                   "'bad_group':{'number':2,'fault':'unfinished','atoms':'H H','line':2,"
                   "'column':1}}");
}

static void takes_any_formula(void **state)
{
    (void)state;
    assert_says(RUN_ON("NaClClNa", "check", "--molecule", "NaCl"), STATUS_PASS, "2 molecules");
    assert_says(RUN_ON("DDDD RDDR DDDR", "check", "--molecule", "D4,R4,D2R2"), STATUS_BROKEN,
                ":1:11: molecule 3 is malformed: D D D R$");
    assert_says(RUN_ON("HHO", "check", "--molecule", "H20"), STATUS_USAGE, "--molecule: .*zero");
}

static void reads_a_named_file(void **state)
{
    scratch_write(*state, "out.txt", "HHO\nH2O molecule formed!\n");
    struct command command = { .arguments = LIST("check", "out.txt"), .folder = *state };
    assert_says(command_run(command), STATUS_USAGE, "^out.txt:2:2: ");
    command.arguments = LIST("check", "out.txt", "--skip-other-lines");
    assert_says(command_run(command), STATUS_PASS, "^out.txt: pass: 1 molecule; skipped 1 line");
    assert_says(RUN("check", "absent.txt"), STATUS_USAGE, "absent.txt: No such file");
    assert_says(RUN("check", "tests"), STATUS_USAGE, "Is a directory");
}

struct ending {
    int status;
    long kilobytes;
};

/* Pipe in one line of so many blocks of molecules; then end it, or send `interruption`. */
static struct ending stream_line(int blocks, int interruption)
{
    static char block[3 * 30000];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = "HHO"[i % 3];
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[1], F_SETPIPE_SZ, 1) > 0);
    const char *program = process_h2oviz();
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(ends[0], STDIN_FILENO);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        process_become(LIST(program, "check", "--skip-other-lines"),
                       LIST("ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0"),
                       NULL);
    }
    close(ends[0]);
    /* A block is larger than the pipe, so the program is reading by the time that one is in. */
    while (blocks--)
        REQUIRE(write(ends[1], block, sizeof block) == (ssize_t)sizeof block);
    if (interruption)
        kill(child, interruption);
    close(ends[1]);
    int status;
    struct rusage usage;
    REQUIRE(wait4(child, &status, 0, &usage) == child && WIFEXITED(status));
    return (struct ending){ WEXITSTATUS(status), usage.ru_maxrss };
}

static void a_long_line_takes_no_more_memory(void **state)
{
    (void)state;
    const struct ending small = stream_line(1, 0), large = stream_line(40, 0);
    assert_int_equal(small.status, STATUS_PASS);
    assert_int_equal(large.status, STATUS_PASS);
    assert_in_range(large.kilobytes, 0, small.kilobytes + 1024);
}

static void an_interrupt_is_no_pass(void **state)
{
    (void)state;
    assert_int_equal(stream_line(1, SIGINT).status, STATUS_INCONCLUSIVE);
}

static void a_pattern_reads_a_log(void **state)
{
    (void)state;
    static const char pattern[] = "--match=([HO]) [0-9]+: creating molecule [0-9]+$";
    assert_says(RUN_ON("\ufeff1: O 1: started\r\n2: H 2: creating molecule 1\r\n\r\n"
                       "3: O\u00a01: creating molecule 1\r4: H 1: creating molecule 1",
                       "check", pattern),
                STATUS_PASS, "pass: 1 molecule; skipped 1 line: line 1$");
    assert_says(RUN_ON("go\n\u00e9: O 1: creating molecule 1\n3: O 2: creating molecule 1\n"
                       "4: H 1: creating molecule 1\n",
                       "check", pattern),
                STATUS_BROKEN, ":2:4: molecule 1 is malformed: O O H$");
    assert_says(RUN_ON("Hydrogen bonds\nOXYGEN bonds\nh bonds\n", "check", "--match=^(\\w+) bonds"),
                STATUS_PASS, "pass: 1 molecule$");
    assert_says(RUN_ON("sodium\nCl\n", "check", "--match=(.*)", "--molecule=NaCl"), STATUS_PASS,
                "pass: 1 molecule$");
}

static void a_wrong_pattern_is_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "--match=([HO]", "^--match: not a POSIX extended" },
        { "--match=[HO]", "^--match: the pattern has no group" },
        { "--match=([HO]) \\d", "write \\[0-9\\]" },
        { "--match=([HO]) bonds", "no line matches" },
        { "--match=([0-9]): ", ":1:1: the first group, \"7\", is not an atom: expected H, O, or" },
        { "--match=(Hello)", "\"Hello\", is not an atom" },
        { "--match=(HO)", "\"HO\", is not an atom" },
        { "--match=([HO])", ":1:9: this line matches twice" },
        { "--match=(N)|O", "first group is empty" },
        { "--quiet", "use --match" },
        { "--skip-other-lines", "use --match" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_says(RUN_ON("7: O 1: Hello HO\n", "check", cases[i][0]), STATUS_USAGE, cases[i][1]);
    /* Without the second O, this would pass. */
    assert_says(RUN_ON("H bonds\nO bondsO bonds\n\nH bonds\n", "check", "--match=([HO]) bonds"),
                STATUS_USAGE, ":2:8: this line matches twice");
    char *endless = test_format("%20000s", "H");
    assert_says(RUN_ON(endless, "check", "--match=(H)"), STATUS_USAGE, "lines of at most");
    free(endless);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_at_the_first_bad_group),
        cmocka_unit_test(writes_a_verdict_as_json),
        cmocka_unit_test(takes_any_formula),
        cmocka_unit_test(a_pattern_reads_a_log),
        cmocka_unit_test(a_wrong_pattern_is_explained),
        SCRATCH_TEST(reads_a_named_file),
        cmocka_unit_test(a_long_line_takes_no_more_memory),
        cmocka_unit_test(an_interrupt_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
