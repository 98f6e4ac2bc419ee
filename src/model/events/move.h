/* One entry of a schedule. A move knows threads by name only: slots are not set. */
#ifndef MODEL_EVENTS_MOVE_H
#define MODEL_EVENTS_MOVE_H

#include "model/events/actor.h"

enum move_kind {
    MOVE_STEP,     /* H1, or H1>H3 to name the sleeper; an atom's first step is its arrival */
    MOVE_SPURIOUS, /* H2~ */
    MOVE_CLOSE,    /* close: shut down */
    MOVE_REST,     /* rest: no step; judge the run as at rest, though more atoms will come */
};

enum { MOVE_UNTIMED = -1 };

struct move {
    enum move_kind kind;
    struct actor thread, sleeper;
    int64_t micros; /* H1@1.5s sets the clock; usually MOVE_UNTIMED */
};

/* Whether they do the same, at whatever time. */
static inline bool move_same(const struct move *a, const struct move *b)
{
    return a->kind == b->kind && actor_same(a->thread, b->thread) &&
           (a->sleeper.number ? actor_same(a->sleeper, b->sleeper) : !b->sleeper.number);
}

struct move_text {
    char text[80];
};

/* The reverse of actor_name(), in any letter case. "Thread1" always names a started thread. */
bool actor_parse(struct actor *actor, const struct molecule *molecule, const char *text,
                 struct error *error);

bool move_parse(struct move *move, const struct molecule *molecule, const char *text,
                struct error *error);
struct move_text move_format(const struct molecule *molecule, const struct move *move);

#endif
