#include "ui/tui/verdict_page.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/source.h"
#include "ui/course/exercises.h"
#include "ui/tui/draw/outline.h"
#include "ui/tui/layout.h"
#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/rule_words.h"

enum { WIDE = 130, RULE_COLUMN = 30, REMARK_X = 7, MOST_REMARK_ROWS = 4 };

struct band {
    enum hue hue;
    const char *word;
    struct text_line gist;
};

static const struct source_file *file_on_show(const struct workbench *bench)
{
    return &bench->sources.files[bench->rejection.file];
}

static struct text_line shown_name(const char *path)
{
    struct text_line name = text_format("%s", file_base_name(path));
    text_clean(name.text);
    return name;
}

static struct band band_of(const struct app *app)
{
    const struct workbench *bench = app->repair.bench;
    if (bench->state == WORKBENCH_REJECTED && !file_on_show(bench)->text)
        return (struct band){ HUE_WARNING, "? MISSING", { "waiting for it to be saved" } };
    if (bench->state == WORKBENCH_REJECTED)
        return (struct band){ HUE_BAD, "✗ ERROR", { "it cannot be run yet" } };
    if (bench->state != WORKBENCH_JUDGED)
        return (struct band){ HUE_ACCENT, "… CHECKING", { "no verdict yet" } };
    const struct proof *proof = verification_proof(bench->verification);
    const enum result result = verification_verdict(bench->verification)->result;
    if (result == RESULT_FAIL)
        return (struct band){ HUE_BAD, "✗ FAIL",
                              rule_words(session_scene(app->session), proof->reported, true,
                                         RULE_COLUMN) };
    const struct rule_list unproved = verdict_unproved(verification_verdict(bench->verification));
    if (*unproved.text)
        return (struct band){ HUE_GOOD, "✓ PASS", text_format("with %s unchecked", unproved.text) };
    if (result == RESULT_PASS)
        return (struct band){ HUE_GOOD, "✓ PASS",
                              text_format("every schedule of up to %d molecules", proof->covered) };
    return (struct band){ HUE_WARNING, "? INCONCLUSIVE", { "neither a pass nor a failure" } };
}

static bool has_band(const struct canvas *screen, const struct app *app)
{
    return app->repair.bench && screen->height >= LEAST_ROWS &&
           (workbench_path(app->repair.bench) || repair_shows_page(app));
}

/* On the smallest screen the band covers the header instead. */
struct canvas verdict_band_below(const struct canvas *screen, const struct app *app)
{
    const int rows = has_band(screen, app) && screen->height > LEAST_ROWS;
    return canvas_part(screen, (struct rect){ 0, rows, screen->width, screen->height - rows });
}

void verdict_band_draw(const struct canvas *screen, const struct app *app)
{
    if (!has_band(screen, app))
        return;
    const struct workbench *bench = app->repair.bench;
    const struct band band = band_of(app);
    const struct canvas row = canvas_part(screen, (struct rect){ 0, 0, screen->width, 1 });
    canvas_clear(&row, filled(band.hue));
    const int x = canvas_print(&row, 1, 0, filled(band.hue), "%s   %s: %s", band.word,
                               shown_name(file_on_show(bench)->path).text, band.gist.text);
    const char *hint = *bench->watch.failure.text ? "not watched: r after a save"
                       : repair_exercise(app, 1) && band.hue == HUE_GOOD ? "] next"
                                                                         : "";
    if (x + 2 + text_width(hint) < row.width)
        canvas_text(&row, row.width - 1 - text_width(hint), 0, filled(band.hue), hint);
}

/* Each of these returns the row after. A canvas of no height counts the rows. */
static int say(const struct canvas *report, int y, struct style style, const char *text)
{
    canvas_paragraph(report, 0, y, style, text);
    return y + text_rows(text, report->width);
}

static int draw_rejection(const struct canvas *report, const struct rejection *rejection)
{
    int y = say(report, 0, bold(HUE_PLAIN), rejection->reason);
    for (const char *line = rejection->details; line && *line; y++) {
        const int length = (int)strcspn(line, "\n");
        canvas_print(report, 0, y, ink(HUE_PLAIN), "%.*s", length, line);
        line += length + (line[length] == '\n');
    }
    return y;
}

static int draw_search(const struct canvas *report, const struct verification *verification)
{
    const int covered = verification ? verification_proof(verification)->covered : 0;
    const int y =
        say(report, 0, bold(HUE_PLAIN),
            verification ? "Trying every order in which the threads can run…" : "Compiling…");
    if (!covered || (verification_proof(verification)->broken & RULES_ALWAYS_REQUIRED))
        return y + 1;
    return say(report, y, ink(HUE_PLAIN),
               text_format("No failure with up to %d molecule%s. A pass needs %d.", covered,
                           covered == 1 ? "" : "s", USUAL_BOUND)
                   .text);
}

