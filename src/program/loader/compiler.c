#include "program/loader/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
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
#include "base/memory.h"

enum { PATIENCE_SECONDS = 30, OUTPUT_LIMIT = 16 * 1024 };
static const rlim_t MEMORY_LIMIT = (rlim_t)2 << 30;

/* NULL-terminated; it owns its strings. */
struct words {
    char **items;
    size_t count, capacity;
};

static void add(struct words *words, const char *text, size_t length)
{
    words->items = memory_reserve(words->items, &words->capacity, words->count + 2, sizeof(char *));
    words->items[words->count++] = memory_checked(strndup(text, length));
}

static void add_split(struct words *words, const char *text)
{
    while (*(text += strspn(text, " "))) {
        add(words, text, strcspn(text, " "));
        text += strcspn(text, " ");
    }
}

static void add_all(struct words *words, const char *const *list)
{
    for (; *list; list++)
        add(words, *list, strlen(*list));
}

static void words_free(const struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
}

bool tool_open(struct tool *tool, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] == '/' ? parent : "/tmp";
    snprintf(tool->folder, sizeof tool->folder, "%s/h2oviz-XXXXXX", parent);
    tool->deadline = clock_now() + PATIENCE_SECONDS * INT64_C(1000000);
    return mkdtemp(tool->folder) ||
           error_limit(error, "cannot make a folder in %s: %s", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void tool_close(const struct tool *tool)
{
    nftw(tool->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

struct tool_path tool_file(const struct tool *tool, const char *name)
{
    struct tool_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", tool->folder, name);
    return path;
}

/* Its messages are read here, so they are in English. Its own files go where ours do. */
static struct words environment_for(const struct tool *tool)
{
    char temporary[sizeof tool->folder + sizeof "TMPDIR="];
    snprintf(temporary, sizeof temporary, "TMPDIR=%s", tool->folder);
    struct words words = { 0 };
    add_all(&words, (const char *const[]){ "LC_ALL=C", temporary, NULL });
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "LC_ALL=", 7) != 0 && strncmp(*entry, "TMPDIR=", 7) != 0)
            add(&words, *entry, strlen(*entry));
    return words;
}

/* In a process group of its own, so that its passes can be ended with it. Returns an errno. */
static int start(const struct tool *tool, char *const *command, int output, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const struct words environment = environment_for(tool);
    const int failure =
        posix_spawnp(pid, command[0], &actions, &attributes, command, environment.items);
    if (!failure)
        prlimit(*pid, RLIMIT_DATA, &(struct rlimit){ MEMORY_LIMIT, MEMORY_LIMIT }, NULL);
    words_free(&environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Keep the start of what it prints. False if time runs out first. */
static bool listen_to(const struct tool *tool, int descriptor, char *output)
{
    size_t used = 0;
    for (int64_t left; (left = tool->deadline - clock_now()) > 0;) {
        if (!child_readable(descriptor, left))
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

static enum tool_result run(const struct tool *tool, char *const *command, char *output,
                            struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_limit(error, "cannot start the C compiler: %s", strerror(errno));
        return TOOL_BROKE;
    }
    pid_t pid = 0;
    const int failure = start(tool, command, ends[1], &pid);
    close(ends[1]);
    const bool finished = !failure && listen_to(tool, ends[0], output);
    close(ends[0]);
    if (failure) {
        error_set(error, "cannot run the C compiler \"%s\": %s; install gcc or clang, or set CC",
                  command[0], strerror(failure));
        return TOOL_BROKE;
    }
    if (!finished)
        kill(-pid, SIGKILL);
    int status = -1;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (finished)
        return status == 0 ? TOOL_SUCCEEDED : TOOL_COMPLAINED;
    error_limit(error, "the compiler did not finish in %d seconds", PATIENCE_SECONDS);
    return TOOL_BROKE;
}

enum tool_result tool_run(const struct tool *tool, const char *options,
                          const char *const *arguments, char **output, struct error *error)
{
    struct words command = { 0 };
    const char *chosen = getenv("CC");
    add_split(&command, chosen ? chosen : "");
    if (command.count == 0)
        add(&command, "cc", 2);
    add_split(&command, options);
    add_all(&command, arguments);
    *output = memory_new(OUTPUT_LIMIT + 1, 1);
    const enum tool_result result = run(tool, command.items, *output, error);
    words_free(&command);
    return result;
}
