/* The validator's state, shared with the code that puts a broken rule into words. */
#ifndef MODEL_RULES_VALIDATOR_PRIVATE_H
#define MODEL_RULES_VALIDATOR_PRIVATE_H

#include "model/rules/validator.h"

struct validator {
    struct rules_config config;
    const char *group_word;
    struct rules rules;
    struct rules_atom *atoms; /* by slot, as is `seated` */
    struct actor *actors;
    size_t slots;
    struct verdict verdict;
    uint64_t group_count;
    struct group recent[RECENT_GROUPS];
    struct group first_malformed;
    struct actor bonding[MAX_GROUP_SIZE]; /* releases under way, oldest first; any more are lost */
    int bonding_count;
};

/* Why `event`, already folded in, broke `rule`. `before` is the state that it found. */
struct finding finding_explain(const struct validator *validator, const struct rules *before,
                               const struct event *event, enum rule rule);

#endif
