/* Every synchronization call that a solution makes comes here, and goes on to the host of the
 * calling thread: the machine, which makes it a step, or libc in a free run or a bench. */
#ifndef PROGRAM_API_HOST_H
#define PROGRAM_API_HOST_H

#include <time.h>

#include "model/events/event.h"

struct water; /* a solution's shared state; each strategy defines its own */

struct link {
    struct link *next;
};

struct atom {
    struct link link; /* for the solution's own use */
    int element;
    int refused; /* the solution turned it away */
};

/* What a solution is asked to build. */
struct problem {
    struct molecule molecule;
    bool has_leader;
    int leader_element; /* NO_ELEMENT for any */
};

/* CALL_ONCE marks the wait and the broadcast in pthread_once(). A count of 1 means that the routine
 * has run: a waiter puts the permit back in the same step, so that the count never changes again.
 */
enum { CALL_TIMED = 1, CALL_ONCE = 2 };

/* Further types of mutex, which only the machine has. */
enum {
    MUTEX_OWNERLESS =
        100,          /* as Python's Lock: any thread may unlock it, but not while it is free */
    MUTEX_ORDERED,    /* recursive, and a signal wakes the longest waiter */
    MUTEX_FAIR,       /* ordered, and those who were signalled get it back in that order */
    MUTEX_INHERITING, /* a normal one that inherits priority: only its holder can unlock it */
};

/*   op                 object       other             argument
 *   SEM_WAIT, LOCK     the object                     CALL_TIMED or 0
 *   SEM_(TRY)WAIT, POST             see call_permits()
 *   RDLOCK, WRLOCK     the object                     CALL_TIMED or 0
 *   SEM_GETVALUE       the object   where to put it
 *   COND_WAIT          condition    mutex             CALL_TIMED or 0
 *   BARRIER_WAIT       barrier      see below         1 if the last thread has an action to run
 *   BOND_BEGIN         atom or NULL                   element
 *   THREAD_CREATE      its routine  where the id goes
 *   THREAD_JOIN        the id
 *   READ               address                        size
 *   WRITE              address      see call_retires() size
 *   ATOMIC             address      not NULL to write size
 * A barrier's `other`, if not NULL, is an int that gets the number of earlier arrivals. */
struct call {
    enum op op;
    int line;
    void *object, *other;
    const char *name; /* the object as the source spells it, or NULL */
    intptr_t argument;
};

static inline bool call_is_timed(const struct call *call)
{
    const enum op op = call->op;
    return call->argument == CALL_TIMED && (op == OP_SEM_WAIT || op == OP_LOCK || op == OP_RDLOCK ||
                                            op == OP_WRLOCK || op == OP_COND_WAIT);
}

static inline bool call_is_once(const struct call *call)
{
    return (call->op == OP_SEM_WAIT || call->op == OP_BROADCAST) && call->argument == CALL_ONCE;
}

static inline bool call_writes(const struct call *call)
{
    return call->op == OP_WRITE || (call->op == OP_ATOMIC && call->other);
}

/* Whether the call can tell just when its object was given up: by a try, a look or a timeout. */
static inline bool call_polls(const struct call *call)
{
    return op_tries(call->op) || call->op == OP_SEM_GETVALUE || call_is_timed(call);
}

/* How many permits a semaphore's wait or post moves: all of them, or none. Only the machine takes
 * more than one, and those who sleep on a semaphore together must want the same number. */
static inline int call_permits(const struct call *call)
{
    const bool moves = call->op >= OP_SEM_WAIT && call->op <= OP_SEM_POST;
    return moves && call->other ? (int)(uintptr_t)call->other : 1;
}

/* Whether the write ends an object's life. From then on it is a fault to use a primitive in it, or
 * to touch any of its bytes from `other` on. */
static inline bool call_retires(const struct call *call)
{
    return call->op == OP_WRITE && call->other;
}

/* Whether it is the write that destroys a semaphore, a condition variable or a barrier. */
static inline bool call_destroys(const struct call *call)
{
    return call_retires(call) && call->other != call->object;
}

struct start_routine {
    void *(*body)(void *);
    void *argument;
};

/* Setting an object up is no step. `value` is a count, a PTHREAD_MUTEX_ type or a size.
 * OBJECT_MEMORY is a block fresh from the allocator, with no earlier accesses to race with.
 * OBJECT_FRAME is the frame pointer of a call in a user's file, and `value` its function's offset.
 */
enum object_kind {
    OBJECT_SEMAPHORE,
    OBJECT_MUTEX,
    OBJECT_CONDITION,
    OBJECT_BARRIER,
    OBJECT_RWLOCK,
    OBJECT_MEMORY,
    OBJECT_FRAME
};

