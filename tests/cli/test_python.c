/* Python files: verdicts, refusals, and agreement with CPython. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/command.h"
#include "support/figure.h"
#include "support/scratch.h"

#define SAMPLES "tests/solutions/python/"

/* A correct solution, with a place for lines in its hydrogen(). */
static const char wrapper[] = "class H2O:\n"
                              "    h, o, b = Semaphore(2), Semaphore(1), Barrier(3)\n"
                              "    def hydrogen(self, release):\n"
                              "        %s\n"
                              "        with self.h: self.b.wait(); release()\n"
                              "    def oxygen(self, release):\n"
                              "        with self.o: self.b.wait(); release()\n";

static void expect(struct outcome outcome, int status, const char *pattern)
{
    char *both = test_format("%s%s", outcome.out, outcome.err);
    assert_status(outcome, status);
    assert_matches(both, pattern);
    free(both);
    outcome_free(outcome);
}

static struct outcome verify_text(const char *folder, const char *text)
{
    scratch_write(folder, "mine.py", text);
    return command_run((struct command){ .arguments = LIST("verify", "mine.py", "--molecules=1"),
                                         .folder = folder });
}

/* A sample's first line says "Correct" or "Breaks RULE". */
static void samples_get_their_verdicts(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(SAMPLES "[ob]*_*.py", 0, NULL, &found), 0);
    assert_true(found.gl_pathc >= 15);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *text = scratch_read(".", found.gl_pathv[i]), rule[20];
        const bool breaks = sscanf(text, "# Breaks %19[a-z]", rule) == 1;
        char *wanted = breaks ? test_format("^  %s +broken", rule) : test_format("race +unchecked");
        expect(RUN("verify", found.gl_pathv[i], breaks ? "--molecules=3" : "--molecules=2"),
               breaks ? STATUS_BROKEN : STATUS_PASS, wanted);
        free(wanted);
        free(text);
    }
    globfree(&found);
}

static void calls_give_what_cpython_gives(void **state)
{
    /* Without its last lines, the barrier cannot break, and is the machine's own. */
    char *text = scratch_read(SAMPLES, "calls_threading.py");
    expect(verify_text(*state, text), STATUS_PASS, "crash +ok");
    char *const rest = strstr(text, "\n\ndef queues");
    memmove(strstr(text, "    # Breaking"), rest, strlen(rest) + 1);
    expect(verify_text(*state, text), STATUS_PASS, "crash +ok");
    free(text);

    text = scratch_read(SAMPLES, "calls_language.py");
    expect(verify_text(*state, text), STATUS_PASS, "crash +ok");
    strstr(text, "(5, -1)")[1] = '6';
    expect(verify_text(*state, text), STATUS_BROKEN, "raises AssertionError at line");
    free(text);
}

static void real_threads_break_nothing_that_passes(void **state)
{
    (void)state;
    free(figure_measure(LIST("sh", "-c", "python3 -B stress.py 5 ok_*.py calls_*.py"), SAMPLES,
                        "nothing went wrong")
             .output);
}

static void faults_are_told_by_name_and_line(void **state)
{
    static const struct {
        const char *line;
        int status;
        const char *pattern;
    } cases[] = {
        { "if True print(1)", STATUS_USAGE, "mine.py:4: SyntaxError: " },
        { "import asyncio; asyncio.Lock()", STATUS_USAGE, "mine.py:4: uses asyncio.Lock, which" },
        { "open('log')", STATUS_USAGE, "mine.py:4: uses open, which is not modelled" },
        { "Semafore(1)", STATUS_USAGE, "mine.py:4: uses Semafore, which is neither" },
        { "if not self: [].sort()", STATUS_USAGE, "mine.py:4: uses list.sort, which" },
        { "if not self: 'h'.upper()", STATUS_USAGE, "mine.py:4: uses str.upper, which" },
        { "if random.random() < 0.5: return", STATUS_INCONCLUSIVE, "random number.* at line 4" },
        { "self.h.aquire()", STATUS_BROKEN, "AttributeError at line 4: 'Semaphore' .* 'aquire'" },
        { "Lock().release()", STATUS_BROKEN, "RuntimeError at line 4: release unlocked lock" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *text = test_format(wrapper, cases[i].line);
        expect(verify_text(*state, text), cases[i].status, cases[i].pattern);
        free(text);
    }
}

static void a_file_loads_as_an_editor_saved_it(void **state)
{
    expect(verify_text(*state, "\ufeffclass H2O(object):\r\n\tdef hydrogen(self, h):\r\n\t\th()\r\n"
                               "\tdef oxygen(self, o):\r\n\t\to()\r\nH2O().oxygen(input)\r\n"),
           STATUS_PASS, "composition +ok");
    char *gbk = test_format(wrapper, "assert '\xc7\xe2' != '\xd1\xf5'");
    expect(verify_text(*state, gbk), STATUS_PASS, "crash +ok");
    free(gbk);
}

static void a_saved_failure_replays(void **state)
{
    char *saved = test_format("%s/failure.yaml", (char *)*state);
    const char *const sample = SAMPLES "bad_lost_update.py";
    expect(RUN("verify", sample, "--save", saved), STATUS_BROKEN, "count");
    expect(RUN("run", saved, "--strategy", sample, "--json"), STATUS_BROKEN,
           "\"progress\": ?\"broken");
    free(saved);
}

static void a_folder_of_several_languages_is_graded(void **state)
{
    char *right = test_format(wrapper, "pass");
    char *wrong = scratch_read("tests/solutions", "bug_unlocked_counter.c");
    char *student = test_format("%s/ann", (char *)*state);
    assert_int_equal(mkdir(student, S_IRWXU), 0);
    scratch_write(student, "h2o.py", right);
    scratch_write(*state, "bob.c", wrong);
    scratch_write(*state, "notes.txt", "not code");
    expect(command_run((struct command){ .arguments = LIST("verify", ".", "--molecules=1"),
                                         .folder = *state }),
           STATUS_BROKEN, "ann/h2o.py +pass.*\n.*bob.c +fail.*\n\nAssumes");
    free(student);
    free(wrong);
    free(right);
}

static void what_cannot_run_says_why(void **state)
{
    (void)state;
    const char *const sample = SAMPLES "ok_action.py";
    expect(RUN("run", "--free", "--arrivals=HHO", "--strategy", sample), STATUS_USAGE,
           "interpreted");
    expect(RUN("bench", "--strategy", sample), STATUS_USAGE, "interpreted");
    expect(command_run((struct command){ .arguments = LIST("verify", sample),
                                         .environment = LIST("PYTHON=no-such-python") }),
           STATUS_USAGE, "install python3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_get_their_verdicts),
        SCRATCH_TEST(calls_give_what_cpython_gives),
        cmocka_unit_test(real_threads_break_nothing_that_passes),
        SCRATCH_TEST(faults_are_told_by_name_and_line),
        SCRATCH_TEST(a_file_loads_as_an_editor_saved_it),
        SCRATCH_TEST(a_saved_failure_replays),
        SCRATCH_TEST(a_folder_of_several_languages_is_graded),
        cmocka_unit_test(what_cannot_run_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
