#include "cli/submissions.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "program/loader/solution.h"

enum { DEEPEST = 8 };

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

static void add(struct submissions *list, const char *path)
{
    list->paths = (char **)memory_reserve((void *)list->paths, &list->capacity, list->count + 1,
                                          sizeof *list->paths);
    list->paths[list->count++] = memory_string(path);
}

/* Whether there were any. */
static bool add_files(struct submissions *list, const char *folder)
{
    const size_t before = list->count;
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = file_join(folder, entries[i]->d_name);
        if (solution_is_file(path) && file_is_regular(path))
            add(list, path);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return list->count > before;
}

/* An archive or a project puts a student's file further down, so a folder with no file of its own
 * is searched `depth` levels more. A student who has none anywhere must not go unnoticed. */
static void add_subfolders(struct submissions *list, const char *folder, int depth)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = file_join(folder, entries[i]->d_name);
        const bool nested = depth && depth < DEEPEST;
        const size_t before = list->count;
        struct stat status;
        /* A link inside a submission may lead to another's. */
        const bool is_folder =
            (nested ? lstat : stat)(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (is_folder && !add_files(list, path) && depth > 1)
            add_subfolders(list, path, depth - 1);
        if (is_folder && depth == DEEPEST && list->count == before) {
            text_print(stderr, path);
            fputs(": has no C, C++, Python or Java file, so it is left out\n", stderr);
        }
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
}

static int by_path(const void *left, const void *right)
{
    return strcoll(*(char *const *)left, *(char *const *)right);
}

struct submissions submissions_list(char *const *operands, int count)
{
    struct submissions list = { 0 };
    for (int i = 0; i < count; i++) {
        const size_t before = list.count;
        /* Beside source files, a folder may well be a build's and no student's. */
        add_subfolders(&list, operands[i], add_files(&list, operands[i]) ? 0 : DEEPEST);
        if (list.count == before)
            add(&list, operands[i]);
        qsort((void *)(list.paths + before), list.count - before, sizeof *list.paths, by_path);
    }
    return list;
}

void submissions_free(const struct submissions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free((void *)list->paths);
}
