#include "engine/open.h"

#include "engine/child/child_run.h"
#include "engine/free/free_run.h"
#include "engine/stepped/child_stepper.h"
#include "engine/stepped/stepper.h"
#include "strategies/catalog.h"

struct run *run_open(const struct run_setup *setup, struct error *error)
{
    if (!run_check(setup, error))
        return NULL;
    if (setup->solution)
        return remote_open(setup, NULL, setup->free ? free_serve : served_steps, error);
    const struct program *program = catalog_find(setup->scenario->strategy)->program;
    return setup->free ? remote_open(setup, program, free_serve, error)
                       : stepper_open(setup, program, NULL, error);
}
