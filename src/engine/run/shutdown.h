/* How a run, stepped or free, shuts down: groups under way finish, and the rest are cancelled. */
#ifndef ENGINE_RUN_SHUTDOWN_H
#define ENGINE_RUN_SHUTDOWN_H

#include "engine/run/emitter.h"
#include "program/api/program.h"

struct shutdown {
    enum { SHUTDOWN_NOT_BEGUN, SHUTDOWN_UNDER_WAY, SHUTDOWN_FINISHED } stage;
    bool judged;       /* no EVENT_REST is owed, as when the run was at rest before it closed */
    uint64_t releases; /* begun since the start of the run; the host counts them */
};

/* Whether this call would begin a new group during shutdown, and so is never made. A solution with
 * its own close() decides that for itself. */
static inline bool shutdown_holds_back(const struct shutdown *shutdown,
                                       const struct program *program, const struct host *host)
{
    return shutdown->stage == SHUTDOWN_UNDER_WAY && !program->close &&
           host->call.op == OP_BOND_BEGIN &&
           shutdown->releases % (uint64_t)host->problem->molecule.size == 0;
}

/* `still`: no thread can move. `at_rest`: EVENT_REST has already said so. */
void shutdown_begin(struct shutdown *shutdown, struct emitter *emitter, bool still, bool at_rest);

/* Emit the last step. `cancel` emits EVENT_CANCEL for each thread that remains. `cut_short`: some
 * thread could have gone on. */
void shutdown_finish(struct shutdown *shutdown, struct emitter *emitter, bool cut_short,
                     void (*cancel)(void *context), void *context);

#endif
