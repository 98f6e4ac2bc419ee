/* The screen's one interface to a run: its threads, its recorded past, and a cursor over both.
 * Moving the cursor replays recorded events; moving past the last one steps real threads.
 * Acting while the cursor is in the past discards the steps after it and branches the run.
 * With a second strategy beside the first, every move and request acts on both (see lockstep.h),
 * and step numbers are the first's.
 * Call from one thread. A function that fails leaves the session usable. */
#ifndef UI_SESSION_SESSION_H
#define UI_SESSION_SESSION_H

#include "engine/run/run.h"
#include "ui/session/meter.h"

enum { REWIND_STEPS = 100000 };
#define REWIND_STEPS_TEXT "100,000"

struct adviser;
struct verification;
struct scene;
struct session;
struct timeline;

/* What a step asks of whoever is playing the run. */
enum stop {
    STOP_NONE,
    STOP_NOTE,  /* it shows a note */
    STOP_PAUSE, /* a note that pauses, the first broken rule, or two verdicts parting */
};

struct session_options {
    /* The user's file that STRATEGY_EXTERNAL stands for, or NULL. It outlives the session, and was
     * compiled as run_build() says. */
    const struct solution *solution;
    const struct solution *compared; /* a file to run beside the first strategy; likewise */
    bool free;                       /* the kernel schedules, in real time; the past is read-only */
    bool alone;                      /* `solution` does not go on to run what is loaded */
};

struct session_status {
    uint64_t step;                  /* the cursor */
    uint64_t first_step, last_step; /* what is recorded */
    int64_t micros;                 /* the run's clock at the cursor */
    uint64_t arrivals;              /* up to the cursor */
    struct delays delays;
    bool free;
    bool parted;    /* at the cursor: one side has broken a required rule that the other keeps */
    bool shut_down; /* at the cursor: every thread is joined */
};

struct session_source {
    const char *strategy; /* "early-permit", or the user's file name */
    const char *file;     /* "early_permit.c" */
    const char *text;     /* cleaned; line 1 is its first line */
    const bool *differs;  /* by line number: the other side lacks it. NULL unless side by side */
};

/* What each frame asks of the scenario's notes, found once. */
struct note_summary {
    size_t count; /* with those of the arrivals */
    bool asks;
    bool names_quorum;
    bool awaits_shutdown; /* some note shows only then */
};

/* A strategy as a menu shows it. The user's file, if there is one, comes first. */
struct session_choice {
    const char *name, *summary;
    bool own; /* the user's file, for which `correct` is unknown */
    bool correct;
    bool able; /* it can form this scenario's groups */
};

/* Takes the scenario, even on failure. */
struct session *session_open(struct scenario *scenario, const struct session_options *options,
                             struct error *error);

/* Cancels and joins every thread. */
void session_close(struct session *session);

/* What these return is valid until the next call that is given a non-const session. */
const struct scene *session_scene(const struct session *session);
const struct timeline *session_timeline(const struct session *session);
const struct scenario *session_scenario(const struct session *session);
struct session_source session_source(const struct session *session);
struct session_status session_status(const struct session *session);
struct note_summary session_notes(const struct session *session);

/* The strategy beside this one, for reading with the functions above; NULL if there is none. */
const struct session *session_second(const struct session *session);

/* Up to `most` elements that arrive after the cursor; returns how many. */
size_t session_upcoming(const struct session *session, uint8_t *elements, size_t most);

/* When, on the run's clock, REQUEST_CLOCK's step falls; NEVER if there is none. */
int64_t session_due(const struct session *session);

/* In a free run, a descriptor that is readable when session_step() has news; otherwise -1. */
int session_descriptor(const struct session *session);

/* One step forward, of kind REQUEST_CLOCK, REQUEST_ARRIVAL or REQUEST_THREADS.
 * In the past, or under a schedule, REQUEST_ARRIVAL takes whichever step is next,
 * so repeat it until an atom has arrived. */
enum step_result session_step(struct session *session, enum request_kind kind, struct error *error);

/* Move the cursor within what is recorded. */
void session_seek(struct session *session, uint64_t step);

