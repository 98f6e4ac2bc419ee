/* Drawn panes as JSON, with each distinct row and pane kept once.
 *
 * A row is a list of runs: a style, its text, the next style... A style is a number, whose fields
 * page.js reads too: see snapshot.c. A pane is a list of indexes of rows. */
#ifndef UI_EXPORT_SNAPSHOT_H
#define UI_EXPORT_SNAPSHOT_H

#include <jansson.h>

#include "ui/tui/draw/canvas.h"

struct json_set {
    json_t *items;   /* an array */
    json_t *indexes; /* from an item's JSON text to its index */
};

struct snapshots {
    struct json_set rows, panes;
};

struct snapshots snapshots_new(void);
void snapshots_free(struct snapshots *snapshots);

/* Adds what the canvas shows, and returns its index in `panes` as a new reference. */
json_t *snapshots_take(struct snapshots *snapshots, const struct canvas *canvas);

#endif
