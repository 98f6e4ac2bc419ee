#include "cli/check/match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/chem/atoms.h"

enum { GROUP_MAX = 60 };

/* A first letter would not do: "Hello" is no hydrogen, and sodium is Na. */
static const struct {
    const char *name, *symbol;
} names[] = {
    { "hydrogen", "H" }, { "oxygen", "O" },    { "carbon", "C" },   { "nitrogen", "N" },
    { "sulfur", "S" },   { "sulphur", "S" },   { "sodium", "Na" },  { "chlorine", "Cl" },
    { "fluorine", "F" }, { "potassium", "K" }, { "calcium", "Ca" }, { "phosphorus", "P" },
};

/* Other dialects read \d as a digit. glibc reads it as a "d", and would silently miss lines. */
static bool check_escapes(const char *pattern, struct error *error)
{
    for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (strchr("dDt", at[1]))
            return error_set(error, "\\%c is not POSIX extended syntax; write %s", at[1],
                             at[1] == 'd'   ? "[0-9]"
                             : at[1] == 'D' ? "[^0-9]"
                                            : "[[:blank:]]");
    return true;
}

bool match_compile(regex_t *compiled, const char *pattern, struct error *error)
{
    if (!check_escapes(pattern, error))
        return false;
    const int fault = regcomp(compiled, pattern, REG_EXTENDED);
    if (fault) {
        char cause[100];
        regerror(fault, compiled, cause, sizeof cause);
        return error_set(error, "not a POSIX extended regular expression: %s", cause);
    }
    if (compiled->re_nsub)
        return true;
    regfree(compiled);
    return error_set(error, "the pattern has no group; put ( ) round the atom, as in "
                            "'([HO]) [0-9]+: creating'");
}

/* -1 unless the word is exactly one atom. */
static int element_of(const struct molecule *molecule, const char *word)
{
    for (size_t i = 0; i < ARRAY_LEN(names); i++)
        if (strcasecmp(word, names[i].name) == 0)
            return molecule_element(molecule, names[i].symbol);
    struct atoms atoms;
    struct error unused;
    size_t fault;
    if (!atoms_parse(&atoms, molecule, word, &fault, &unused))
        return -1;
    const int element = atoms.count == 1 ? atoms.elements[0] : -1;
    free(atoms.elements);
    return element;
}

struct match match_line(const regex_t *compiled, const struct molecule *molecule, const char *line,
                        struct error *error)
{
    regmatch_t found[2];
    if (regexec(compiled, line, ARRAY_LEN(found), found, 0) != 0)
        return (struct match){ .kind = MATCH_NONE };
    if (found[1].rm_so == found[1].rm_eo) {
        error_set(error, "this line matches, but its first group is empty");
        return (struct match){ .kind = MATCH_NO_ATOM, .offset = (size_t)found[0].rm_so };
    }
    const int length = found[1].rm_eo - found[1].rm_so;
    char word[GROUP_MAX + 1];
    snprintf(word, sizeof word, "%.*s", length, line + found[1].rm_so);
    const int element = length > GROUP_MAX ? -1 : element_of(molecule, word);
    if (element >= 0) {
        /* Counting one would lose an atom; counting both may take a mention for a bond. */
        regmatch_t again[2] = { { .rm_so = found[0].rm_eo, .rm_eo = (regoff_t)strlen(line) } };
        if (regexec(compiled, line, ARRAY_LEN(again), again, REG_STARTEND | REG_NOTBOL) != 0 ||
            again[1].rm_so == again[1].rm_eo)
            return (struct match){ MATCH_ATOM, element, (size_t)found[1].rm_so };
        error_set(error, "this line matches twice. If two threads' lines ran together, print each "
                         "line with its newline in one call; if it is one atom, match more of it, "
                         "or start the pattern with ^");
        return (struct match){ .kind = MATCH_NO_ATOM, .offset = (size_t)again[1].rm_so };
    }
    error_set(error, "the first group, \"%s\", is not an atom: expected", word);
    for (int i = 0; i < molecule->elements; i++)
        text_append(error->text, sizeof error->text, " %s,", molecule->symbol[i]);
    text_append(error->text, sizeof error->text, " or the element's name in English");
    return (struct match){ .kind = MATCH_NO_ATOM, .offset = (size_t)found[1].rm_so };
}
