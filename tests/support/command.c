#include "support/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/process.h"
#include "support/scratch.h"

/* Unlike a pipe, this never fills up while the test waits for the child. */
static int memory_file(const char *text)
{
    int descriptor = memfd_create("test", MFD_CLOEXEC);

    REQUIRE(descriptor >= 0);
    REQUIRE(dprintf(descriptor, "%s", text) >= 0 && lseek(descriptor, 0, SEEK_SET) == 0);
    return descriptor;
}

static char *collect(int descriptor)
{
    REQUIRE(lseek(descriptor, 0, SEEK_SET) == 0);
    return scratch_drain(descriptor);
}

static int output_descriptor(enum output output, int captured)
{
    int ends[2];

    if (output == OUTPUT_FULL_DISK)
        return open("/dev/full", O_WRONLY | O_CLOEXEC);
    if (output == OUTPUT_CLOSED_PIPE)
        return pipe2(ends, O_CLOEXEC) == 0 && close(ends[0]) == 0 ? ends[1] : -1;
    return captured;
}

struct outcome command_run(struct command command)
{
    const char *program = process_h2oviz();
    int in = memory_file(command.input ? command.input : "");
    int out = memory_file(""), err = memory_file("");
    pid_t child = fork();

    REQUIRE(child >= 0);
    if (child == 0) {
        setsid(); /* away from the caller's /dev/tty */
        dup2(in, STDIN_FILENO);
        dup2(output_descriptor(command.output, out), STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        process_become(test_join(LIST(program), command.arguments, NULL), command.environment,
                       command.folder);
    }
    close(in);

    struct outcome outcome = { .status = process_wait(child) };
    outcome.out = collect(out);
    outcome.err = collect(err);
    process_check_errors(outcome.err);
    if (outcome.status > SIGNALLED &&
        !(command.output == OUTPUT_CLOSED_PIPE && outcome.status == SIGNALLED + SIGPIPE))
        test_fail("killed by signal %d:\n%s", outcome.status - SIGNALLED, outcome.err);
    return outcome;
}

void outcome_check(struct outcome outcome, int status, const char *file, int line)
{
    if (outcome.status != status)
        test_fail_at(file, line, "%s%sexit status %d, not %d", outcome.out, outcome.err,
                     outcome.status, status);
}

void outcome_free(struct outcome outcome)
{
    free(outcome.out);
    free(outcome.err);
}

void assert_outcome(struct outcome outcome, enum status status, const char *pattern)
{
    char *both = test_format("%s%s", outcome.out, outcome.err);
    assert_status(outcome, (int)status);
    assert_matches(both, pattern);
    free(both);
    outcome_free(outcome);
}
