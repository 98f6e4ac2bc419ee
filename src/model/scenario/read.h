/* From a loaded document's strings, and then the command line's, to a checked scenario. */
#ifndef MODEL_SCENARIO_READ_H
#define MODEL_SCENARIO_READ_H

#include "model/scenario/scenario.h"
#include "model/scenario/schema.h"

struct document_reader {
    const struct document *document;
    const char *const *strategies;
    const struct molecule *molecule; /* to use instead of the document's, or NULL */
    bool arrivals_replaced;          /* so the document need not have any that fit */
    struct scenario *scenario;       /* starts as the defaults */
    struct error *error;             /* begins "line:column: " */
};

bool read_scenario(const struct document_reader *reader);

/* Applies every option but --molecule, which is needed before the scenario can be read.
 * Errors begin with the option's name. */
bool override_scenario(struct scenario *scenario, const struct overrides *overrides,
                       const char *const *strategies, struct error *error);

#endif
