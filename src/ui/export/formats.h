/* Each format moves the cursor over a run that is already recorded. */
#ifndef UI_EXPORT_FORMATS_H
#define UI_EXPORT_FORMATS_H

#include <stdio.h>

#include "ui/export/export.h"

#define EXPORT_SHORTEN "; shorten the run with --limit"

struct export_run {
    struct session *session;
    uint64_t last; /* the step to end on, where the cursor starts */
    const struct export_options *options;
};

/* Report that the step at the cursor is being drawn. */
static inline void export_report(const struct export_run *run)
{
    run->options->report(run->options->context, session_status(run->session).step, run->last);
}

bool svg_write(FILE *out, const struct export_run *run, struct error *error);
bool cast_write(FILE *out, const struct export_run *run, struct error *error);
bool handout_write(FILE *out, const struct export_run *run, struct error *error);
bool page_write(FILE *out, const struct export_run *run, struct error *error);

#endif
