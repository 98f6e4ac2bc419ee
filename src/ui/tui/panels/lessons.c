/* The picker: the course's lessons by chapter, and last the exercises and a way to open a file. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "ui/tui/lecture.h"

enum { PICKER_WIDTH = 72, FOOTNOTE_ROWS = 3, STRATEGY_WIDTH = 20, NAME_X = 8 };
enum { LOGO_WIDTH = 39, TALLIED_LOGO_WIDTH = 68, LOGO_ROWS = 4, LEAST_ROWS_FOR_LOGO = 22 };

/* The rows after the lessons. */
enum { ROW_EXERCISES, ROW_FILE, OWN_ROWS };

/* The first lesson that opens and is unfinished, counting round from the one on show. */
static int next_unfinished(const struct app *app)
{
    const int present = larger(0, lecture_lesson(app)), count = app->course->count;
    for (int i = present; i < present + count; i++)
        if (app->panel.lessons[i % count].scenario && !lecture_finished(app, i % count))
            return i % count;
    return present;
}

static void load_lessons(struct app *app)
{
    struct panel *panel = &app->panel;
    progress_refresh(app->progress);
    panel->lesson_count = app->course->count;
    panel->lessons = memory_new((size_t)panel->lesson_count, sizeof *panel->lessons);
    for (int i = 0; i < panel->lesson_count; i++) {
        struct error error;
        panel->lessons[i].scenario = course_load(app->course, i, &error);
        if (!panel->lessons[i].scenario)
            panel->lessons[i].failure = memory_string(error.text);
        if (!panel->lessons[i].scenario && !*panel->failure.text)
            panel->failure = error;
    }
    if (!*panel->failure.text && progress_problem(app->progress))
        error_set(&panel->failure, "progress is not being kept: %s",
                  progress_problem(app->progress));
    panel->cursor = next_unfinished(app);
    panel->top = -1;
}

/* A file that does not load stays in the chapter of the one before it. */
static const char *chapter_of(const struct panel *panel, int index)
{
    if (index >= panel->lesson_count)
        return "Your own";
    while (index > 0 && !panel->lessons[index].scenario)
        index--;
    const struct scenario *lesson = panel->lessons[index].scenario;
    return lesson && lesson->chapter ? lesson->chapter : "Lessons";
}

static bool opens_chapter(const struct panel *panel, int index)
{
    return index == 0 || strcmp(chapter_of(panel, index), chapter_of(panel, index - 1)) != 0;
}

static int row_of(const struct panel *panel, int index)
{
    int row = index;
    for (int i = 0; i <= index; i++)
        row += opens_chapter(panel, i);
    return row;
}

static void draw_chapter(const struct canvas *list, int y, const struct app *app, int first)
{
    const struct panel *panel = &app->panel;
    int count = 0, finished = 0;
    for (int i = first; i < panel->lesson_count && (i == first || !opens_chapter(panel, i)); i++) {
        count++;
        finished += lecture_finished(app, i);
    }
    const int x = canvas_print(list, 0, y, bold(HUE_ACCENT), "%s", chapter_of(panel, first));
    if (finished)
        canvas_print(list, x + 2, y, ink(finished == count ? HUE_GOOD : HUE_PLAIN), "%d of %d done",
                     finished, count);
}

/* A strategy's name would give away a challenge, or a question that is still to be answered. */
static struct text_line remark_on(const struct app *app, int index)
{
    const struct scenario *lesson = app->panel.lessons[index].scenario;
    const uint64_t best =
        progress_best_steps(app->progress, PROGRESS_CHALLENGE, app->course->lessons[index].key);
    if (!lesson->goal)
        return text_format(
            "%s", scenario_asks(lesson) && !lecture_finished(app, index) ? "" : lesson->strategy);
    return best ? text_format("best: %" PRIu64 " steps", best)
                : text_format("break %s", rule_names[goal_rule(lesson)]);
}

static void draw_item(const struct canvas *list, int y, const struct app *app, int index)
{
    const struct panel *panel = &app->panel;
    const bool chosen = index == panel->cursor;
    const struct style style = panel_row(list, y, chosen, ink(HUE_PLAIN));
    panel_item(list, y, index);
    if (opens_chapter(panel, index))
        draw_chapter(list, y - 1, app, index);
    if (index == panel->lesson_count + ROW_EXERCISES) {
        int done;
        const int count = exercises_panel_count(app, &done);
        canvas_print(list, NAME_X, y, style, "Exercises: repair a file (%d of %d done)…", done,
                     count);
        return;
    }
    if (index == panel->lesson_count + ROW_FILE) {
        canvas_text(list, NAME_X, y, style, "Open a scenario file…");
        return;
    }
    const struct scenario *lesson = panel->lessons[index].scenario;
    const int strategy_x = list->width - (list->width > 3 * STRATEGY_WIDTH ? STRATEGY_WIDTH : 0);
    const struct canvas name =
        canvas_part(list, (struct rect){ 0, 0, strategy_x - 1, list->height });
    if (!lesson)
        canvas_text(list, 2, y, chosen ? style : bold(HUE_BAD), "✗");
    else if (lecture_finished(app, index))
        canvas_text(list, 2, y, chosen ? style : bold(HUE_GOOD), "✓");
    canvas_print(list, 3, y, style, "%3d", lecture_place(app, index).number);
    canvas_print(&name, NAME_X, y, style, "%s",
                 lesson && lesson->name ? lesson->name
                                        : basename(app->course->lessons[index].origin));
    canvas_text(list, strategy_x, y, chosen ? style : ink(lesson ? HUE_MUTED : HUE_BAD),
                lesson ? remark_on(app, index).text : "has an error");
}

