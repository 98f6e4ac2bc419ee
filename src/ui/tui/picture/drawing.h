/* What the files of the picture share. Fixtures are drawn at once; threads are only placed, and
 * are drawn last, on their way to those places. */
#ifndef UI_TUI_PICTURE_DRAWING_H
#define UI_TUI_PICTURE_DRAWING_H

#include "ui/tui/picture/picture.h"

/* A column of the picture, from left to right. */
enum strip { STRIP_QUEUE, STRIP_ARROW, STRIP_FIXTURE, STRIPS };

struct column {
    int stations[LANES]; /* from the top; a lock's conditions are not among them */
    int count;
    int x, widths[STRIPS];
};

/* How a lock's counters are shown: "in[H] = 2", "in H=2 O=0", or outside its room. */
enum counter_form { COUNTERS_FULL, COUNTERS_BRIEF, COUNTERS_LOOSE };

struct plan {
    enum token_size size;
    enum counter_form counters;
    bool tight;      /* queues have no room for a second digit */
    bool has_footer; /* the canvas's last row */
    int top, rows;   /* of the columns */
    int column_count;
    struct column columns[MAX_STATIONS];
};

struct drawing {
    struct canvas canvas;
    const struct scene *scene;
    const struct design *design;
    struct picture *picture;
    struct plan plan;
    struct point gates[MAX_STATIONS]; /* where a posted permit lands */
};

/* picture.c. picture_move() gives the centre of a token in this frame. */
bool picture_has_token(const struct picture *picture, struct actor actor);
struct point picture_move(struct picture *picture, const struct token *token);

/* plan.c. False if the columns do not fit, even with threads of one row. */
bool plan_fit(struct plan *plan, const struct scene *scene, int width, int height);

/* Where a line of text can go: the footer, or else what the first column leaves of the last row. */
struct rect plan_spare_row(const struct plan *plan, const struct design *design, int width,
                           int height);

/* token.c: how a thread looks. `name_width` is that of the widest name among those alike. */
struct point token_extent(enum token_size size, int name_width);

/* From one row of tokens to the next, for `rows` of them in `height`. */
int token_row_pitch(struct point token, int rows, int height);

void token_draw(const struct canvas *canvas, const struct scene *scene, const struct token *token,
                bool picked);

/* An empty place, and the mark that a thread leaves in a place that is still its own. */
void token_draw_vacancy(const struct canvas *canvas, struct rect rect, enum hue hue,
                        const char *label);
void token_draw_absent(const struct canvas *canvas, const struct scene *scene,
                       const struct token *token);

/* crowd.c: the threads in one area. */
enum { CROWD_SHOWN = 32 };

struct crowd {
    int station;
    size_t total;
    struct actor first[CROWD_SHOWN];
    int vacancies, vacant_element; /* empty places to show after them, and for whom */
};

enum crowd_shape {
    CROWD_QUEUE,    /* the first stands at the right, and those at the back may be a number */
    CROWD_GATHERED, /* centred, and as small as it takes to show all */
};

struct crowd crowd_at(const struct drawing *drawing, int station, enum spot_side side,
                      unsigned lanes);
void crowd_extend(const struct drawing *drawing, struct crowd *crowd, enum spot_side side);
void crowd_place(struct drawing *drawing, const struct crowd *crowd, struct rect area,
                 enum crowd_shape shape);
void crowd_draw_vacancy(const struct drawing *drawing, int element, struct rect rect);
bool crowd_add_token(struct drawing *drawing, struct token token);
void crowd_add_tally(struct drawing *drawing, int station, size_t count, struct rect area);

/* The width of the first names to come, by which a picture is planned so that it never shifts. */
int crowd_first_name_width(const struct scene *scene);

/* fixtures.c: gates, barriers, and the queues before every station. */
int gate_width(const struct scene *scene, const struct station *station, bool roomy);
struct text_line station_title(const struct scene *scene, const struct station *station);
struct text_line station_state(const struct scene *scene, const struct station *station);
void fixtures_draw_column(struct drawing *drawing, const struct column *column);
void fixtures_draw_queue(struct drawing *drawing, const struct column *column, int station,
                         unsigned lanes, struct rect band);

