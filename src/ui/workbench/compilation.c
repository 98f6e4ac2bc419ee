#include "ui/workbench/compilation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spawn.h"

/* As much as the main thread has, where the other commands compile. */
enum { STACK_SIZE = 8 << 20 };

struct compilation {
    char *paths[USERS_FILES];
    struct shape shape;
    enum solution_build build;
    pthread_t thread;
    int done;                     /* an eventfd */
    struct compiled_files result; /* the thread's, until it is joined */
};

static void *compile_files(void *argument)
{
    struct compilation *compilation = argument;
    struct compiled_files *result = &compilation->result;
    for (int i = 0; i < USERS_FILES && result->rejected == USERS_FILES; i++) {
        if (!compilation->paths[i])
            continue;
        free(result->diagnostics);
        result->diagnostics = NULL;
        result->files[i] =
            solution_prepare(compilation->paths[i], &compilation->shape, compilation->build,
                             &result->diagnostics, &result->error);
        if (!result->files[i])
            result->rejected = i;
    }
    eventfd_write(compilation->done, 1);
    return NULL;
}

static void compilation_free(struct compilation *compilation)
{
    close(compilation->done);
    for (int i = 0; i < USERS_FILES; i++)
        free(compilation->paths[i]);
    free(compilation);
}

struct compilation *compilation_start(char *const paths[USERS_FILES], const struct shape *shape,
                                      enum solution_build build, struct error *error)
{
    const int done = eventfd(0, EFD_CLOEXEC);
    if (done < 0) {
        error_limit(error, "cannot start to compile: %s", strerror(errno));
        return NULL;
    }
    struct compilation *compilation = memory_new(1, sizeof *compilation);
    *compilation = (struct compilation){
        .shape = *shape, .build = build, .done = done, .result.rejected = USERS_FILES
    };
    for (int i = 0; i < USERS_FILES; i++)
        compilation->paths[i] = memory_string(paths[i]);
    if (spawn_thread(&compilation->thread, compile_files, compilation, STACK_SIZE, error))
        return compilation;
    compilation_free(compilation);
    return NULL;
}

int compilation_descriptor(const struct compilation *compilation)
{
    return compilation->done;
}

struct compiled_files compilation_finish(struct compilation *compilation)
{
    pthread_join(compilation->thread, NULL);
    const struct compiled_files result = compilation->result;
    compilation_free(compilation);
    return result;
}

void compiled_files_free(struct compiled_files *compiled)
{
    for (int i = 0; i < USERS_FILES; i++)
        solution_free(compiled->files[i]);
    free(compiled->diagnostics);
}
