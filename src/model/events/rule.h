/* The names of the rules. The validator that judges them is in rules/. */
#ifndef MODEL_EVENTS_RULE_H
#define MODEL_EVENTS_RULE_H

#include <stdint.h>

enum rule {
    RULE_COMPOSITION,
    RULE_BOUNDARY,
    RULE_PROGRESS,
    RULE_ONCE,
    RULE_RACE,
    RULE_CRASH,
    RULE_LEADER,
    RULE_QUORUM, /* advisory from here on */
    RULE_OWN_RELEASE,
    RULE_ORDER,
    RULE_SPIN,
    RULE_COUNT,
};

typedef uint32_t rule_set;

#define RULE_BIT(rule) ((rule_set)1 << (rule))
#define RULES_ALL (RULE_BIT(RULE_COUNT) - 1)
#define RULES_ALWAYS_REQUIRED (RULE_BIT(RULE_QUORUM) - 1)

/* Indexed by rule; ends with NULL. */
extern const char *const rule_names[RULE_COUNT + 1];

#endif
