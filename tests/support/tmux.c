#include "support/tmux.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/text.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

enum { MAX_SERVERS = 2 };

static const char configuration[] = "set -g default-terminal tmux-256color\n"
                                    "set -g default-shell /bin/sh\n"
                                    "set -g exit-unattached on\n"
                                    "set -g status off\n";

/* Takes no more than the line from the socket, so that poll() sees whatever follows it. */
static char *read_line(struct tmux tmux)
{
    char *line, block[BUFSIZ];
    size_t size;
    const char *end = NULL;
    FILE *stream = open_memstream(&line, &size);

    REQUIRE(stream);
    while (!end) {
        ssize_t length = recv(tmux.socket, block, sizeof block, MSG_PEEK);
        if (length <= 0)
            test_fail("tmux has stopped answering");
        end = memchr(block, '\n', (size_t)length);
        length = recv(tmux.socket, block, (size_t)(end ? end + 1 - block : length), 0);
        REQUIRE(length > 0);
        fwrite(block, 1, (size_t)length, stream);
    }
    REQUIRE(fclose(stream) == 0);
    return line;
}

/* A reply stands between %begin and %end or %error; notifications come only outside one. */
static char *read_reply(struct tmux tmux)
{
    char *reply, *line;
    size_t size;
    FILE *stream = open_memstream(&reply, &size);

    REQUIRE(stream);
    while (!text_starts_with(line = read_line(tmux), "%begin "))
        free(line);
    free(line);
    while (!text_starts_with(line = read_line(tmux), "%end ") &&
           !text_starts_with(line, "%error ")) {
        fputs(line, stream);
        free(line);
    }
    REQUIRE(fclose(stream) == 0);
    if (text_starts_with(line, "%error "))
        test_fail("tmux: %s", reply);
    free(line);
    return reply;
}

struct tmux tmux_start(const char *folder, int columns, int rows, const char *const *command,
                       const char *const *arguments)
{
    const struct timeval deadline = { .tv_sec = DEADLINE_MS / 1000 };
    int ends[2];

    scratch_write(folder, "tmux.conf", configuration);
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    REQUIRE(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &deadline, sizeof deadline) == 0);

    struct tmux tmux = { .client = fork(), .socket = ends[0] };
    REQUIRE(tmux.client >= 0);
    if (tmux.client == 0) {
        const char *const *start =
            LIST("tmux", "-S", "tmux.socket", "-f", "tmux.conf", "-u", "-C", "new-session", "-x",
                 test_format("%d", columns), "-y", test_format("%d", rows));

        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        process_become(test_join(start, command, arguments), NULL, folder);
    }
    close(ends[1]);
    free(read_reply(tmux));
    return tmux;
}

void tmux_stop(struct tmux tmux)
{
    char ignored[BUFSIZ];

    /* At the end of its input the client detaches, and the server exits with it. */
    shutdown(tmux.socket, SHUT_WR);
    while (read(tmux.socket, ignored, sizeof ignored) > 0)
        continue;
    close(tmux.socket);
    process_wait(tmux.client);
}

char *tmux_ask(struct tmux tmux, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = vdprintf(tmux.socket, format, arguments);
    va_end(arguments);
    REQUIRE(length > 0 && write(tmux.socket, "\n", 1) == 1);
    return read_reply(tmux);
}

bool tmux_await_output(const struct tmux *servers, size_t count, int timeout_ms)
{
    struct pollfd sockets[MAX_SERVERS];

    assert_in_range(count, 1, MAX_SERVERS);
    for (size_t i = 0; i < count; i++)
        sockets[i] = (struct pollfd){ .fd = servers[i].socket, .events = POLLIN };
    return timeout_ms > 0 && poll(sockets, count, timeout_ms) > 0;
}
