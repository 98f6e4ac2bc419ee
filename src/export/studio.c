#include "export/studio.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static bool tape_failed(struct error *error)
{
    return error_set(error, "cannot draw in a temporary file: %s", strerror(errno));
}

bool studio_open(struct studio *studio, const struct reel *reel, struct error *error)
{
    *studio = (struct studio){ .reel = reel, .tape = tmpfile() };
    if (!studio->tape)
        return tape_failed(error);
    use_env(false);
    studio->screen = newterm(STUDIO_TERM, studio->tape, studio->tape);
    if (!studio->screen) {
        fclose(studio->tape);
        return error_set(error, "export needs the terminfo entry " STUDIO_TERM " (ncurses-base)");
    }
    typeahead(-1);
    nonl();
    studio->theme = theme_start(reel->options->ascii);
    studio->picture = memory_checked(newpad(STUDIO_ROWS, STUDIO_COLUMNS));
    leaveok(studio->picture, true);

    /* Record over the switch to the alternate screen, so that the last picture stays on show. */
    refresh();
    lseek(fileno(studio->tape), 0, SEEK_SET);
    clearok(curscr, true);
    return true;
}

void studio_close(struct studio *studio)
{
    delwin(studio->picture);
    endwin();
    delscreen(studio->screen);
    fclose(studio->tape);
}

void studio_draw(struct studio *studio, enum playback playback, int64_t now)
{
    const struct reel *reel = studio->reel;
    struct frame frame = frame_of(reel->session, playback, reel->options->speed, now);
    frame.run.last_step = reel->last;
    const struct canvas canvas = canvas_of(studio->picture, &studio->theme);
    view_draw(&studio->view, &frame, &canvas);
}

char *studio_take(struct studio *studio, struct error *error)
{
    const int tape = fileno(studio->tape);
    errno = 0;
    prefresh(studio->picture, 0, 0, 0, 0, PICTURE_ROWS - 1, STUDIO_COLUMNS - 1);
    /* Curses does not report a failed write, but leaves its errno. */
    const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    const off_t size = full ? -1 : lseek(tape, 0, SEEK_CUR);
    char *bytes = memory_new((size_t)(size + 1) + 1, 1);
    if (size >= 0 && pread(tape, bytes, (size_t)size, 0) == size && lseek(tape, 0, SEEK_SET) == 0)
        return bytes;
    tape_failed(error);
    free(bytes);
    return NULL;
}
