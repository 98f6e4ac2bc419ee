/* The atoms that a program printed, put through the validator, and where they stood. */
#ifndef CLI_CHECK_TALLY_H
#define CLI_CHECK_TALLY_H

#include "model/rules/validator.h"

/* Both from 1. A column counts characters. */
struct text_position {
    uint64_t line, column;
};

/* The first group that is malformed or unfinished. */
struct bad_group {
    uint64_t number; /* 0 if there is none */
    struct text_position position;
    bool malformed;
    char atoms[MAX_GROUP_SIZE * SYMBOL_SIZE]; /* "H H H" */
};

struct tally {
    struct validator *validator;
    uint32_t seen[MAX_ELEMENTS];
    struct text_position group; /* where the latest group begins, until one is malformed */
};

struct tally tally_new(const struct molecule *molecule);
struct tally tally_copy(const struct tally *tally);
void tally_free(struct tally *tally);

void tally_add(struct tally *tally, int element, struct text_position position);

/* Unless the output is `whole`, an unfinished last group is no fault, and there is no pass. */
struct verdict tally_verdict(const struct tally *tally, bool whole, struct bad_group *bad);

#endif
