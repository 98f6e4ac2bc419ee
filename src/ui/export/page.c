/* A web page: page.html, page.css and page.js around the run as data. The script only shows what
 * is listed here.
 *
 * The data has `title`, `description`, `sides`, `rows`, `panes` and `steps`. A side is a strategy.
 * A step has its number, its `notes`, and for each side what was `said` and the index in `panes` of
 * each of its drawn panes. A pane lists indexes in `rows`, so that what repeats is kept once. */
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "ui/export/offscreen.h"
#include "ui/export/snapshot.h"
#include "ui/tui/panes/panes.h"

/* In cells. The narrow picture is for a phone, and for one of two sides. */
enum {
    WIDE_COLUMNS = 78,
    WIDE_ROWS = 10,
    NARROW_COLUMNS = 46,
    NARROW_ROWS = 11,
    MOST_CODE_COLUMNS = 120,
    CODE_ROWS = 8,
    VALIDATOR_COLUMNS = 30,
};

struct side {
    struct view *view;
    uint64_t lines_told;
};

struct page {
    struct offscreen offscreen;
    struct snapshots snapshots;
    struct side sides[2];
    size_t notes_told;
    rule_set unremarked; /* of the first side, which has the lesson */
};

/* A buffer may have cut a text inside a character, and JSON must be valid UTF-8. */
static json_t *string_json(const char *text)
{
    char *clean = memory_string(text ? text : "");
    text_clean(clean);
    json_t *string = memory_checked(json_string(clean));
    free(clean);
    return string;
}

static json_t *pane_json(struct page *page, const struct frame *frame, struct view *view,
                         enum pane pane, struct point size)
{
    const struct theme theme = theme_for(&page->offscreen.theme, scene_molecule(frame->scene));
    const struct canvas whole = canvas_of(page->offscreen.picture, &theme);
    const struct canvas canvas = canvas_part(&whole, (struct rect){ 0, 0, size.x, size.y });
    werase(canvas.window);
    picture_hide(&view->picture); /* so that no atom is caught gliding */
    if (pane == PANE_PICTURE)
        picture_draw(&view->picture, &canvas, frame, NOBODY);
    else if (pane == PANE_CODE)
        code_draw(&canvas, frame, view);
    else
        validator_draw(&canvas, frame);
    return snapshots_take(&page->snapshots, &canvas);
}

/* The narration since the last call, as pairs of a tone and a sentence. */
static json_t *said_json(struct side *side, const struct frame *frame)
{
    const struct scene *scene = frame->scene;
    json_t *said = json_array();
    for (; side->lines_told < scene_line_count(scene); side->lines_told++) {
        const struct scene_line *line = scene_line(scene, side->lines_told);
        if (!line || line->tone == TONE_NOTE || narration_skips(line, frame->unremarked))
            continue;
        const char *tone = line->tone == TONE_BAD       ? "bad"
                           : line->tone == TONE_GOOD    ? "good"
                           : line->tone == TONE_WARNING ? "warning"
                                                        : "";
        json_array_append_new(said, json_pack("[so]", tone, string_json(narration_words(line))));
    }
    return said;
}

static int source_width(const struct session *session)
{
    return smaller(CODE_GUTTER + code_columns(session_source(session).text), MOST_CODE_COLUMNS);
}

static json_t *side_json(struct page *page, struct side *side, const struct session *session)
{
    struct frame frame = view_frame(session, PLAYBACK_PAUSED, 1, 0);
    frame.run.last_step = frame.run.step;
    frame.exported = true;
    frame.unremarked = page->unremarked;
    view_follow(side->view, &frame);
    const struct {
        enum pane pane;
        struct point size;
    } panes[] = {
        { PANE_PICTURE, { WIDE_COLUMNS, WIDE_ROWS } },
        { PANE_PICTURE, { NARROW_COLUMNS, NARROW_ROWS } },
        { PANE_CODE, { source_width(session), CODE_ROWS } },
        { PANE_VALIDATOR, { VALIDATOR_COLUMNS, validator_rows(&frame) } },
    };
    json_t *drawn = json_array();
    for (size_t i = 0; i < ARRAY_LEN(panes); i++)
        json_array_append_new(drawn,
                              pane_json(page, &frame, side->view, panes[i].pane, panes[i].size));
    return json_pack("{so so}", "panes", drawn, "said", said_json(side, &frame));
}

