#include "program/loader/source.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { SOURCE_LIMIT = 1 << 20, TAB_WIDTH = 4 };

static void normalize(char *text)
{
    static const char mark[] = "\ufeff", zero_width_space[] = "\u200b", word_joiner[] = "\u2060";
    char *out = text;
    for (const char *in = text; *in;) {
        if (text_starts_with(in, mark) || text_starts_with(in, zero_width_space) ||
            text_starts_with(in, word_joiner)) {
            in += strlen(mark); /* all three are as long */
        } else if (text_starts_with(in, NO_BREAK_SPACE)) {
            in += strlen(NO_BREAK_SPACE);
            *out++ = ' ';
        } else if (*in == '\r') {
            in += in[1] == '\n' ? 2 : 1;
            *out++ = '\n';
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

static bool has_line_numbers(const char *text)
{
    char *rest;
    if (strtol(text, &rest, 10) != 1)
        return false;
    rest = strchr(rest, '\n');
    return rest && strtol(rest, NULL, 10) == 2;
}

char *source_read(const char *path, struct error *error)
{
    size_t size = 0;
    char *text = file_read(path, SOURCE_LIMIT, &size, error);
    if (!text)
        return NULL;
    if (strlen(text) != size) {
        error_set(error,
                  "%s: is not source text: it has NUL bytes, as a program or UTF-16 text does; "
                  "save it as UTF-8",
                  path);
    } else if (text_starts_with(text, "{\\rtf")) {
        error_set(error, "%s: is saved as rich text; save it as plain text", path);
    } else {
        normalize(text);
        if (!text[strspn(text, " \t\n")])
            error_set(error, "%s: is empty", path);
        else if (has_line_numbers(text))
            error_set(error, "%s: its lines begin with their numbers; copy the code without them",
                      path);
        else
            return text;
    }
    free(text);
    return NULL;
}

char *source_display(const char *text)
{
    char *shown = memory_new(strlen(text) + 1, TAB_WIDTH);
    char *out = shown;
    for (size_t column = 0; *text; text++) {
        if (*text == '\t') {
            do
                *out++ = ' ';
            while (++column % TAB_WIDTH);
        } else {
            column = *text == '\n' ? 0 : column + !text_is_continuation(*text);
            *out++ = *text;
        }
    }
    text_clean(shown);
    return shown;
}

struct source_line source_line(const char *text, int number)
{
    struct source_line line = { "" };
    for (; number > 1 && strchr(text, '\n'); number--)
        text = strchr(text, '\n') + 1;
    if (number == 1)
        snprintf(line.text, sizeof line.text, "%.*s", (int)strcspn(text, "\n"), text);
    return line;
}

int source_line_matching(const char *text, const char *pattern)
{
    regex_t regex;
    regmatch_t match;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return 0;
    int line = regexec(&regex, text, 1, &match, 0) == 0;
    for (regoff_t at = 0; line && at < match.rm_so; at++)
        line += text[at] == '\n';
    regfree(&regex);
    return line;
}

int source_fence(const char *text)
{
    return source_line_matching(text, "^[ \t]*(```|~~~)");
}

int source_release_macro(const char *text)
{
    return source_line_matching(text, "^[ \t]*#[ \t]*define[ \t]+release(Hydrogen|Oxygen)\\b");
}

const char *source_other_language(const char *text)
{
    if (source_is_cpp(text))
        return "C++, so name it FILE.cpp";
    if (source_line_matching(text, "^[ \t]*def +hydrogen *\\("))
        return "Python, so name it FILE.py";
    if (source_line_matching(text, "^import +java\\.|\\bRunnable +release"))
        return "Java, so name it FILE.java";
    return NULL;
}

bool source_is_cpp(const char *text)
{
    static const char *const signs[] = { "std::",   "using namespace", "\npublic:",
                                         "<mutex>", "<functional>",    "function<void" };
    for (size_t i = 0; i < ARRAY_LEN(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}
