#include "engine/open.h"

#include "engine/child/child_run.h"
#include "engine/free/free_run.h"
#include "engine/stepped/stepper.h"
#include "strategies/catalog.h"

static struct run *open_file(struct run_setup setup, struct error *error)
{
    setup.solution = solution_rebuilt(setup.solution, run_build(setup.scenario, setup.free), error);
    if (!setup.solution)
        return NULL;
    return child_run_open(&setup, NULL, setup.free ? free_run_main : child_stepper_main, error);
}

struct run *run_open(const struct run_setup *setup, struct error *error)
{
    if (!run_check(setup, error))
        return NULL;
    if (setup->solution)
        return open_file(*setup, error);
    const struct program *program = catalog_find(setup->scenario->strategy)->program;
    return setup->free ? child_run_open(setup, program, free_run_main, error)
                       : stepper_open(setup, program, NULL, error);
}

bool run_replay(const struct run_setup *setup, size_t steps, const bool *done, struct error *error)
{
    struct run *run = run_open(setup, error);
    if (!run)
        return false;
    enum step_result stepped = STEPPED;
    for (; steps && stepped == STEPPED && !(done && *done); steps--)
        stepped = run->handle(run, &(struct request){ .kind = REQUEST_CLOCK }, error);
    run->close(run);
    return stepped != STEPPED_FAILED;
}
