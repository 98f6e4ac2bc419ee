/* The list of exercises, with those that have passed ticked. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/course/exercises.h"
#include "ui/tui/app.h"

enum { LIST_WIDTH = 72, FOOTNOTE_ROWS = 3, NAME_X = 8, FILE_X = 42 };

static const struct embedded *exercise_at(const struct app *app, int index)
{
    const struct embedded *present = repair_exercise(app, 0);
    return exercises_at(present ? strrchr(present->name, '.') : ".c", index);
}

static bool is_done(const struct app *app, int index)
{
    return progress_finished(app->progress, PROGRESS_EXERCISE, exercise_at(app, index)->name);
}

int exercises_panel_count(const struct app *app, int *done)
{
    int count = 0;
    for (*done = 0; exercise_at(app, count); count++)
        *done += is_done(app, count);
    return count;
}

/* The panel's `typed` holds the folder. */
static void start(struct app *app)
{
    char *folder = repair_exercise(app, 0) ? memory_string(workbench_path(app->repair.bench))
                                           : exercises_usual_path();
    snprintf(app->panel.typed, sizeof app->panel.typed, "%s", dirname(folder));
    free(folder);
    progress_refresh(app->progress);
    while (exercise_at(app, app->panel.cursor + 1) && is_done(app, app->panel.cursor))
        app->panel.cursor++;
}

static struct text_line footnote(const struct app *app)
{
    char *path = file_join(app->panel.typed, exercise_at(app, app->panel.cursor)->name);
    struct text_line text = text_format(
        "Each file fails. Step through its failure, press e to edit it, and save: it is verified "
        "again. Enter %s %s.",
        access(path, F_OK) == 0 ? "opens" : "writes the files, and opens", path);
    text_clean(text.text);
    free(path);
    return text;
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    int done;
    const int count = exercises_panel_count(app, &done);
    canvas_clear(screen, ink(HUE_PLAIN));
    const struct canvas inside =
        panel_frame(screen, panel, (struct point){ LIST_WIDTH, count + FOOTNOTE_ROWS + 1 },
                    text_format("Exercises: %d of %d done", done, count).text,
                    "↑↓ choose  Enter open  l lessons  Esc close  q quit");
    const struct canvas list = panel_footnote(&inside, FOOTNOTE_ROWS, footnote(app).text);
    const int top = panel_scroll(&list, panel, panel->cursor, panel->cursor, count);
    for (int i = 0; i < count; i++) {
        const bool chosen = i == panel->cursor;
        const struct style style = panel_row(&list, top + i, chosen, ink(HUE_PLAIN));
        panel_item(&list, top + i, i);
        if (is_done(app, i))
            canvas_text(&list, 2, top + i, chosen ? style : bold(HUE_GOOD), "✓");
        canvas_print(&list, 3, top + i, style, "%3d", i + 1);
        canvas_text(&list, NAME_X, top + i, style, exercises_title(exercise_at(app, i)).text);
        canvas_text(&list, FILE_X, top + i, chosen ? style : ink(HUE_MUTED),
                    exercise_at(app, i)->name);
    }
}

static bool key_pressed(struct app *app, int key)
{
    struct panel *panel = &app->panel;
    int done;
    if (key != '\n')
        return panel_move(panel, key, exercises_panel_count(app, &done)) ||
               (keys_lookup(key).action != ACTION_LESSONS && panel_keeps(key));
    char *path = exercises_provide(panel->typed, exercise_at(app, panel->cursor), &panel->failure);
    if (path)
        repair_open(app, path);
    free(path);
    return true;
}

const struct panel_kind exercises_panel = { .open = start, .draw = draw, .key = key_pressed };