/* Where a thread's allocations go during a search, so that a snapshot carries them. Blocks are
 * taken from the end of what is used, and are never given back. */
struct arena {
    size_t used, capacity;
    bool notes_frames; /* the search wants the names of locals, for once */
    _Alignas(16) unsigned char bytes[];
};

enum atomic_use { ATOMIC_LOADS, ATOMIC_STORES, ATOMIC_UPDATES, ATOMIC_COMPARES };

/* More about an OP_ATOMIC, and zero between calls. Orders are the __ATOMIC_ constants. */
struct atomic_call {
    uint64_t expected; /* by a compare-and-swap */
    uint8_t use, order, failure_order;
    bool weak;       /* of a try too: it may fail without cause, and then returns an error */
    uint32_t fences; /* of any call: a bit for the order of each fence since the last */
};

static inline bool order_acquires(int order)
{
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static inline bool order_releases(int order)
{
    return order >= __ATOMIC_RELEASE;
}

enum thread_claim { CLAIM_NONE, CLAIM_JOINED, CLAIM_DETACHED };

struct host;

/* Changes some memory. Returns whether it did. */
typedef bool memory_editor(void *context, void *start, size_t size);

struct host_type {
    /* Carry out host->call, blocking as it requires. Returns 0, an errno, or for a barrier
     * PTHREAD_BARRIER_SERIAL_THREAD. */
    int (*perform)(struct host *host);
    void (*prepare)(struct host *host, enum object_kind kind, void *object, int value);
    /* Emit EVENT_WARNING with this constant text. NULL if nobody would hear it. */
    void (*warn)(struct host *host, const char *text, int line);
    /* These are NULL unless the host knows its threads' memory. See host_arena_at() and below. */
    struct arena *(*arena_at)(struct host *host, const void *address);
    void (*edit_threads)(struct host *host, void *from, memory_editor *edit, void *context);
    const struct host *(*of_stack)(struct host *host, const void *address);
    const char *(*name)(struct host *host, const void *address);
    void (*learn)(struct host *host, uintptr_t word);
    int (*lock_depth)(struct host *host, const void *mutex);
};

struct host {
    struct call call;
    struct atomic_call atomic;
    const struct host_type *type;
    const struct problem *problem;
    const struct timespec *deadline; /* during a CALL_TIMED call; only libc heeds it */
    struct arena *arena;             /* NULL outside a search */
    const void *frame;               /* of host_call(), while the thread is in it; else NULL */
    struct stack_shadow *shadows;    /* the innermost of a user's frames; or NULL */
    int error_number;                /* a user's errno */
    uint32_t exit_offset;            /* locates where a user's pthread_exit() jumps to */
    void *cleanup;                   /* a user's newest pthread_cleanup_push(), or NULL */
    const void *once;                /* whose routine it is running, or NULL */
    uint32_t role;                   /* of a user's atom, plus one, if it has a --bond; else 0 */
    uint8_t printing;                /* prints left of its --bond's line, until it synchronizes */
    uint8_t deadline_overflowed;     /* a flag: until the user next reads a clock */
    uint8_t claim;                   /* an enum thread_claim */
    uint8_t cancellation;            /* a user's settings, which are only read back */
};

/* The host of the calling thread. Coroutines set it at each switch. */
void host_enter(struct host *host);
struct host *host_current(void);

/* Where the calling thread keeps that, for code that cannot make a call. */
const void *host_variable(void);

int host_call(enum op op, void *object, void *other, intptr_t argument, const char *name, int line);
void host_prepare(enum object_kind kind, void *object, int value);
void host_warn(const char *text, int line);

/* In a search: the arena that may hold this address, whichever thread's it is; or NULL. */
struct arena *host_arena_at(const void *address);

/* Some of the caller's stack ends, and `edit` changes the pointers to it. Apply that to each
 * thread's stack, argument and arena. The caller's stack counts from `from`. */
void host_edit_threads(void *from, memory_editor *edit, void *context);

/* The waiting thread whose stack may hold this address; or NULL. */
const struct host *host_of_stack(const void *address);

/* What the source calls this memory, until the next call; NULL unless the run is narrated. */
const char *host_name(const void *address);

/* The caller has read this from a shadow outside its own stack. A search counts it as an input. */
void host_learn(uintptr_t word);

/* Only on the machine, and no step: how many times the caller holds the mutex; or -1 if another
 * thread does. */
int host_lock_depth(const void *mutex);

/* A release is two steps, so that others can be seen to overlap it. */
void host_release(struct atom *atom, int element, int line);

#endif
