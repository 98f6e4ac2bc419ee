/* A challenge: a scenario with a goal, in which the user schedules and wins by breaking a rule. */
#ifndef MODEL_SCENARIO_GOAL_H
#define MODEL_SCENARIO_GOAL_H

#include "model/scenario/scenario.h"

enum { MOST_CHALLENGE_ATOMS = 12 };

/* A challenge's atoms, in the order in which they arrive. */
struct lineup {
    int count;
    uint8_t elements[MOST_CHALLENGE_ATOMS];
};

/* `goal` gets one rule's bit. */
bool goal_parse(const char *text, rule_set *goal, struct error *error);

/* The scenario must have a goal. */
static inline enum rule goal_rule(const struct scenario *scenario)
{
    return (enum rule)__builtin_ctz(scenario->goal);
}

/* Its count is 0 if there are no arrivals, or too many. */
struct lineup goal_lineup(const struct scenario *scenario);

/* The nth atom to arrive, from 0, by name. */
struct actor lineup_atom(const struct lineup *lineup, int index);

/* Make the scenario a challenge. Unless it already has this goal, that drops what described its old
 * run; and unless its arrivals make a lineup, it gets as many whole groups as nine atoms allow. */
bool goal_set(struct scenario *scenario, enum rule rule, struct error *error);

/* Make it an ordinary scenario, which still requires the goal's rule. */
void goal_clear(struct scenario *scenario);

#endif