/* Over the head of a queue, if it fits in `row`. */
void fixtures_label_queue(const struct drawing *drawing, struct rect row, struct rect queue,
                          const char *label);

/* A box with the first of two titles that fits in its top. With too few rows for `least_rows`
 * inside, it has no bottom. Returns what is inside. */
struct rect fixtures_enclose(const struct canvas *canvas, struct rect rect, int least_rows,
                             const char *title, const char *brief);

/* monitor.c: a lock's room, with its counters and a bench for each condition. */
struct counter_block {
    int rows, width;
};

int monitor_benches(const struct design *design, int lock, int benches[MAX_STATIONS]);
struct counter_block monitor_counters(const struct scene *scene, const struct plan *plan, int lock);
void monitor_draw(struct drawing *drawing, const struct column *column);

/* Those that no room shows, on one row. Returns the column after. */
int monitor_draw_loose_counters(const struct drawing *drawing, const struct canvas *row, int x);
bool monitor_has_loose_counters(const struct scene *scene, const struct plan *plan);

/* figure.c: the shape of a group. */
enum vehicle { VEHICLE_NONE, VEHICLE_CAR, VEHICLE_BOAT, VEHICLE_COASTER };

struct figure_bond {
    int from, to; /* seats */
    struct rect stroke;
    const char *glyph;
};

struct figure {
    struct point extent;
    enum vehicle vehicle;
    struct rect seats[MAX_GROUP_SIZE]; /* from its top left corner */
    int elements[MAX_GROUP_SIZE];      /* what each seat is for, or NO_ELEMENT for any */
    struct figure_bond bonds[MAX_GROUP_SIZE];
    int bond_count;
};

/* For tokens of extent `token`. False if it needs more than `rows`. */
bool figure_plan(struct figure *figure, const struct scene *scene, struct point token, int rows);

/* vehicle.c */
enum vehicle vehicle_of(const struct scene *scene);

/* The columns and rows that it adds to its seats, and where in it they begin. */
struct rect vehicle_margins(enum vehicle vehicle);
void vehicle_draw(const struct canvas *canvas, enum vehicle vehicle, struct rect rect,
                  struct style style);

/* group.c: the latest group, under its heading. */
struct text_line group_title(const struct scene *scene);
void group_draw(struct drawing *drawing, const struct column *column);

/* list.c: a row for each station, where the columns do not fit. */
void list_draw(struct drawing *drawing);

static inline struct rect column_strip(const struct column *column, enum strip strip,
                                       struct rect band)
{
    band.x = column->x;
    for (enum strip before = 0; before < strip; before++)
        band.x += column->widths[before];
    band.width = column->widths[strip];
    return band;
}

static inline int column_width(const struct column *column)
{
    return column->widths[STRIP_QUEUE] + column->widths[STRIP_ARROW] +
           column->widths[STRIP_FIXTURE];
}

/* One of `count` bands of equal height, spread over a rectangle. */
static inline struct rect rect_band(struct rect rect, int index, int count)
{
    const int height = rect.height / count, spare = rect.height - height * count;
    rect.y += index * height + (count > 1 ? spare * index / (count - 1) : 0);
    rect.height = height;
    return rect;
}

static inline struct rect rect_row(struct rect rect, int row)
{
    return (struct rect){ rect.x, rect.y + row, rect.width, 1 };
}

static inline struct point rect_centre(struct rect rect)
{
    return (struct point){ rect.x + rect.width / 2, rect.y + (rect.height - 1) / 2 };
}

static inline void draw_centred(const struct canvas *canvas, struct rect row, struct style style,
                                const char *text)
{
    const struct canvas part = canvas_part(canvas, row);
    canvas_centre(&part, 0, style, text);
}

#endif
