#include "base/names.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_NAME = 63, SHORTEST_PART = 3 };

static int fold(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

static bool starts_with(const char *text, const char *start)
{
    while (*start && fold(*text) == fold(*start)) {
        text++;
        start++;
    }
    return !*start;
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++)
        if (starts_with(text, part))
            return true;
    return false;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The edit distance: how many letters to add, drop, change or swap with a neighbour. */
static size_t distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, LONGEST_NAME);
    const size_t columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = { { 0 } };
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

int names_index(const char *const *known, const char *name)
{
    for (int i = 0; known[i]; i++)
        if (starts_with(name, known[i]) && !name[strlen(known[i])])
            return i;
    return -1;
}

const char *names_nearest(const char *const *known, const char *name)
{
    const size_t length = strlen(name);
    const char *nearest = NULL;
    size_t best = smaller((length + 1) / 3, 3) + 1;
    for (size_t i = 0; known[i]; i++) {
        const size_t edits = distance(known[i], name);
        if (edits < best) {
            best = edits;
            nearest = known[i];
        }
    }
    for (size_t i = 0; !nearest && length >= SHORTEST_PART && known[i]; i++)
        if (contains(known[i], name) ||
            (strlen(known[i]) > SHORTEST_PART && starts_with(name, known[i])))
            nearest = known[i];
    return nearest;
}

int names_find(const char *const *known, const char *name, const char *what, struct error *error)
{
    const int index = names_index(known, name);
    if (index >= 0)
        return index;

    const char *nearest = names_nearest(known, name);
    if (nearest) {
        error_set(error, "unknown %s \"%.60s\"; did you mean \"%s\"?", what, name, nearest);
        return -1;
    }
    error_set(error, "unknown %s \"%.60s\"", what, name);
    for (size_t i = 0; known[i]; i++)
        text_append(error->text, sizeof error->text, "%s%s", i ? ", " : "; the choices are ",
                    known[i]);
    return -1;
}
