#include "model/scenario/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"

const char *const wakeup_names[] = { "random", "fifo", "lifo", NULL };

struct scenario *scenario_new(const char *origin)
{
    struct scenario *scenario = memory_new(1, sizeof *scenario);
    *scenario = (struct scenario){
        .origin = memory_string(origin),
        .leader_element = NO_ELEMENT,
        .strategy = memory_string("barrier"),
        .seed = 1,
        .wakeup = WAKEUP_RANDOM,
        .delays = { .arrival = INT64_C(600) * MILLISECOND,
                    .step = INT64_C(150) * MILLISECOND,
                    .bond = INT64_C(800) * MILLISECOND },
        .limit = NO_LIMIT,
    };
    struct error unused;
    molecule_add(&scenario->molecule, "H2O", &unused);
    return scenario;
}

struct scenario *scenario_copy(const struct scenario *scenario)
{
    struct scenario *copy = memory_copy(scenario, sizeof *scenario);
    char **texts[] = {
        &copy->origin,      &copy->name,          &copy->description, &copy->chapter,
        &copy->group_label, &copy->leader_action, &copy->strategy,    &copy->compare
    };
    for (size_t i = 0; i < ARRAY_LEN(texts); i++)
        *texts[i] = memory_string(*texts[i]);
    for (size_t i = 0; i < MAX_ELEMENTS; i++)
        copy->labels[i] = memory_string(copy->labels[i]);

    copy->schedule = memory_copy(copy->schedule, copy->schedule_length * sizeof *copy->schedule);
    copy->batches = memory_copy(copy->batches, copy->batch_count * sizeof *copy->batches);
    for (size_t i = 0; i < copy->batch_count; i++) {
        struct batch *batch = &copy->batches[i];
        batch->atoms.elements = memory_copy(batch->atoms.elements, batch->atoms.count);
        batch->note = memory_string(batch->note);
    }
    copy->notes = memory_copy(copy->notes, copy->note_count * sizeof *copy->notes);
    for (size_t i = 0; i < copy->note_count; i++) {
        copy->notes[i].text = memory_string(copy->notes[i].text);
        copy->notes[i].question = question_copy(&copy->notes[i].question);
    }
    copy->hints = (char **)memory_copy((void *)copy->hints, copy->hint_count * sizeof(char *));
    for (size_t i = 0; i < copy->hint_count; i++)
        copy->hints[i] = memory_string(copy->hints[i]);
    return copy;
}

void scenario_forget_hints(struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->hint_count; i++)
        free(scenario->hints[i]);
    free((void *)scenario->hints);
    scenario->hints = NULL;
    scenario->hint_count = 0;
}

void scenario_forget_run(struct scenario *scenario)
{
    scenario_forget_hints(scenario);
    free(scenario->schedule);
    scenario->schedule = NULL;
    scenario->schedule_length = 0;
    scenario->version_1_steps = false;
    for (size_t i = 0; i < scenario->note_count; i++) {
        free(scenario->notes[i].text);
        question_free(&scenario->notes[i].question);
    }
    free(scenario->notes);
    scenario->notes = NULL;
    scenario->note_count = 0;
    for (size_t i = 0; i < scenario->batch_count; i++) {
        free(scenario->batches[i].note);
        scenario->batches[i].note = NULL;
        scenario->batches[i].pause = false;
    }
    scenario->expect = (struct expectation){ 0 };
}

bool scenario_asks(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->note_count; i++)
        if (scenario->notes[i].question.ask)
            return true;
    return false;
}

void scenario_clear_arrivals(struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->batch_count; i++) {
        free(scenario->batches[i].atoms.elements);
        free(scenario->batches[i].note);
    }
    free(scenario->batches);
    scenario->batches = NULL;
    scenario->batch_count = 0;
}

void scenario_free(struct scenario *scenario)
{
    if (!scenario)
        return;
    scenario_forget_run(scenario);
    scenario_clear_arrivals(scenario);
    free(scenario->origin);
    free(scenario->name);
    free(scenario->description);
    free(scenario->chapter);
    for (size_t i = 0; i < MAX_ELEMENTS; i++)
        free(scenario->labels[i]);
    free(scenario->group_label);
    free(scenario->leader_action);
    free(scenario->strategy);
    free(scenario->compare);
    free(scenario);
}

void scenario_set_strategy(struct scenario *scenario, const char *strategy)
{
    if (strcmp(scenario->strategy, strategy) == 0)
        return;
    free(scenario->strategy);
    scenario->strategy = memory_string(strategy);
    scenario->bundled_file = NULL;
    scenario_set_compare(scenario, NULL);
    scenario_forget_run(scenario);
}

void scenario_set_compare(struct scenario *scenario, const char *compare)
{
    free(scenario->compare);
    scenario->compare =
        compare && strcmp(compare, scenario->strategy) != 0 ? memory_string(compare) : NULL;
}

const char *scenario_label(const struct scenario *scenario, int element)
{
    if (scenario->labels[element])
        return scenario->labels[element];
    const char *symbol = scenario->molecule.symbol[element];
    const char *name = element_name(symbol);
    return name ? name : symbol;
}

const char *scenario_group_label(const struct scenario *scenario)
{
    return scenario->group_label ? scenario->group_label : "molecule";
}

bool scenario_endless(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->batch_count; i++)
        if (scenario->batches[i].repeat == REPEAT_FOREVER && scenario->batches[i].atoms.count)
            return scenario->limit == NO_LIMIT;
    return false;
}
