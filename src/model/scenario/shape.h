/* The names of the parts of a user's file that is not in LeetCode's shape. */
#ifndef MODEL_SCENARIO_SHAPE_H
#define MODEL_SCENARIO_SHAPE_H

#include "base/error.h"

enum shape_part {
    SHAPE_HYDROGEN,
    SHAPE_OXYGEN,
    SHAPE_SETUP,
    SHAPE_BOND,
    SHAPE_BOND_ALL,
    SHAPE_PARTS
};

enum { SHAPE_TEXT_SIZE = 200 };

/* Each is empty if it is not given. The first three are C names. The last two are lists, with only
 * commas between their items, of names and line numbers. */
struct shape {
    char parts[SHAPE_PARTS][SHAPE_TEXT_SIZE];
};

extern const char *const shape_options[SHAPE_PARTS];

/* False, with the cause, if the text is not what that part takes. */
bool shape_set(struct shape *shape, enum shape_part part, const char *text, struct error *error);

bool shape_is_given(const struct shape *shape);

/* The part's function: the one given, or else LeetCode's. */
const char *shape_function(const struct shape *shape, enum shape_part part);

#endif
