#include "ui/tui/panes/rule_words.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/scene/phrase.h"

/* Ways to put a group, longest first. */
enum brevity { SPELLED, DIGITS, SYMBOLS, FORMULAS, BREVITIES };

/* In each, # stands for the scenario's word for a group. */
static const struct {
    const char *kept, *broken, *meaning;
} wordings[RULE_COUNT] = {
    [RULE_BOUNDARY] = { "one # at a time", "two overlap in time",
                        "One # finishes before the next begins." },
    [RULE_PROGRESS] = { "nobody is stuck", "somebody is stuck",
                        "If enough are there for a #, it gets made." },
    [RULE_ONCE] = { "nobody goes twice", "somebody went twice",
                    "There are no more releases than arrivals." },
    [RULE_RACE] = { "no data race", "a data race",
                    "No thread writes what another is using, unguarded." },
    [RULE_CRASH] = { "it runs to the end", "it crashed",
                     "The code never faults, exits or loops for ever." },
    [RULE_LEADER] = { "one leads each #", "not led exactly once",
                      "Exactly one member leads each #, once it is full." },
    [RULE_QUORUM] = { "each waits for partners", "one went too soon",
                      "Nobody goes before enough have come for a #." },
    [RULE_OWN_RELEASE] = { "each goes by itself", "one acted for another",
                           "Each thread makes its own release, once." },
    [RULE_ORDER] = { "first come, first served", "somebody was overtaken",
                     "Nobody passes a sleeper of its own kind." },
    [RULE_SPIN] = { "waiting threads sleep", "one waits in a busy loop",
                    "A thread that waits sleeps, and does not poll." },
};

#define ADD(line, ...) text_append((line)->text, sizeof(line)->text, __VA_ARGS__)

static struct text_line with_group(const struct scene *scene, const char *pattern)
{
    const int before = (int)strcspn(pattern, "#");
    if (!pattern[before])
        return text_format("%s", pattern);
    return text_format("%.*s%s%s", before, pattern, scene_words(scene)->group,
                       pattern + before + 1);
}

static void add_amount(struct text_line *line, const struct scene *scene, int element, int count,
                       enum brevity brevity)
{
    static const char *const numbers[] = { "no", "one", "two", "three", "four", "five", "six" };
    if (brevity == SPELLED && count < (int)ARRAY_LEN(numbers))
        ADD(line, "%s ", numbers[count]);
    else
        ADD(line, "%d ", count);
    const char *word = scene_words(scene)->element[element];
    if (brevity == SYMBOLS || !scene_has_own_word(scene, element))
        ADD(line, "%s", scene_molecule(scene)->symbol[element]);
    else
        ADD(line, "%s", count > 1 ? phrase_plural(word).text : word);
}

static void add_composition(struct text_line *line, const struct scene *scene, int composition,
                            enum brevity brevity)
{
    const struct molecule *molecule = scene_molecule(scene);
    if (brevity == FORMULAS) {
        ADD(line, "%s", molecule_formula(molecule, composition, FORMULA_SUBSCRIPTS).text);
        return;
    }
    const bool terse = brevity != SPELLED || molecule->compositions > 1;
    for (int element = 0, told = 0; element < molecule->elements; element++) {
        const int count = molecule->need[composition][element];
        if (!count)
            continue;
        if (told)
            ADD(line, "%s", terse ? " + " : told + count == molecule->size ? " and " : ", ");
        add_amount(line, scene, element, count, brevity);
        told += count;
    }
}

static struct text_line allowed_groups(const struct scene *scene, const char *prefix, int width)
{
    const int count = scene_molecule(scene)->compositions;
    struct text_line line;
    for (enum brevity brevity = SPELLED; brevity < BREVITIES; brevity++) {
        line = text_format("%s", prefix);
        for (int i = 0; i < count; i++) {
            ADD(&line, "%s", i == 0 ? "" : i + 1 == count ? " or " : ", ");
            add_composition(&line, scene, i, brevity);
        }
        if (text_width(line.text) <= width)
            break;
    }
    return line;
}

struct text_line rule_words(const struct scene *scene, enum rule rule, bool broken, int width)
{
    if (rule == RULE_COMPOSITION)
        return allowed_groups(scene, broken ? "not " : "", width);
    return with_group(scene, broken ? wordings[rule].broken : wordings[rule].kept);
}

struct text_line rule_meaning(const struct scene *scene, enum rule rule)
{
    if (rule != RULE_COMPOSITION)
        return with_group(scene, wordings[rule].meaning);
    return text_format("Each %s is %s.", scene_words(scene)->group,
                       allowed_groups(scene, "", INT_MAX).text);
}

struct text_line rule_goal(const struct scene *scene, enum rule rule)
{
    static const char *const goals[RULE_COUNT] = {
        [RULE_BOUNDARY] = "begin one # before the last has ended",
        [RULE_PROGRESS] = "get somebody stuck, with no move left to make",
        [RULE_ONCE] = "get more releases than arrivals",
        [RULE_RACE] = "make one thread write what another is using",
        [RULE_CRASH] = "make the code crash",
        [RULE_LEADER] = "leave a # without exactly one leader",
        [RULE_QUORUM] = "let one go before its partners have come",
        [RULE_OWN_RELEASE] = "make one thread release for another",
        [RULE_ORDER] = "let one overtake a sleeper of its own kind",
        [RULE_SPIN] = "keep a thread going round a busy loop",
    };
    enum { WIDEST_FORMULA = 32 };
    if (rule != RULE_COMPOSITION)
        return with_group(scene, goals[rule]);
    return text_format("make a %s that is not %s",
                       scene_molecule(scene)->size == 3 ? "triple" : "group",
                       allowed_groups(scene, "", WIDEST_FORMULA).text);
}
