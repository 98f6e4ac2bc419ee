/* Runs a solution's threads one step at a time. It has no clock and makes no choices: its
 * caller says who moves and which sleeper wakes. Events leave it without a step or a time. */
#ifndef ENGINE_MACHINE_MACHINE_H
#define ENGINE_MACHINE_MACHINE_H

#include "engine/machine/leavers.h"
#include "engine/machine/sleepers.h"
#include "engine/machine/thread_table.h"
#include "program/api/parts.h"

/* Among more threads, none looks at what the others hold, or a run's cost would grow with its
 * square. */
enum { MACHINE_CROWD = 256 };

struct machine_config {
    const struct program *program;
    const struct problem *problem;
    struct water *water; /* zeroed */
    struct contexts *contexts;
    struct sink sink;
    /* Told, with the sink's context, of each thread that reaches a call, sleeps or
     * ends. If NULL, the only events are those that the rules read. */
    void (*changed)(void *context, struct thread *thread);
    /* If there is a `changed`, this may be told likewise of memory fresh from the allocator. */
    void (*allocated)(void *context, const void *block, size_t size);
    bool keeps_slots; /* never reuse a slot */
};

struct machine {
    struct machine_config config;
    struct parts parts;
    struct sleepers sleepers;
    struct leavers leavers;
    struct thread_table threads;
    struct thread *setting_up; /* no atom may arrive until it has returned */
    struct error failure;      /* of the step that returned false */
};

struct machine *machine_new(const struct machine_config *config);

/* Step 0. False, with machine->failure, if a thread could not be had. */
bool machine_set_up(struct machine *machine);

/* Joins every thread, without events. */
void machine_free(struct machine *machine);

/* Each of these is a step. False, with machine->failure, if a new thread could not be had. */
bool machine_arrive(struct machine *machine, int element);
bool machine_start_closer(struct machine *machine);

/* The thread must be ready, or asleep with a time limit, which then runs out.
 * `sleeper` is one of machine_choices(), or NULL if there are none. */
bool machine_step(struct machine *machine, struct thread *thread, struct thread *sleeper);

/* Whether the thread stands before a compare-and-swap that would find the value it expects. */
bool machine_would_swap(const struct thread *thread);

/* Whether it stands before a weak compare-and-swap or a weak try that would succeed. */
bool machine_can_fail(const struct thread *thread);

/* A step: that call fails. A try that had no cause to gives EINTR. */
void machine_fail_spuriously(struct machine *machine, struct thread *thread);

/* A step: the thread, asleep on a condition variable, wakes for no reason. */
void machine_wake_spuriously(struct machine *machine, struct thread *thread);

/* The sleepers of whom this thread's step would wake one; NULL if it would not. */
const struct wait_queue *machine_choices(const struct machine *machine,
                                         const struct thread *thread);

/* Whether this ready thread's step would only put it to sleep until it can try again. */
bool machine_would_block(const struct thread *thread);

static inline bool machine_can_time_out(const struct thread *thread)
{
    return thread->state == THREAD_ASLEEP && call_is_timed(&thread->host.call);
}

static inline bool machine_awaits_signal(const struct thread *thread)
{
    return thread->state == THREAD_ASLEEP && thread->host.call.op == OP_COND_WAIT;
}

/* Cancel and join every thread, in order of name. */
void machine_cancel_all(struct machine *machine);

#endif
