/* The rules with a history: the groups so far, each rule's state, and why it broke, in words. */
#ifndef MODEL_RULES_VALIDATOR_H
#define MODEL_RULES_VALIDATOR_H

#include "model/rules/rules.h"

enum rule_state { RULE_UNCHECKED, RULE_OK, RULE_BROKEN };
enum result { RESULT_PASS, RESULT_FAIL, RESULT_INCONCLUSIVE, RESULT_ERROR };

enum { RECENT_GROUPS = 48 };

struct group {
    uint64_t number;                      /* from 1 */
    int count;                            /* below the molecule's size while it forms */
    bool malformed;                       /* it cannot become a molecule */
    struct actor members[MAX_GROUP_SIZE]; /* in order of release */
};

/* The first time that a rule broke. Plain ASCII, with no final stop. */
struct finding {
    uint64_t step;
    char brief[64];  /* "#2 has two O: O2, O3" */
    char cause[320]; /* a whole sentence */
};

struct verdict {
    enum result result;
    uint64_t molecules; /* well-formed groups */
    uint64_t malformed;
    uint64_t leftover[MAX_ELEMENTS]; /* arrived, and in no full group */
    rule_set required;
    enum rule_state rules[RULE_COUNT]; /* progress is unchecked until the run has come to rest */
    struct finding findings[RULE_COUNT];
};

struct validator;

/* `group_word` ("molecule") must outlive the validator. */
struct validator *validator_new(const struct rules_config *config, const char *group_word);
struct validator *validator_copy(const struct validator *validator);
void validator_free(struct validator *validator);

/* Returns the rules that this event breaks, whether or not they had broken before. */
rule_set validator_apply(struct validator *validator, const struct event *event);

/* Valid until the next event. */
const struct verdict *validator_verdict(const struct validator *validator);
const struct rules_config *validator_config(const struct validator *validator);

/* Groups that have begun, the one still forming included. */
uint64_t validator_group_count(const struct validator *validator);

/* NULL unless it is among the last RECENT_GROUPS, or is the first malformed one. */
const struct group *validator_group(const struct validator *validator, uint64_t number);
const struct group *validator_first_malformed(const struct validator *validator);

/* Leave a rule that has not broken unchecked, for a reason that is a clause. If the rule is
 * required, what would have been a pass is inconclusive. The first reason stands. */
void verdict_add_doubt(struct verdict *verdict, enum rule rule, int line, const char *reason);

/* Why the rule is unchecked, as a sentence with no final stop; NULL if no doubt was raised. */
const char *verdict_doubt(const struct verdict *verdict, enum rule rule);

struct rule_list {
    char text[128];
};

/* "race and crash": the required rules that a pass leaves unchecked. Empty if there are none. */
struct rule_list verdict_unproved(const struct verdict *verdict);

rule_set verdict_broken(const struct verdict *verdict);
bool verdict_keeps_any(const struct verdict *verdict);

/* The word for `leftover`: "stuck" if the run hung with enough there for a group. */
const char *verdict_leftover_word(const struct verdict *verdict, const struct molecule *molecule);

/* Indexed by rule_state and by result. */
extern const char *const rule_state_names[];
extern const char *const result_names[];

#endif
