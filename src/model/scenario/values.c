#include "model/scenario/values.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "base/number.h"

bool word_iterator_next(struct word_iterator *words)
{
    static const char gaps[] = " ,\n";
    words->start = words->end + strspn(words->text + words->end, gaps);
    size_t length = strcspn(words->text + words->start, gaps);
    words->end = words->start + length;
    if (length >= sizeof words->word)
        length = sizeof words->word - 1;
    memcpy(words->word, words->text + words->start, length);
    words->word[length] = '\0';
    return length;
}

bool value_is(const char *text, const char *word)
{
    return names_index((const char *[]){ word, NULL }, text) == 0;
}

bool value_flag(const char *text, bool *flag, struct error *error)
{
    static const char *const names[] = { "false", "true", "no", "yes", "off", "on", NULL };
    const int index = names_index(names, text);
    if (index >= 0) {
        *flag = index % 2;
        return true;
    }
    const char *nearest = names_nearest(names, text);
    if (nearest && strlen(text) > 1)
        return error_set(error, "\"%.40s\" is not true or false; did you mean \"%s\"?", text,
                         nearest);
    return error_set(error, "expected true or false, not \"%.40s\"", text);
}

bool value_seed(const char *text, uint64_t *seed, struct error *error)
{
    return number_parse(text, 0, UINT64_MAX, seed, error);
}

bool value_limit(const char *text, uint64_t *limit, struct error *error)
{
    return number_parse(text, 0, INT64_MAX, limit, error);
}

bool value_repeat(const char *text, uint64_t *repeat, struct error *error)
{
    if (value_is(text, REPEAT_FOREVER_WORD)) {
        *repeat = REPEAT_FOREVER;
        return true;
    }
    if (isalpha((unsigned char)*text))
        return error_set(error, "expected a number or \"%s\", not \"%.40s\"", REPEAT_FOREVER_WORD,
                         text);
    return number_parse(text, 1, MAX_REPEAT, repeat, error);
}

bool value_wakeup(const char *text, enum wakeup *wakeup, struct error *error)
{
    const int index = names_find(wakeup_names, text, "wakeup order", error);
    if (index >= 0)
        *wakeup = (enum wakeup)index;
    return index >= 0;
}

bool value_is_path(const char *text)
{
    const char *dot = strrchr(text, '.');
    return strchr(text, '/') || (dot && isalpha((unsigned char)dot[1]));
}

bool value_strategy(const char *text, const char *const *strategies, const char **name,
                    struct error *error)
{
    *name = STRATEGY_EXTERNAL;
    if (value_is(text, STRATEGY_EXTERNAL))
        return true;
    if (value_is_path(text))
        return error_set(error,
                         "\"%.60s\" is not a built-in strategy; a scenario never runs outside "
                         "code, so give a file with --strategy FILE.c",
                         text);
    const int index = names_find(strategies, text, "strategy", error);
    if (index >= 0)
        *name = strategies[index];
    return index >= 0;
}

bool value_rules(const char *text, rule_set *rules, size_t *offset, struct error *error)
{
    if (value_is(text, "none"))
        return true;
    for (struct word_iterator words = { .text = text }; word_iterator_next(&words);) {
        const int rule = names_find(rule_names, words.word, "rule", error);
        *offset = words.start;
        if (rule < 0)
            return false;
        *rules |= RULE_BIT(rule);
    }
    return true;
}
