#include "explore/slots.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/memory.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
/* A snapshot cannot carry the sanitizer's marks, nor locals that it has moved off the stack. */
const char *__asan_default_options(void)
{
    return "detect_stack_use_after_return=0";
}
#else
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

#define SWITCHES __attribute__((noinline, no_sanitize("address", "thread", "undefined")))

enum {
    BUILT_IN_STACK = 64 * 1024,
    ARENA_SIZE = 1024 * 1024,
    SIGNAL_STACK = 64 * 1024,
    DEAD_MARGIN = 384, /* below the deepest switch: where calls that returned have been */
    TICK_MICROS = 250000,
    ENDLESS_TICKS = 4,
};

static const int watched_signals[] = {
    SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM
};

/* Signal handlers force this. */
static struct slots *guarded;

static struct slot *slot_of(struct thread *thread)
{
    return (struct slot *)((char *)thread - offsetof(struct slot, thread));
}

SWITCHES static _Noreturn void jump(void **target)
{
    __builtin_longjmp(target, 1);
}

SWITCHES static _Noreturn void leave(struct slot *slot)
{
    slot->live = __builtin_frame_address(0);
    __builtin_longjmp(slot->all->back, 1);
}

/* __builtin_setjmp keeps no register, so by now this frame holds all that the callers had. */
SWITCHES static void park(struct thread *thread)
{
    struct slot *slot = slot_of(thread);
    if (__builtin_setjmp(slot->resume) == 0)
        leave(slot);
}

SWITCHES static void begin(void)
{
    struct thread *thread = (struct thread *)host_current();
    park(thread);
    thread_main(thread);
    park(thread);
}

/* Run the slot's coroutine until it parks: from `start` the first time, else where it was. */
SWITCHES static void enter(struct slot *slot, const ucontext_t *start)
{
    host_enter(&slot->thread.host);
    if (__builtin_setjmp(slot->all->back) != 0)
        return;
    if (start)
        setcontext(start);
    jump(slot->resume);
}

/* What earlier steps left below the stack would show through the holes in new frames, and make
 * equal states look different. */
static void resume(struct thread *thread)
{
    struct slot *slot = slot_of(thread);
    struct slots *slots = slot->all;
    if (++slots->resumes == slots->last_resume) {
        stpcpy(slots->words.text, FAULT_ENDLESS_LOOP);
        slots->faulted = slots->endless = true;
        thread->state = THREAD_GONE;
        return;
    }
    char *dead = slot->lowest - DEAD_MARGIN;
    memset(dead, 0, (size_t)(slot->live - dead));
    slots->running = slot;
    enter(slot, NULL);
    slots->running = NULL;

    const char *floor = (char *)slot - slots->stack_size + 2 * getpagesize();
    if (slot->live < slot->lowest && slot->live > floor)
        slot->lowest = slot->live;
    dead = slot->lowest - DEAD_MARGIN;
    ASAN_UNPOISON_MEMORY_REGION(dead, (size_t)((char *)slot - dead));
    if (slots->faulted)
        thread->state = THREAD_GONE;
}

static void finish(struct thread *thread)
{
    struct slot *slot = slot_of(thread);
    slot->live = (char *)slot;
    memset(slot->resume, 0, sizeof slot->resume);
}

void slot_clear(struct slot *slot)
{
    finish(&slot->thread);
    memset(&slot->thread, 0, THREAD_STATE_SIZE);
}

static void destroy(struct thread *thread)
{
    slot_clear(slot_of(thread));
}

static struct thread *create(struct contexts *contexts, uint16_t seat, struct error *error)
{
    struct slots *slots = (struct slots *)contexts;
    if (seat >= slots->count) {
        error_limit(error, "the solution starts more threads than a search can follow");
        return NULL;
    }
    struct slot *slot = slots_at(slots, seat);
    memcpy(slot_state_end(slot) - slot->fresh_size, slot->fresh, slot->fresh_size);
    return &slot->thread;
}

