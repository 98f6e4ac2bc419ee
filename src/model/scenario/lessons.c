#include "model/scenario/lessons.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"

static const char digits[] = "0123456789";

static size_t count_of(const struct embedded *files)
{
    size_t count = 0;
    while (files[count].name)
        count++;
    return count;
}

size_t lesson_count(void)
{
    return count_of(embedded_scenarios);
}

size_t challenge_count(void)
{
    return count_of(embedded_challenges);
}

/* Leaves out the file's number and its extension. */
static struct lesson named_after(const char *file)
{
    const size_t number = strspn(file, digits);
    if (number && file[number] == '-')
        file += number + 1;
    const char *extension = strrchr(file, '.');
    if (!extension || names_index((const char *[]){ ".yaml", ".yml", NULL }, extension) < 0)
        extension = strchr(file, '\0');
    struct lesson lesson = { 0 };
    snprintf(lesson.name, sizeof lesson.name, "%.*s", (int)(extension - file), file);
    return lesson;
}

struct lesson lesson_at(size_t index)
{
    const struct embedded *yaml = index < lesson_count()
                                      ? &embedded_scenarios[index]
                                      : &embedded_challenges[index - lesson_count()];
    struct lesson lesson = named_after(yaml->name);
    lesson.text = yaml->text;
    lesson.size = yaml->size;
    return lesson;
}

const struct embedded *lesson_file(const char *strategy)
{
    for (const struct embedded *file = embedded_solutions; file->name; file++) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(file->name, "."), file->name);
        if (names_index((const char *[]){ name, NULL }, strategy) == 0)
            return file;
    }
    return NULL;
}

bool lesson_find(const char *name, struct lesson *lesson, struct error *error)
{
    const size_t count = lesson_count() + challenge_count();
    struct lesson *lessons = memory_new(count, sizeof *lessons);
    const char **names = (const char **)memory_new(count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        lessons[i] = lesson_at(i);
        names[i] = lessons[i].name;
    }

    const struct lesson wanted = named_after(name);
    const int index = names_index(names, wanted.name);
    const char *nearest = names_nearest(names, wanted.name);
    if (index >= 0)
        *lesson = lessons[index];
    else if (nearest)
        error_set(error, "no file or lesson is called \"%s\"; did you mean \"%s\"?", name, nearest);
    else
        error_set(error, "no file or lesson is called \"%s\"; `h2oviz list` names the lessons",
                  name);
    free((void *)names);
    free(lessons);
    return index >= 0;
}
