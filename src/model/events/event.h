/* A run is a stream of events, and everything that judges or shows a run reads only these.
 *
 * Step 0 sets up: it declares the parts and their first values. In every later step one thread
 * makes one call and runs on until it stands before the next, so a step's events are: what the
 * call did (CALL, WAIT, BOND_BEGIN...), whom it woke, the counters that changed, and last NEXT or
 * LEAVE. A NOTE, a REST, CANCELs and the END may follow under the same step number.
 * In a free run the kernel schedules: there is no WAKE, a WAIT means that the thread found it had
 * to block, and every call that begins or ends is a step. */
#ifndef MODEL_EVENTS_EVENT_H
#define MODEL_EVENTS_EVENT_H

#include "model/events/actor.h"

enum op {
    OP_NONE,
    OP_SEM_WAIT,
    OP_SEM_TRYWAIT,
    OP_SEM_POST,
    OP_SEM_GETVALUE,
    OP_LOCK,
    OP_TRYLOCK,
    OP_UNLOCK,
    OP_RDLOCK, /* these five are on a reader-writer lock */
    OP_TRYRDLOCK,
    OP_WRLOCK,
    OP_TRYWRLOCK,
    OP_RWUNLOCK,
    OP_COND_WAIT, /* gives up the lock and sleeps; once woken the thread stands at OP_RELOCK */
    OP_RELOCK,    /* takes the lock again and returns from the wait */
    OP_SIGNAL,
    OP_BROADCAST,
    OP_BARRIER_WAIT,   /* a CALL means that this thread was the last and tripped the barrier */
    OP_BARRIER_OPEN,   /* the last thread has run the barrier's action, and lets the others go */
    OP_BARRIER_RETURN, /* a sleeper that was let go returns */
    OP_BOND_BEGIN,
    OP_BOND_END,
    OP_LEAD,
    OP_THREAD_START, /* a started thread's first step */
    OP_THREAD_CREATE,
    OP_THREAD_JOIN,
    OP_YIELD, /* sched_yield or a sleep */
    OP_READ,  /* shared memory, in a user's file */
    OP_WRITE,
    OP_ATOMIC,
    OP_COUNT,
};

/* Whether the call fails where it would otherwise wait. */
static inline bool op_tries(enum op op)
{
    return op == OP_SEM_TRYWAIT || op == OP_TRYLOCK || op == OP_TRYRDLOCK || op == OP_TRYWRLOCK;
}

static inline bool op_uses_rwlock(enum op op)
{
    return op >= OP_RDLOCK && op <= OP_RWUNLOCK;
}

/* A part is a named piece of the solution's shared state. */
enum part_role {
    PART_GATE,      /* a semaphore that admits one element; value: free permits */
    PART_SEMAPHORE, /* any other semaphore; value: its count */
    PART_LOCK,      /* a mutex, or a semaphore used as one; value: 1 free, 0 held. Or a
                       reader-writer lock, whose value is only declared */
    PART_CONDITION, /* value: unused */
    PART_BARRIER,   /* value: threads waiting for it to trip; the PART event's value is its size */
    PART_TICKETS,   /* a counter of places on offer: an atom that lowers it is admitted */
    PART_INSIDE,    /* a counter of places taken: an atom that raises it is admitted */
    PART_QUEUE,     /* a counter of atoms in a queue */
    PART_COUNTER,   /* any other number */
};

static inline bool role_is_counter(enum part_role role)
{
    return role >= PART_TICKETS;
}

enum { NO_PART = -1, MAX_PARTS = 48, NOTE_ASKS = 2 };

