#include "ui/course/exercises.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

const char *exercises_extension(const char *language, struct error *error)
{
    static const char *const names[] = { "c", "c++", "cpp", "python", "java", NULL };
    static const char *const extensions[] = { ".c", ".cpp", ".cpp", ".py", ".java" };
    const int found = names_find(names, language, "language", error);
    if (found < 0)
        return NULL;
    if (exercises_at(extensions[found], 0))
        return extensions[found];
    error_set(error, "there are no exercises in %s", names[found]);
    return NULL;
}

const struct embedded *exercises_at(const char *extension, int index)
{
    for (const struct embedded *file = embedded_exercises; file->name; file++)
        if (strcmp(strrchr(file->name, '.'), extension) == 0 && index-- == 0)
            return file;
    return NULL;
}

bool exercises_write(const char *folder, const char *extension, struct exercises_written *count,
                     struct error *error)
{
    *count = (struct exercises_written){ 0, 0 };
    bool done = file_make_folder(folder, ACCESSPERMS, error);
    const struct embedded *exercise;
    for (int i = 0; done && (exercise = exercises_at(extension, i)); i++) {
        char *path = file_join(folder, exercise->name);
        struct stat existing;
        if (lstat(path, &existing) == 0)
            count->kept++;
        else if ((done =
                      file_write(path, exercise->text, exercise->size, FILE_KEEP_EXISTING, error)))
            count->written++;
        free(path);
    }
    return done;
}

int exercises_find(const char *path)
{
    const char *name = file_base_name(path), *extension = strrchr(name, '.');
    const struct embedded *exercise;
    for (int i = 0; extension && (exercise = exercises_at(extension, i)); i++)
        if (strcmp(exercise->name, name) == 0)
            return i;
    return -1;
}

struct exercise_title exercises_title(const struct embedded *exercise)
{
    struct exercise_title title = { "" };
    sscanf(exercise->text, "%*[^:]: %63[^\n]", title.text);
    return title;
}

struct exercise_brief exercises_brief(const struct embedded *exercise)
{
    struct exercise_brief brief = { "" };
    for (const char *at = exercise->text; (at = strchr(at, '\n'));) {
        at += 1 + strspn(at + 1, " */#"); /* the margin of a comment, in any of the languages */
        const int length = (int)strcspn(at, "\n");
        if (length)
            text_append(brief.text, sizeof brief.text, "%s%.*s", *brief.text ? " " : "", length,
                        at);
        else if (*brief.text)
            break;
    }
    return brief;
}

char *exercises_usual_path(void)
{
    const char *first = exercises_at(".c", 0)->name;
    char *below = file_join("*", first);
    glob_t found;
    glob(first, 0, NULL, &found);
    glob(below, GLOB_APPEND, NULL, &found);
    char *path = found.gl_pathc ? memory_string(found.gl_pathv[0]) : file_join("exercises", first);
    globfree(&found);
    free(below);
    return path;
}

char *exercises_provide(const char *folder, const struct embedded *exercise, struct error *error)
{
    char *path = file_join(folder, exercise->name);
    struct exercises_written count;
    if (file_is_regular(path) ||
        exercises_write(folder, strrchr(exercise->name, '.'), &count, error))
        return path;
    free(path);
    return NULL;
}
