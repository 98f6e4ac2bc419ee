/* The reader of an export, or of `h2oviz run`, has none of the screen's keys. */
#ifndef UI_EXPORT_KEYLESS_H
#define UI_EXPORT_KEYLESS_H

#include "model/scenario/scenario.h"

/* Cut each sentence that begins "Press ". True if there was any. A text of which nothing is left is
 * freed, and made NULL. */
bool keyless_cut(char **text);

/* The same, for the description and the notes. A note of which nothing is left is dropped. */
bool keyless_rewrite(struct scenario *scenario);

#endif
