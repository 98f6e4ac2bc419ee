#include "base/container.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

enum { FILE_LIMIT = 1 << 16 };

/* Version 1 spells "no limit" as a number near 2^63. */
static const uint64_t UNLIMITED = UINT64_C(1) << 62;

static const struct hierarchy {
    const char *line; /* what comes before the group's path in /proc/self/cgroup */
    const char *mount, *limit_file;
    const char *held[2]; /* in memory.stat: what the kernel cannot take back */
} hierarchies[] = {
    { "0::", "sys/fs/cgroup", "memory.max", { "anon ", "shmem " } },
    { ":memory:",
      "sys/fs/cgroup/memory",
      "memory.limit_in_bytes",
      { "total_rss ", "total_shmem " } },
};

static char *read_in(const char *folder, const char *name)
{
    char *path = file_join(folder, name);
    size_t size;
    struct error ignored;
    char *text = file_read(path, FILE_LIMIT, &size, &ignored);
    free(path);
    return text;
}

static size_t statistic(const char *text, const char *key)
{
    for (const char *at = text; at && (at = strstr(at, key)); at++)
        if (at == text || at[-1] == '\n')
            return strtoull(at + strlen(key), NULL, 10);
    return 0;
}

static void heed_group(const char *folder, const struct hierarchy *hierarchy,
                       struct container_memory *memory)
{
    char *text = read_in(folder, hierarchy->limit_file);
    const size_t limit = text ? strtoull(text, NULL, 10) : 0; /* "max" is 0 too */
    free(text);
    if (limit == 0 || limit >= UNLIMITED)
        return;
    text = read_in(folder, "memory.stat");
    const size_t held = statistic(text, hierarchy->held[0]) + statistic(text, hierarchy->held[1]);
    free(text);
    const size_t spare = held < limit ? limit - held : 0;
    memory->limit = limit < memory->limit ? limit : memory->limit;
    memory->spare = spare < memory->spare ? spare : memory->spare;
}

/* Every group above this one limits it too. A container may be told the host's path for its group
 * and yet have that group mounted as the top, which this walk also reaches. */
static void heed_hierarchy(const char *root, const char *groups, const struct hierarchy *hierarchy,
                           struct container_memory *memory)
{
    const char *path = strstr(groups, hierarchy->line);
    if (!path)
        return;
    path += strlen(hierarchy->line);
    for (size_t length = strcspn(path, "\n") + 1; length-- > 0;) {
        if (path[length] != '/' && path[length] != '\n')
            continue;
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s%.*s", root, hierarchy->mount, (int)length, path);
        heed_group(folder, hierarchy, memory);
    }
}

struct container_memory container_memory(const char *root)
{
    struct container_memory memory = { SIZE_MAX, SIZE_MAX };
    root = root ? root : "/";
    char *groups = read_in(root, "proc/self/cgroup");
    for (size_t i = 0; groups && i < ARRAY_LEN(hierarchies); i++)
        heed_hierarchy(root, groups, &hierarchies[i], &memory);
    free(groups);
    return memory;
}
