/* What makes a group: one formula, or several allowed compositions of one size. */
#ifndef MODEL_CHEM_MOLECULE_H
#define MODEL_CHEM_MOLECULE_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { MAX_ELEMENTS = 9, MAX_GROUP_SIZE = 64, MAX_COMPOSITIONS = 16, SYMBOL_SIZE = 3 };

/* An element is an index into `symbol`, in order of first mention. */
struct molecule {
    int elements;
    int size; /* atoms in a group */
    int compositions;
    char symbol[MAX_ELEMENTS][SYMBOL_SIZE];
    uint8_t need[MAX_COMPOSITIONS][MAX_ELEMENTS];
};

struct formula_text {
    char text[MAX_ELEMENTS * 8 + 1];
};

enum formula_style { FORMULA_PLAIN, FORMULA_SUBSCRIPTS };

/* Add one allowed composition to a molecule, which starts zeroed. Uses only libc. */
bool molecule_add(struct molecule *molecule, const char *formula, struct error *error);

/* One formula, or several separated by commas: "H2O", "D4,R4,D2R2". */
bool molecule_parse(struct molecule *molecule, const char *text, struct error *error);

/* The element with this symbol, in any letter case; -1 if there is none. */
int molecule_element(const struct molecule *molecule, const char *symbol);

/* The same, with an error that lists the molecule's elements. */
int molecule_find(const struct molecule *molecule, const char *symbol, struct error *error);

bool molecule_same(const struct molecule *a, const struct molecule *b);

/* The first composition after `last`, going round, that these atoms can fill; -1 if none. */
int molecule_pick(const struct molecule *molecule, const int counts[MAX_ELEMENTS], int last);

/* "H2O" or "H₂O". The plain form reads back as the same composition. */
struct formula_text molecule_formula(const struct molecule *molecule, int composition,
                                     enum formula_style style);

/* "hydrogen" for "H"; NULL if no chemical element has this symbol. */
const char *element_name(const char *symbol);

#endif
