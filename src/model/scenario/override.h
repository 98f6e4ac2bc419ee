#ifndef MODEL_SCENARIO_OVERRIDE_H
#define MODEL_SCENARIO_OVERRIDE_H

#include "model/scenario/scenario.h"

/* Applies every option but --molecule, which is needed before the scenario can be read.
 * Errors begin with the option's name. */
bool override_scenario(struct scenario *scenario, const struct overrides *overrides,
                       const char *const *strategies, struct error *error);

#endif
