/* The built-in strategies, in teaching order. */
#ifndef STRATEGIES_CATALOG_H
#define STRATEGIES_CATALOG_H

#include "program/api/program.h"

enum ability {
    LEADS_ANY = 1,     /* some member can lead */
    LEADS_ELEMENT = 2, /* a member of a given element can */
    FORMS_GROUPS = 4,  /* several allowed compositions */
};

struct strategy {
    const char *name, *file;
    const struct program *program;
    bool correct; /* it keeps every rule that is always required */
    unsigned abilities;
    const char *summary;
};

struct strategy_names {
    const char *names[32]; /* ends with NULL */
};

/* NULL past the last, or for an unknown name. */
const struct strategy *catalog_at(size_t index);
const struct strategy *catalog_find(const char *name);
struct strategy_names catalog_names(void);

/* False if the problem asks for more than these abilities; the error says which strategies can. */
bool catalog_check(const char *name, unsigned abilities, const struct problem *problem,
                   struct error *error);

/* The source as the screen shows it, for the caller to free. */
char *catalog_source(const struct strategy *strategy);

#endif