enum event_kind {
    EVENT_ARRIVE,
    EVENT_WAIT,       /* `atom` went to sleep in `op`; a woken thread that loses sleeps again */
    EVENT_WAKE,       /* `thread`, in `op`, woke `atom`. Spuriously if they are the same */
    EVENT_BOND_BEGIN, /* `thread` began the release of `atom`, which is usually its own */
    EVENT_BOND_END,
    EVENT_LEAD,
    EVENT_LEAVE,     /* the thread's function returned */
    EVENT_CANCEL,    /* instead of LEAVE, or after it for an atom that was never released.
                        value: 1 if the solution turned it away itself, 0 if shutdown did */
    EVENT_REST,      /* no thread can move and no arrival is due; a key may still add an atom */
    EVENT_START,     /* `thread` (nobody, in set-up) started the background thread `atom`.
                        text: its function, or NULL; value: an enum start_kind */
    EVENT_CALL,      /* `op` completed; value: 0, or the errno of a failed try or a timeout */
    EVENT_NEXT,      /* the thread now stands before `op` at `line` */
    EVENT_PART,      /* declares `part`: `role`, `text`, and atom.element or NO_ELEMENT */
    EVENT_VALUE,     /* `part` now has `value` */
    EVENT_NOTE,      /* the scenario says `text`; value: 1 to pause, or NOTE_ASKS plus the
                        index of a note that has a question, which pauses too */
    EVENT_CLOSE,     /* shutdown begins: no more arrivals */
    EVENT_END,       /* every thread is joined; always the last event */
    EVENT_RACE,      /* `thread` at `line` and `atom` at line `value` both stand before `text` */
    EVENT_SPIN,      /* `thread` is going round a loop at `line` that changes nothing */
    EVENT_CRASH,     /* `text` says how; END follows */
    EVENT_WARNING,   /* `text`: legal here, but not portable */
    EVENT_UNCHECKED, /* the rule `value` cannot be judged, because of `text` at `line` */
    EVENT_KINDS,
};

/* A set-up that cannot run to its end alone goes on as a thread. */
enum start_kind { START_HELPER, START_SET_UP };

enum atomic_effect {
    ATOMIC_UNTOLD,
    ATOMIC_READ,
    ATOMIC_WROTE,
    ATOMIC_SWAPPED,
    ATOMIC_DID_NOT_SWAP
};

struct event {
    uint64_t step;
    int64_t micros;
    enum event_kind kind;
    enum op op;
    enum part_role role;
    int part; /* what `op` acts on; NO_PART for an object of the thread's own */
    int line; /* in the solution's source; 0 if unknown */
    int value;
    int more_permits;          /* that a semaphore's call moves, beyond the usual one */
    bool frees;                /* the write is that of a free() */
    enum atomic_effect atomic; /* of an OP_ATOMIC that has been carried out */
    struct actor thread;       /* who acted */
    struct actor atom;         /* whom it concerns: the same as `thread` unless stated above */
    const char *text; /* with an `op`, the object's name: "gate[H]". Lives as long as the run */
};

/* An event that names no part. */
static inline struct event event_of(enum event_kind kind, struct actor thread, struct actor atom,
                                    int line)
{
    return (struct event){
        .kind = kind, .part = NO_PART, .line = line, .thread = thread, .atom = atom
    };
}

static inline struct event event_warning(struct actor thread, int line, const char *text)
{
    struct event event = event_of(EVENT_WARNING, thread, thread, line);
    event.text = text;
    return event;
}

/* As written in JSON and in a note's `when`. Indexed by kind or op; each ends with NULL. */
extern const char *const event_names[EVENT_KINDS + 1];
extern const char *const op_names[OP_COUNT + 1];

/* Whether the run is at rest after this event. A note does not disturb it. */
static inline bool event_leaves_at_rest(const struct event *event, bool was_at_rest)
{
    return event->kind == EVENT_REST || (was_at_rest && event->kind == EVENT_NOTE);
}

struct sink {
    void (*emit)(void *context, const struct event *event);
    void *context;
};

void sink_discard(void *context, const struct event *event);
#define SINK_NOWHERE ((struct sink){ sink_discard, NULL })

#endif
