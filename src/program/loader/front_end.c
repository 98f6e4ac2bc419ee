#include "program/loader/front_end.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "program/loader/compiler.h"
#include "program/loader/source.h"

enum { FORM_LIMIT = 64 << 20 };

static bool lay_out(const struct compiler *folder, const struct language *language,
                    const char *text, struct error *error)
{
    for (const struct embedded *file = language->files; file->name; file++)
        if (!compiler_write(folder, file->name, file->text, error))
            return false;
    return language->prepare ? language->prepare(folder->folder.path, text, error)
                             : compiler_write(folder, "solution.txt", text, error);
}

static void explain_rejection(const char *path, const char *text, char *messages,
                              struct error *error)
{
    text_clean(messages);
    for (size_t end = strlen(messages); end && messages[end - 1] == '\n';)
        messages[--end] = '\0';
    char *cause;
    const long line = strtol(messages, &cause, 10);
    if (source_fence(text))
        error_set(error, "%s:%d: has a Markdown fence; remove that line", path, source_fence(text));
    else if (cause == messages || !text_starts_with(cause, ": "))
        error_limit(error, "%s: the front end failed: %s", path, messages);
    else if (line)
        error_set(error, "%s:%ld%s", path, line, cause);
    else
        error_set(error, "%s%s", path, cause);
}

static struct form *translate(const struct compiler *folder, const struct language *language,
                              const char *path, const char *text, char **diagnostics,
                              struct error *error)
{
    const char *chosen = getenv(language->variable);
    char line[PATH_MAX], advice[160];
    snprintf(line, sizeof line, "%s %s", chosen && *chosen ? chosen : language->program,
             language->options);
    snprintf(advice, sizeof advice, "a %s file needs it: install %s, or set %s", language->name,
             language->package, language->variable);
    char *messages = NULL, *written = NULL;
    struct form *form = NULL;
    size_t size = 0;
    const enum compiler_result result =
        compiler_run_inside(folder, line, "form.txt", advice, &messages, error);
    if (result == COMPILER_SUCCEEDED)
        written = language->translate
                      ? language->translate(folder->folder.path, text, error)
                      : file_read(compiler_file(folder, "form.txt").text, FORM_LIMIT, &size, error);
    if (result == COMPILER_REJECTED && language->reword && !source_fence(text)) {
        text_clean(*diagnostics = language->reword(messages, path));
        error_set(error, "%s: does not compile", path);
    } else if (result == COMPILER_REJECTED) {
        explain_rejection(path, text, messages, error);
    } else if (!written || !(form = form_read(written, error))) {
        error_prefix(error, isdigit((unsigned char)*error->text) ? "%s:" : "%s: ", path);
    }
    free(written);
    free(messages);
    return form;
}

struct form *front_end_run(const struct language *language, const char *path, const char *text,
                           char **diagnostics, struct error *error)
{
    struct compiler folder;
    if (!compiler_open(&folder, error))
        return NULL;
    /* Neither language's tools take a stray byte, and strings that differ must stay distinct. */
    char *valid = text_as_utf8(text);
    struct form *form = lay_out(&folder, language, valid, error)
                            ? translate(&folder, language, path, valid, diagnostics, error)
                            : NULL;
    free(valid);
    compiler_close(&folder);
    return form;
}
