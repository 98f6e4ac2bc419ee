/* Code that only main() runs may shuffle the atoms, since a search chooses the arrivals anyway. */
#ifndef PROGRAM_FLOW_MAIN_ONLY_H
#define PROGRAM_FLOW_MAIN_ONLY_H

#include "program/flow/lexer.h"

/* Whether it is main(), or is named only in calls from such functions. */
bool main_only_includes(const struct lexemes *lexemes, const char *function);

#endif
