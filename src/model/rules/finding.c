/* A broken rule, in words. */
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "model/rules/validator_private.h"

enum { NAMES_SHOWN = 4 };

struct phrase {
    char text[160];
};

struct case_file {
    const struct validator *validator;
    const struct molecule *molecule;
    const struct rules *before;
    const struct event *event;
    const struct group *group; /* the latest, or NULL */
    const char *word;          /* for a group */
    struct actor_name atom, thread;
    struct finding *finding;
};

#define BRIEF(file, ...) append((file)->finding->brief, sizeof(file)->finding->brief, __VA_ARGS__)
#define CAUSE(file, ...) append((file)->finding->cause, sizeof(file)->finding->cause, __VA_ARGS__)
#define ADD(phrase, ...) append((phrase).text, sizeof(phrase).text, __VA_ARGS__)

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

static struct phrase spelled(uint64_t count)
{
    static const char *const words[] = { "no", "one", "two", "three", "four", "five", "six" };
    struct phrase phrase = { "" };
    if (count < ARRAY_LEN(words))
        ADD(phrase, "%s", words[count]);
    else
        ADD(phrase, "%" PRIu64, count);
    return phrase;
}

static struct phrase names(const struct molecule *molecule, const struct actor *actors, int count)
{
    struct phrase phrase = { "" };
    for (int i = 0; i < count && i < NAMES_SHOWN; i++)
        ADD(phrase, "%s%s", i ? ", " : "", actor_name(molecule, actors[i]).text);
    if (count > NAMES_SHOWN)
        ADD(phrase, " and %d more", count - NAMES_SHOWN);
    return phrase;
}

/* "2 H + 1 O" */
static struct phrase amounts(const struct molecule *molecule, const uint64_t *counts)
{
    struct phrase phrase = { "" };
    for (int e = 0; e < molecule->elements; e++)
        if (counts[e])
            ADD(phrase, "%s%" PRIu64 " %s", *phrase.text ? " + " : "", counts[e],
                molecule->symbol[e]);
    if (!*phrase.text)
        ADD(phrase, "nothing");
    return phrase;
}

static struct phrase formulas(const struct molecule *molecule)
{
    struct phrase phrase = { "" };
    for (int c = 0; c < molecule->compositions; c++) {
        const char *joint = c + 1 == molecule->compositions ? " or " : ", ";
        ADD(phrase, "%s%s", c ? joint : "", molecule_formula(molecule, c, FORMULA_PLAIN).text);
    }
    return phrase;
}

/* The atoms that have arrived and that no full group has used. */
static struct phrase unspent(const struct molecule *molecule, const struct rules *rules)
{
    uint64_t counts[MAX_ELEMENTS] = { 0 };
    for (int e = 0; e < molecule->elements; e++) {
        const uint64_t used = rules->of[e].cancelled + rules->of[e].spent;
        counts[e] = rules->of[e].arrived > used ? rules->of[e].arrived - used : 0;
    }
    return amounts(molecule, counts);
}

static void explain_composition(const struct case_file *file)
{
    const struct group *group = file->group;
    const int element = (int)file->event->atom.element;
    const char *symbol = file->molecule->symbol[element];
    struct actor same[MAX_GROUP_SIZE];
    uint64_t counts[MAX_ELEMENTS] = { 0 };
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        counts[group->members[i].element]++;
        if (group->members[i].element == element)
            same[count++] = group->members[i];
    }

    CAUSE(file, "%s %" PRIu64 " is malformed: ", file->word, group->number);
    file->finding->cause[0] = (char)toupper((unsigned char)file->finding->cause[0]);
    if (file->molecule->compositions > 1) {
        const struct phrase held = amounts(file->molecule, counts);
        BRIEF(file, "#%" PRIu64 " has %s", group->number, held.text);
        CAUSE(file, "it has %s (%s), and must be %s", held.text,
              names(file->molecule, group->members, group->count).text,
              formulas(file->molecule).text);
        return;
    }
    const struct phrase many = spelled((uint64_t)count), who = names(file->molecule, same, count);
    BRIEF(file, "#%" PRIu64 " has %s %s: %s", group->number, many.text, symbol, who.text);
    CAUSE(file, "it has %s %s (%s), and %s takes %s", many.text, symbol, who.text,
          formulas(file->molecule).text, spelled(file->molecule->need[0][element]).text);
}

