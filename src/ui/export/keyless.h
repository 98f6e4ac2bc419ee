/* An export's reader has none of the screen's keys. */
#ifndef UI_EXPORT_KEYLESS_H
#define UI_EXPORT_KEYLESS_H

#include "model/scenario/scenario.h"

/* Cut each sentence that begins "Press " from the description and the notes, and drop a note that
 * had no other. True if there was any. */
bool keyless_rewrite(struct scenario *scenario);

#endif
