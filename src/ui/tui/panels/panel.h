/* Panels open over the panes, one at a time, and have the first say on each key. */
#ifndef UI_TUI_PANELS_PANEL_H
#define UI_TUI_PANELS_PANEL_H

#include "ui/tui/view.h"

struct app;

struct panel_kind {
    void (*open)(struct app *app); /* may be NULL */
    void (*draw)(const struct canvas *screen, struct app *app);
    bool (*key)(struct app *app, int key); /* false leaves the key to the main screen */
    bool live;                             /* the run goes on beneath it */
    /* May be NULL. Reads background results; returns a descriptor that will have more, or -1. */
    int (*update)(struct app *app);
};

/* A lesson as the picker read it. */
struct picker_entry {
    struct scenario *scenario; /* NULL if it cannot be loaded... */
    char *failure;             /* ...for this reason */
};

struct panel {
    const struct panel_kind *kind; /* NULL if none is open */
    int cursor, top;
    int page;             /* rows of the list that were last on show */
    int clicked_column;   /* within a slider, when the key is SPECIAL(KEY_MOUSE) */
    struct error failure; /* of the last key; its text is empty if there was none */
    char typed[1024];
    bool confirming;
    char *completions;            /* owned: the names that Tab found, or NULL */
    struct picker_entry *lessons; /* owned */
    int lesson_count;
    struct verification *verification; /* owned */
};

extern const struct panel_kind help_panel, delays_panel, strategies_panel, lessons_panel;
extern const struct panel_kind compare_panel, open_panel, save_panel, verify_panel;
extern const struct panel_kind exercises_panel, goals_panel;

/* How many exercises it lists, and how many of them are done. */
int exercises_panel_count(const struct app *app, int *done);

void panel_open(struct app *app, const struct panel_kind *kind);
void panel_close(struct panel *panel);

/* Escape closes any panel. False if the main screen should have the key. */
bool panel_key(struct app *app, int key);

/* Draw a box of up to `inner` size with any failure at its foot, and return its inside. It is
 * centred, but a live panel covers the source, so that the picture and notes stay in sight. */
struct canvas panel_frame(const struct canvas *screen, const struct panel *panel,
                          struct point inner, const char *title, const char *hint);

/* Move the cursor among `count` items. False if the key is not for that. */
bool panel_move(struct panel *panel, int key, int count);

/* Scroll a list of `total` rows to show those from `first` to `last`, and mark its right edge if
 * there is more. Returns the row at which the list's first row then falls. */
int panel_scroll(const struct canvas *list, struct panel *panel, int first, int last, int total);

/* Mark a row if it is the cursor's, and return the style for its text. */
struct style panel_row(const struct canvas *list, int y, bool chosen, struct style usual);

/* Let a click on this row put the cursor on item `index` and press Enter. */
void panel_item(const struct canvas *list, int y, int index);

/* Rule off the last `rows` of the panel's inside, fill them with text, and return what is above. */
struct canvas panel_footnote(const struct canvas *inside, int rows, const char *text);

/* Whether a menu consumes this key, as it does all but the one that quits. */
bool panel_keeps(int key);

#endif
