/* h2oviz on a real terminal: a job of a small shell in a tmux pane.
 * Every wait blocks on the pane's output. Patterns are as in test.h. */
#ifndef SUPPORT_TERMINAL_H
#define SUPPORT_TERMINAL_H

#include "support/test.h"
#include "support/tmux.h"

struct launch {
    const char *const *arguments;
    const char *const *environment; /* NAME=VALUE */
    int columns, rows;              /* 80 by 24 if left out */
};

struct terminal {
    char *folder; /* temporary; the program runs in it */
    char *screen; /* the latest capture */
    struct tmux tmux;
};

/* A cmocka fixture whose state is a terminal. A sanitizer's report fails the teardown. */
int terminal_setup(void **state);
int terminal_teardown(void **state);
#define TERMINAL_TEST(test) cmocka_unit_test_setup_teardown(test, terminal_setup, terminal_teardown)

/* Returns the terminal once the program has been started, which may be before its first frame. */
struct terminal *terminal_launch(void **state, struct launch launch);
#define LAUNCH(state, ...) terminal_launch(state, (struct launch){ .arguments = LIST(__VA_ARGS__) })

/* Keys by their tmux names, between spaces: "n Right C-z". */
void terminal_press(struct terminal *terminal, const char *keys);
void terminal_repeat(struct terminal *terminal, const char *key, int times);

/* Returns once the program has been sent SIGWINCH. */
void terminal_resize(struct terminal *terminal, int columns, int rows);

/* Block until the screen shows the pattern, or no longer does. */
void terminal_await(struct terminal *terminal, const char *pattern);
void terminal_await_gone(struct terminal *terminal, const char *pattern);

/* Block until both show the same text in the same colours. */
void terminal_await_same(struct terminal *one, struct terminal *other);

/* The screen with the escape sequences for its colours; valid until the next call. */
const char *terminal_styled(struct terminal *terminal);

/* Call these once the program has printed something. The text is the caller's to free. */
pid_t terminal_program(const struct terminal *terminal);
char *terminal_errors(const struct terminal *terminal);

/* Block until the program has stopped or ended with this status, as a shell gives it, and check
 * that it left the terminal as it found it. Enter resumes a stopped program. */
void terminal_await_shell(struct terminal *terminal, int status);

/* Press q, and expect status 0. */
void terminal_quit(struct terminal *terminal);

#endif
