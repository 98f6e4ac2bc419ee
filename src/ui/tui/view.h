/* What the panes draw from. Drawing reads no clock and no key, so the same panes can fill a
 * terminal or an off-screen window. */
#ifndef UI_TUI_VIEW_H
#define UI_TUI_VIEW_H

#include "ui/scene/timeline.h"
#include "ui/session/session.h"
#include "ui/tui/board.h"
#include "ui/tui/picture/picture.h"
#include "ui/tui/reading.h"

enum { UPCOMING_SHOWN = 12, CODE_PAGES = 256 };

enum playback { PLAYBACK_PAUSED, PLAYBACK_PLAYING, PLAYBACK_STEPPING };

/* Those that can be enlarged come first, in their turn. */
enum pane {
    PANE_NONE,
    PANE_CODE,
    PANE_NARRATION,
    PANE_VALIDATOR,
    PANE_PICTURE,
    PANE_TIMELINE,
    PANE_MOVES,
    PANE_COUNT
};

/* How far the source was scrolled when a step was last drawn in a pane of `rows`. */
struct code_page {
    uint64_t step;
    int rows, top;
};

/* What the screen remembers from frame to frame. It starts zeroed. */
struct view {
    struct picture picture;
    bool timeline;                           /* it stands in the picture's place */
    enum pane enlarged;                      /* or PANE_NONE */
    int code_top;                            /* source lines scrolled off the top */
    struct code_page code_pages[CODE_PAGES]; /* by step, so that going back shows the same lines */
    bool code_held;                          /* scrolled by hand, until the run moves */
    int code_offset;            /* side by side: from the first source's top line to this one's */
    int narration_back;         /* rows scrolled off the foot, until the run moves */
    int rules_top;              /* rows scrolled off the enlarged Validator */
    uint64_t step;              /* at the last frame */
    struct actor picked;        /* its number is 0 if no thread is picked */
    struct actor picked_before; /* when the run came to this step */
    struct reading reading;
    uint64_t read_before; /* notes and alarms of earlier steps have been dismissed */
    struct error message; /* the answer to the last key; its text is empty if there is none */
    enum hue message_hue;
};

struct lesson_place {
    int number, count; /* from 1; both are 0 outside a course */
};

/* One moment of a run. It is valid until the session next changes. */
struct frame {
    const struct scene *scene;
    const struct timeline *timeline;
    const struct scenario *scenario;
    struct session_source source;
    const struct session *second; /* the strategy beside this one, or NULL */
    const struct board *board;    /* NULL unless it is a challenge */
    struct session_status run;
    struct lesson_place lesson;
    bool notes_ahead; /* the lesson has more to say, if only at its shutdown */
    uint8_t upcoming[UPCOMING_SHOWN];
    size_t upcoming_count;
    enum playback playback;
    rule_set
        unremarked; /* rules that may break with no word of it, but in the enlarged Validator */
    bool unnamed;   /* see frame_hide_names() */
    bool exported;  /* its reader has no keys to press */
    double speed;
    int64_t now; /* animation time, in microseconds from any origin */
};

struct frame view_frame(const struct session *session, enum playback playback, double speed,
                        int64_t now);

/* A broken strategy is named after its flaw, so a reader who is to find that must not see it. */
void frame_hide_names(struct frame *frame);

/* Whether no step is to come unless the user adds an atom. */
bool frame_is_over(const struct frame *frame);

bool frame_runs_users_file(const struct frame *frame);

/* Fill a whole window with every pane that fits. False if it is too small for any. */
bool view_draw(struct view *view, const struct frame *frame, const struct canvas *screen);

/* For a screen that has a layout of its own: view_follow() once a frame, and then view_draw_pane()
 * for each pane, over borders that are already drawn. `rect` includes them. */
void view_follow(struct view *view, const struct frame *frame);
void view_draw_pane(struct view *view, const struct frame *frame, const struct canvas *canvas,
                    struct rect rect, enum pane pane);

/* PANE_NONE restores the usual layout. */
void view_enlarge(struct view *view, enum pane pane);
void view_enlarge_next(struct view *view);

/* Down if `rows` is positive. PANE_NONE stands for the source. */
void view_scroll(struct view *view, enum pane pane, int rows);

/* Whether this step's notes have a page after the one on show. */
bool view_has_more_to_read(const struct view *view, const struct scene *scene);

/* The page on show, as reading_place() gives it; an empty one if the notes were dismissed. */
struct reading_page view_page(const struct view *view, const struct scene *scene);

/* False if this step's notes have no page that way. */
bool view_turn_page(struct view *view, const struct scene *scene, bool forward);

#endif
