/* The point of a run that a note's `when` names. */
#ifndef MODEL_SCENARIO_MOMENT_H
#define MODEL_SCENARIO_MOMENT_H

#include "model/events/event.h"

enum moment_kind {
    MOMENT_STEP,   /* `31`; `start` is step 0 */
    MOMENT_EVENT,  /* `H3 wait`, `rest` */
    MOMENT_CALL,   /* `O1 signal`: the call is made, whether it returns or sleeps */
    MOMENT_BEFORE, /* `before H3`: the next step is that atom's arrival */
};

struct note_moment {
    enum moment_kind kind;
    uint64_t step;
    enum event_kind event; /* EVENT_ARRIVE to EVENT_REST */
    enum op op;
    struct actor atom; /* of an event or a call, anybody's if its number is 0 */
};

struct moment_text {
    char text[2 * sizeof(struct actor_name)];
};

bool moment_parse(const char *text, const struct molecule *molecule, struct note_moment *moment,
                  struct error *error);
struct moment_text moment_format(const struct note_moment *moment, const struct molecule *molecule);

/* Two moments are the same if their keys are. */
uint64_t moment_key(const struct note_moment *moment);

enum { MOMENTS_AN_EVENT = 5 };

/* The keys of the moments that this event shows to have come; returns how many. An arrival that
 * nobody foresaw, as in a free run, stands for the moment before it. */
int moments_reached(const struct event *event, uint64_t keys[MOMENTS_AN_EVENT]);

#endif
