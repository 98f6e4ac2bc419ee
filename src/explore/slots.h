/* Coroutines that carry the machine's threads during a search. Each seat has a slot at a fixed
 * address: a guard page, a stack, the thread's record, and its arena. All that a waiting thread
 * knows is therefore in two runs of bytes, which can be copied out and back. */
#ifndef EXPLORE_SLOTS_H
#define EXPLORE_SLOTS_H

#include "machine/thread.h"
#include "sync/fault.h"
#include "sync/program.h"

enum { JUMP_WORDS = 5 };

/* It sits on top of its stack. From `live` to the end of the thread's state is state. */
struct slot {
    char *live;
    void *resume[JUMP_WORDS];
    struct thread thread;

    struct slots *all;
    char *lowest; /* that `live` has been */
    char *fresh;  /* a copy of its state before its first step */
    size_t fresh_size;
    struct arena *arena;
};

struct slots {
    struct contexts contexts;
    char *base;
    size_t stride, stack_size, count;
    void *back[JUMP_WORDS];
    struct slot *volatile running;
    volatile uint64_t resumes;
    uint64_t last_resume; /* if not 0, a thread that gets this far is in an endless loop */

    /* The solution faulted in the latest step, whose outcome must be thrown away. */
    bool faulted, endless;
    struct last_words words;
    uint64_t resumes_at_tick;
    int still_ticks;
    void *signal_stack;
};

/* NULL if the memory cannot be had. For a user's program it also catches faults and endless
 * loops, so only one set may exist at a time. */
struct slots *slots_new(const struct program *program, size_t count);
void slots_free(struct slots *slots);

static inline struct slot *slots_at(const struct slots *slots, size_t seat)
{
    return (struct slot *)(slots->base + seat * slots->stride + slots->stack_size);
}

/* The seat whose slot holds this address, or -1. */
static inline int slots_owner(const struct slots *slots, uintptr_t address)
{
    const uintptr_t offset = address - (uintptr_t)slots->base;
    return offset < slots->stride * slots->count ? (int)(offset / slots->stride) : -1;
}

static inline char *slot_state_end(struct slot *slot)
{
    return (char *)&slot->thread + THREAD_STATE_SIZE;
}

/* Leave nothing of its thread. Its arena stays. */
void slot_clear(struct slot *slot);

#endif
