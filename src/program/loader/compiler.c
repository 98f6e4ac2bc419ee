#include "program/loader/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/duration.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/signals.h"
#include "base/text.h"

enum { TIMEOUT_SECONDS = 30, OUTPUT_LIMIT = 16 * 1024, POLL_INTERVAL = 100 * MILLISECOND };
static const rlim_t MEMORY_LIMIT = (rlim_t)2 << 30;

struct tool {
    const char *title, *advice; /* for when it cannot be run */
    const char *output_file;    /* if not NULL, it runs in the folder and this takes its stdout */
};

bool compiler_open(struct compiler *compiler, struct error *error)
{
    compiler->deadline = clock_now() + TIMEOUT_SECONDS * INT64_C(1000000);
    compiler->interruptible = !signals_interrupted();
    return temporary_open(&compiler->folder, error);
}

void compiler_close(struct compiler *compiler)
{
    temporary_close(&compiler->folder);
}

struct compiler_path compiler_file(const struct compiler *compiler, const char *name)
{
    struct compiler_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", compiler->folder.path, name);
    return path;
}

bool compiler_write(const struct compiler *compiler, const char *name, const char *text,
                    struct error *error)
{
    return file_write_temporary(compiler_file(compiler, name).text, text, error);
}

/* The locale is C because the compiler's messages are searched for English words, but with UTF-8
 * for javac, which names files after classes. TMPDIR is the folder that will be removed. The caller
 * frees the array, which borrows its strings. */
static char **environment_with(char *tmpdir, bool unicode)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **entries = (char **)memory_new(count + 3, sizeof *entries), **end = entries;
    *end++ = unicode ? "LC_ALL=C.UTF-8" : "LC_ALL=C";
    *end++ = tmpdir;
    for (char **entry = environ; *entry; entry++)
        if (!text_starts_with(*entry, "LC_ALL=") && !text_starts_with(*entry, "TMPDIR="))
            *end++ = *entry;
    return entries;
}

/* No handler of ours may run in the new process, nor may a signal that was meant for this one. */
static void reset_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        if (signal(number, SIG_IGN) != SIG_IGN)
            signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static bool redirect(int from, int to)
{
    return from >= 0 && dup2(from, to) >= 0 && fcntl(to, F_SETFD, 0) == 0;
}

/* In the new process. Returns an errno if it cannot become the command. */
static int become(const struct compiler *compiler, const struct tool *tool, char *const *command,
                  char *const *environment, int output)
{
    if (!redirect(output, STDOUT_FILENO) || !redirect(output, STDERR_FILENO) ||
        !redirect(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO))
        return errno;
    if (tool->output_file &&
        (chdir(compiler->folder.path) != 0 ||
         !redirect(open(tool->output_file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
                   STDOUT_FILENO)))
        return errno;
    reset_signals();
    /* Last, since this copy of the program may hold more already. */
    setrlimit(RLIMIT_DATA, &(struct rlimit){ MEMORY_LIMIT, MEMORY_LIMIT });
    execvpe(command[0], command, environment);
    return errno;
}

/* Let the new process run, once whatever ends or stops this program can find it. It leads a group,
 * so that cc1, as and ld are killed with it. Returns an errno. */
static int release(const struct compiler *compiler, pid_t pid, int socket)
{
    setpgid(pid, pid);
    signals_track_group(pid);
    int failure = 0;
    if (!temporary_set_writer(&compiler->folder, pid) || !child_send(socket, "", 1))
        return errno;
    return child_receive(socket, &failure, sizeof failure) ? failure : 0;
}

/* Returns an errno. A positive *pid must be reaped even then. This is not posix_spawn(), whose
 * process would run on if this program were killed before it had recorded the pid. */
static int start(const struct compiler *compiler, const struct tool *tool, char *const *command,
                 int output, pid_t *pid)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    char tmpdir[sizeof compiler->folder.path + sizeof "TMPDIR="];
    snprintf(tmpdir, sizeof tmpdir, "TMPDIR=%s", compiler->folder.path);
    char **environment = environment_with(tmpdir, tool->output_file != NULL);
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    *pid = fork();
    if (*pid == 0) {
        close(ends[0]);
        char go;
        if (child_receive(ends[1], &go, 1))
            child_send(ends[1], &(int){ become(compiler, tool, command, environment, output) },
                       sizeof(int));
        _exit(0);
    }
    int failure = *pid < 0 ? errno : 0;
    close(ends[1]);
    if (!failure)
        failure = release(compiler, *pid, ends[0]);
    close(ends[0]);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    free((void *)environment);
    return failure;
}

