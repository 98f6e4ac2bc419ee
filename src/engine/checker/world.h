/* A machine under search, with the rules' state beside it, and the moves that it can make. */
#ifndef ENGINE_CHECKER_WORLD_H
#define ENGINE_CHECKER_WORLD_H

#include "engine/checker/reduction.h"
#include "engine/checker/search.h"
#include "engine/machine/machine.h"

/* The part of the state that is in neither the solution's memory nor a coroutine. */
struct ledger {
    uint16_t slots, setting_up;
    uint32_t closed;
    struct rules rules;
};

struct world {
    const struct search *search;
    const struct program *program;
    struct reduction *reduction;
    struct coroutines *coroutines;
    struct machine *machine;
    struct rules_config config;
    struct ledger ledger;
    struct rules_atom *atoms; /* by slot */

    /* Of the move in progress. */
    rule_set broken;
    bool watching, watched;
    struct witness *recording; /* if not NULL, each step is added to it */
    size_t recording_capacity;
    struct actor *names; /* by slot, while recording */
    uint32_t named[MAX_ELEMENTS + 1];

    const char *warning;
    int warning_line;
};

enum choice_kind { CHOICE_STEP, CHOICE_ARRIVE, CHOICE_SPURIOUS, CHOICE_CLOSE };

/* One edge of the search. In a reduced search it may be several steps. */
struct choice {
    uint8_t kind;
    bool watch;      /* the atom goes to sleep, and is the one whose `order` is checked */
    uint16_t who;    /* a slot, or the element that arrives */
    int16_t sleeper; /* the slot to wake, or -1 */
};

enum outcome {
    OUTCOME_MOVED,
    OUTCOME_POINTLESS, /* other moves cover it */
    OUTCOME_DEAD_END,  /* the run cannot be followed past it: see `broken` */
    OUTCOME_RESTART,   /* it showed that a reduction made so far is unsound */
    OUTCOME_LIMIT,     /* see machine->failure */
};

/* Whether the run makes this move by itself, so that while it can, the run is not at rest. */
static inline bool choice_is_due(struct choice choice)
{
    return choice.kind <= CHOICE_ARRIVE && !choice.watch;
}

/* False if the memory cannot be had. */
bool world_open(struct world *world, struct explorer *explorer, const struct search *search);
void world_close(struct world *world);

enum outcome world_set_up(struct world *world);

/* `twin[slot]` is true if a lower slot can stand in for it. Returns how many there are. */
size_t world_choices(const struct world *world, const bool *twin, struct choice **choices,
                     size_t *capacity);

enum outcome world_move(struct world *world, struct choice choice);

/* The rules that would be broken if nothing moved again, and the last atoms came and slept. */
rule_set world_judge_rest(const struct world *world);

/* Whether two threads stand before conflicting accesses. */
bool world_races(const struct world *world);

/* For the two files of the world only. */
bool world_seeks_sleeper(const struct world *world);
bool world_may_be_watched(const struct world *world, const struct thread *thread);
bool world_is_blocked(const struct thread *thread);

#endif
