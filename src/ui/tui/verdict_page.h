/* The verdict on the file on the bench: a band across the top of the screen, and, where there is no
 * failure to step through, a page with the source and a report. */
#ifndef UI_TUI_VERDICT_PAGE_H
#define UI_TUI_VERDICT_PAGE_H

#include "ui/tui/app.h"

/* The part of the screen that the band leaves; all of it if there is no band. */
struct canvas verdict_band_below(const struct canvas *screen, const struct app *app);
void verdict_band_draw(const struct canvas *screen, const struct app *app);

/* False, drawing nothing, if the run should be drawn instead. */
bool verdict_page_draw(const struct canvas *screen, struct app *app);

#endif
