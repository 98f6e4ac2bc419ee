/* A scenario in progress. It takes requests and answers in events, so the same
 * requests give the same stepped run: that is how a run is branched and saved. */
#ifndef ENGINE_RUN_RUN_H
#define ENGINE_RUN_RUN_H

#include <stdatomic.h>

#include "model/rules/rules.h"
#include "model/scenario/scenario.h"
#include "program/loader/solution.h"

enum request_kind {
    REQUEST_CLOCK,   /* take the next step */
    REQUEST_ARRIVAL, /* ...the next arrival, unless a schedule says otherwise */
    REQUEST_THREADS, /* ...the next step, unless it is an arrival */
    REQUEST_THREAD,  /* step `thread` */
    REQUEST_MOVE,    /* make `move`, as a schedule would; only in a stepped run */
    REQUEST_ADD,     /* an atom of `element` arrives at `micros` */
    REQUEST_DELAYS,  /* no step: use `delays` from now on */
    REQUEST_CLOSE,   /* begin to shut down */
};

struct request {
    enum request_kind kind;
    struct actor thread;
    int element;
    int64_t micros;
    struct delays delays;
    struct move move;
};

enum step_result { STEPPED, STEPPED_NOTHING, STEPPED_FAILED };

enum { NEVER = -1, UPCOMING = 32 };

enum move_effect {
    EFFECT_ARRIVES,
    EFFECT_RUNS,
    EFFECT_BLOCKS, /* it finds no permit, or the lock held, and sleeps */
    EFFECT_WAKES,  /* it runs, and wakes `sleeper` */
    EFFECT_TIMES_OUT,
    EFFECT_WAKES_SPURIOUSLY,
    EFFECT_FAILS_SPURIOUSLY, /* a weak compare-and-swap */
};

struct possible_move {
    enum move_effect effect;
    struct actor thread, sleeper;
};

enum { MOST_POSSIBLE_MOVES = 64 };

/* The moves of one thread are next to each other. */
struct possible_moves {
    int count;
    struct possible_move items[MOST_POSSIBLE_MOVES];
};

static inline struct move move_from(const struct possible_move *possible)
{
    return (struct move){ possible->effect >= EFFECT_WAKES_SPURIOUSLY ? MOVE_SPURIOUS : MOVE_STEP,
                          possible->thread, possible->sleeper, MOVE_UNTIMED };
}

struct run_status {
    int64_t due;        /* when REQUEST_CLOCK's step falls, or NEVER */
    struct move last;   /* the latest step, as a schedule would name it */
    size_t scripted;    /* entries of the schedule still to follow */
    struct actor ready; /* the thread whose delay ends first; number 0 if none can move... */
    int64_t ready_due;  /* ...and when. A free run sets neither */
    size_t upcoming_count;
    uint8_t upcoming[UPCOMING];
    struct possible_moves possible; /* none unless the scenario has a goal */
};

struct run {
    enum step_result (*handle)(struct run *run, const struct request *request, struct error *error);
    void (*get_status)(struct run *run, struct run_status *run_status);
    void (*close)(struct run *run); /* joins every thread, without events, and frees the run */
    int descriptor;                 /* see session_descriptor() */
};

struct run_setup {
    const struct scenario *scenario; /* outlives the run */
    /* A user's file to run in place of the scenario's strategy, or NULL. It outlives the run.
     * run_open() compiles it again unless it is the build that run_build() names. */
    const struct solution *solution;
    struct sink sink;
    bool free;      /* the kernel schedules */
    bool real_time; /* on screen: a free run waits out its delays, and handle() never blocks */
};

/* Whether the strategy or the user's file can be asked for what the scenario wants. */
bool run_check(const struct run_setup *setup, struct error *error);

/* Take every step, then shut down; shut down early once *interrupted is set. False if a step
 * failed, though even then the run has been shut down. */
bool run_to_end(struct run *run, const atomic_bool *interrupted, struct error *error);

/* The build of a user's file that such a run uses. */
enum solution_build run_build(const struct scenario *scenario, bool free);
struct problem run_problem(const struct scenario *scenario);

/* The rules that such a run can check. */
struct rules_config run_rules(const struct run_setup *setup);

#endif
