/* Values that read the same in a file and in an option. Errors give the cause but no position. */
#ifndef MODEL_SCENARIO_VALUES_H
#define MODEL_SCENARIO_VALUES_H

#include "model/scenario/scenario.h"

#define REPEAT_FOREVER_WORD "forever"

/* The words of a string, between spaces or commas. Start with only `text` set. */
struct word_iterator {
    const char *text;
    size_t start, end; /* of the current word */
    char word[128];    /* cut short if it is longer than any that is valid */
};

bool word_iterator_next(struct word_iterator *words);

/* Whether it has a folder or an extension, as no built-in name does. */
bool value_is_path(const char *text);

bool value_flag(const char *text, bool *flag, struct error *error);
bool value_seed(const char *text, uint64_t *seed, struct error *error);
bool value_limit(const char *text, uint64_t *limit, struct error *error);
bool value_repeat(const char *text, uint64_t *repeat, struct error *error);
bool value_wakeup(const char *text, enum wakeup *wakeup, struct error *error);

/* Sets `name` to an entry of `strategies`, or to STRATEGY_EXTERNAL. */
bool value_strategy(const char *text, const char *const *strategies, const char **name,
                    struct error *error);

/* Adds the rules that the text names. On failure *offset is the byte at fault. */
bool value_rules(const char *text, rule_set *rules, size_t *offset, struct error *error);

/* Whether the text is this word, in any letter case. */
bool value_is(const char *text, const char *word);

#endif
