/* Coroutines that carry the machine's threads during a search. Each slot has a coroutine at a fixed
 * address: a guard page, a stack, the thread's record, and its arena. All that a waiting thread
 * knows is therefore in two runs of bytes, which can be copied out and back. */
#ifndef ENGINE_CHECKER_COROUTINES_H
#define ENGINE_CHECKER_COROUTINES_H

#include "base/jump.h"
#include "engine/machine/thread.h"
#include "program/api/fault.h"
#include "program/api/program.h"

/* Stored just above its stack. A snapshot copies from `live` to coroutine_state_end(). */
struct coroutine {
    char *live; /* the lowest stack byte in use */
    void *resume[JUMP_WORDS];
    const char
        *operand; /* or NULL: announced before the pending access, and perhaps not yet read */
    uint32_t operand_size;
    uint32_t published; /* a flag: other threads may know an address in this coroutine */
    struct thread thread;

    uint64_t last_move; /* the value of all->moves when it last ran */
    struct coroutines *all;
    char *lowest; /* the lowest that `live` has been */
    char *fresh;  /* a copy of its state before its first step */
    size_t fresh_size;
    struct arena *arena;
};

struct coroutines {
    struct contexts contexts;
    char *base;
    size_t stride, stack_size, count;
    void *back[JUMP_WORDS];
    struct coroutine *volatile running;
    struct inputs *inputs; /* or NULL */
    uint64_t moves;        /* counted by the caller */
    volatile uint64_t resumes;
    uint64_t last_resume; /* if not 0, a thread that gets this far is in an endless loop */

    /* The solution faulted in the latest step, whose outcome must be thrown away. */
    bool faulted, endless;
    struct fault_report fault;
    uint64_t resumes_at_tick;
    int still_ticks;
    void *signal_stack;
};

/* NULL if the memory cannot be had. For a user's program it also catches faults and endless
 * loops, so only one set may exist at a time. */
struct coroutines *coroutines_new(const struct program *program, size_t count);
void coroutines_free(struct coroutines *coroutines);

static inline struct coroutine *coroutines_at(const struct coroutines *coroutines, size_t slot)
{
    return (struct coroutine *)(coroutines->base + slot * coroutines->stride +
                                coroutines->stack_size);
}

/* The slot whose coroutine holds this address, or -1. */
static inline int coroutines_owner(const struct coroutines *coroutines, uintptr_t address)
{
    const uintptr_t offset = address - (uintptr_t)coroutines->base;
    return offset < coroutines->stride * coroutines->count ? (int)(offset / coroutines->stride)
                                                           : -1;
}

static inline char *coroutine_state_end(struct coroutine *coroutine)
{
    return (char *)&coroutine->thread + THREAD_STATE_SIZE;
}

static inline struct coroutine *coroutine_of(struct thread *thread)
{
    return (struct coroutine *)((char *)thread - offsetof(struct coroutine, thread));
}

static inline size_t coroutine_stack_size(const struct coroutine *coroutine)
{
    return (size_t)((const char *)coroutine - coroutine->live);
}

static inline bool coroutine_stack_holds(const struct coroutine *coroutine, uintptr_t address)
{
    return address - (uintptr_t)coroutine->live < coroutine_stack_size(coroutine);
}

/* The `resume` of its contexts. */
void coroutine_resume(struct thread *thread);

/* Erase its stack and its thread. Its arena stays. */
void coroutine_clear(struct coroutine *coroutine);

#endif
