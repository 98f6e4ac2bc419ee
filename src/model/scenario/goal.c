#include "model/scenario/goal.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/names.h"
#include "model/scenario/arrival_cursor.h"

/* One for each digit key. */
enum { USUAL_ATOMS = 9 };

bool goal_parse(const char *text, rule_set *goal, struct error *error)
{
    if (names_index((const char *[]){ "deadlock", "hang", NULL }, text) >= 0)
        return error_set(error, "a goal is the rule to break, and a %s breaks \"%s\"", text,
                         rule_names[RULE_PROGRESS]);
    const int rule = names_find(rule_names, text, "rule", error);
    if (rule >= 0)
        *goal = RULE_BIT(rule);
    return rule >= 0;
}

struct lineup goal_lineup(const struct scenario *scenario)
{
    struct lineup lineup = { .count = 0 };
    struct arrival_cursor cursor = arrival_cursor_start(scenario);
    for (struct arrival arrival; arrival_cursor_next(&cursor, &arrival);) {
        if (lineup.count == MOST_CHALLENGE_ATOMS)
            return (struct lineup){ .count = 0 };
        lineup.elements[lineup.count++] = (uint8_t)arrival.element;
    }
    return lineup;
}

struct actor lineup_atom(const struct lineup *lineup, int index)
{
    struct actor atom = { .element = (int8_t)lineup->elements[index] };
    for (int i = 0; i <= index; i++)
        atom.number += lineup->elements[i] == lineup->elements[index];
    return atom;
}

static void give_usual_arrivals(struct scenario *scenario)
{
    const struct molecule *molecule = &scenario->molecule;
    struct atoms atoms = { .elements = memory_new(MOST_CHALLENGE_ATOMS, 1) };
    for (int group = 0; !group || (group + 1) * molecule->size <= USUAL_ATOMS; group++)
        for (int element = 0; element < molecule->elements; element++)
            for (int i = 0; i < molecule->need[group % molecule->compositions][element]; i++)
                atoms.elements[atoms.count++] = (uint8_t)element;
    const struct batch batch = { .atoms = atoms, .repeat = 1, .after = USUAL_GAP };
    scenario_clear_arrivals(scenario);
    scenario->batches = memory_copy(&batch, sizeof batch);
    scenario->batch_count = 1;
    scenario->limit = NO_LIMIT;
}

bool goal_set(struct scenario *scenario, enum rule rule, struct error *error)
{
    if (scenario->molecule.size > MOST_CHALLENGE_ATOMS)
        return error_set(error, "a challenge has at most %d atoms, and one %s needs %d",
                         MOST_CHALLENGE_ATOMS, scenario_group_label(scenario),
                         scenario->molecule.size);
    if (!goal_lineup(scenario).count)
        give_usual_arrivals(scenario);
    if (scenario->goal != RULE_BIT(rule)) {
        scenario_forget_run(scenario);
        free(scenario->name);
        free(scenario->description);
        scenario->name = scenario->description = NULL;
    }
    scenario_set_compare(scenario, NULL);
    scenario->goal = RULE_BIT(rule);
    scenario->require |= scenario->goal;
    return true;
}

void goal_clear(struct scenario *scenario)
{
    scenario->goal = 0;
    scenario_forget_hints(scenario);
}
