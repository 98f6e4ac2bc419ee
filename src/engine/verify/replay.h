/* A counterexample run again on real threads. That gives its cause in the validator's words, the
 * source's names and lines, and a check on the search. */
#ifndef ENGINE_VERIFY_REPLAY_H
#define ENGINE_VERIFY_REPLAY_H

#include "engine/verify/proof.h"

/* The call that a thread stands before, or sleeps in. */
struct position {
    struct actor thread; /* nobody, once it has returned */
    enum op op;
    int line;
    const char *object; /* or NULL */
    bool asleep;
    struct actor holder; /* at the end: who took the lock that it sleeps on, or nobody */
    bool on_lock; /* the object is one, even if the call is a semaphore's, as a spinlock's is */
};

struct replay {
    bool confirmed;         /* the rule broke */
    struct finding finding; /* if so */
    bool gave_up;           /* if not: it reached a limit on the way */
    bool on_primitive;      /* a race: one thread overwrites a primitive that the other uses */
    /* The steps to the failure. A race is known once both threads stand before their accesses, so
     * its schedule goes on to make them. */
    struct move *moves;
    size_t length, move_capacity;
    struct position
        *calls; /* that each move makes; an arrival has only the line that it comes to */
    size_t call_capacity;
    struct event *events; /* of those steps */
    size_t event_count, event_capacity;
    struct position *positions; /* by slot, at the end */
    size_t slots, position_capacity;
};

/* A copy of the request's scenario that has the example's atoms, and follows its schedule. */
struct scenario *replay_scenario(const struct verify_request *request,
                                 const struct counterexample *example);

struct replay replay_run(const struct verify_request *request, const struct counterexample *example,
                         enum rule rule);
void replay_free(struct replay *replay);

#endif