static json_t *note_json(const struct scene_note *note)
{
    const struct question *question = note->question;
    if (!question)
        return json_pack("{so}", "text", string_json(note->text));
    json_t *choices = json_array();
    for (int i = 0; i < question->choice_count; i++)
        json_array_append_new(choices, string_json(question->choices[i]));
    return json_pack("{so so so si}", "text", string_json(note->text), "ask",
                     string_json(question->ask), "choices", choices, "answer", question->answer);
}

static json_t *step_json(struct page *page, const struct session *session)
{
    const struct session *second = session_second(session);
    json_t *sides = json_pack("[o]", side_json(page, &page->sides[0], session)),
           *notes = json_array();
    if (second)
        json_array_append_new(sides, side_json(page, &page->sides[1], second));

    /* Side by side, a closing note waits until the second run rests too. */
    const enum stop stop = session_stop(session);
    const struct scene_note *all;
    const size_t count = scene_notes(session_scene(session), &all);
    while ((!second || stop != STOP_NONE) && page->notes_told < count)
        json_array_append_new(notes, note_json(&all[page->notes_told++]));
    return json_pack("{sI so so sb}", "step", (json_int_t)session_status(session).step, "sides",
                     sides, "notes", notes, "stop", stop != STOP_NONE);
}

/* False at the end of the export. Side by side, the first run may stand still for some rounds. */
static bool step_on(const struct export_run *run)
{
    struct error unused; /* the run is recorded already */
    export_report(run);
    return session_step(run->session, REQUEST_CLOCK, &unused) == STEPPED &&
           session_status(run->session).step <= run->last;
}

static json_t *names_json(const struct session *session, bool unnamed)
{
    struct frame frame = view_frame(session, PLAYBACK_PAUSED, 1, 0);
    if (unnamed && !frame_runs_users_file(&frame))
        frame_hide_names(&frame);
    return json_pack("{so so si}", "strategy", string_json(frame.source.strategy), "file",
                     string_json(frame.source.file), "columns", source_width(session));
}

static json_t *run_json(struct page *page, const struct export_run *run)
{
    struct session *session = run->session;
    const struct scenario *scenario = session_scenario(session);
    const bool unnamed = scenario_asks(scenario);
    json_t *steps = json_array(), *sides = json_pack("[o]", names_json(session, unnamed));
    if (session_second(session))
        json_array_append_new(sides, names_json(session_second(session), unnamed));
    session_seek(session, 0);
    do
        json_array_append_new(steps, step_json(page, session));
    while (step_on(run));
    return memory_checked(json_pack(
        "{so so so sO sO so}", "title", string_json(header_title(scenario).text), "description",
        string_json(scenario->description), "sides", sides, "rows", page->snapshots.rows.items,
        "panes", page->snapshots.panes.items, "steps", steps));
}

/* With no < in it, no text can end the script element that holds it. */
static void write_data(FILE *out, const json_t *data)
{
    char *text = memory_checked(json_dumps(data, JSON_COMPACT));
    for (const char *at = text; *at; at++)
        if (*at == '<')
            fputs("\\u003c", out);
        else
            fputc(*at, out);
    free(text);
}

static const char *embedded_text(const char *name)
{
    const struct embedded *file = embedded_page;
    while (strcmp(file->name, name) != 0)
        file++;
    return file->text;
}

bool page_write(FILE *out, const struct export_run *run, struct error *error)
{
    struct page page = { 0 };
    if (!offscreen_open(&page.offscreen, OFFSCREEN_TERM, run->options->ascii, error))
        return false;
    if (wresize(page.offscreen.picture, OFFSCREEN_ROWS, MOST_CODE_COLUMNS) != OK)
        memory_checked(NULL);
    page.snapshots = snapshots_new();
    page.sides[0].view = &page.offscreen.view;
    page.sides[1].view = &page.offscreen.second_view;
    page.unremarked = view_frame(run->session, PLAYBACK_PAUSED, 1, 0).unremarked;
    json_t *data = run_json(&page, run);

    fprintf(out, "%s<style>\n%s</style>\n<script type=\"application/json\" id=\"run\">",
            embedded_text("page.html"), embedded_text("page.css"));
    write_data(out, data);
    fprintf(out, "</script>\n<script>\n%s</script>\n", embedded_text("page.js"));
    json_decref(data);
    snapshots_free(&page.snapshots);
    offscreen_close(&page.offscreen);
    return true;
}
