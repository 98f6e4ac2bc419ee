#include "ui/tui/panels/completion.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "model/scenario/lessons.h"
#include "ui/course/course.h"

struct matches {
    const char *start; /* of the name, as typed */
    char common[NAME_MAX + 2];
    int count;
    FILE *list;
};

static void offer(struct matches *matches, const char *name, const char *ending)
{
    char whole[sizeof matches->common], clean[sizeof matches->common];
    snprintf(whole, sizeof whole, "%s%s", name, ending);
    memcpy(clean, whole, sizeof clean);
    text_clean(clean);
    /* A name that cannot be shown cannot be put in the prompt. */
    if (!text_starts_with(whole, matches->start) || strcmp(whole, clean) != 0 ||
        strchr(whole, '\n'))
        return;
    fprintf(matches->list, "%s%s", matches->count ? "  " : "", whole);
    if (matches->count++ == 0) {
        memcpy(matches->common, whole, sizeof whole);
        return;
    }
    size_t shared = 0;
    while (whole[shared] && whole[shared] == matches->common[shared])
        shared++;
    while (shared > 0 && text_is_continuation(whole[shared]))
        shared--;
    matches->common[shared] = '\0';
}

static void offer_files(struct matches *matches, const char *folder)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s/%s", folder, name);
        const bool wanted = (*name != '.' || *matches->start == '.') && strcmp(name, ".") != 0 &&
                            text_starts_with(name, matches->start);
        if (wanted && file_is_folder(path))
            offer(matches, name, "/");
        else if (wanted && course_is_scenario_file(name))
            offer(matches, name, "");
        free(entries[i]);
    }
    free((void *)entries);
}

char *completion_extend(char *typed, size_t size, bool lessons)
{
    char *path = typed + strspn(typed, " "), *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path;
    const char *home = text_starts_with(path, "~/") ? getenv("HOME") : NULL;
    const char *rest = home ? path + 1 : path;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%.*s.", home ? home : "", (int)(name - rest), rest);

    char *line = NULL;
    size_t length = 0;
    struct matches matches = { .start = name, .list = text_stream(&line, &length) };
    offer_files(&matches, folder);
    /* Files come first: the lessons would crowd them out. */
    if (lessons && !slash && matches.count == 0)
        for (size_t i = 0; i < lesson_count() + challenge_count(); i++)
            offer(&matches, lesson_at(i).name, "");
    if (matches.count == 0)
        fputs("No folder or scenario begins like that.", matches.list);
    fclose(matches.list);

    if (matches.count && (size_t)(name - typed) + strlen(matches.common) < size)
        memcpy(name, matches.common, strlen(matches.common) + 1);
    if (matches.count != 1)
        return line;
    free(line);
    return NULL;
}
