#include "engine/bench/trial.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/duration.h"
#include "base/memory.h"
#include "engine/bench/passes.h"
#include "program/api/fault.h"

enum { GLANCE = 100 * MILLISECOND, GRACE = 20 * SECOND };

/* Mapped in both processes, so that it outlives a crash. */
struct shared {
    const struct trial *trial;
    struct measurement measurement;
    struct fault_report words;
};

static void work(int socket, void *context)
{
    struct shared *shared = context;
    (void)socket;
    fault_listen(&shared->words);
    passes_run(shared->trial, &shared->measurement);
}

static void give_up(struct measurement *measurement, const char *reason)
{
    measurement->end = TRIAL_LIMITED;
    snprintf(measurement->reason, sizeof measurement->reason, "%.199s", reason);
}

static void tell_death(struct measurement *measurement, const struct fault_report *words,
                       int status)
{
    if (words->limit) {
        give_up(measurement, words->text);
        return;
    }
    /* A solution's exit() leaves last words, so this one was ours: no memory, for one. */
    if (!*words->text && !WIFSIGNALED(status)) {
        give_up(measurement, "the process that ran the threads ended early");
        return;
    }
    measurement->end = TRIAL_BROKEN;
    measurement->rule = RULE_CRASH;
    snprintf(measurement->reason, sizeof measurement->reason, "it %.159s",
             *words->text ? words->text : fault_of_signal(WTERMSIG(status)));
}

static void supervise(struct child *child, const struct shared *shared,
                      const volatile sig_atomic_t *interrupted, struct measurement *measurement)
{
    const int64_t deadline = clock_now() + shared->trial->micros + GRACE;
    bool exiting = false;
    while (!exiting && !*interrupted && clock_now() < deadline)
        exiting = child_readable(child->socket, GLANCE);
    const int status = child_reap(child, exiting);
    if (exiting && shared->measurement.end != TRIAL_UNFINISHED)
        *measurement = shared->measurement;
    else if (exiting)
        tell_death(measurement, &shared->words, status);
    else if (!*interrupted)
        give_up(measurement, "the measurement overran by 20 seconds");
}

void trial_measure(const struct trial *trial, const volatile sig_atomic_t *interrupted,
                   struct measurement *measurement)
{
    *measurement = (struct measurement){ .end = TRIAL_UNFINISHED };
    struct shared *shared = memory_shared(sizeof *shared);
    shared->trial = trial;
    struct child child;
    struct error error;
    if (child_start(&child, work, shared, trial->solution ? CHILD_SILENT : CHILD_KEEPS_STDERR,
                    &error))
        supervise(&child, shared, interrupted, measurement);
    else
        give_up(measurement, error.text);
    munmap(shared, sizeof *shared);
}
