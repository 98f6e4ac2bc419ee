/* The one key table. Dispatch, the key bar and help all read it. */
#ifndef UI_TUI_KEYS_H
#define UI_TUI_KEYS_H

#include <stddef.h>

/* A key is a character's code point, or SPECIAL() of a curses key code. */
#define SPECIAL(code) (-(code))

enum { KEY_NONE = 0, KEY_CLEAR_LINE = 21, KEY_ESCAPE = 27, KEY_RUBOUT = 127 };

enum action {
    ACTION_NONE,
    ACTION_PLAY,
    ACTION_NEXT_ARRIVAL,
    ACTION_PREVIOUS_ARRIVAL,
    ACTION_PAGE,
    ACTION_LESSON,
    ACTION_STEP,
    ACTION_JUMP,
    ACTION_ADD_SYMBOL,
    ACTION_ADD_NTH,
    ACTION_SPEED,
    ACTION_DELAYS,
    ACTION_PICK_THREAD,
    ACTION_STEP_THREAD,
    ACTION_GOAL,
    ACTION_HINT,
    ACTION_SCROLL,
    ACTION_ENLARGE,
    ACTION_STRATEGIES,
    ACTION_COMPARE,
    ACTION_LESSONS,
    ACTION_RESTART,
    ACTION_EDIT,
    ACTION_VERIFY,
    ACTION_TIMELINE,
    ACTION_SHUT_DOWN,
    ACTION_SAVE,
    ACTION_HELP,
    ACTION_DISMISS,
    ACTION_QUIT,
    ACTION_COUNT,
};

struct binding {
    enum action action;
    int keys[10]; /* where a row has two directions they alternate, back first */
    const char *label, *help;
    const char *bar_label, *bar_word;
    int bar_rank; /* a narrow key bar keeps the lowest; 0 is off it, unless key_bar.c says otherwise
                   */
};

struct key_match {
    enum action action;
    int which; /* the key's index in its row */
};

/* Ends with ACTION_NONE. */
extern const struct binding bindings[];

struct key_match keys_lookup(int key);

#endif
