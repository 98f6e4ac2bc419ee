/* The prompts that open a scenario and save a run. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>
#include <wctype.h>

#include "base/text.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"
#include "ui/tui/panels/completion.h"

enum { PROMPT_WIDTH = 64, MOST_COMPLETION_ROWS = 6 };

static const char default_name[] = "run.yaml";

struct path {
    char text[PATH_MAX];
};

static void edit(struct panel *panel, int key)
{
    free(panel->completions);
    panel->completions = NULL;
    if (key == '\t')
        panel->completions =
            completion_extend(panel->typed, sizeof panel->typed, panel->kind == &open_panel);
    size_t length = strlen(panel->typed);
    if (key == KEY_CLEAR_LINE) {
        length = 0;
    } else if (key == KEY_RUBOUT) {
        while (length > 0 && text_is_continuation(panel->typed[--length]))
            continue;
    } else if (key > 0 && iswprint((wint_t)key) && length + MB_LEN_MAX < sizeof panel->typed) {
        mbstate_t state = { 0 };
        length += wcrtomb(panel->typed + length, (wchar_t)key, &state);
    }
    panel->typed[length] = '\0';
}

/* As a shell would take it: no spaces round it, and ~ for home. "-" is a file, not the keyboard. */
static struct path typed_path(const struct panel *panel, const char *if_empty)
{
    const char *text = panel->typed + strspn(panel->typed, " "), *home = getenv("HOME");
    int length = (int)strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    struct path path;
    if (length == 0)
        snprintf(path.text, sizeof path.text, "%s", if_empty);
    else if (home && strncmp(text, "~/", 2) == 0)
        snprintf(path.text, sizeof path.text, "%s%.*s", home, length - 1, text + 1);
    else
        snprintf(path.text, sizeof path.text, "%s%.*s", length == 1 && *text == '-' ? "./" : "",
                 length, text);
    return path;
}

/* The end of a long name stays in sight. */
static void draw_field(const struct canvas *inside, const char *typed, const char *if_empty)
{
    const int start = canvas_text(inside, 0, 0, ink(HUE_MUTED), "File: ");
    while (*typed && (start + text_width(typed) >= inside->width || text_is_continuation(*typed)))
        typed++;
    const int x = canvas_text(inside, start, 0, bold(HUE_PLAIN), typed);
    canvas_text(inside, x, 0, filled(HUE_PLAIN), " ");
    if (!*typed)
        canvas_text(inside, x + 1, 0, ink(HUE_MUTED), if_empty);
}

static int completion_rows(const struct panel *panel)
{
    return panel->completions
               ? smaller(text_rows(panel->completions, PROMPT_WIDTH), MOST_COMPLETION_ROWS)
               : 0;
}

static void draw_completions(const struct canvas *inside, const struct panel *panel)
{
    if (panel->completions)
        canvas_paragraph(inside, 0, 1 + panel->confirming, ink(HUE_ACCENT), panel->completions);
}

static void draw_open(const struct canvas *screen, struct app *app)
{
    const struct canvas inside = panel_frame(
        screen, &app->panel, (struct point){ PROMPT_WIDTH, 1 + completion_rows(&app->panel) },
        "Open a scenario", "Tab complete  Enter open  Esc cancel");
    draw_field(&inside, app->panel.typed, "a path, or a lesson's name");
    draw_completions(&inside, &app->panel);
}

static bool open_key(struct app *app, int key)
{
    const struct path path = typed_path(&app->panel, "");
    if (key != '\n')
        edit(&app->panel, key);
    else if (app->repair.bench && solution_is_file(path.text) && file_is_regular(path.text))
        repair_open(app, path.text);
    else if (*path.text && session_load(app->session, path.text, &app->panel.failure))
        app_begin_run(app, !app->start_paused);
    return true;
}

static void draw_save(const struct canvas *screen, struct app *app)
{
    const struct panel *panel = &app->panel;
    const struct canvas inside = panel_frame(
        screen, panel,
        (struct point){ PROMPT_WIDTH, 1 + panel->confirming + completion_rows(panel) },
        "Write this run as a scenario",
        panel->confirming ? "y overwrite  n keep it" : "Tab complete  Enter save  Esc cancel");
    draw_field(&inside, panel->typed, default_name);
    draw_completions(&inside, panel);
    if (panel->confirming)
        canvas_text(&inside, 0, 1, bold(HUE_WARNING), "That file exists. Overwrite it? (y/n)");
}

static void save(struct app *app, const char *path, enum file_mode mode)
{
    if (!session_save(app->session, path, mode, &app->panel.failure))
        return;
    panel_close(&app->panel);
    app_say(app, HUE_GOOD, "Saved %s.", path);
}

static bool save_key(struct app *app, int key)
{
    struct panel *panel = &app->panel;
    const struct path path = typed_path(panel, default_name);
    struct stat existing;
    if (panel->confirming) {
        panel->confirming = false;
        if (key == 'y' || key == 'Y')
            save(app, path.text, FILE_REPLACE);
    } else if (key != '\n') {
        edit(panel, key);
    } else if (lstat(path.text, &existing) == 0 && !S_ISDIR(existing.st_mode)) {
        panel->confirming = true;
    } else {
        save(app, path.text, FILE_KEEP_EXISTING);
    }
    return true;
}

const struct panel_kind open_panel = { .draw = draw_open, .key = open_key };
const struct panel_kind save_panel = { .draw = draw_save, .key = save_key };
