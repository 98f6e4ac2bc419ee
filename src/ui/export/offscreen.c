#include "ui/export/offscreen.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "ui/tui/side_by_side.h"

static bool file_failed(struct error *error)
{
    return error_set(error, "cannot draw in a temporary file: %s", strerror(errno));
}

bool offscreen_open(struct offscreen *offscreen, const char *terminal, bool ascii,
                    struct error *error)
{
    *offscreen = (struct offscreen){ .terminal_file = tmpfile() };
    if (!offscreen->terminal_file)
        return file_failed(error);
    use_env(false);
    offscreen->screen = newterm(terminal, offscreen->terminal_file, offscreen->terminal_file);
    if (!offscreen->screen) {
        fclose(offscreen->terminal_file);
        return error_set(error, "export needs the terminfo entry %s (ncurses-base)", terminal);
    }
    typeahead(-1);
    nonl();
    offscreen->theme = theme_start(ascii);
    offscreen->picture = memory_checked(newpad(OFFSCREEN_ROWS, OFFSCREEN_COLUMNS));
    leaveok(offscreen->picture, true);

    /* Record over the switch to the alternate screen, so that the last picture stays on show. */
    refresh();
    lseek(fileno(offscreen->terminal_file), 0, SEEK_SET);
    clearok(curscr, true);
    return true;
}

void offscreen_close(struct offscreen *offscreen)
{
    delwin(offscreen->picture);
    endwin();
    delscreen(offscreen->screen);
    fclose(offscreen->terminal_file);
}

void offscreen_draw(struct offscreen *offscreen, const struct export_run *run,
                    enum playback playback, int64_t now)
{
    export_report(run);
    struct frame frame = view_frame(run->session, playback, run->options->speed, now);
    frame.run.last_step = frame.run.step;
    frame.exported = true;
    const struct canvas canvas = canvas_of(offscreen->picture, &offscreen->theme);
    picture_hide(&offscreen->second_view.picture); /* exports wait only for the first to glide */
    side_by_side_draw(&offscreen->view, &offscreen->second_view, &frame, &canvas);
}

char *offscreen_read_output(struct offscreen *offscreen, struct error *error)
{
    const int terminal_file = fileno(offscreen->terminal_file);
    errno = 0;
    prefresh(offscreen->picture, 0, 0, 0, 0, PICTURE_ROWS - 1, OFFSCREEN_COLUMNS - 1);
    /* Curses does not report a failed write, but leaves its errno. */
    const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    const off_t size = full ? -1 : lseek(terminal_file, 0, SEEK_CUR);
    char *bytes = memory_new((size_t)(size + 1) + 1, 1);
    if (size >= 0 && pread(terminal_file, bytes, (size_t)size, 0) == size &&
        lseek(terminal_file, 0, SEEK_SET) == 0)
        return bytes;
    file_failed(error);
    free(bytes);
    return NULL;
}
