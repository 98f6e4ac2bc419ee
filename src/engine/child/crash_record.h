/* Memory shared with the child that runs a user's file, so that the parent can tell how it died. */
#ifndef ENGINE_CHILD_CRASH_RECORD_H
#define ENGINE_CHILD_CRASH_RECORD_H

#include <stdatomic.h>

#include "model/events/move.h"
#include "program/api/fault.h"

struct crash_record {
    atomic_uint
        event_count; /* goes up with each event; the rest is read only after the child's death */
    struct fault_report fault;
    struct actor thread; /* that was running, or nobody */
    int line;            /* of its latest call */

    /* In a stepped run: the step being taken, and its events so far as the wire has them. */
    struct move move;
    int64_t micros;
    size_t events_size;
    char events[32 * 1024];
};

#endif
