/* Text frames: the screen just before each next arrival, and at each page of each note. A
 * question ends its sheet of paper, since the frames after it show what happens, and its answer
 * and reason are kept for the key at the end. */
#include <inttypes.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/export/offscreen.h"
#include "ui/tui/draw/question.h"

enum { MOST_ARRIVALS = 500, KEY_INDENT = 5 };

struct handout {
    FILE *out;
    const struct export_run *run;
    struct offscreen offscreen;
    bool begun;
    int questions; /* asked so far */
    size_t notes_passed;
};

static void print_frame(struct handout *handout, const char *heading)
{
    struct offscreen *offscreen = &handout->offscreen;
    picture_hide(&offscreen->view.picture); /* so that no atom is caught gliding */
    offscreen_draw(offscreen, handout->run, PLAYBACK_PAUSED, 0);
    const struct reading_page page =
        view_page(&offscreen->view, session_scene(handout->run->session));
    if (page.question && !page.question_rows)
        return;
    fprintf(handout->out, "%s%s%s", handout->begun ? "\n\n" : "", heading, *heading ? "\n\n" : "");
    handout->begun = true;
    for (int y = 0; y < PICTURE_ROWS; y++) {
        wchar_t row[OFFSCREEN_COLUMNS * CCHARW_MAX + 1] = { 0 };
        mvwinnwstr(offscreen->picture, y, 0, row, OFFSCREEN_COLUMNS * CCHARW_MAX);
        for (size_t end = wcslen(row); end && row[end - 1] == L' ';)
            row[--end] = L'\0';
        fprintf(handout->out, "%ls\n", row);
    }
    if (page.ends_question)
        fprintf(handout->out,
                "\nQuestion %d: decide before you read on. The answer key is at the end.\n\f",
                ++handout->questions);
}

static void print_wrapped(const struct handout *handout, const char *label, const char *text)
{
    const int width = OFFSCREEN_COLUMNS - KEY_INDENT;
    for (; *text; text = text_after_rows(text, width, 1), label = "") {
        wchar_t row[sizeof(struct text_line)] = { 0 };
        mbstowcs(row, text_format("%.*s", text_fit(text, width, '\n'), text).text,
                 ARRAY_LEN(row) - 1);
        for (wchar_t *at = row; *at && handout->run->options->ascii; at++)
            *at = theme_ascii(*at);
        fprintf(handout->out, "%-*s%ls\n", KEY_INDENT, label, row);
    }
}

static void print_key(const struct handout *handout, const struct scene *whole_run)
{
    const struct scene_note *notes;
    const size_t count = scene_notes(whole_run, &notes);
    for (size_t i = 0, number = 0; i < count; i++) {
        const struct question *question = notes[i].question;
        if (!question)
            continue;
        fputs(number++ ? "\n" : "\f\nAnswer key\n\n", handout->out);
        print_wrapped(handout, text_format("%zu.", number).text, question->ask);
        if (question->answer)
            print_wrapped(handout, "", question_outcome(question, 0).text);
        print_wrapped(handout, "", notes[i].text);
    }
}

static void print_step(struct handout *handout, uint64_t step, const char *heading)
{
    session_seek(handout->run->session, step);
    print_frame(handout, heading);
    while (view_turn_page(&handout->offscreen.view, session_scene(handout->run->session), true))
        print_frame(handout, text_format("Step %" PRIu64 ", continued", step).text);
}

/* The first step from `from` on at which a note shows or the first rule breaks; or UINT64_MAX.
 * `from` never goes back. */
static uint64_t next_to_read(struct handout *handout, const struct scene *whole_run, uint64_t from)
{
    const struct scene_status *status = scene_status(whole_run);
    const uint64_t alarm =
        status->broken != RULE_COUNT && status->broken_at >= from ? status->broken_at : UINT64_MAX;
    const struct scene_note *notes;
    const size_t count = scene_notes(whole_run, &notes);
    size_t *const next = &handout->notes_passed;
    while (*next < count && notes[*next].step < from)
        ++*next;
    return *next < count && notes[*next].step < alarm ? notes[*next].step : alarm;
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
    uint64_t ends[MOST_ARRIVALS] = { 0 }; /* by arrival: the step before the next */
    for (uint64_t step = 0; step <= run->last; step++) {
        session_seek(session, step);
        if (session_status(session).arrivals)
            ends[session_status(session).arrivals - 1] = step;
    }
    if (count == 0)
        print_step(&handout, run->last, "");
    for (uint64_t i = 0, from = 0; i < count; from = ends[i++] + 1) {
        for (; (from = next_to_read(&handout, whole_run, from)) < ends[i]; from++)
            print_step(&handout, from, text_format("Step %" PRIu64, from).text);
        print_step(&handout, ends[i],
                   text_format("After arrival %" PRIu64 " of %" PRIu64, i + 1, count).text);
    }
    print_key(&handout, whole_run);
    scene_free(whole_run);
    offscreen_close(&handout.offscreen);
    return true;
}