static void on_signal(int number)
{
    struct slots *slots = guarded;
    if (number == SIGVTALRM) {
        const bool still = slots->running && slots->resumes == slots->resumes_at_tick;
        slots->still_ticks = still ? slots->still_ticks + 1 : 0;
        slots->resumes_at_tick = slots->resumes;
        if (slots->still_ticks < ENDLESS_TICKS)
            return;
        slots->endless = true;
    } else if (!slots->running) {
        signal(number, SIG_DFL);
        raise(number);
    }
    if (!slots->words.text[0])
        stpcpy(slots->words.text, slots->endless ? FAULT_ENDLESS_LOOP : fault_of_signal(number));
    slots->faulted = true;
    jump(slots->back);
}

static void guard(struct slots *slots, bool on)
{
    const struct timeval tick = { .tv_usec = on ? TICK_MICROS : 0 };
    const struct sigaction action = { .sa_handler = on ? on_signal : SIG_DFL,
                                      .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART };
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ { 0, 0 }, { 0, 0 } }, NULL);
    guarded = on ? slots : NULL;
    fault_listen(on ? &slots->words : NULL);
    sigaltstack(&(stack_t){ slots->signal_stack, on ? 0 : SS_DISABLE, SIGNAL_STACK }, NULL);
    for (size_t i = 0; i < ARRAY_LEN(watched_signals); i++)
        sigaction(watched_signals[i], &action, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ tick, tick }, NULL);
}

/* Every coroutine starts from the same registers, so that their stacks differ only in where they
 * point. */
static void prime(struct slots *slots, size_t seat, ucontext_t *start, size_t arena_size)
{
    struct slot *slot = slots_at(slots, seat);
    char *bottom = (char *)slot - slots->stack_size;
    mprotect(bottom, (size_t)getpagesize(), PROT_NONE);
    slot->all = slots;
    slot->arena = (struct arena *)((char *)slot + getpagesize());
    slot->arena->capacity = arena_size;
    slot->thread.identity = (uintptr_t)slot;
    slot->thread.host.arena = slot->arena;

    start->uc_stack = (stack_t){ .ss_sp = bottom, .ss_size = slots->stack_size };
    start->uc_link = NULL;
    makecontext(start, begin, 0);
    enter(slot, start);
    slot->lowest = slot->live;
    slot->fresh_size = (size_t)(slot_state_end(slot) - slot->live);
    slot->fresh = memory_copy(slot->live, slot->fresh_size);
    slot_clear(slot);
}

struct slots *slots_new(const struct program *program, size_t count)
{
    const size_t page = (size_t)getpagesize(), arena_size = program->watched ? ARENA_SIZE : 0;
    const size_t stack = program->stack_size ? program->stack_size : BUILT_IN_STACK;
    struct slots *slots = memory_new(1, sizeof *slots);
    *slots = (struct slots){
        .contexts = { .create = create,
                      .resume = resume,
                      .yield = park,
                      .finish = finish,
                      .destroy = destroy },
        .stack_size = (stack / page + 2) * page,
        .count = count,
    };
    slots->stride = slots->stack_size + 2 * page + arena_size;
    slots->base = mmap(NULL, slots->stride * count, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (slots->base == MAP_FAILED) {
        free(slots);
        return NULL;
    }
    ucontext_t start;
    getcontext(&start);
    for (size_t seat = 0; seat < count; seat++)
        prime(slots, seat, &start, arena_size);
    if (program->watched) {
        slots->signal_stack = memory_new(1, SIGNAL_STACK);
        guard(slots, true);
    }
    return slots;
}

void slots_free(struct slots *slots)
{
    if (slots->signal_stack)
        guard(slots, false);
    host_enter(NULL);
    for (size_t seat = 0; seat < slots->count; seat++)
        free(slots_at(slots, seat)->fresh);
    ASAN_UNPOISON_MEMORY_REGION(slots->base, slots->stride * slots->count);
    munmap(slots->base, slots->stride * slots->count);
    free(slots->signal_stack);
    free(slots);
}
