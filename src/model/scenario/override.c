#include "model/scenario/read.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/scenario/goal.h"
#include "model/scenario/values.h"

enum { MOST_JOINED_ATOMS = MAX_SCENARIO_SIZE };

/* Every batch and repeat, written out as one list. */
static bool join_batches(const struct scenario *scenario, bool shuffled, struct atoms *atoms,
                         struct error *error)
{
    uint64_t count = 0;
    for (size_t i = 0; i < scenario->batch_count; i++) {
        const struct batch *batch = &scenario->batches[i];
        if (batch->repeat == REPEAT_FOREVER)
            return error_set(error, "part of the scenario's arrivals repeats forever, so they "
                                    "cannot be taken as a whole; give --arrivals too");
        if (batch->shuffle && !shuffled)
            return error_set(error, "part of the scenario's arrivals is shuffled, so they cannot "
                                    "be taken as a whole; give --shuffle or --arrivals too");
        count += batch->atoms.count * batch->repeat;
        if (count > MOST_JOINED_ATOMS)
            return error_set(error,
                             "the scenario's arrivals pass the limit of %d that can be taken as a "
                             "whole; give --arrivals too",
                             MOST_JOINED_ATOMS);
    }
    *atoms = (struct atoms){ .elements = memory_new(count, 1) };
    for (size_t i = 0; i < scenario->batch_count; i++) {
        const struct batch *batch = &scenario->batches[i];
        for (uint64_t round = 0; round < batch->repeat; round++) {
            memcpy(atoms->elements + atoms->count, batch->atoms.elements, batch->atoms.count);
            atoms->count += batch->atoms.count;
        }
    }
    return true;
}

static bool same_atoms(const struct atoms *a, const struct atoms *b)
{
    return a->count == b->count && (!a->count || memcmp(a->elements, b->elements, a->count) == 0);
}

static bool already_arrives(const struct scenario *scenario, const struct batch *wanted)
{
    const struct batch *own = scenario->batches;
    if (scenario->batch_count == 1 && own->repeat == wanted->repeat &&
        own->shuffle == wanted->shuffle)
        return same_atoms(&own->atoms, &wanted->atoms);

    struct atoms joined = { 0 };
    struct error unused;
    const bool same = wanted->repeat == 1 && !wanted->shuffle &&
                      join_batches(scenario, false, &joined, &unused) &&
                      same_atoms(&joined, &wanted->atoms);
    free(joined.elements);
    return same;
}

/* The one batch that --repeat and --shuffle act on. */
static bool whole_batch(const struct scenario *scenario, const struct overrides *overrides,
                        struct batch *batch, struct error *error)
{
    *batch = (struct batch){ .repeat = 1, .after = USUAL_GAP };
    size_t offset = 0;
    if (overrides->arrivals)
        return atoms_parse(&batch->atoms, &scenario->molecule, overrides->arrivals, &offset,
                           error) ||
               error_prefix(error, "--arrivals: ");
    if (scenario->batch_count != 1)
        return join_batches(scenario, overrides->shuffle, &batch->atoms, error) ||
               error_prefix(error, overrides->repeat ? "--repeat: " : "--shuffle: ");
    *batch = scenario->batches[0];
    batch->atoms.elements = memory_copy(batch->atoms.elements, batch->atoms.count);
    batch->note = NULL;
    batch->pause = false;
    return true;
}

static bool override_arrivals(struct scenario *scenario, const struct overrides *overrides,
                              struct error *error)
{
    uint64_t repeat = 1;
    if (overrides->repeat && !value_repeat(overrides->repeat, &repeat, error))
        return error_prefix(error, "--repeat: ");
    if (!overrides->arrivals && !overrides->shuffle &&
        (!overrides->repeat || (repeat == 1 && scenario->batch_count != 1)))
        return true;

    struct batch batch;
    if (!whole_batch(scenario, overrides, &batch, error))
        return false;
    if (overrides->repeat)
        batch.repeat = repeat;
    batch.shuffle = batch.shuffle || overrides->shuffle;

