/* Wrappers of malloc(), such as xmalloc(). The graph has one node for a function's result, which
 * would make all the blocks from such a wrapper one. */
#ifndef PROGRAM_FLOW_ALLOCATORS_H
#define PROGRAM_FLOW_ALLOCATORS_H

#include "program/flow/lexer.h"

/* Whether the function only allocates a block, tests or zeroes it, and returns it.
 */
bool allocators_include(const struct lexemes *lexemes, const char *function);

#endif
