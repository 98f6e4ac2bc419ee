#include "ui/workbench/sources.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

/* A header that includes itself through ".." has ever new names, so there must be a limit. */
enum { MOST_FILES = 200, LARGEST_FILE = 16 << 20 };

static void add_file(struct sources *sources, const char *path, struct watch *watch)
{
    for (size_t i = 0; i < sources->count; i++)
        if (strcmp(sources->files[i].path, path) == 0)
            return;
    if (sources->count == MOST_FILES)
        return;
    if (watch)
        watch_add(watch, path);
    sources->files = memory_reserve(sources->files, &sources->capacity, sources->count + 1,
                                    sizeof *sources->files);
    size_t size;
    struct error ignored;
    sources->files[sources->count++] = (struct source_file){
        memory_string(path),
        file_is_regular(path) ? file_read(path, LARGEST_FILE, &size, &ignored) : NULL,
    };
}

static void add_beside(struct sources *sources, const char *neighbour, const char *name,
                       struct watch *watch)
{
    char *copy = memory_string(neighbour);
    char *path = *name == '/' ? memory_string(name) : file_join(dirname(copy), name);
    add_file(sources, path, watch);
    free(path);
    free(copy);
}

/* The compiler looks beside the file that includes a header, and then beside the solution. */
void sources_add(struct sources *sources, const char *path, struct watch *watch)
{
    size_t next = sources->count;
    for (add_file(sources, path, watch); next < sources->count; next++) {
        const struct source_file file = sources->files[next];
        for (const char *at = file.text; at && (at = strchr(at, '#')); at++) {
            char line[512], name[sizeof line];
            snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\r\n"), at);
            if (sscanf(line, "# include \"%511[^\"]", name) != 1)
                continue;
            add_beside(sources, file.path, name, watch);
            add_beside(sources, path, name, watch);
        }
    }
}

bool sources_same(const struct sources *a, const struct sources *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        const char *one = a->files[i].text, *other = b->files[i].text;
        same = one && other ? strcmp(one, other) == 0 : one == other;
    }
    return same;
}

void sources_clear(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->files[i].path);
        free(sources->files[i].text);
    }
    free(sources->files);
    *sources = (struct sources){ .count = 0 };
}
