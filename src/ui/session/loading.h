/* Loading a scenario while the screen goes on answering. The largest file takes seconds to parse.
 */
#ifndef UI_SESSION_LOADING_H
#define UI_SESSION_LOADING_H

#include "model/scenario/scenario.h"
#include "ui/session/meter.h"

/* As scenario_load(), but a large file reports to the meter, which may cancel it. */
struct scenario *loading_run(const char *source, struct meter meter, struct error *error);

#endif
