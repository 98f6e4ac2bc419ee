/* Signals that end or stop h2oviz: nothing is left behind, nothing runs on, and no verdict is lost.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/ttydefaults.h>
#include <unistd.h>

#include "base/file.h"
#include "support/command.h"
#include "support/process.h"
#include "support/pty.h"
#include "support/scratch.h"
#include "support/threads.h"

/* Stands for any compiler. It and its child never finish, and hold the FIFO open while they live.
 */
static const char endless_compiler[] = "#!/bin/sh\n"
                                       "exec 3>\"$HOME/alive\"\n"
                                       "mkdir \"$TMPDIR/classes\" && : >\"$TMPDIR/classes/half\"\n"
                                       "sleep 600 &\n"
                                       "echo $! >&3\n"
                                       "wait\n";

static const char *const endless_search[] = { "verify",      "--strategy", "barrier",
                                              "--molecules", "100",        NULL };

struct job {
    struct pty pty;
    char *temporary; /* its TMPDIR */
    int alive;       /* the FIFO */
};

/* On a terminal, as a job of a shell: the kernel lets Ctrl-Z stop nothing else. */
static struct job start_with(const char *folder, const char *const *arguments,
                             const char *compiler_text)
{
    struct job job = { .temporary = file_join(folder, "tmp") };
    char *fifo = file_join(folder, "alive"), *compiler = file_join(folder, "compiler");
    scratch_write(folder, "compiler", compiler_text);
    REQUIRE(chmod(compiler, 0700) == 0 && mkdir(job.temporary, 0700) == 0);
    remove(fifo);
    REQUIRE(mkfifo(fifo, 0600) == 0);
    job.alive = open(fifo, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    static const char script[] =
        "export TMPDIR=$HOME/tmp CC=$HOME/compiler; export CXX=$CC PYTHON=$CC JAVAC=$CC\n"
        "ulimit -c 0; set -m; exec 4>&2 2>&1\n"
        "sh -c 'echo $$ >pid; exec \"$@\" 2>&4' sh \"$@\"; status=$?\n"
        "while [ $status = 148 ]; do echo suspended; read -r line; fg; status=$?; done\n"
        "exit $status";
    const char **command =
        test_join(LIST("sh", "-c", script, "sh", process_h2oviz()), arguments, NULL);
    job.pty = pty_start(folder, command);
    free((void *)command);
    free(fifo);
    free(compiler);
    return job;
}

static struct job start(const char *folder, const char *const *arguments)
{
    return start_with(folder, arguments, endless_compiler);
}

static pid_t number_in(char *text)
{
    const pid_t number = (pid_t)strtol(text, NULL, 10);
    free(text);
    return number;
}

/* What comes next from the FIFO: the compiler's child, or 0 once both have ended. */
static pid_t next_from_compiler(const struct job *job)
{
    char *line = memory_new(32, 1);
    REQUIRE(poll(&(struct pollfd){ job->alive, POLLIN, 0 }, 1, DEADLINE_MS) == 1);
    REQUIRE(read(job->alive, line, 31) >= 0);
    return number_in(line);
}

static void pause_briefly(double began)
{
    if (process_clock() - began > DEADLINE_MS / 1000.0)
        test_fail("waited too long");
    poll(NULL, 0, 2);
}

static void await_state(pid_t process, const char *pattern)
{
    for (const double began = process_clock();; pause_briefly(began)) {
        char *status = threads_read(process, "status");
        const bool reached = test_matches(status, pattern);
        free(status);
        if (reached)
            return;
    }
}

static pid_t await_search(const char *folder, pid_t *program)
{
    char *path = file_join(folder, "pid");
    pid_t search = 0;
    for (const double began = process_clock(); !search; pause_briefly(began))
        if (access(path, F_OK) == 0 && (*program = number_in(scratch_read(folder, "pid"))))
            search = number_in(threads_read(*program, "children"));
    free(path);
    return search;
}

/* Its status. The temporary folder must be empty at once, or with `soon` in the end. */
static int finish(struct job *job, bool soon)
{
    const int status = process_wait(job->pty.program);
    for (const double began = process_clock(); rmdir(job->temporary) != 0; pause_briefly(began))
        if (!soon)
            test_fail("something was left in %s", job->temporary);
    free(job->temporary);
    close(job->pty.master);
    close(job->alive);
    return status;
}

static void a_signal_during_compilation_leaves_nothing(void **state)
{
    static const char *const files[] = { "assets/template.c", "assets/template.cpp",
                                         "assets/template.py", "assets/template.java" };
    static const struct {
        const char *words[5];
        int signal, status;
    } cases[] = {
        { { "verify" }, SIGTERM, STATUS_INCONCLUSIVE },
        { { "verify" }, SIGHUP, SIGNALLED + SIGHUP },
        { { "verify" }, SIGKILL, SIGNALLED + SIGKILL },
        { { "run", "--arrivals", "HHO", "--strategy" }, SIGTERM, SIGNALLED + SIGTERM },
        { { "--arrivals", "HHO", "--strategy" }, SIGQUIT, SIGNALLED + SIGQUIT },
        { { NULL }, SIGINT, STATUS_PASS },
        { { NULL }, SIGQUIT, SIGNALLED + SIGQUIT },
    };
    /* The two lengths have no common factor, so this makes every pair. */
    for (size_t i = 0; i < ARRAY_LEN(cases) * ARRAY_LEN(files); i++) {
        const size_t row = i % ARRAY_LEN(cases);
        char *file = realpath(files[i % ARRAY_LEN(files)], NULL);
        const char **arguments = test_join(cases[row].words, LIST(file), NULL);
        struct job job = start(*state, arguments);
        assert_true(next_from_compiler(&job) > 0);
        REQUIRE(kill(number_in(scratch_read(*state, "pid")), cases[row].signal) == 0);
        assert_int_equal(next_from_compiler(&job), 0);
        assert_int_equal(finish(&job, cases[row].signal == SIGKILL), cases[row].status);
        free((void *)arguments);
        free(file);
    }
}

/* No kill can come sooner after a compiler's start than its own first command. */
static void a_kill_as_a_compiler_starts_leaves_nothing(void **state)
{
    char *file = realpath("assets/template.c", NULL);
    for (int i = 0; i < 10; i++) {
        struct job job =
            start_with(*state, LIST("verify", file),
                       "#!/bin/sh\nexec 3>\"$HOME/alive\"\nkill -9 $PPID\nexec sleep 600\n");
        assert_int_equal(next_from_compiler(&job), 0);
        assert_int_equal(finish(&job, true), SIGNALLED + SIGKILL);
    }
    free(file);
}

static void stop_and_resume(const struct job *job, pid_t child)
{
    pty_press(job->pty, CTRL('z'));
    pty_await(job->pty, "suspended");
    await_state(child, "^State:.T");
    pty_press(job->pty, '\n');
    await_state(child, "^State:.[RS]");
}

static void ctrl_z_stops_a_compiler_even_on_the_screen(void **state)
{
    char *file = realpath("assets/template.c", NULL);
    struct job job = start(*state, LIST(file));
    const pid_t compiler = next_from_compiler(&job);
    const pid_t program = number_in(scratch_read(*state, "pid"));
    stop_and_resume(&job, compiler);

    pty_press(job.pty, CTRL('z'));
    pty_await(job.pty, "suspended");
    REQUIRE(kill(program, SIGKILL) == 0);
    assert_int_equal(next_from_compiler(&job), 0);
    pty_press(job.pty, '\n');
    finish(&job, true);
    free(file);
}

static void a_search_stops_resumes_and_keeps_its_verdict_under_many_sigterms(void **state)
{
    struct job job = start(*state, endless_search);
    pid_t program = 0;
    const pid_t search = await_search(*state, &program);
    stop_and_resume(&job, search);
    stop_and_resume(&job, search);

    /* The search is held, so that every signal arrives before the verdict. */
    REQUIRE(kill(search, SIGSTOP) == 0);
    for (int i = 0; i < 3; i++) {
        REQUIRE(kill(program, SIGTERM) == 0 && kill(search, SIGTERM) == 0);
        await_state(program, "^ShdPnd:.0+$");
    }
    REQUIRE(kill(search, SIGCONT) == 0);
    pty_await(job.pty, "the search was interrupted");
    assert_int_equal(finish(&job, false), STATUS_INCONCLUSIVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_signal_during_compilation_leaves_nothing),
        SCRATCH_TEST(a_kill_as_a_compiler_starts_leaves_nothing),
        SCRATCH_TEST(ctrl_z_stops_a_compiler_even_on_the_screen),
        SCRATCH_TEST(a_search_stops_resumes_and_keeps_its_verdict_under_many_sigterms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
