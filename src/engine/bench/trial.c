#include "engine/bench/trial.h"

#include <stdio.h>
#include <sys/mman.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/duration.h"
#include "base/memory.h"
#include "program/api/fault.h"

enum { POLL_INTERVAL = 100 * MILLISECOND, GRACE = 20 * SECOND };

/* Mapped in both processes, so that it outlives a crash. */
struct trial_memory {
    const struct trial *trial;
    struct measurement measurement;
    struct fault_report fault;
};

static void child_entry(int socket, void *context)
{
    struct trial_memory *shared = context;
    (void)socket;
    fault_listen(&shared->fault);
    passes_run(shared->trial, &shared->measurement);
}

static void give_up(struct measurement *measurement, const char *reason)
{
    measurement->end = TRIAL_LIMITED;
    snprintf(measurement->reason, sizeof measurement->reason, "%.199s", reason);
}

static void report_death(struct measurement *measurement, const struct fault_report *fault,
                         int status)
{
    const struct death death = fault_diagnose(fault, status);
    if (death.cause != DEATH_CRASH) {
        struct error early;
        error_limit(&early, "the process that ran the threads ended early (%s)",
                    child_ending(status).text);
        give_up(measurement, death.cause == DEATH_LIMIT ? death.text : early.text);
        return;
    }
    measurement->end = TRIAL_BROKEN;
    measurement->rule = RULE_CRASH;
    snprintf(measurement->reason, sizeof measurement->reason, "it %.159s", death.text);
}

static void supervise(struct child *child, const struct trial_memory *shared,
                      const atomic_bool *interrupted, struct measurement *measurement)
{
    const int64_t deadline = clock_now() + shared->trial->micros + GRACE;
    bool exiting = false;
    while (!exiting && !*interrupted && clock_now() < deadline)
        exiting = child_readable(child->socket, POLL_INTERVAL);
    const int status = child_reap(child, exiting);
    if (exiting && shared->measurement.end != TRIAL_UNFINISHED)
        *measurement = shared->measurement;
    else if (exiting)
        report_death(measurement, &shared->fault, status);
    else if (!*interrupted)
        give_up(measurement, "the measurement overran by 20 seconds");
}

void trial_measure(const struct trial *trial, const atomic_bool *interrupted,
                   struct measurement *measurement)
{
    *measurement = (struct measurement){ .end = TRIAL_UNFINISHED };
    struct trial_memory *shared = memory_shared(sizeof *shared);
    shared->trial = trial;
    struct child child;
    struct error error;
    if (child_start(&child, child_entry, shared,
                    trial->solution ? CHILD_SILENT : CHILD_KEEPS_STDERR, &error))
        supervise(&child, shared, interrupted, measurement);
    else
        give_up(measurement, error.text);
    munmap(shared, sizeof *shared);
}
