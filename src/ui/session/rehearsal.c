#include "ui/session/rehearsal.h"

#include "base/memory.h"
#include "engine/open.h"
#include "ui/scene/design.h"

enum { GROUPS = 2, MOST_STEPS_PER_ATOM = 60 };

static void apply(void *scene, const struct event *event)
{
    scene_apply(scene, event);
}

/* One element after another, so that the first to come must wait for partners. */
static struct scenario *rehearsal_of(const struct scenario *real, bool reversed)
{
    struct scenario *scenario = scenario_copy(real);
    scenario_forget_run(scenario);
    scenario_clear_arrivals(scenario);
    struct atoms atoms = { memory_new((size_t)GROUPS * MAX_GROUP_SIZE, sizeof *atoms.elements), 0 };
    for (int turn = 0; turn < real->molecule.elements; turn++) {
        const int element = reversed ? real->molecule.elements - 1 - turn : turn;
        for (int i = 0; i < GROUPS * real->molecule.need[0][element]; i++)
            atoms.elements[atoms.count++] = (uint8_t)element;
    }
    const struct batch batch = { .atoms = atoms, .repeat = 1, .after = USUAL_GAP };
    scenario->batches = memory_copy(&batch, sizeof batch);
    scenario->batch_count = 1;
    scenario->limit = NO_LIMIT;
    scenario->seed = 1;
    scenario->spurious = false;
    scenario->delays = (struct delays){ .arrival = 4, .step = 1, .bond = 1 };
    return scenario;
}

/* False if it crashed or failed, which may have taken a second or more. */
static bool rehearse_once(struct scene *scene, const struct run_setup *setup, bool reversed)
{
    struct scenario *scenario = rehearsal_of(setup->scenario, reversed);
    struct run_setup trial = { .scenario = scenario, .solution = setup->solution };
    struct scene *seen = scene_for_run(&trial);
    scene_mute(seen, true);
    if (reversed)
        scene_adopt_design(seen, scene_design(scene));
    trial.sink = (struct sink){ apply, seen };

    struct error error; /* the real run will meet it too, and report it */
    struct run *run = run_open(&trial, &error);
    if (run) {
        const struct request step = { .kind = REQUEST_CLOCK };
        size_t steps = MOST_STEPS_PER_ATOM * scenario->batches[0].atoms.count;
        while (steps-- > 0 && run->handle(run, &step, &error) == STEPPED)
            continue;
        scene_adopt_design(scene, scene_design(seen));
        run->close(run);
    }
    const bool sound = run && !scene_status(seen)->crashed;
    scene_free(seen);
    scenario_free(scenario);
    return sound;
}

/* A solution that hangs may keep a station from being met until the other element comes first. */
void rehearse(struct scene *scene, const struct run_setup *setup)
{
    if (setup->free && setup->solution) /* it was not compiled to be stepped */
        return;
    const bool finished = rehearse_once(scene, setup, false);
    bool all_met = true;
    for (int i = 0; i < scene_design(scene)->count; i++)
        all_met &= scene_design(scene)->stations[i].met;
    if (!all_met && finished)
        rehearse_once(scene, setup, true);
}
