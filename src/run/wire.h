/* How a run in a child process reports. Orders go one way as they are; each step comes back as a
 * `struct dispatch`, and then its events, each followed by its text. */
#ifndef RUN_WIRE_H
#define RUN_WIRE_H

#include "run/run.h"

struct dispatch {
    size_t size;          /* of what follows */
    enum stepped stepped; /* if STEPPED_FAILED, a `struct error` follows and not events */
    struct outlook outlook;
};

struct wire_event {
    struct event event;
    size_t text_size; /* with its NUL; 0 for none */
};

/* The child's end. It is not thread-safe. */
struct wire {
    int socket;
    char *buffer;
    size_t used, capacity;
    size_t whole; /* the part of the buffer that is finished dispatches */
};

/* A sink whose context is a wire. */
void wire_emit(void *wire, const struct event *event);

/* Finish the dispatch that holds the events so far. `error` is read only on failure. */
void wire_dispatch(struct wire *wire, enum stepped stepped, const struct outlook *outlook,
                   const struct error *error);

/* Send the finished dispatches, blocking while the parent is behind. Exits if it has gone. */
void wire_flush(struct wire *wire);

#endif
