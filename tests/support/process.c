#include "support/process.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/test.h"

enum { CANNOT_RUN = 127 };

const char *process_h2oviz(void)
{
    static char path[PATH_MAX];
    char self[PATH_MAX];

    /* A test is BUILD/tests/KIND/NAME. */
    REQUIRE(realpath("/proc/self/exe", self));
    char *relative = test_format("%.*s/../../h2oviz", (int)(strrchr(self, '/') - self), self);
    REQUIRE(realpath(relative, path));
    free(relative);
    return path;
}

void process_become(const char *const *command, const char *const *environment, const char *folder)
{
    const char *search = getenv("PATH");
    const char *path = test_format("PATH=%s", search ? search : "/usr/bin:/bin");
    /* TSan would sleep for a second in each child that exits with threads alive. */
    const char **settings = test_join(
        LIST(path, "LC_ALL=C.UTF-8", "TSAN_OPTIONS=atexit_sleep_ms=0"), environment, NULL);
    sigset_t none;

    clearenv();
    for (; *settings; settings++)
        putenv((char *)*settings);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (!folder || chdir(folder) == 0)
        execvp(command[0], (char *const *)command);
    perror(command[0]);
    _exit(CANNOT_RUN);
}

double process_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int process_wait(pid_t child)
{
    struct pollfd ending = { .fd = (int)syscall(SYS_pidfd_open, child, 0), .events = POLLIN };
    int status;

    REQUIRE(ending.fd >= 0);
    /* Under emulation one command may take minutes, and only TEST_TIMEOUT limits it. */
    bool ended = poll(&ending, 1, getenv("TEST_EMULATED") ? -1 : DEADLINE_MS) == 1;
    close(ending.fd);
    if (!ended)
        kill(child, SIGKILL);
    REQUIRE(waitpid(child, &status, 0) == child);
    if (!ended)
        test_fail("the process was still running after %d ms", DEADLINE_MS);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

void process_check_errors(const char *errors)
{
    assert_no_match(errors, "[a-z]Sanitizer|: runtime error: ");
}
