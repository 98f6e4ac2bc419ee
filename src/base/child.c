#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/memory.h"
#include "base/sanitizer.h"
#include "base/signals.h"

enum { CHILD_SOCKET = 3 };

/* A child's own children stay in its process group, and so stop when it does. */
static bool is_child;

static void detach(int socket, pid_t parent, enum child_stderr messages, int held_stderr)
{
    prctl(PR_SET_PDEATHSIG, (unsigned long)SIGKILL, 0UL, 0UL, 0UL);
    if (getppid() != parent)
        _exit(0);
    if (!is_child)
        setsid();
    is_child = true;
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    signals_leave_to_parent();

    dup2(socket, CHILD_SOCKET);
    const int nothing = open("/dev/null", O_RDWR);
    for (int stream = 0; stream <= (messages == CHILD_SILENT ? STDERR_FILENO : STDOUT_FILENO);
         stream++)
        dup2(nothing, stream);
    if (held_stderr > CHILD_SOCKET)
        dup2(held_stderr, STDERR_FILENO);
    closefrom(CHILD_SOCKET + 1);
}

bool child_start(struct child *child, void (*work)(int socket, void *context), void *context,
                 enum child_stderr messages, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_limit(error, "cannot start a child process: %s", strerror(errno));
    const int held_stderr =
        ADDRESS_SANITIZER && messages == CHILD_SILENT ? memfd_create("stderr", MFD_CLOEXEC) : -1;
    fflush(NULL);
    const pid_t parent = getpid();
    /* No handler of ours may run in the child, nor here before the child is tracked. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    *child = (struct child){ fork(), ends[0], held_stderr };
    if (child->pid == 0) {
        detach(ends[1], parent, messages, held_stderr);
        work(CHILD_SOCKET, context);
        _exit(0);
    }
    if (child->pid < 0) {
        error_limit(error, "cannot start a child process: %s", strerror(errno));
        close(ends[0]);
        if (held_stderr >= 0)
            close(held_stderr);
    } else {
        signals_track_group(child->pid);
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    close(ends[1]);
    return child->pid > 0;
}

/* AddressSanitizer also warns about healthy coroutines, so only a fatal report is passed on. */
static void release_stderr(int held, int status)
{
    enum { SANITIZER_EXIT = 1 };
    char text[4096];
    ssize_t got;
    if (WIFEXITED(status) && WEXITSTATUS(status) == SANITIZER_EXIT)
        for (off_t at = 0; (got = pread(held, text, sizeof text, at)) > 0; at += got)
            fwrite(text, 1, (size_t)got, stderr);
    close(held);
}

int child_reap(struct child *child, bool exiting)
{
    signals_forget_group(child->pid);
    if (!exiting)
        kill(child->pid, SIGKILL);
    close(child->socket);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (child->held_stderr >= 0)
        release_stderr(child->held_stderr, status);
    *child = (struct child){ 0, -1, -1 };
    return status;
}

struct child_ending child_ending(int status)
{
    struct child_ending ending = { "out of memory" };
    if (WIFSIGNALED(status))
        snprintf(ending.text, sizeof ending.text, "%s", strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != EXIT_OUT_OF_MEMORY)
        snprintf(ending.text, sizeof ending.text, "exit status %d", WEXITSTATUS(status));
    return ending;
}

int64_t child_processor_time(const struct child *child)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(child->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (int64_t)used.tv_sec * SECOND + used.tv_nsec / 1000;
}

bool child_send(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool child_receive(int socket, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(socket, (char *)data + done, size - done, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool child_readable(int descriptor, int64_t timeout)
{
    const struct timespec span = clock_span(timeout);
    return ppoll(&(struct pollfd){ descriptor, POLLIN, 0 }, 1, &span, NULL) > 0;
}
