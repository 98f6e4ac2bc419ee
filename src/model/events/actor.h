/* Who acts: an atom's thread (H1, O2), or a thread that the strategy started (T1). */
#ifndef MODEL_EVENTS_ACTOR_H
#define MODEL_EVENTS_ACTOR_H

#include "model/chem/molecule.h"

enum { NO_ELEMENT = -1, MAX_THREADS = 10000 };
#define THREAD_LIMIT_MESSAGE "the limit is 10,000 threads alive at once"

struct actor {
    uint32_t number; /* per element, from 1 in order of arrival; 0 is nobody */
    uint16_t slot;   /* an index below MAX_THREADS, reused once its owner has left and bonded */
    int8_t element;  /* NO_ELEMENT for a thread that the strategy started */
};

#define NOBODY ((struct actor){ .element = NO_ELEMENT })

struct actor_name {
    char text[20];
};

static inline bool actor_same(struct actor a, struct actor b)
{
    return a.number == b.number && a.element == b.element;
}

/* "H3", "T1". Where T is an element, started threads are "Thread1". Nobody is "H?". */
struct actor_name actor_name(const struct molecule *molecule, struct actor actor);

#endif
