/* What the panes draw from. Drawing reads no clock and no key, so the same panes can fill a
 * terminal or an off-screen window. */
#ifndef UI_TUI_VIEW_H
#define UI_TUI_VIEW_H

#include "ui/scene/timeline.h"
#include "ui/session/session.h"
#include "ui/tui/picture/picture.h"

enum { UPCOMING_SHOWN = 12, CODE_PAGES = 256 };

enum playback { PLAYBACK_PAUSED, PLAYBACK_PLAYING, PLAYBACK_STEPPING };

/* How far the source was scrolled when a step was last drawn. */
struct code_page {
    bool drawn;
    uint64_t step;
    int top;
};

/* What the screen remembers from frame to frame. It starts zeroed. */
struct view {
    struct picture picture;
    bool timeline;                           /* it stands in the reactor's place */
    int code_top;                            /* source lines scrolled off the top */
    struct code_page code_pages[CODE_PAGES]; /* by step, so that going back shows the same lines */
    bool code_held;                          /* scrolled by hand, until the run moves */
    uint64_t step;                           /* at the last frame */
    struct actor picked;                     /* its number is 0 if no thread is picked */
    uint64_t read_before; /* notes and alarms of earlier steps have been dismissed */
    struct error message; /* the answer to the last key; its text is empty if there is none */
    enum hue message_hue;
};

/* One moment of a run. It is valid until the session next changes. */
struct frame {
    const struct scene *scene;
    const struct timeline *timeline;
    const struct scenario *scenario;
    struct session_source source;
    struct session_status run;
    uint8_t upcoming[UPCOMING_SHOWN];
    size_t upcoming_count;
    enum playback playback;
    double speed;
    int64_t now; /* animation time, in microseconds from any origin */
};

struct frame view_frame(const struct session *session, enum playback playback, double speed,
                        int64_t now);

/* Fill a whole window with every pane that fits. False if it is too small for any. */
bool view_draw(struct view *view, const struct frame *frame, const struct canvas *screen);

#endif