/* Back by one step; or to the latest stop before the cursor, else the first step. False if the
 * cursor was at the first step. */
bool session_step_back(struct session *session);
bool session_back_to_stop(struct session *session);

/* Whether the cursor can go back no further, because the steps before it are forgotten. */
bool session_at_rewind_limit(const struct session *session);

/* Of the step at the cursor. */
enum stop session_stop(const struct session *session);

/* Whether nothing more will happen without a key. */
bool session_is_still(const struct session *session);

/* Whether the scenario has notes that have not been shown by the cursor. */
bool session_has_notes_ahead(const struct session *session);

/* The step just before the latest arrival at or before the cursor, or the first step. */
uint64_t session_previous_arrival(const struct session *session);

/* REQUEST_ADD, REQUEST_THREAD or REQUEST_DELAYS, at the cursor. In the past it branches the run. */
bool session_request(struct session *session, struct request request, struct error *error);

/* A branch, which replays the run from its start, and session_load() of a large file report to this
 * meter. It must leave the session alone. If it cancels them, they fail. */
void session_set_meter(struct session *session, struct meter meter);

/* Begins the shutdown; further steps finish it. */
bool session_shut_down(struct session *session, struct error *error);

/* Start again: as loaded but with the present delays; with the same arrivals, those added by key
 * included, under another strategy; or with a lesson or a file. A user's file that is running
 * goes on to run what is loaded, if it can. */
bool session_restart(struct session *session, struct error *error);
bool session_switch_strategy(struct session *session, const char *name, struct error *error);
bool session_load(struct session *session, const char *source, struct error *error);

/* As session_load(), with a scenario that it takes. NULL fails, and leaves the error as it is. */
bool session_take(struct session *session, struct scenario *scenario, struct error *error);

/* What session_take() does to a scenario before it starts it; and how often it has started one. */
void session_adapt(const struct session *session, struct scenario *scenario);
uint64_t session_loads(const struct session *session);

/* The user's files, and whether either is in a run on show. */
struct session_options session_files(const struct session *session);
bool session_runs_file(const struct session *session);

/* Start the scenario with these files in place of the session's; with none, it keeps its own.
 * It takes the scenario and the files, even on failure. A NULL scenario fails as in session_take().
 */
bool session_replace(struct session *session, struct scenario *scenario,
                     const struct session_options *files, struct error *error);

/* Start the same arrivals again, beside a session_choice()'s name, session_compared_path(), or
 * nothing for NULL. */
bool session_can_compare(const struct session *session, struct error *error);
bool session_compare(struct session *session, const char *name, struct error *error);

/* Of session_options.compared, or NULL. */
const char *session_compared_path(const struct session *session);

/* Begin to verify the strategy on show; see verify/verification.h. The verification reads the
 * present scenario. */
struct verification *session_verify(const struct session *session, struct error *error);

/* Whether the user is the scheduler: the scenario has a goal, and runs stepped and alone. */
bool session_is_challenge(const struct session *session);

/* In a challenge: the moves that led to the cursor, one a step, and those that are possible there.
 */
const struct move *session_moves(const struct session *session);
const struct possible_moves *session_possible_moves(const struct session *session);

/* In a challenge: begin to search it; see solver/adviser.h. */
struct adviser *session_adviser(const struct session *session);

/* Start the same arrivals again, as a challenge to break this rule; for RULE_COUNT, as none. */
bool session_set_goal(struct session *session, enum rule rule, struct error *error);

/* Start a stepped run of this scenario, which it takes. */
bool session_play(struct session *session, struct scenario *scenario, struct error *error);

int session_choice_count(const struct session *session);
struct session_choice session_choice(const struct session *session, int index);

/* Write every step so far, forgotten or not, as a scenario that replays it. */
bool session_can_save(const struct session *session, struct error *error);
bool session_save(struct session *session, const char *path, enum file_mode mode,
                  struct error *error);

/* A bundled lesson or challenge, for a picker to describe; free it with scenario_free(). */
struct scenario *session_lesson(size_t index);

#endif
