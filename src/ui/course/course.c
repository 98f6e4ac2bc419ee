#include "ui/course/course.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/scenario/lessons.h"
#include "strategies/catalog.h"

static struct course *course_new(int most)
{
    struct course *course = memory_new(1, sizeof *course);
    course->lessons = memory_new((size_t)most, sizeof *course->lessons);
    return course;
}

struct course *course_bundled(void)
{
    const size_t count = lesson_count() + challenge_count();
    struct course *course = course_new((int)count);
    course->challenges = (int)challenge_count();
    for (size_t i = 0; i < count; i++) {
        const struct lesson lesson = lesson_at(i);
        course->lessons[course->count++] = (struct course_lesson){
            .origin = memory_string(lesson.name),
            .key = memory_string(lesson.name),
        };
    }
    return course;
}

bool course_is_scenario_file(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

/* Editors' backups either are hidden (.#a.yaml, ._a.yaml) or end otherwise (a.yaml~, #a.yaml#). */
static int is_scenario_name(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && course_is_scenario_file(entry->d_name);
}

/* Numbers by value, and letters in any case. versionsort() would put 010 before 09 and Z before a.
 */
static int natural_order(const struct dirent **first, const struct dirent **second)
{
    const char *a = (*first)->d_name, *b = (*second)->d_name;
    while (*a && *b) {
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            char *a_end, *b_end;
            const unsigned long long x = strtoull(a, &a_end, 10), y = strtoull(b, &b_end, 10);
            if (x != y)
                return x < y ? -1 : 1;
            a = a_end;
            b = b_end;
            continue;
        }
        /* The dot goes first, so that 2.yaml comes before 2-more.yaml. */
        const int x = *a == '.' ? 0 : tolower((unsigned char)*a);
        const int y = *b == '.' ? 0 : tolower((unsigned char)*b);
        if (x != y)
            return x - y;
        a++;
        b++;
    }
    return strcmp((*first)->d_name, (*second)->d_name);
}

static char *cleaned(char *text)
{
    text_clean(text);
    return text;
}

/* A dangling link stays in the list, so that its error is seen. */
static void add_file(struct course *course, const char *folder, const char *absolute,
                     const char *name)
{
    char *path = file_join(folder, name);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        free(path);
        return;
    }
    course->lessons[course->count++] = (struct course_lesson){
        .origin = cleaned(memory_string(path)),
        .path = path,
        .key = cleaned(file_join(absolute, name)),
    };
}

struct course *course_of_folder(const char *folder, struct error *error)
{
    char absolute[PATH_MAX];
    struct dirent **entries = NULL;
    const int count = realpath(folder, absolute)
                          ? scandir(folder, &entries, is_scenario_name, natural_order)
                          : -1;
    if (count < 0) {
        error_set(error, "cannot read %s: %s", folder, strerror(errno));
        return NULL;
    }
    struct course *course = course_new(count);
    course->folder = cleaned(memory_string(folder));
    for (int i = 0; i < count; i++) {
        add_file(course, folder, absolute, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    if (course->count)
        return course;
    error_set(error,
              "%s has no scenarios: a course is a folder of .yaml or .yml files. To work on a "
              "solution, name its file; to mark a folder, use h2oviz verify",
              folder);
    course_free(course);
    return NULL;
}

void course_free(struct course *course)
{
    if (!course)
        return;
    for (int i = 0; i < course->count; i++) {
        free(course->lessons[i].origin);
        free(course->lessons[i].path);
        free(course->lessons[i].key);
    }
    free(course->lessons);
    free(course->folder);
    free(course);
}

bool course_names_folder(const char *operand)
{
    struct lesson lesson;
    struct error unused;
    return strcmp(operand, "-") != 0 && file_is_folder(operand) &&
           (strchr(operand, '/') || !lesson_find(operand, &lesson, &unused));
}

struct scenario *course_load(const struct course *course, int index, struct error *error)
{
    const struct strategy_names known = catalog_names();
    if (course->folder)
        return scenario_load(course->lessons[index].path, NULL, known.names, error);
    const struct lesson lesson = lesson_at((size_t)index);
    return scenario_of_lesson(&lesson, NULL, known.names, error);
}

int course_find(const struct course *course, const struct scenario *scenario)
{
    for (int i = 0; i < course->count; i++)
        if (strcmp(course->lessons[i].origin, scenario->origin) == 0)
            return i;
    return NO_LESSON;
}
