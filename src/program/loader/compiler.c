#include "program/loader/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

/* In a process group of its own, so that cc1, as and ld can be killed with it. Returns an errno. */
static int start(const struct compiler *compiler, const struct tool *tool, char *const *command,
                 int output, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (tool->output_file) {
        posix_spawn_file_actions_addchdir_np(&actions, compiler->folder.path);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, tool->output_file,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    char tmpdir[sizeof compiler->folder.path + sizeof "TMPDIR="];
    snprintf(tmpdir, sizeof tmpdir, "TMPDIR=%s", compiler->folder.path);
    char **environment = environment_with(tmpdir, tool->output_file != NULL);
    /* On this thread, a signal waits until its handler can find the new process. If the program
     * ends first, through SIGKILL or another thread, the compiler runs on without its folder. */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    const int failure = posix_spawnp(pid, command[0], &actions, &attributes, command, environment);
    if (!failure) {
        temporary_set_writer(&compiler->folder, *pid);
        signals_track_group(*pid);
        prlimit(*pid, RLIMIT_DATA, &(struct rlimit){ MEMORY_LIMIT, MEMORY_LIMIT }, NULL);
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    free((void *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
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
    if (failure) {
        error_set(error, "cannot run the %s \"%s\": %s; %s", tool->title, command[0],
                  strerror(failure), tool->advice);
        return COMPILER_DID_NOT_RUN;
    }
    if (!finished)
        kill(-pid, SIGKILL);
    signals_forget_group(pid);
    temporary_set_writer(&compiler->folder, 0);
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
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
