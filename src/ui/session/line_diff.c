#include "ui/session/line_diff.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct code_line {
    const char *code;
    size_t number;
};

/* The lines that have code. */
struct lines {
    const struct code_line *items;
    size_t count;
    bool *differs;
};

/* Copies a string or character literal as it is, and returns what follows it. */
static const char *copy_literal(const char *text, char **out)
{
    const char quote = *text;
    *(*out)++ = *text++;
    for (bool closed = false; *text && *text != '\n' && !closed;) {
        closed = *text == quote;
        if (*text == '\\' && text[1] && text[1] != '\n')
            *(*out)++ = *text++;
        *(*out)++ = *text++;
    }
    return text;
}

/* The text without comments or spaces, with every newline kept. */
static char *only_code(const char *text)
{
    char *code = memory_new(strlen(text) + 1, 1), *out = code;
    for (bool comment = false; *text;) {
        if (strncmp(text, comment ? "*/" : "/*", 2) == 0) {
            comment = !comment;
            text += 2;
        } else if (*text != '\n' && (comment || isspace((unsigned char)*text))) {
            text++;
        } else if (strncmp(text, "//", 2) == 0) {
            text += strcspn(text, "\n");
        } else if (*text == '"' || *text == '\'') {
            text = copy_literal(text, &out);
        } else {
            *out++ = *text++;
        }
    }
    return code;
}

/* Cuts up the code. Every line that has any starts as different. */
static struct lines split(char *code)
{
    size_t total = 1, count = 0;
    for (const char *next = code; *next; next++)
        total += *next == '\n';
    struct code_line *items = memory_new(total, sizeof *items);
    bool *differs = memory_new(total + 2, sizeof *differs);
    for (size_t number = 1; code; number++) {
        const char *line = strsep(&code, "\n");
        differs[number] = *line != '\0';
        if (*line)
            items[count++] = (struct code_line){ line, number };
    }
    return (struct lines){ items, count, differs };
}

static struct lines slice(struct lines lines, size_t from, size_t to)
{
    return (struct lines){ lines.items + from, to - from, lines.differs };
}

/* For each n, the length of a longest common subsequence of `a` and the first n lines of `b`; or,
 * `backward`, the last n. */
static size_t *common_lengths(struct lines a, struct lines b, bool backward)
{
    size_t *row = memory_new(b.count + 1, sizeof *row);
    for (size_t i = 0; i < a.count; i++) {
        const char *code = a.items[backward ? a.count - 1 - i : i].code;
        for (size_t n = 1, diagonal = 0; n <= b.count; n++) {
            const size_t above = row[n];
            if (strcmp(code, b.items[backward ? b.count - n : n - 1].code) == 0)
                row[n] = diagonal + 1;
            else if (row[n - 1] > above)
                row[n] = row[n - 1];
            diagonal = above;
        }
    }
    return row;
}

/* Hirschberg's algorithm, which needs only linear memory. It recurses log2(a.count) deep. */
// NOLINTNEXTLINE(misc-no-recursion)
static void match(struct lines a, struct lines b)
{
    for (size_t j = 0; a.count == 1 && j < b.count; j++)
        if (strcmp(a.items[0].code, b.items[j].code) == 0) {
            a.differs[a.items[0].number] = b.differs[b.items[j].number] = false;
            return;
        }
    if (a.count < 2 || b.count == 0)
        return;
    const struct lines top = slice(a, 0, a.count / 2), bottom = slice(a, a.count / 2, a.count);
    size_t *before = common_lengths(top, b, false), *after = common_lengths(bottom, b, true);
    size_t cut = 0;
    for (size_t n = 1; n <= b.count; n++)
        if (before[n] + after[b.count - n] > before[cut] + after[b.count - cut])
            cut = n;
    free(before);
    free(after);
    match(top, slice(b, 0, cut));
    match(bottom, slice(b, cut, b.count));
}

void line_diff(const char *const texts[2], bool *differs[2])
{
    char *code[2] = { only_code(texts[0]), only_code(texts[1]) };
    const struct lines lines[2] = { split(code[0]), split(code[1]) };
    match(lines[0], lines[1]);
    for (int side = 0; side < 2; side++) {
        differs[side] = lines[side].differs;
        free((void *)lines[side].items);
        free(code[side]);
    }
}
