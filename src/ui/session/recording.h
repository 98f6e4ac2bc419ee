/* One run from its start, with its history and the requests that made it. A branch is a new
 * recording that is given the same requests up to the cursor. */
#ifndef UI_SESSION_RECORDING_H
#define UI_SESSION_RECORDING_H

#include "model/scenario/schedule_text.h"
#include "ui/session/history.h"
#include "ui/session/journal.h"

struct recording {
    struct run_setup setup;
    struct run *run;
    struct run_status run_status; /* after the last step */
    struct history *history;
    struct journal journal;
    struct delays delays;
    int64_t last_arrival;
    bool at_rest;
    struct schedule_text taken; /* every step, as a save writes it, until... */
    uint64_t outgrown_at;       /* ...this step makes it too large for a scenario; else 0 */
    /* If the scenario has a goal: by step, the move that followed and those that could have. */
    struct move *moves;
    struct possible_moves *possible;
    size_t move_capacity, possible_capacity;
};

/* The setup's sink is not used. */
struct recording *recording_start(const struct run_setup *setup, struct error *error);
void recording_close(struct recording *recording);

/* Pass a request to the run, at its last step, and move the cursor to the end. */
enum step_result recording_request(struct recording *recording, struct request request,
                                   struct error *error);

/* What a recorded step asks for. */
enum stop recording_stop_at(const struct recording *recording, uint64_t step);

/* A recording that ends at this one's cursor, and keeps its present delays. It adds each step that
 * it replays to the meter. */
struct recording *recording_branch(const struct recording *recording, struct meter *meter,
                                   struct error *error);

/* As session_can_save() and session_save(). */
bool recording_can_save(const struct recording *recording, struct error *error);
bool recording_save(const struct recording *recording, const char *path, enum file_mode mode,
                    struct error *error);

#endif
