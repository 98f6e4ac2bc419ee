#include "run/run.h"

#include "catalog/catalog.h"
#include "run/stepper.h"

struct recipe run_recipe(const struct scenario *scenario)
{
    return (struct recipe){
        .molecule = scenario->molecule,
        .has_leader = scenario->leader_action != NULL,
        .leader_element = scenario->leader_element,
    };
}

struct rules_config run_rules(const struct run_setup *setup)
{
    const struct recipe recipe = run_recipe(setup->scenario);
    rule_set unchecked = RULE_BIT(RULE_RACE);
    if (!recipe.has_leader)
        unchecked |= RULE_BIT(RULE_LEADER);
    return (struct rules_config){
        .molecule = recipe.molecule,
        .has_leader = recipe.has_leader,
        .leader_element = recipe.leader_element,
        .checked = RULES_ALL & ~unchecked,
        .required = RULES_ALWAYS_REQUIRED | setup->scenario->require,
    };
}

struct run *run_open(const struct run_setup *setup, struct error *error)
{
    const struct scenario *scenario = setup->scenario;
    const struct strategy *strategy = catalog_find(scenario->strategy);
    if (!strategy) {
        error_set(error, "%s: this run was saved from a C file; name it with --strategy FILE.c",
                  scenario->origin);
        return NULL;
    }
    const struct recipe recipe = run_recipe(scenario);
    if (!catalog_check(strategy->name, strategy->abilities, &recipe, error))
        return NULL;
    return stepper_open(setup, strategy->program, error);
}

bool run_to_end(struct run *run, const volatile sig_atomic_t *interrupted, struct error *error)
{
    const struct order next = { .kind = ORDER_CLOCK }, close = { .kind = ORDER_CLOSE };
    enum stepped stepped = STEPPED;
    while (stepped == STEPPED && !*interrupted)
        stepped = run->obey(run, &next, error);

    struct error later;
    const bool failed = stepped == STEPPED_FAILED;
    stepped = run->obey(run, &close, failed ? &later : error);
    if (stepped != STEPPED_FAILED)
        do
            stepped = run->obey(run, &next, failed ? &later : error);
        while (stepped == STEPPED);
    return !failed && stepped != STEPPED_FAILED;
}
