/* A run in this process, from a scenario's text, with its events kept. */
#ifndef SUPPORT_RECORDING_H
#define SUPPORT_RECORDING_H

#include "engine/run/run.h"
#include "model/rules/validator.h"

struct recording {
    struct scenario *scenario;
    struct run *run;
    struct validator *validator;
    char
        *log; /* a line an event: "3 450 wait H1 H1 sem-wait" is step, ms, kind, thread, atom, op */
    size_t log_size;
    void *stream;
};

struct scenario *recording_scenario(const char *yaml);

/* `program` may be NULL, for the scenario's strategy. */
struct recording *recording_open(const char *yaml, const struct program *program);

/* Run to the end, which must come without an error. */
const struct verdict *recording_finish(struct recording *recording);

void recording_free(struct recording *recording);

#endif
