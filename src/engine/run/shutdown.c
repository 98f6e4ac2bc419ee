#include "engine/run/shutdown.h"

/* With the arrivals cut off, a run in which nobody can move is at rest, and may have hung. */
void shutdown_begin(struct shutdown *shutdown, struct emitter *emitter, bool still, bool at_rest)
{
    shutdown->stage = SHUTDOWN_UNDER_WAY;
    shutdown->judged = still;
    if (still && !at_rest)
        emitter_announce(emitter, EVENT_REST);
    emitter_announce(emitter, EVENT_CLOSE);
}

/* Threads that stopped by themselves are judged as they stand, since cancelling them would hide a
 * hang. One that was cut short may be what the others wait for, so then the cancels come first. */
void shutdown_finish(struct shutdown *shutdown, struct emitter *emitter, bool cut_short,
                     void (*cancel)(void *context), void *context)
{
    if (!shutdown->judged && !cut_short)
        emitter_announce(emitter, EVENT_REST);
    cancel(context);
    if (!shutdown->judged && cut_short)
        emitter_announce(emitter, EVENT_REST);
    shutdown->stage = SHUTDOWN_FINISHED;
    emitter_end_step(emitter);
    emitter_announce(emitter, EVENT_END);
}
