#include "engine/checker/coroutines.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/sanitizer.h"
#include "engine/checker/placement.h"

#if ADDRESS_SANITIZER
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
    ARENA_SIZE = 2 * 1024 * 1024, /* half is for shadows */
    SIGNAL_STACK = 64 * 1024,
    /* A record stands this far into a page, which then has the top of its stack too. */
    RECORD_OFFSET = 3072,
    RECORD_SIZE = 512,
    DEAD_MARGIN = 384, /* below the deepest switch: where calls that returned have been */
    TICK_MICROS = 250000,
    ENDLESS_TICKS = 4,
};

_Static_assert(sizeof(struct coroutine) <= RECORD_SIZE, "the arena follows the record");

static const int caught_signals[] = {
    SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM
};

/* Global because a signal handler takes no context. */
static struct coroutines *catching;

SWITCHES static _Noreturn void jump(void **target)
{
    JUMP_TO(target);
}

SWITCHES static _Noreturn void leave(struct coroutine *coroutine)
{
    coroutine->live = __builtin_frame_address(0);
    JUMP_TO(coroutine->all->back);
}

/* JUMP_SET keeps no register, so by now this frame holds all that the callers had. */
SWITCHES static void park(struct thread *thread)
{
    struct coroutine *coroutine = coroutine_of(thread);
    if (JUMP_SET(coroutine->resume) == 0)
        leave(coroutine);
}

SWITCHES static void begin(void)
{
    struct thread *thread = (struct thread *)host_current();
    park(thread);
    thread_main(thread);
    park(thread);
}

/* Run the coroutine until it parks: from `start` the first time, else from where it parked. */
SWITCHES static void enter(struct coroutine *coroutine, const ucontext_t *start)
{
    host_enter(&coroutine->thread.host);
    if (JUMP_SET(coroutine->all->back) != 0)
        return;
    if (start)
        setcontext(start);
    jump(coroutine->resume);
}

/* What earlier steps left below the stack would show through the holes in new frames, and make
 * equal states look different. */
void coroutine_resume(struct thread *thread)
{
    struct coroutine *coroutine = coroutine_of(thread);
    struct coroutines *coroutines = coroutine->all;
    if (++coroutines->resumes == coroutines->last_resume) {
        stpcpy(coroutines->fault.text, FAULT_ENDLESS_LOOP);
        coroutines->faulted = coroutines->endless = true;
        thread->state = THREAD_GONE;
        return;
    }
    char *dead = coroutine->lowest - DEAD_MARGIN;
    memset(dead, 0, (size_t)(coroutine->live - dead));
    coroutine->last_move = coroutines->moves;
    coroutines->running = coroutine;
    enter(coroutine, NULL);
    coroutines->running = NULL;

    const char *floor = (char *)coroutine - coroutines->stack_size + 2 * getpagesize();
    if (coroutine->live < coroutine->lowest && coroutine->live > floor)
        coroutine->lowest = coroutine->live;
    /* A fault abandons frames of any depth. */
    dead = (coroutines->faulted ? (char *)floor : coroutine->lowest) - DEAD_MARGIN;
    ASAN_UNPOISON_MEMORY_REGION(dead, (size_t)((char *)coroutine - dead));
    if (coroutines->faulted)
        thread->state = THREAD_GONE;
}

static void finish(struct thread *thread)
{
    struct coroutine *coroutine = coroutine_of(thread);
    coroutine->live = (char *)coroutine;
    memset(coroutine->resume, 0, sizeof coroutine->resume);
    coroutine->operand = NULL;
    coroutine->operand_size = coroutine->published = 0;
}

void coroutine_clear(struct coroutine *coroutine)
{
    finish(&coroutine->thread);
    memset(&coroutine->thread, 0, THREAD_STATE_SIZE);
}

static void destroy(struct thread *thread)
{
    coroutine_clear(coroutine_of(thread));
}

static struct thread *create(struct contexts *contexts, uint16_t slot, struct error *error)
{
    struct coroutines *coroutines = (struct coroutines *)contexts;
    if (slot >= coroutines->count) {
        error_limit(error, "the solution starts more threads than a search can follow");
        return NULL;
    }
    struct coroutine *coroutine = coroutines_at(coroutines, slot);
    memcpy(coroutine_state_end(coroutine) - coroutine->fresh_size, coroutine->fresh,
           coroutine->fresh_size);
    return &coroutine->thread;
}

static void edit_thread(struct thread *thread, void *from, memory_editor *edit, void *context)
{
    struct coroutine *coroutine = coroutine_of(thread);
    char *low = from ? from : coroutine->live;
    bool changed = edit(context, low, (size_t)((char *)coroutine - low));
    changed |= edit(context, (void *)&thread->routine.argument, sizeof(void *));
    changed |= edit(context, coroutine->arena->bytes, coroutine->arena->used);
    if (changed)
        coroutine->last_move = coroutine->all->moves;
}

