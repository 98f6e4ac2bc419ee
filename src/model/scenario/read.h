/* From a loaded document's strings to a checked scenario. */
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

#endif