static int draw_kept_rules(const struct canvas *report, int y, const struct scene *scene,
                           const struct verdict *verdict)
{
    const int columns = larger(1, smaller(report->width / RULE_COLUMN, 2));
    int shown = 0;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (verdict->rules[rule] != RULE_OK || !(verdict->required & RULE_BIT(rule)))
            continue;
        const struct point at = { shown % columns * RULE_COLUMN, y + shown / columns };
        canvas_text(report, canvas_text(report, at.x, at.y, bold(HUE_GOOD), "✓ "), at.y,
                    ink(HUE_PLAIN), rule_words(scene, rule, false, RULE_COLUMN).text);
        shown++;
    }
    return y + (shown + columns - 1) / columns;
}

static int draw_caveats(const struct canvas *report, int y, const struct scene *scene,
                        const struct verification *verification)
{
    const struct proof *proof = verification_proof(verification);
    const struct verdict *verdict = verification_verdict(verification);
    const struct style style = ink(HUE_WARNING);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (verdict_doubt(verdict, rule) &&
            (rule != RULE_ORDER || (verdict->required & RULE_BIT(rule))))
            y = say(report, y, style,
                    text_format("? Not checked: %s. %s.", rule_words(scene, rule, false, 0).text,
                                verdict_doubt(verdict, rule))
                        .text);
        else if (verdict->rules[rule] == RULE_BROKEN)
            y = say(
                report, y, style,
                text_format("! Allowed, and seen in one run: %s.", verdict->findings[rule].cause)
                    .text);
    }
    if (proof->caveats.needs_signal)
        y = say(report, y, ink(HUE_MUTED), "Spurious wake-ups were not tried: add --spurious.");
    if (verification_not_checked(verification))
        y = say(report, y, style,
                text_format("? Not checked: %s.", verification_not_checked(verification)).text);
    if (*proof->stalls)
        y = say(
            report, y, style,
            text_format("! A spare atom can hold a molecule up, as in %s.", proof->stalls).text);
    if (*proof->own.mistake)
        y = say(report, y, style, text_format("! %s.", proof->own.mistake).text);
    if (*proof->warning)
        y = say(report, y, style, text_format("! At %s.", proof->warning).text);
    return *proof->stop.text ? say(report, y, style, text_sentence(proof->stop.text).text) : y;
}

static int draw_verdict(const struct canvas *report, const struct app *app)
{
    const struct verification *verification = app->repair.bench->verification;
    const struct verdict *verdict = verification_verdict(verification);
    const struct scene *scene = session_scene(app->session);
    if (verdict->result != RESULT_PASS) {
        const int y = say(report, 0, bold(HUE_PLAIN), "No failure was found, but this is no pass.");
        return draw_caveats(report, y, scene, verification);
    }
    int y = say(report, 0, bold(HUE_GOOD), "It passes, in whatever order the threads run.");
    y = draw_caveats(report, draw_kept_rules(report, y, scene, verdict), scene, verification);
    const struct embedded *next = repair_exercise(app, 1);
    if (!repair_exercise(app, 0))
        return y;
    const struct text_line cue =
        next ? text_format(" Press Enter for the next exercise: %s ▶ ", exercises_title(next).text)
             : text_format(" That was the last exercise. Press Enter to list them ▶ ");
    canvas_print(report, 0, y + 1, filled(HUE_ACCENT), "%s", cue.text);
    canvas_target(report, (struct rect){ 0, y + 1, text_width(cue.text), 1 },
                  (struct target){ .kind = TARGET_KEY, .value = '\n' });
    return y + 2;
}

static int draw_report(const struct canvas *pane, const struct app *app)
{
    const struct workbench *bench = app->repair.bench;
    struct canvas report = canvas_inset(pane, 1, 0);
    const int rows = *app->view.message.text ? say(&report, 0, bold(app->view.message_hue),
                                                   text_sentence(app->view.message.text).text)
                                             : 0;
    report = canvas_part(&report, (struct rect){ 0, rows, report.width, report.height });
    if (bench->state == WORKBENCH_REJECTED)
        return rows + draw_rejection(&report, &bench->rejection);
    return rows + (bench->state == WORKBENCH_JUDGED ? draw_verdict(&report, app)
                                                    : draw_search(&report, bench->verification));
}

