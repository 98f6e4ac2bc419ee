/* The steps that h2oviz adds to a whole program, to run its main() and to see its bonds. They are
 * in no line of the file, so they are told in plain words or not at all. */
#ifndef MODEL_EVENTS_SCAFFOLD_H
#define MODEL_EVENTS_SCAFFOLD_H

#include "model/events/event.h"

enum scaffold {
    SCAFFOLD_NONE,
    SCAFFOLD_SET_UP,     /* main() posts it to let the atoms arrive */
    SCAFFOLD_MAIN_STOPS, /* main() then sleeps on it for ever */
    SCAFFOLD_ATOM_START, /* orders an atom after what main() did before starting it */
    SCAFFOLD_ARGUMENT,   /* a thread fetches its argument */
    SCAFFOLD_WHOLE_BOND, /* keeps together the releases of one --bond-all call */
    SCAFFOLD_COUNT,
};

/* What each one's object is called. No variable can have such a name. */
extern const char *const scaffold_names[SCAFFOLD_COUNT];

/* Of an event that has an `op`. */
enum scaffold scaffold_of(const struct event *event);

#endif
