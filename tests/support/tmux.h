/* A private tmux server with one pane, driven in control mode. It ends with the test program. */
#ifndef SUPPORT_TMUX_H
#define SUPPORT_TMUX_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct tmux {
    pid_t client;
    int socket; /* the client's standard input and output */
};

/* The pane runs `command`, then `arguments`, in `folder`, which also gets tmux's own files. */
struct tmux tmux_start(const char *folder, int columns, int rows, const char *const *command,
                       const char *const *arguments);
void tmux_stop(struct tmux tmux);

/* Run a tmux command; its reply is the caller's to free. */
char *tmux_ask(struct tmux tmux, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Block until a pane has printed something since its server's last reply; false on a time-out. */
bool tmux_await_output(const struct tmux *servers, size_t count, int timeout_ms);

#endif
