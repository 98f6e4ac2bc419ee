/* Finding the atom in a line of a log, by a regular expression. */
#ifndef CLI_CHECK_MATCH_H
#define CLI_CHECK_MATCH_H

#include <regex.h>

#include "model/chem/molecule.h"

enum match_kind { MATCH_NONE, MATCH_ATOM, MATCH_NO_ATOM };

struct match {
    enum match_kind kind;
    int element;
    size_t offset; /* of the group, in bytes */
};

/* The pattern is POSIX extended and must have a group. On success the caller owes a regfree(). */
bool match_compile(regex_t *compiled, const char *pattern, struct error *error);

/* The error is set with MATCH_NO_ATOM. */
struct match match_line(const regex_t *compiled, const struct molecule *molecule, const char *line,
                        struct error *error);

#endif
