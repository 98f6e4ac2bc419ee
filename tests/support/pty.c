#include "support/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <string.h>
#include <unistd.h>

#include "support/process.h"
#include "support/test.h"

enum { MAX_OUTPUT = 1 << 16 };

struct pty pty_start(const char *folder, const char *const *command)
{
    const struct winsize size = { .ws_col = 80, .ws_row = 24 };
    struct pty pty;

    pty.program = forkpty(&pty.master, NULL, NULL, &size);
    REQUIRE(pty.program >= 0);
    if (pty.program == 0) {
        dup2(creat(test_format("%s/stderr", folder), 0600), STDERR_FILENO);
        process_become(command, LIST("TERM=xterm-256color", test_format("HOME=%s", folder)),
                       folder);
    }
    REQUIRE(fcntl(pty.master, F_SETFD, FD_CLOEXEC) == 0);
    return pty;
}

void pty_press(struct pty pty, char key)
{
    REQUIRE(write(pty.master, &key, 1) == 1);
}

void pty_await(struct pty pty, const char *text)
{
    struct pollfd master = { .fd = pty.master, .events = POLLIN };
    char output[MAX_OUTPUT];
    size_t size = 0;

    do {
        ssize_t length = 0;

        if (poll(&master, 1, DEADLINE_MS) == 1)
            length = read(pty.master, output + size, sizeof output - size);
        if (length <= 0)
            test_fail("the program wrote %zu bytes without \"%s\"", size, text);
        size += (size_t)length;
    } while (!memmem(output, size, text, strlen(text)));
}

int pty_hang_up(struct pty pty)
{
    close(pty.master);
    return process_wait(pty.program);
}
