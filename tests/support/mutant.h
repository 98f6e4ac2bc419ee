/* Seeded mutants of the sample solutions: the slips that people make, put into their source. */
#ifndef SUPPORT_MUTANT_H
#define SUPPORT_MUTANT_H

#include <stdbool.h>
#include <stddef.h>

struct mutant {
    const char *original; /* the sample's path */
    char *source;
    char changes[160]; /* "line 12 dropped; line 20: while ( to if (" */
};

/* Call `visit` with `count` different mutants, taking the samples in turn. A sample's mutants
 * depend only on its own name and text. Some will not compile. */
void mutants_visit(size_t count, void (*visit)(void *context, const struct mutant *mutant),
                   void *context);

#endif
