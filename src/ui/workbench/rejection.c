#include "ui/workbench/rejection.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

static int read_line_number(const char *text, const char **rest)
{
    char *end;
    const long number = strtol(text, &end, 10);
    *rest = end + strspn(end, ":0123456789");
    *rest += strspn(*rest, " ");
    return number > 0 && number <= INT32_MAX ? (int)number : 0;
}

/* Whether the message begins "PATH:LINE" for this file. A compiler may give a longer path. */
static bool take_place(struct rejection *rejection, const char *message, const char *path)
{
    const char *name = file_base_name(path), *rest = message;
    for (const char *at = message; !rejection->line && (at = strstr(at, name)); at++)
        if ((at == message || at[-1] == '/') && at[strlen(name)] == ':')
            rejection->line = read_line_number(at + strlen(name) + 1, &rest);
    if (!rejection->line)
        return false;
    const char *label = strstr(rest, "error: ");
    rejection->remark = memory_string(label ? label + strlen("error: ") : rest);
    return true;
}

static bool find_place(struct rejection *rejection, const struct sources *sources,
                       const char *message)
{
    for (size_t i = 0; i < sources->count; i++)
        if (sources->files[i].text && take_place(rejection, message, sources->files[i].path)) {
            rejection->file = i;
            return true;
        }
    return false;
}

static void find_first_error(struct rejection *rejection, const struct sources *sources,
                             const char *diagnostics)
{
    char *copy = memory_string(diagnostics);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
        if (strstr(line, "error: ") && find_place(rejection, sources, line))
            break;
    free(copy);
}

/* A long folder at the start of each line would push the message off the screen. */
static char *without_folder(const char *message, const char *path)
{
    const size_t folder = (size_t)(file_base_name(path) - path);
    char *text = memory_string(message);
    for (char *at = text; (at = strstr(at, path)); at += strlen(path + folder))
        memmove(at, at + folder, strlen(at + folder) + 1);
    return text;
}

struct rejection rejection_make(const struct sources *sources, size_t file, const char *error,
                                const char *diagnostics)
{
    const char *path = sources->files[file].path, *rest = error;
    struct rejection rejection = { .file = file,
                                   .reason = without_folder(error, path),
                                   .details =
                                       diagnostics ? without_folder(diagnostics, path) : NULL };
    text_clean(rejection.reason);
    const char *after_name = strstr(rejection.reason, ": ");
    const char *cause = after_name ? after_name + strlen(": ") : rejection.reason;
    const char *mention = strstr(cause, "line ");
    if (!find_place(&rejection, sources, error) && mention &&
        (rejection.line = read_line_number(mention + strlen("line "), &rest)))
        rejection.remark = memory_string(cause);
    if (!rejection.line)
        find_first_error(&rejection, sources, diagnostics);
    if (rejection.remark)
        text_clean(rejection.remark);
    return rejection;
}

void rejection_clear(struct rejection *rejection)
{
    free(rejection->remark);
    free(rejection->reason);
    free(rejection->details);
    *rejection = (struct rejection){ .line = 0 };
}
