#include "cli/submissions.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "program/loader/solution.h"

static void add(struct submissions *list, const char *path)
{
    list->paths = (char **)memory_reserve((void *)list->paths, &list->capacity, list->count + 1,
                                          sizeof *list->paths);
    list->paths[list->count++] = memory_string(path);
}

static void add_folder(struct submissions *list, const char *folder, bool descends)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = file_join(folder, entries[i]->d_name);
        const bool hidden = *entries[i]->d_name == '.';
        if (!hidden && solution_is_file(path) && file_is_regular(path))
            add(list, path);
        else if (!hidden && descends)
            add_folder(list, path, false);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
}

struct submissions submissions_list(char *const *operands, int count)
{
    struct submissions list = { 0 };
    for (int i = 0; i < count; i++) {
        const size_t before = list.count;
        add_folder(&list, operands[i], true);
        if (list.count == before)
            add(&list, operands[i]);
    }
    return list;
}

void submissions_free(const struct submissions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free((void *)list->paths);
}