/* Returns its wait status. */
static int reap(const struct compiler *compiler, pid_t pid, bool finished)
{
    if (!finished)
        kill(-pid, SIGKILL);
    signals_forget_group(pid);
    temporary_set_writer(&compiler->folder, 0);
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static bool is_interrupted(const struct compiler *compiler)
{
    return compiler->interruptible && signals_interrupted();
}

/* Keep the start of what it prints. False if time runs out first, or the program is interrupted. */
static bool read_output(const struct compiler *compiler, int descriptor, char *output)
{
    size_t used = 0;
    while (clock_now() < compiler->deadline && !is_interrupted(compiler)) {
        if (!child_readable(descriptor, POLL_INTERVAL))
            continue;
        char excess[4096];
        const bool full = used == OUTPUT_LIMIT;
        const ssize_t got = full ? read(descriptor, excess, sizeof excess)
                                 : read(descriptor, output + used, OUTPUT_LIMIT - used);
        if (got == 0)
            return true;
        used += got > 0 && !full ? (size_t)got : 0;
    }
    return false;
}

static enum compiler_result run(const struct compiler *compiler, const struct tool *tool,
                                char *const *command, char *output, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_limit(error, "cannot start the %s: %s", tool->title, strerror(errno));
        return COMPILER_DID_NOT_RUN;
    }
    pid_t pid = 0;
    const int failure = start(compiler, tool, command, ends[1], &pid);
    close(ends[1]);
    const bool finished = !failure && read_output(compiler, ends[0], output);
    close(ends[0]);
    const int status = pid > 0 ? reap(compiler, pid, finished) : -1;
    if (failure) {
        error_set(error, "cannot run the %s \"%s\": %s; %s", tool->title, command[0],
                  strerror(failure), tool->advice);
        return COMPILER_DID_NOT_RUN;
    }
    if (finished)
        return status == 0 ? COMPILER_SUCCEEDED : COMPILER_REJECTED;
    if (is_interrupted(compiler))
        error_limit(error, "interrupted while it was being compiled");
    else
        error_limit(error, "the compiler did not finish in %d seconds", TIMEOUT_SECONDS);
    return COMPILER_DID_NOT_RUN;
}

/* Takes the line. */
static enum compiler_result run_line(const struct compiler *compiler, const struct tool *tool,
                                     char *line, const char *const *arguments, char **output,
                                     struct error *error)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    char **command = (char **)memory_new(strlen(memory_checked(line)) + count + 1, sizeof *command),
         **end = command;
    for (char *rest = NULL, *word = strtok_r(line, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest))
        *end++ = word;
    memcpy((void *)end, (const void *)arguments, count * sizeof *end);
    *output = memory_new(OUTPUT_LIMIT + 1, 1);
    const enum compiler_result result = run(compiler, tool, command, *output, error);
    free((void *)command);
    free(line);
    return result;
}

enum compiler_result compiler_run(const struct compiler *compiler, const char *options,
                                  const char *const *arguments, char **output, struct error *error)
{
    static const struct tool cc = { "C compiler", "install gcc or clang, or set CC", NULL };
    static const struct tool cxx = { "C++ compiler", "install the package g++, or set CXX", NULL };
    const char *chosen = getenv(compiler->cpp ? "CXX" : "CC"),
               *usual = compiler->cpp ? "c++" : "cc";
    char *line = NULL;
    if (asprintf(&line, "%s %s", chosen && chosen[strspn(chosen, " ")] ? chosen : usual, options) <
        0)
        line = NULL;
    return run_line(compiler, compiler->cpp ? &cxx : &cc, line, arguments, output, error);
}

enum compiler_result compiler_run_inside(const struct compiler *compiler, const char *line,
                                         const char *output_file, const char *advice,
                                         char **messages, struct error *error)
{
    return run_line(compiler, &(struct tool){ "program", advice, output_file }, memory_string(line),
                    (const char *const[]){ NULL }, messages, error);
}
