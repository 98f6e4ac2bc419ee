/* Arrival strings: HHO, "h h o", H,H,O, water = "HHO". */
#ifndef MODEL_CHEM_ATOMS_H
#define MODEL_CHEM_ATOMS_H

#include "model/chem/molecule.h"

struct atoms {
    uint8_t *elements; /* owned */
    size_t count;
};

/* On failure nothing is allocated, and *offset is the byte at fault. */
bool atoms_parse(struct atoms *atoms, const struct molecule *molecule, const char *text,
                 size_t *offset, struct error *error);

#endif