static void explain_boundary(const struct case_file *file)
{
    const struct validator *validator = file->validator;
    const int count = validator->bonding_count > 1 ? validator->bonding_count - 1 : 1;
    const struct phrase slow = names(file->molecule, validator->bonding, count);
    BRIEF(file, "%s overlaps %s", file->atom.text, slow.text);
    CAUSE(file, "%s began %s %" PRIu64 " while %s of the one before %s still bonding",
          file->atom.text, file->word, file->group->number, slow.text, count > 1 ? "were" : "was");
}

static void explain_progress(const struct case_file *file)
{
    const struct validator *validator = file->validator;
    struct actor stuck[NAMES_SHOWN] = { { 0 } };
    int count = 0;
    for (size_t slot = 0; slot < validator->slots; slot++)
        if (validator->seated[slot].number && !validator->atoms[slot].gone &&
            validator->atoms[slot].released && count++ < NAMES_SHOWN)
            stuck[count - 1] = validator->seated[slot];

    if (file->before->closed_inside) {
        const struct phrase who = names(file->molecule, stuck, count);
        BRIEF(file, "%s never return%s", who.text, count > 1 ? "" : "s");
        CAUSE(file, "The run hangs: %s bonded and never returned", who.text);
    } else {
        const struct phrase waiting = unspent(file->molecule, file->before);
        const uint64_t full = file->before->groups;
        BRIEF(file, "#%" PRIu64 " is never made", full + 1);
        if (full)
            CAUSE(file,
                  "The run hangs: %s remain after %s %" PRIu64
                  ", enough for another, and it is never completed",
                  waiting.text, file->word, full);
        else
            CAUSE(file, "The run hangs: %s have arrived, enough for a %s, and none is completed",
                  waiting.text, file->word);
    }
}

static void explain_once(const struct case_file *file)
{
    const struct rules_element *of = &file->validator->rules.of[file->event->atom.element];
    const char *symbol = file->molecule->symbol[file->event->atom.element];
    BRIEF(file, "%" PRIu64 " %s out, %" PRIu64 " in", of->begun, symbol, of->arrived);
    CAUSE(file, "%s made release %" PRIu64 " of %s, when only %" PRIu64 " had arrived",
          file->thread.text, of->begun, symbol, of->arrived);
}

static void explain_race(const struct case_file *file)
{
    const struct event *event = file->event;
    if (event->line == event->value)
        BRIEF(file, "%s, line %d", event->text, event->line);
    else
        BRIEF(file, "%s, lines %d and %d", event->text, event->line, event->value);
    CAUSE(file,
          "%s at line %d and %s at line %d both use %s with nothing to order them, and one "
          "of them writes",
          file->thread.text, event->line, file->atom.text, event->value, event->text);
}

static void explain_crash(const struct case_file *file)
{
    BRIEF(file, "%s", file->event->text);
    CAUSE(file, "The solution %s", file->event->text);
}

static void explain_leader(const struct case_file *file)
{
    const uint64_t number = file->before->groups;
    const char *fault = "though it may not lead this one";
    if (file->event->kind != EVENT_LEAD) {
        BRIEF(file, "nobody led #%" PRIu64, number);
        CAUSE(file, "Nobody led %s %" PRIu64 " before %s", file->word, number,
              file->event->kind == EVENT_REST ? "the run came to rest" : "the next one began");
        return;
    }
    if (file->before->open || file->before->bonding)
        fault = "while a release was still to come or under way";
    else if (!file->before->lead_owed)
        fault = "when none was waiting for a leader";
    BRIEF(file, "%s led out of turn", file->thread.text);
    CAUSE(file, "%s led a %s %s", file->thread.text, file->word, fault);
}

