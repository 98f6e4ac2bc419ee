#include "engine/run/run.h"

#include <unistd.h>

#include "strategies/catalog.h"

enum solution_build run_build(const struct scenario *scenario, bool free)
{
    if (free)
        return SOLUTION_PLAIN;
    return scenario->version_1_steps ? SOLUTION_VERSION_1 : SOLUTION_INSTRUMENTED;
}

struct problem run_problem(const struct scenario *scenario)
{
    return (struct problem){
        .molecule = scenario->molecule,
        .has_leader = scenario->leader_action != NULL,
        .leader_element = scenario->leader_element,
    };
}

struct rules_config run_rules(const struct run_setup *setup)
{
    const struct problem problem = run_problem(setup->scenario);
    rule_set unchecked = setup->solution && !setup->free ? 0 : RULE_BIT(RULE_RACE);
    if (setup->free)
        unchecked |= RULE_BIT(RULE_ORDER) | RULE_BIT(RULE_SPIN);
    if (!problem.has_leader)
        unchecked |= RULE_BIT(RULE_LEADER);
    if (setup->solution && solution_bonds_early(setup->solution))
        unchecked |= RULE_BIT(RULE_QUORUM) & ~setup->scenario->require;
    const bool may_race = setup->solution && solution_defines_races(setup->solution);
    const rule_set excused = may_race ? RULE_BIT(RULE_RACE) : 0;
    return (struct rules_config){
        .molecule = problem.molecule,
        .has_leader = problem.has_leader,
        .leader_element = problem.leader_element,
        .checked = RULES_ALL & ~unchecked,
        .required = (RULES_ALWAYS_REQUIRED & ~excused) | setup->scenario->require,
    };
}

bool run_check(const struct run_setup *setup, struct error *error)
{
    const struct scenario *scenario = setup->scenario;
    const struct problem problem = run_problem(scenario);
    if (setup->free && access("/proc/self/task", R_OK) != 0)
        return error_set(error, "--free needs /proc, to tell when every thread is asleep");
    if (scenario->goal == RULE_BIT(RULE_LEADER) && !problem.has_leader)
        return error_set(error, "the goal is to break \"leader\", but this scenario has no leader");
    if (scenario->goal == RULE_BIT(RULE_RACE) && !setup->solution)
        return error_set(error, "the goal is a race, which is checked only in your own file");
    if (setup->solution)
        return solution_accepts(&problem, error);
    const struct strategy *strategy = catalog_find(scenario->strategy);
    if (!strategy)
        return error_set(error,
                         "%s: this run was saved from your own file; name it with --strategy FILE",
                         scenario->origin);
    return catalog_check(strategy->name, strategy->abilities, &problem, error);
}

bool run_to_end(struct run *run, const atomic_bool *interrupted, struct error *error)
{
    const struct request next = { .kind = REQUEST_CLOCK }, close = { .kind = REQUEST_CLOSE };
    enum step_result stepped = STEPPED;
    while (stepped == STEPPED && !*interrupted)
        stepped = run->handle(run, &next, error);

    /* The first failure is the one to tell, and a second ends the attempt to shut down. */
    struct error later;
    int failures = stepped == STEPPED_FAILED;
    for (const struct request *request = &close; failures < 2; request = &next) {
        stepped = run->handle(run, request, failures ? &later : error);
        failures += stepped == STEPPED_FAILED;
        if (stepped == STEPPED_NOTHING && request == &next)
            break;
    }
    return failures == 0;
}
