/* From a loaded document's strings to a checked scenario. */
#ifndef SCENARIO_READ_H
#define SCENARIO_READ_H

#include "scenario/scenario.h"
#include "scenario/schema.h"

struct reader {
    const struct document *document;
    const char *const *strategies;
    const struct molecule *molecule; /* to use instead of the document's, or NULL */
    bool arrivals_replaced;          /* so the document need not have any that fit */
    struct scenario *scenario;       /* starts as the defaults */
    struct error *error;             /* begins "line:column: " */
};

bool read_scenario(const struct reader *reader);

#endif
