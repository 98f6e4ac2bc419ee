/* A machine under search, with the rules' state beside it, and the moves that it can make. */
#ifndef ENGINE_CHECKER_EXECUTION_H
#define ENGINE_CHECKER_EXECUTION_H

#include "engine/checker/inputs.h"
#include "engine/checker/reduction.h"
#include "engine/checker/search.h"
#include "engine/checker/windows.h"
#include "engine/machine/machine.h"

/* The part of the state that is in neither the solution's memory nor a coroutine. */
struct aux_state {
    uint16_t slots, setting_up;
    uint16_t closed;
    uint16_t failed_swaps; /* weak ones, without cause */
    uint64_t initialized;  /* see reduction_late_written() */
    struct rules rules;
};

struct execution {
    const struct search *search;
    struct checker *checker;
    const struct program *program;
    struct reduction *reduction;
    struct coroutines *coroutines;
    struct machine *machine;
    struct rules_config config;
    struct aux_state aux;
    struct rules_atom *atoms; /* by slot */

    struct liveness *liveness; /* NULL if every byte of a stack counts */

    struct windows windows; /* of the moves since the caller last emptied it */

    /* Of the move in progress. */
    bool broadcast;       /* some step of it was one */
    bool only_looked;     /* every step after its first was LOCAL */
    struct inputs inputs; /* only with `liveness` */
    rule_set broken;
    bool tracking, tracked;  /* it is to put the tracked atom to sleep; it has done so */
    struct trace *recording; /* if not NULL, each step is added to it */
    size_t recording_capacity;
    struct actor *names;              /* by slot, while recording */
    uint32_t named[MAX_ELEMENTS + 1]; /* threads so far: of no element, then of each */

    const char *warning;
    int warning_line;
};

enum choice_kind {
    CHOICE_STEP,
    CHOICE_ARRIVE,
    CHOICE_SPURIOUS,
    CHOICE_CLOSE,
    CHOICE_RECHECK, /* no edge, but a trial for wakeups.c: a sleeper wakes, and takes its next step
                     */
};

/* One edge of the search. In a reduced search it may be several steps. */
struct choice {
    uint8_t kind;
    bool track;      /* the atom sleeps, and becomes the one that the `order` check tracks */
    uint16_t who;    /* a slot, or the element that arrives */
    int16_t sleeper; /* the slot to wake, or -1 */
    bool joined;     /* the thread then moved again at once: see swaps.h */
};

struct choice_list {
    struct choice *choices;
    size_t count, capacity;
};

enum outcome {
    OUTCOME_MOVED,
    OUTCOME_REDUNDANT, /* other moves cover it */
    OUTCOME_DEAD_END,  /* the run cannot be followed past it: see `broken` */
    OUTCOME_RESTART,   /* it showed that a reduction made so far is unsound */
    OUTCOME_LIMIT,     /* see machine->failure */
};

/* Whether the run makes this move by itself, so that while it can, the run is not at rest. */
static inline bool choice_is_due(struct choice choice)
{
    return choice.kind <= CHOICE_ARRIVE && !choice.track;
}

/* False if the memory cannot be had. */
bool execution_open(struct execution *exec, struct checker *checker, const struct search *search);
void execution_close(struct execution *exec);

enum outcome execution_set_up(struct execution *exec);

/* Fill `list` with the moves out of this state. A slot is skipped if `twin[slot]` says that a lower
 * slot holds an interchangeable thread. */
void execution_choices(const struct execution *exec, const bool *twin, struct choice_list *list);

enum outcome execution_move(struct execution *exec, struct choice choice);

/* The rules that would be broken if nothing moved again, and the last atoms came and slept. */
rule_set execution_judge_rest(const struct execution *exec);

/* Whether two threads stand before conflicting accesses. */
bool execution_races(const struct execution *exec);

/* Tell the reductions of each primitive that one thread stands to overwrite and another to use. */
void execution_note_overwrites(const struct execution *exec);

/* For choices.c, moves.c and steps.c. */
bool execution_begins_early(const struct execution *exec);
bool execution_may_fail_swap(const struct execution *exec);
bool execution_needs_tracked_atom(const struct execution *exec);
bool execution_may_track(const struct execution *exec, const struct thread *thread);
bool execution_is_blocked(const struct execution *exec, const struct thread *thread);

#endif
