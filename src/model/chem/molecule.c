#include "model/chem/molecule.h"

#include <stdio.h>
#include <string.h>

/* Not strcasecmp(), for which I and i differ in a Turkish locale. */
static bool same_letter(char symbol, char typed)
{
    return symbol == typed || (symbol && (symbol ^ typed) == ('a' ^ 'A'));
}

int molecule_element(const struct molecule *molecule, const char *symbol)
{
    for (int element = 0; element < molecule->elements; element++) {
        const char *known = molecule->symbol[element];
        if (same_letter(known[0], symbol[0]) && same_letter(known[1], symbol[1]) &&
            (!known[1] || !symbol[2]))
            return element;
    }
    return -1;
}

int molecule_find(const struct molecule *molecule, const char *symbol, struct error *error)
{
    const int found = molecule_element(molecule, symbol);
    if (found >= 0)
        return found;
    error_set(error, "\"%.40s\" is not an element of the molecule, which has", symbol);
    for (int element = 0; element < molecule->elements; element++) {
        const size_t used = strlen(error->text);
        const char *joint = element == molecule->elements - 1 ? " and" : ",";
        snprintf(error->text + used, sizeof error->text - used, "%s %s", element ? joint : "",
                 molecule->symbol[element]);
    }
    return -1;
}

bool molecule_same(const struct molecule *a, const struct molecule *b)
{
    return a->compositions == b->compositions &&
           memcmp(a->symbol, b->symbol, sizeof a->symbol) == 0 &&
           memcmp(a->need, b->need, sizeof a->need) == 0;
}

static char *put_digit(char *out, int digit, enum formula_style style)
{
    if (style == FORMULA_SUBSCRIPTS)
        out = stpcpy(out, "\xe2\x82");
    *out++ = (char)((style == FORMULA_SUBSCRIPTS ? 0x80 : '0') + digit);
    return out;
}

struct formula_text molecule_formula(const struct molecule *molecule, int composition,
                                     enum formula_style style)
{
    struct formula_text formula = { "" };
    char *out = formula.text;
    for (int element = 0; element < molecule->elements; element++) {
        const int count = molecule->need[composition][element];
        if (count)
            out = stpcpy(out, molecule->symbol[element]);
        if (count > 9)
            out = put_digit(out, count / 10, style);
        if (count > 1)
            out = put_digit(out, count % 10, style);
    }
    return formula;
}

int molecule_pick(const struct molecule *molecule, const int counts[MAX_ELEMENTS], int last)
{
    for (int i = 1; i <= molecule->compositions; i++) {
        const int composition = (last + i) % molecule->compositions;
        int e = 0;
        while (e < molecule->elements && counts[e] >= molecule->need[composition][e])
            e++;
        if (e == molecule->elements)
            return composition;
    }
    return -1;
}
