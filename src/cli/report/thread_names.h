/* Events number the threads that are no atoms: T1, T2. A report calls each by its function. */
#ifndef CLI_REPORT_THREAD_NAMES_H
#define CLI_REPORT_THREAD_NAMES_H

#include "cli/report/proof.h"
#include "ui/scene/scene.h"

/* The text with "main()" or "worker() #2" for each such thread of this rule's failure, where its
 * function is known. */
struct scene_text thread_names_apply(const struct subject_report *report, enum rule rule,
                                     const char *text);

/* The cause of a broken rule, likewise. */
struct scene_text thread_names_cause(const struct subject_report *report, enum rule rule);

#endif