static void explain_quorum(const struct case_file *file)
{
    const struct phrase left = unspent(file->molecule, file->before);
    BRIEF(file, "%s bonded too soon", file->atom.text);
    CAUSE(file, "%s bonded before its partners had arrived: %s cannot make %s", file->atom.text,
          strcmp(left.text, "nothing") == 0 ? "what was left" : left.text,
          formulas(file->molecule).text);
}

static void explain_own_release(const struct case_file *file)
{
    if (file->event->kind == EVENT_LEAVE) {
        BRIEF(file, "%s returned first", file->atom.text);
        CAUSE(file, "%s returned without making its own release", file->atom.text);
    } else if (actor_same(file->event->thread, file->event->atom)) {
        BRIEF(file, "%s released twice", file->atom.text);
        CAUSE(file, "%s made its release a second time", file->atom.text);
    } else {
        BRIEF(file, "%s released %s", file->thread.text, file->atom.text);
        CAUSE(file, "%s made a release that was not its own, for %s", file->thread.text,
              file->atom.text);
    }
}

static void explain_order(const struct case_file *file)
{
    const struct validator *validator = file->validator;
    /* The oldest sleeper of some element was passed by the last member of that element. The
     * closing release may itself be the one that passed, and `before` does not count it. */
    int element = (int)file->event->atom.element;
    for (int e = 0; e < file->molecule->elements; e++) {
        const uint16_t oldest = validator->rules.of[e].oldest;
        if (oldest && validator->atoms[oldest - 1].ticket <= file->before->of[e].passed)
            element = e;
    }
    struct actor latest = { 0 };
    for (int i = 0; i < file->group->count; i++)
        if (file->group->members[i].element == element &&
            file->group->members[i].number > latest.number)
            latest = file->group->members[i];

    const struct actor_name late = actor_name(file->molecule, latest);
    const struct actor_name early =
        actor_name(file->molecule, validator->seated[validator->rules.of[element].oldest - 1]);
    BRIEF(file, "%s overtook %s", late.text, early.text);
    CAUSE(file, "%s arrived while %s was already asleep, and went ahead of it in %s %" PRIu64,
          late.text, early.text, file->word, file->group->number);
}

static void explain_spin(const struct case_file *file)
{
    BRIEF(file, "%s polls at line %d", file->thread.text, file->event->line);
    CAUSE(file, "%s goes round a loop at line %d that changes nothing, instead of sleeping",
          file->thread.text, file->event->line);
}

struct finding finding_explain(const struct validator *validator, const struct rules *before,
                               const struct event *event, enum rule rule)
{
    static void (*const explainers[RULE_COUNT])(const struct case_file *) = {
        [RULE_COMPOSITION] = explain_composition,
        [RULE_BOUNDARY] = explain_boundary,
        [RULE_PROGRESS] = explain_progress,
        [RULE_ONCE] = explain_once,
        [RULE_RACE] = explain_race,
        [RULE_CRASH] = explain_crash,
        [RULE_LEADER] = explain_leader,
        [RULE_QUORUM] = explain_quorum,
        [RULE_OWN_RELEASE] = explain_own_release,
        [RULE_ORDER] = explain_order,
        [RULE_SPIN] = explain_spin,
    };
    const struct molecule *molecule = &validator->config.molecule;
    struct finding finding = { .step = event->step };
    const struct case_file file = {
        .validator = validator,
        .molecule = molecule,
        .before = before,
        .event = event,
        .group = validator_group(validator, validator->group_count),
        .word = validator->group_word,
        .atom = actor_name(molecule, event->atom),
        .thread = actor_name(molecule, event->thread),
        .finding = &finding,
    };
    explainers[rule](&file);
    return finding;
}

const char *verdict_leftover_word(const struct verdict *verdict, const struct molecule *molecule)
{
    for (int c = 0; c < molecule->compositions; c++) {
        bool stuck = verdict->rules[RULE_PROGRESS] == RULE_BROKEN;
        for (int e = 0; e < molecule->elements; e++)
            stuck = stuck && verdict->leftover[e] >= molecule->need[c][e];
        if (stuck)
            return "stuck";
    }
    return "leftover";
}
