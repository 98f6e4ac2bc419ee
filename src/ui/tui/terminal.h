/* The real terminal: taking it, waiting on it, and giving it back however the program ends. */
#ifndef UI_TUI_TERMINAL_H
#define UI_TUI_TERMINAL_H

#include <curses.h>
#include <signal.h>

#include "base/error.h"
#include "ui/tui/mouse.h"

enum { MOUSE_EVENTS_AT_ONCE = 16, AWAITED_DESCRIPTORS = 3 };

struct terminal {
    SCREEN *screen;
    FILE *input;
    sigset_t usual_mask;
    bool unicode;
};

/* Makes stdscr the terminal's. One terminal may be open at a time. */
bool terminal_open(struct terminal *terminal, struct error *error);
void terminal_close(struct terminal *terminal);

/* Send stdscr to the terminal. */
void terminal_refresh(void);

/* Sleep until a key, a resize, news on one of `descriptors` (but any that is -1) or for `micros`
 * (for ever if it is negative). False once the terminal has hung up or a signal has asked the
 * program to end. */
bool terminal_wait(const struct terminal *terminal, const int descriptors[AWAITED_DESCRIPTORS],
                   int64_t micros);

/* Lend the terminal to a shell command until it ends. Returns its status, as a shell gives it. */
int terminal_lend(const struct terminal *terminal, const char *command);

/* The next key typed, as keys.h numbers them; KEY_NONE if there is none yet. */
int terminal_key(void);

/* After SPECIAL(KEY_MOUSE): the clicks and turns of the wheel, oldest first. Returns how many. */
int terminal_mouse(struct mouse_event events[MOUSE_EVENTS_AT_ONCE]);

#endif
