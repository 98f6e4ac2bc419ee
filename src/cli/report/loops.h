/* Where a story only repeats itself, as while threads poll. */
#ifndef CLI_REPORT_LOOPS_H
#define CLI_REPORT_LOOPS_H

#include "cli/report/story.h"

/* Put one sentence in place of each long stretch of steps that their threads have all taken
 * before. The end of the stretch stays, since it leads to whatever is new. */
void loops_fold(struct story *story, const struct molecule *molecule);

#endif