/* A remark goes under its line, and pushes the rest down. */
static void draw_source(const struct canvas *pane, const struct workbench *bench, struct view *view)
{
    const struct rejection *rejection = &bench->rejection;
    const struct source_file *file = file_on_show(bench);
    char *text = source_display(file->text ? file->text : "");
    const struct session_source source = { .file = file_base_name(file->path), .text = text };
    const int count = outline_line_count(text), line = smaller(rejection->line, count);
    const int remark_rows = line ? smaller(text_rows(rejection->remark, pane->width - REMARK_X - 3),
                                           smaller(MOST_REMARK_ROWS, pane->height - 1))
                                 : 0;
    const int rows = pane->height - remark_rows;
    const int opening =
        line ? line - 1 - rows / 2 : outline_function_named(text, "hydrogen").first - 1;
    const int top = clamp(view->code_held ? view->code_top : opening, 0, count - rows);
    view->code_top = top;
    code_draw_listing(pane, &source, top, line);
    if (line > top && line <= top + rows) {
        const int y = line - top;
        const struct canvas rest =
            canvas_part(pane, (struct rect){ 0, y, pane->width, pane->height });
        const struct canvas remark = canvas_part(
            &rest, (struct rect){ REMARK_X, 0, rest.width - REMARK_X - 1, remark_rows });
        const struct canvas after =
            canvas_part(&rest, (struct rect){ 0, remark_rows, rest.width, rest.height });
        canvas_clear(&rest, ink(HUE_PLAIN));
        canvas_paragraph(&remark, canvas_text(&remark, 0, 0, bold(HUE_BAD), "↑ "), 0, bold(HUE_BAD),
                         rejection->remark);
        code_draw_listing(&after, &source, line, 0);
    }
    canvas_target(pane, (struct rect){ 0, 0, pane->width, pane->height },
                  (struct target){ .kind = TARGET_PANE, .value = PANE_CODE });
    free(text);
}

static void draw_keys(const struct canvas *bar, const struct app *app)
{
    const struct {
        int key;
        const char *label, *word;
        bool shown;
    } keys[] = {
        { 'e', "e", "edit", true },
        { ' ', "Space", "watch it", !workbench_lacks_run(app->repair.bench) },
        { ']', "[ ]", "exercise", repair_exercise(app, 0) && bar->width >= 80 },
        { SPECIAL(KEY_DOWN), "↑↓", "scroll", bar->width >= 60 },
        { 'l', "l", "lessons", bar->width >= 60 },
        { '?', "?", "help", bar->width >= 72 },
        { 'q', "q", "quit", true },
    };
    canvas_clear(bar, filled(HUE_MUTED));
    int start = 1;
    for (size_t i = 0; i < ARRAY_LEN(keys); i++) {
        if (!keys[i].shown)
            continue;
        const int x = canvas_text(bar, start, 0, filled(HUE_KEY), keys[i].label);
        const int end =
            canvas_text(bar, x + 1, 0, (struct style){ HUE_MUTED, .filled = true }, keys[i].word);
        canvas_target(bar, (struct rect){ start, 0, end - start, 1 },
                      (struct target){ .kind = TARGET_KEY, .value = keys[i].key });
        start = end + 2;
    }
}

bool verdict_page_draw(const struct canvas *screen, struct app *app)
{
    if (!repair_shows_page(app) || screen->width < LEAST_COLUMNS || screen->height < LEAST_ROWS)
        return false;
    werase(screen->window);
    picture_hide(&app->view.picture);
    picture_hide(&app->second_view.picture);
    const int width = screen->width, height = screen->height - 2;
    const struct canvas ruler = canvas_part(screen, (struct rect){ 0, 0, width - 2, 0 });
    const int rows = smaller(draw_report(&ruler, app), height / 2 - 2);
    struct rect panes[] = { { 0, 1, width, height - rows - 1 },
                            { 0, height - rows - 1, width, rows + 2 } };
    if (width >= WIDE) {
        panes[0] = (struct rect){ 0, 1, width * 9 / 16, height };
        panes[1] = (struct rect){ panes[0].width - 1, 1, width - panes[0].width + 1, height };
    }
    layout_draw_borders(screen, panes, ARRAY_LEN(panes));
    const struct canvas source = canvas_part(screen, panes[0]),
                        report = canvas_part(screen, panes[1]);
    const struct canvas edge = canvas_inset(&source, 2, 0);
    canvas_print(&edge, 0, 0, bold(HUE_PLAIN), " %s ",
                 shown_name(file_on_show(app->repair.bench)->path).text);
    const struct canvas listing = canvas_inset(&source, 1, 1), words = canvas_inset(&report, 1, 1);
    const struct canvas bar = canvas_part(screen, (struct rect){ 0, height + 1, width, 1 });
    draw_source(&listing, app->repair.bench, &app->view);
    draw_report(&words, app);
    draw_keys(&bar, app);
    return true;
}