    if (!already_arrives(scenario, &batch)) {
        scenario_forget_run(scenario);
        scenario_clear_arrivals(scenario);
        if (batch.atoms.count) {
            scenario->batches = memory_copy(&batch, sizeof batch);
            scenario->batch_count = 1;
            return true;
        }
    }
    free(batch.atoms.elements);
    return batch.atoms.count || repeat == 1 ||
           error_set(error, "--repeat: there are no arrivals to repeat; give some with --arrivals");
}

/* These change every step, so the old run's schedule and notes no longer hold. */
static bool override_scheduling(struct scenario *scenario, const struct overrides *overrides,
                                const char *const *strategies, struct error *error)
{
    const char *strategy = scenario->strategy;
    uint64_t seed = scenario->seed;
    enum wakeup wakeup = scenario->wakeup;
    const bool spurious = scenario->spurious || overrides->spurious;
    if (overrides->strategy && !value_strategy(overrides->strategy, strategies, &strategy, error))
        return error_prefix(error, "--strategy: ");
    if (overrides->seed && !value_seed(overrides->seed, &seed, error))
        return error_prefix(error, "--seed: ");
    if (overrides->wakeup && !value_wakeup(overrides->wakeup, &wakeup, error))
        return error_prefix(error, "--wakeup: ");

    if (seed != scenario->seed || wakeup != scenario->wakeup || spurious != scenario->spurious)
        scenario_forget_run(scenario);
    if (overrides->strategy && scenario->bundled_file) {
        scenario->bundled_file = NULL;
        scenario_forget_hints(scenario);
    }
    scenario_set_strategy(scenario, strategy);
    scenario->seed = seed;
    scenario->wakeup = wakeup;
    scenario->spurious = spurious;
    return true;
}

static bool override_shape(struct scenario *scenario, const struct overrides *overrides,
                           struct error *error)
{
    for (enum shape_part part = 0; part < SHAPE_PARTS; part++) {
        const struct shape old = scenario->shape;
        if (!overrides->shape[part])
            continue;
        if (strcmp(scenario->strategy, STRATEGY_EXTERNAL) != 0)
            return error_set(error, "%s names a part of your own file; give one with --strategy",
                             shape_options[part]);
        if (!shape_set(&scenario->shape, part, overrides->shape[part], error))
            return error_prefix(error, "%s: ", shape_options[part]);
        if (strcmp(old.parts[part], scenario->shape.parts[part]) != 0)
            scenario_forget_run(scenario);
    }
    return true;
}

/* These leave the steps alone and change only the verdict. */
static bool override_verdict(struct scenario *scenario, const struct overrides *overrides,
                             struct error *error)
{
    uint64_t limit = scenario->limit;
    rule_set require = overrides->require ? 0 : scenario->require;
    size_t offset = 0;
    if (overrides->limit && !value_limit(overrides->limit, &limit, error))
        return error_prefix(error, "--limit: ");
    if (overrides->require && !value_rules(overrides->require, &require, &offset, error))
        return error_prefix(error, "--require: ");

    if (limit != scenario->limit || require != scenario->require)
        scenario->expect = (struct expectation){ 0 };
    scenario->limit = limit;
    scenario->require = require;
    return true;
}

static bool override_goal(struct scenario *scenario, const struct overrides *overrides,
                          struct error *error)
{
    rule_set goal = scenario->goal;
    if (overrides->goal && !goal_parse(overrides->goal, &goal, error))
        return error_prefix(error, "--goal: ");
    if (!goal)
        return true;
    if ((overrides->arrivals || overrides->repeat) && !goal_lineup(scenario).count)
        return error_set(error, "a challenge needs from 1 to %d arrivals", MOST_CHALLENGE_ATOMS);
    return goal_set(scenario, (enum rule)__builtin_ctz(goal), error);
}

bool override_scenario(struct scenario *scenario, const struct overrides *overrides,
                       const char *const *strategies, struct error *error)
{
    return override_arrivals(scenario, overrides, error) &&
           override_scheduling(scenario, overrides, strategies, error) &&
           override_shape(scenario, overrides, error) &&
           override_verdict(scenario, overrides, error) &&
           override_goal(scenario, overrides, error);
}
