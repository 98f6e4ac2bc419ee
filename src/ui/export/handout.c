/* Text frames: the screen just before each next arrival, and at each page of each note. */
#include <inttypes.h>
#include <wchar.h>

#include "ui/export/offscreen.h"

enum { MOST_ARRIVALS = 500 };

struct handout {
    FILE *out;
    const struct export_run *run;
    struct offscreen offscreen;
    bool begun;
};

static void print_frame(struct handout *handout, const char *heading)
{
    struct offscreen *offscreen = &handout->offscreen;
    picture_hide(&offscreen->view.picture); /* so that no atom is caught gliding */
    offscreen_draw(offscreen, handout->run, PLAYBACK_PAUSED, 0);
    fprintf(handout->out, "%s%s%s", handout->begun ? "\n\n" : "", heading, *heading ? "\n\n" : "");
    handout->begun = true;
    for (int y = 0; y < PICTURE_ROWS; y++) {
        wchar_t row[OFFSCREEN_COLUMNS * CCHARW_MAX + 1] = { 0 };
        mvwinnwstr(offscreen->picture, y, 0, row, OFFSCREEN_COLUMNS * CCHARW_MAX);
        for (size_t end = wcslen(row); end && row[end - 1] == L' ';)
            row[--end] = L'\0';
        fprintf(handout->out, "%ls\n", row);
    }
}

static void print_step(struct handout *handout, uint64_t step, const char *heading)
{
    session_seek(handout->run->session, step);
    print_frame(handout, heading);
    while (view_turn_page(&handout->offscreen.view, session_scene(handout->run->session), true))
        print_frame(handout, text_format("Step %" PRIu64 ", continued", step).text);
}

/* The first step from `from` on at which a note shows or the first rule breaks; or UINT64_MAX. */
static uint64_t next_to_read(const struct scene *whole_run, uint64_t from)
{
    const struct scene_status *status = scene_status(whole_run);
    const uint64_t alarm =
        status->broken != RULE_COUNT && status->broken_at >= from ? status->broken_at : UINT64_MAX;
    const struct scene_note *notes;
    const size_t count = scene_notes(whole_run, &notes);
    for (size_t i = 0; i < count && notes[i].step < alarm; i++)
        if (notes[i].step >= from)
            return notes[i].step;
    return alarm;
}

bool handout_write(FILE *out, const struct export_run *run, struct error *error)
{
    struct session *session = run->session;
    const uint64_t count = session_status(session).arrivals;
    if (count > MOST_ARRIVALS)
        return error_limit(error, "the limit of a .txt is %d arrivals" EXPORT_SHORTEN,
                           MOST_ARRIVALS);
    struct handout handout = { .out = out, .run = run };
    if (!offscreen_open(&handout.offscreen, OFFSCREEN_TERM, run->options->ascii, error))
        return false;

    struct scene *whole_run = scene_copy(session_scene(session));
    uint64_t ends[MOST_ARRIVALS];
    for (uint64_t i = count; i-- > 0;) {
        ends[i] = session_status(session).step;
        session_seek(session, session_previous_arrival(session));
    }
    if (count == 0)
        print_step(&handout, run->last, "");
    for (uint64_t i = 0, from = 0; i < count; from = ends[i++] + 1) {
        for (; (from = next_to_read(whole_run, from)) < ends[i]; from++)
            print_step(&handout, from, text_format("Step %" PRIu64, from).text);
        print_step(&handout, ends[i],
                   text_format("After arrival %" PRIu64 " of %" PRIu64, i + 1, count).text);
    }
    scene_free(whole_run);
    offscreen_close(&handout.offscreen);
    return true;
}
