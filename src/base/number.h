#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdint.h>

#include "base/error.h"

/* A whole decimal number from `least` to `most`, and nothing else. */
bool number_parse(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                  struct error *error);

#endif
