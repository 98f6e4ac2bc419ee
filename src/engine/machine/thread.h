/* A thread of a solution, as every host records it, and the contexts that can run one for the
 * machine. */
#ifndef ENGINE_MACHINE_THREAD_H
#define ENGINE_MACHINE_THREAD_H

#include "program/api/program.h"

enum thread_state {
    THREAD_GONE,   /* returned; its atom may still be waiting for another thread to release it */
    THREAD_READY,  /* about to make host.call */
    THREAD_ASLEEP, /* in host.call, on `wait_object` */
};

enum bond { UNBONDED, BONDING, BONDED };

enum thread_kind {
    THREAD_UNUSED, /* the slot is empty */
    THREAD_ATOM,
    THREAD_SET_UP,
    THREAD_HELPER, /* started by the solution, to run `routine` */
    THREAD_CLOSER, /* runs the solution's own close() */
};

/* See turns.h. */
struct turn {
    const void *object; /* a condition or a mutex; or NULL */
    uint32_t ahead;
    uint32_t queued; /* a flag */
};

struct thread {
    /* Up to `actor` this is the thread's state: no padding, and zero when the slot is empty. */
    struct host host;
    struct atom atom;
    struct start_routine routine; /* once it has returned, `argument` holds its result */
    const void *wait_object;
    const void *leaving; /* a condition variable or a barrier, or NULL: see leavers.h */
    struct turn turn;
    struct thread *releasing; /* between the edges of a release: whose, if anybody's */
    enum thread_state state;
    enum bond bond;
    enum thread_kind kind;
    int result; /* what host.call will return */

    struct actor actor;

    /* The machine's own. */
    uintptr_t identity; /* what a mutex remembers of its owner; not 0 */
    struct machine *machine;
    struct thread *older, *newer; /* in its queue of sleepers */
    size_t position;
};

enum { THREAD_STATE_SIZE = offsetof(struct thread, actor) };

/* Call the part of the solution that the thread is there to run. */
static inline void thread_run(struct thread *thread, const struct program *program,
                              struct water *water)
{
    if (thread->kind == THREAD_ATOM)
        program->join(water, &thread->atom);
    else if (thread->kind == THREAD_SET_UP && program->init)
        program->init(water);
    else if (thread->kind == THREAD_CLOSER)
        program->close(water);
    else if (thread->kind == THREAD_HELPER)
        thread->routine.argument = thread->routine.body(thread->routine.argument);
}

static inline struct thread *thread_of_atom(struct atom *atom)
{
    return (struct thread *)((char *)atom - offsetof(struct thread, atom));
}

/* Whether a release of this element could be credited to the thread's atom. */
static inline bool thread_awaits_release(const struct thread *thread, intptr_t element)
{
    return thread->kind == THREAD_ATOM && thread->atom.element == element &&
           thread->bond == UNBONDED;
}

/* It has returned, and its atom, if it has one, has bonded or been turned away. */
static inline bool thread_is_done(const struct thread *thread)
{
    return thread->state == THREAD_GONE &&
           (thread->kind != THREAD_ATOM || thread->bond == BONDED || thread->atom.refused);
}

/* Only one of the machine and its threads runs at a time, on pthreads or coroutines alike. */
struct contexts {
    /* A thread with an empty state and an identity, that calls thread_main() when first resumed.
     * NULL if it cannot be had. */
    struct thread *(*create)(struct contexts *contexts, uint16_t slot, struct error *error);
    /* Run the thread until it yields or thread_main() returns. */
    void (*resume)(struct thread *thread);
    void (*yield)(struct thread *thread);
    /* End the thread wherever it stands, and join it. Its record stays. */
    void (*finish)(struct thread *thread);
    void (*destroy)(struct thread *thread);
    /* Apply `edit` to the thread's stack and arena. `from` is NULL unless it is running. */
    void (*edit)(struct thread *thread, void *from, memory_editor *edit, void *context);
    /* NULL if threads have no arenas. */
    struct arena *(*arena_at)(struct contexts *contexts, const void *address);
    /* See host_learn(). NULL if nobody listens. */
    void (*learn)(struct thread *thread, uintptr_t word);
    /* Erase what the machine's own code has left below the caller's frame. NULL if not needed. */
    void (*scrub)(void);
};

void thread_main(struct thread *thread);

#endif
