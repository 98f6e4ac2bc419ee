#include "program/api/fault.h"
#include "base/error.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Interception forces this: exit() and its kin take no argument that could carry it. */
static struct fault_report *destination;

void fault_listen(struct fault_report *report)
{
    destination = report;
}

/* Not abort(), whose lock a handler that never returns would leave held. */
static _Noreturn void die(void)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGABRT);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(SIGABRT);
    _exit(1);
}

void fault_raise(enum fault_kind kind, int line, const char *format, ...)
{
    if (destination) {
        FORMAT_ARGUMENTS(destination->text, format);
        destination->line = line;
        destination->kind = kind;
    }
    die();
}

void fault_limit(const char *text)
{
    fault_raise(FAULT_LIMIT, 0, "%s", text);
}

const char *fault_of_signal(int number)
{
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return "has a segmentation fault: a bad pointer, or a stack overflow";
    case SIGFPE:
        return "divides by zero";
    case SIGABRT:
        return "aborts";
    default:
        return "executes an illegal instruction";
    }
}

struct death fault_diagnose(const struct fault_report *report, int status)
{
    if (report && *report->text)
        return (struct death){ fault_is_limit(report->kind) ? DEATH_LIMIT : DEATH_CRASH,
                               report->text };
    /* A solution's exit() writes a report, so an exit without one is ours: no memory, for one. */
    if (!WIFSIGNALED(status))
        return (struct death){ DEATH_OTHER, NULL };
    /* SIGKILL comes from outside, as when a container runs out of memory. */
    return report && WTERMSIG(status) != SIGKILL
               ? (struct death){ DEATH_CRASH, fault_of_signal(WTERMSIG(status)) }
               : (struct death){ DEATH_OTHER, NULL };
}
