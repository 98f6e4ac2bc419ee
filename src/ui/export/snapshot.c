#include "ui/export/snapshot.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/text.h"

/* A colour is its index among xterm's 256, plus one; 0 is the page's own. */
enum {
    STYLE_BOLD = 1,
    STYLE_UNDERLINED = 2,
    STYLE_REVERSED = 4,
    STYLE_WIDE = 8, /* each character takes two cells */
    INK_SHIFT = 4,
    FILL_SHIFT = 13,
};

struct cell {
    wchar_t text[CCHARW_MAX + 1]; /* a character, and any that combine with it */
    int style;
};

struct snapshots snapshots_new(void)
{
    return (struct snapshots){ { json_array(), json_object() }, { json_array(), json_object() } };
}

void snapshots_free(struct snapshots *snapshots)
{
    json_decref(snapshots->rows.items);
    json_decref(snapshots->rows.indexes);
    json_decref(snapshots->panes.items);
    json_decref(snapshots->panes.indexes);
}

/* Takes the item, and returns its index as a new reference. */
static json_t *set_add(struct json_set *set, json_t *item)
{
    char *key = memory_checked(json_dumps(item, JSON_COMPACT));
    if (!json_object_get(set->indexes, key)) {
        json_object_set_new(set->indexes, key,
                            json_integer((json_int_t)json_array_size(set->items)));
        json_array_append(set->items, item);
    }
    json_t *index = json_incref(memory_checked(json_object_get(set->indexes, key)));
    json_decref(item);
    free(key);
    return index;
}

static struct cell read_cell(const struct canvas *canvas, int x, int y)
{
    struct cell cell = { 0 };
    cchar_t painted = { 0 };
    attr_t attributes = 0;
    short pair = 0;
    int ink_colour = -1, fill_colour = -1;
    mvwin_wch(canvas->window, canvas->top + y, canvas->left + x, &painted);
    getcchar(&painted, cell.text, &attributes, &pair, NULL);
    if (pair)
        extended_pair_content(pair, &ink_colour, &fill_colour);
    cell.style = (attributes & A_BOLD ? STYLE_BOLD : 0) |
                 (attributes & A_UNDERLINE ? STYLE_UNDERLINED : 0) |
                 (attributes & A_REVERSE ? STYLE_REVERSED : 0) |
                 (wcwidth(cell.text[0]) == 2 ? STYLE_WIDE : 0) | (ink_colour + 1) << INK_SHIFT |
                 (fill_colour + 1) << FILL_SHIFT;
    return cell;
}

static bool is_blank(struct cell cell)
{
    return cell.text[0] == L' ' && !(cell.style >> FILL_SHIFT) &&
           !(cell.style & (STYLE_REVERSED | STYLE_UNDERLINED));
}

static json_t *row_json(const struct canvas *canvas, int y)
{
    int end = canvas->width;
    while (end > 0 && is_blank(read_cell(canvas, end - 1, y)))
        end--;
    json_t *row = json_array();
    for (int x = 0; x < end;) {
        struct cell cell = read_cell(canvas, x, y);
        const int style = cell.style;
        struct text_line run = { "" };
        for (; x < end && cell.style == style; cell = read_cell(canvas, smaller(x, end - 1), y)) {
            text_append(run.text, sizeof run.text, "%ls", cell.text);
            x += style & STYLE_WIDE ? 2 : 1;
        }
        text_clean(run.text);
        json_array_append_new(row, json_integer(style));
        json_array_append_new(row, json_string(run.text));
    }
    return row;
}

json_t *snapshots_take(struct snapshots *snapshots, const struct canvas *canvas)
{
    json_t *pane = json_array();
    for (int y = 0; y < canvas->height; y++)
        json_array_append_new(pane, set_add(&snapshots->rows, row_json(canvas, y)));
    return set_add(&snapshots->panes, pane);
}
