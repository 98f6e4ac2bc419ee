/* How a run in a child process reports. Requests go one way as they are; each step comes back as a
 * message: a `struct wire_header`, and then its events, each followed by its text. */
#ifndef ENGINE_CHILD_WIRE_H
#define ENGINE_CHILD_WIRE_H

#include "engine/run/run.h"

struct wire_header {
    size_t size;              /* of what follows */
    enum step_result stepped; /* if STEPPED_FAILED, a `struct error` follows and not events */
    struct run_status run_status;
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
    size_t complete; /* the part of the buffer that is finished messages */
};

/* A sink whose context is a wire. */
void wire_emit(void *wire, const struct event *event);

/* Finish the message that holds the events so far. `error` is read only on failure. */
void wire_end_message(struct wire *wire, enum step_result stepped,
                      const struct run_status *run_status, const struct error *error);

/* Send the finished messages, blocking while the parent is behind. Exits if it has gone. */
void wire_flush(struct wire *wire);

#endif
