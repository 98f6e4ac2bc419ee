/* Text frames: for each arrival, the screen as it stands just before the next. */
#include <inttypes.h>
#include <wchar.h>

#include "ui/export/offscreen.h"

enum { MOST_FRAMES = 500 };

static void print_picture(FILE *out, struct offscreen *offscreen, const struct export_run *run)
{
    offscreen->view = (struct view){ 0 }; /* so that no atom is caught gliding */
    offscreen_draw(offscreen, run, PLAYBACK_PAUSED, 0);
    for (int y = 0; y < PICTURE_ROWS; y++) {
        wchar_t row[OFFSCREEN_COLUMNS * CCHARW_MAX + 1] = { 0 };
        mvwinnwstr(offscreen->picture, y, 0, row, OFFSCREEN_COLUMNS * CCHARW_MAX);
        for (size_t end = wcslen(row); end && row[end - 1] == L' ';)
            row[--end] = L'\0';
        fprintf(out, "%ls\n", row);
    }
}

bool handout_write(FILE *out, const struct export_run *run, struct error *error)
{
    struct session *session = run->session;
    uint64_t ends[MOST_FRAMES]; /* latest first */
    const uint64_t count = session_status(session).arrivals;
    if (count > MOST_FRAMES)
        return error_limit(error, "the limit of a .txt is %d arrivals" EXPORT_SHORTEN, MOST_FRAMES);
    for (uint64_t i = 0; i < count; i++) {
        ends[i] = session_status(session).step;
        session_seek(session, session_previous_arrival(session));
    }

    struct offscreen offscreen;
    if (!offscreen_open(&offscreen, OFFSCREEN_TERM, run->options->ascii, error))
        return false;
    if (count == 0)
        print_picture(out, &offscreen, run);
    for (uint64_t i = 0; i < count; i++) {
        session_seek(session, ends[count - 1 - i]);
        fprintf(out, "%sAfter arrival %" PRIu64 " of %" PRIu64 "\n\n", i ? "\n\n" : "", i + 1,
                count);
        print_picture(out, &offscreen, run);
    }
    offscreen_close(&offscreen);
    return true;
}
