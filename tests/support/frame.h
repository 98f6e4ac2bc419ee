/* The whole screen at one moment of a run, drawn off screen by the real panes, as text. */
#ifndef SUPPORT_FRAME_H
#define SUPPORT_FRAME_H

enum frame_moment {
    AT_START,
    AT_TELLING_STEP, /* the first broken rule, else the middle note, else half way */
    AT_END,
    AT_EVERY_STEP, /* as AT_END, after the frame of each step on the way */
};

struct frame_case {
    const char *name;
    const char *arguments; /* as after `h2oviz --paused`, split at spaces */
    int columns, rows;
    enum frame_moment moment;
    /* Pressed at that moment, each after the last has had its effect; may be NULL. A key is a
     * character or one of <Enter> <Esc> <Tab> <Up> <Down> <Left> <Right> <Home> <End>
     * <PgUp> <PgDn>.
     * <Wait> lets the open panel's search finish. <Frame> adds the screen, and a form feed, to the
     * result. After e, <Edit>old<To>new<Save> stands in for the editor. */
    const char *keys;
    const char *terminal; /* a terminfo name; NULL for one with 256 colours */
};

/* A heading and then the frame as cells_describe() gives it, for the caller to free. */
char *frame_render(const struct frame_case *wanted);

#endif
