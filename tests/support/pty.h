/* A program on a bare 80 by 24 pseudo-terminal, for what tmux would hide: bytes and a hang-up. */
#ifndef SUPPORT_PTY_H
#define SUPPORT_PTY_H

#include <sys/types.h>

struct pty {
    pid_t program;
    int master;
};

/* Its standard error goes to the file "stderr" in `folder`, which is also its home. */
struct pty pty_start(const char *folder, const char *const *command);

void pty_press(struct pty pty, char key);

/* Read until the program has written `text`. */
void pty_await(struct pty pty, const char *text);

/* Close the terminal under the program; returns its status. */
int pty_hang_up(struct pty pty);

#endif
