#include "model/events/event.h"

const char *const event_names[EVENT_KINDS + 1] = {
    "arrive", "wait",  "wake", "bond-begin", "bond-end", "lead",      "leave", "cancel",
    "rest",   "start", "call", "next",       "part",     "value",     "note",  "close",
    "end",    "race",  "spin", "crash",      "warning",  "unchecked", NULL,
};

const char *const op_names[OP_COUNT + 1] = {
    "none",        "sem-wait",  "sem-trywait",  "sem-post",     "sem-getvalue",
    "lock",        "trylock",   "unlock",       "rdlock",       "tryrdlock",
    "wrlock",      "trywrlock", "rwunlock",     "cond-wait",    "relock",
    "signal",      "broadcast", "barrier-wait", "barrier-open", "barrier-return",
    "bond-begin",  "bond-end",  "lead",         "thread-start", "thread-create",
    "thread-join", "yield",     "read",         "write",        "atomic",
    NULL,
};

void sink_discard(void *context, const struct event *event)
{
    (void)context;
    (void)event;
}
