/* A thread of the machine, and the contexts that can carry one. */
#ifndef ENGINE_MACHINE_THREAD_H
#define ENGINE_MACHINE_THREAD_H

#include "program/api/host.h"

enum thread_state {
    THREAD_GONE,   /* returned; its atom may still be waiting for another thread to release it */
    THREAD_READY,  /* stands before host.call */
    THREAD_ASLEEP, /* in host.call, on `wait object` */
};

enum bond { UNBONDED, BONDING, BONDED };

enum thread_kind {
    THREAD_UNUSED, /* the slot is empty */
    THREAD_ATOM,
    THREAD_SET_UP,
    THREAD_HELPER,
    THREAD_CLOSER,
};

struct thread {
    /* Up to `actor` this is the thread's state: no padding, and zero when the slot is empty. */
    struct host host;
    struct atom atom;
    struct start_routine routine;
    const void *wait_object;
    struct thread *releasing; /* between the edges of a release: whose, if anybody's */
    enum thread_state state;
    enum bond bond;
    enum thread_kind kind;
    int result; /* what host.call will return */

    struct actor actor;
    uintptr_t identity; /* what a mutex remembers of its owner; not 0 */
    struct machine *machine;
    struct thread *older, *newer; /* in its queue of sleepers */
    size_t position;
};

enum { THREAD_STATE_SIZE = offsetof(struct thread, actor) };

/* Only one of the machine and its threads runs at a time, whatever carries them. */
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
};

void thread_main(struct thread *thread);

#endif