static struct arena *arena_at(struct contexts *contexts, const void *address)
{
    const struct coroutines *coroutines = (struct coroutines *)contexts;
    const int slot = coroutines_owner(coroutines, (uintptr_t)address);
    return slot < 0 ? NULL : coroutines_at(coroutines, (size_t)slot)->arena;
}

static void on_signal(int number)
{
    struct coroutines *coroutines = catching;
    if (number == SIGVTALRM) {
        const bool still =
            coroutines->running && coroutines->resumes == coroutines->resumes_at_tick;
        coroutines->still_ticks = still ? coroutines->still_ticks + 1 : 0;
        coroutines->resumes_at_tick = coroutines->resumes;
        if (coroutines->still_ticks < ENDLESS_TICKS)
            return;
        coroutines->endless = true;
    } else if (!coroutines->running) {
        signal(number, SIG_DFL);
        raise(number);
    }
    if (!coroutines->fault.text[0])
        stpcpy(coroutines->fault.text,
               coroutines->endless ? FAULT_ENDLESS_LOOP : fault_of_signal(number));
    coroutines->faulted = true;
    jump(coroutines->back);
}

static void catch_faults(struct coroutines *coroutines, bool on)
{
    const struct timeval tick = { .tv_usec = on ? TICK_MICROS : 0 };
    const struct sigaction action = { .sa_handler = on ? on_signal : SIG_DFL,
                                      .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART };
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ { 0, 0 }, { 0, 0 } }, NULL);
    catching = on ? coroutines : NULL;
    fault_listen(on ? &coroutines->fault : NULL);
    sigaltstack(&(stack_t){ coroutines->signal_stack, on ? 0 : SS_DISABLE, SIGNAL_STACK }, NULL);
    for (size_t i = 0; i < ARRAY_LEN(caught_signals); i++)
        sigaction(caught_signals[i], &action, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){ tick, tick }, NULL);
}

/* Every coroutine starts from the same registers, so that their stacks differ only in where they
 * point. */
static void initialize(struct coroutines *coroutines, size_t slot, ucontext_t *start,
                       size_t arena_size)
{
    struct coroutine *coroutine = coroutines_at(coroutines, slot);
    char *bottom = (char *)coroutine - coroutines->stack_size;
    if (arena_size) /* a user's file, which alone can overflow its stack */
        mprotect(bottom, (size_t)getpagesize(), PROT_NONE);
    coroutine->all = coroutines;
    coroutine->arena = (struct arena *)((char *)coroutine + RECORD_SIZE);
    coroutine->arena->capacity = arena_size;
    coroutine->thread.identity = (uintptr_t)coroutine;
    coroutine->thread.host.arena = coroutine->arena;

    start->uc_stack = (stack_t){ .ss_sp = bottom, .ss_size = coroutines->stack_size };
    start->uc_link = NULL;
    makecontext(start, begin, 0);
    enter(coroutine, start);
    coroutine->lowest = coroutine->live;
    coroutine->fresh_size = (size_t)(coroutine_state_end(coroutine) - coroutine->live);
    coroutine->fresh = memory_copy(coroutine->live, coroutine->fresh_size);
    coroutine_clear(coroutine);
}

struct coroutines *coroutines_new(const struct program *program, size_t count)
{
    const size_t page = (size_t)getpagesize(), arena_size = program->instrumented ? ARENA_SIZE : 0;
    const size_t stack = program->stack_size ? program->stack_size : BUILT_IN_STACK;
    struct coroutines *coroutines = memory_new(1, sizeof *coroutines);
    *coroutines = (struct coroutines){
        .contexts = { .create = create,
                      .resume = coroutine_resume,
                      .yield = park,
                      .finish = finish,
                      .destroy = destroy,
                      .edit = edit_thread,
                      .arena_at = arena_at },
        .stack_size = (stack / page + 2) * page + RECORD_OFFSET,
        .count = count,
    };
    coroutines->stride = coroutines->stack_size - RECORD_OFFSET + 2 * page + arena_size;
    coroutines->base = placement_map(coroutines->stride * count);
    if (coroutines->base == MAP_FAILED) {
        free(coroutines);
        return NULL;
    }
    ucontext_t start;
    getcontext(&start);
    for (size_t slot = 0; slot < count; slot++)
        initialize(coroutines, slot, &start, arena_size);
    if (program->instrumented) {
        coroutines->signal_stack = memory_new(1, SIGNAL_STACK);
        catch_faults(coroutines, true);
    }
    return coroutines;
}

void coroutines_free(struct coroutines *coroutines)
{
    if (coroutines->signal_stack)
        catch_faults(coroutines, false);
    host_enter(NULL);
    for (size_t slot = 0; slot < coroutines->count; slot++)
        free(coroutines_at(coroutines, slot)->fresh);
    ASAN_UNPOISON_MEMORY_REGION(coroutines->base, coroutines->stride * coroutines->count);
    munmap(coroutines->base, coroutines->stride * coroutines->count);
    free(coroutines->signal_stack);
    free(coroutines);
}