static const char *description_of(const struct panel *panel, int index)
{
    if (index == panel->lesson_count + ROW_EXERCISES)
        return "Short files that fail. Mend one in your editor, and see the verdict as you save.";
    if (index == panel->lesson_count + ROW_FILE)
        return "Type the path of a YAML scenario, such as a run saved with w.";
    const struct picker_entry *entry = &panel->lessons[index];
    if (!entry->scenario)
        return entry->failure;
    return entry->scenario->description ? entry->scenario->description : "";
}

/* Most of the list is out of sight, so this says that there is more than lessons. */
static struct text_line tally(const struct app *app)
{
    const struct course *course = app->course;
    const int lessons = course->count - course->challenges;
    int finished[2] = { 0, 0 }, repaired;
    for (int i = 0; i < course->count; i++)
        finished[i >= lessons] += lecture_finished(app, i);
    const int exercises = exercises_panel_count(app, &repaired);
    return text_format("Done: %d/%d lessons, %d/%d challenges, %d/%d exercises", finished[0],
                       lessons, finished[1], course->challenges, repaired, exercises);
}

/* Returns the room that is left under it for a panel of `rows`. */
static struct canvas draw_logo(const struct canvas *screen, const struct app *app, int rows)
{
    if (screen->height < LEAST_ROWS_FOR_LOGO)
        return *screen;
    const int top = larger(0, (screen->height - rows - LOGO_ROWS) / 2);
    const struct text_line done = tally(app);
    const bool tallied = app->course->challenges && screen->width >= TALLIED_LOGO_WIDTH;
    const int x = (screen->width - (tallied ? TALLIED_LOGO_WIDTH : LOGO_WIDTH)) / 2;
    if (tallied)
        canvas_text(screen, x + 13, top + 2, ink(HUE_PLAIN), done.text);
    canvas_text(screen, x, top, filled(HUE_ELEMENT), " H ");
    canvas_text(screen, x + 6, top, filled(HUE_ELEMENT), " H ");
    canvas_text(screen, x + 3, top + 1, bold(HUE_PLAIN), "╲ ╱");
    canvas_text(screen, x + 3, top + 2, filled(HUE_ELEMENT + 1), " O ");
    canvas_text(screen, x + 13, top, bold(HUE_PLAIN), "h2oviz");
    canvas_text(screen, x + 13, top + 1, ink(HUE_PLAIN), "Watch threads build water.");
    return canvas_part(screen, (struct rect){ 0, top + LOGO_ROWS, screen->width, rows });
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    const int rows = row_of(panel, panel->lesson_count) + OWN_ROWS,
              row = row_of(panel, panel->cursor);
    canvas_clear(screen, ink(HUE_PLAIN));
    const struct canvas below =
        draw_logo(screen, app, rows + FOOTNOTE_ROWS + 3 + (*panel->failure.text ? 2 : 0));
    const struct canvas inside =
        panel_frame(&below, panel, (struct point){ PICKER_WIDTH, rows + FOOTNOTE_ROWS + 1 },
                    app->course->folder ? app->course->folder : "Lessons",
                    "↑↓ choose  Enter open  / file  Esc close  q quit");
    const struct canvas list =
        panel_footnote(&inside, FOOTNOTE_ROWS, description_of(panel, panel->cursor));
    if (panel->top < 0) /* just opened: put the cursor in the middle */
        panel->top = row - list.height / 2;
    const int top =
        panel_scroll(&list, panel, row - opens_chapter(panel, panel->cursor), row, rows);
    for (int i = 0, y = top; i < panel->lesson_count + OWN_ROWS; i++, y++) {
        y += opens_chapter(panel, i);
        draw_item(&list, y, app, i);
    }
}

static bool key_pressed(struct app *app, int key)
{
    struct panel *panel = &app->panel;
    if (key == '/' || (key == '\n' && panel->cursor == panel->lesson_count + ROW_FILE))
        panel_open(app, &open_panel);
    else if (key == '\n' && panel->cursor == panel->lesson_count + ROW_EXERCISES)
        panel_open(app, &exercises_panel);
    else if (key != '\n')
        return panel_move(panel, key, panel->lesson_count + OWN_ROWS) || panel_keeps(key);
    else
        lecture_open(app, panel->cursor, &panel->failure);
    return true;
}

const struct panel_kind lessons_panel = { load_lessons, draw, key_pressed, false, NULL };
