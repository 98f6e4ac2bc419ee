/* A broken rule, in words. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/rules/validator_private.h"

enum { NAMES_SHOWN = 4 };

struct phrase {
    char text[160];
};

/* What the explanation of one broken rule is made from, and where it is written. */
struct explanation {
    const struct validator *validator;
    const struct molecule *molecule;
    const struct rules *before;
    const struct event *event;
    const struct group *group; /* the latest, or NULL */
    const char *word;          /* for a group */
    struct actor_name atom, thread;
    struct finding *finding;
};

#define BRIEF(about, ...)                                                                          \
    text_append((about)->finding->brief, sizeof(about)->finding->brief, __VA_ARGS__)
#define CAUSE(about, ...)                                                                          \
    text_append((about)->finding->cause, sizeof(about)->finding->cause, __VA_ARGS__)
#define ADD(phrase, ...) text_append((phrase).text, sizeof(phrase).text, __VA_ARGS__)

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
        const char *separator = c + 1 == molecule->compositions ? " or " : ", ";
        ADD(phrase, "%s%s", c ? separator : "", molecule_formula(molecule, c, FORMULA_PLAIN).text);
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

static void explain_composition(const struct explanation *about)
{
    const struct group *group = about->group;
    const int element = (int)about->event->atom.element;
    const char *symbol = about->molecule->symbol[element];
    struct actor same[MAX_GROUP_SIZE];
    uint64_t counts[MAX_ELEMENTS] = { 0 };
    int count = 0;
    for (int i = 0; i < group->count; i++) {
        counts[group->members[i].element]++;
        if (group->members[i].element == element)
            same[count++] = group->members[i];
    }

    CAUSE(about, "%s %" PRIu64 " is malformed: ", about->word, group->number);
    about->finding->cause[0] = (char)toupper((unsigned char)about->finding->cause[0]);
    if (about->molecule->compositions > 1) {
        const struct phrase held = amounts(about->molecule, counts);
        BRIEF(about, "#%" PRIu64 " has %s", group->number, held.text);
        CAUSE(about, "it has %s (%s), and must be %s", held.text,
              names(about->molecule, group->members, group->count).text,
              formulas(about->molecule).text);
        return;
    }
    const struct phrase many = spelled((uint64_t)count), who = names(about->molecule, same, count);
    BRIEF(about, "#%" PRIu64 " has %s %s: %s", group->number, many.text, symbol, who.text);
    CAUSE(about, "it has %s %s (%s), and %s takes %s", many.text, symbol, who.text,
          formulas(about->molecule).text, spelled(about->molecule->need[0][element]).text);
}

static void explain_boundary(const struct explanation *about)
{
    const struct validator *validator = about->validator;
    const int count = validator->bonding_count > 1 ? validator->bonding_count - 1 : 1;
    const struct phrase slow = names(about->molecule, validator->bonding, count);
    BRIEF(about, "%s overlaps %s", about->thread.text, slow.text);
    CAUSE(about, "%s began %s %" PRIu64 " while %s of the one before %s still bonding",
          about->thread.text, about->word, about->group->number, slow.text,
          count > 1 ? "were" : "was");
}

static bool enough_unspent(const struct explanation *about)
{
    for (int c = 0; c < about->molecule->compositions; c++) {
        bool enough = true;
        for (int e = 0; e < about->molecule->elements; e++) {
            const struct rules_element *of = &about->before->of[e];
            const uint8_t need = about->molecule->need[c][e];
            enough = enough && (!need || of->arrived >= of->cancelled + of->spent + need);
        }
        if (enough)
            return true;
    }
    return false;
}

static void explain_unfinished_bond(const struct explanation *about)
{
    const int count = about->validator->bonding_count;
    const struct phrase who = names(about->molecule, about->validator->bonding, count);
    BRIEF(about, "%s never finish%s", who.text, count > 1 ? "" : "es");
    CAUSE(about, "The run hangs: %s began to bond and never finished", who.text);
}

static void explain_stuck_members(const struct explanation *about)
{
    /* After a foreign release, an atom that seems stuck may be a spare that was credited with it,
     * so none is named. */
    if (about->before->foreign) {
        BRIEF(about, "an atom never returns");
        CAUSE(about, "The run hangs: an atom that bonded never returned");
        return;
    }
    const struct validator *validator = about->validator;
    struct actor stuck[NAMES_SHOWN] = { { 0 } };
    int count = 0;
    for (size_t slot = 0; slot < validator->slots; slot++)
        if (validator->actors[slot].number && !validator->atoms[slot].gone &&
            validator->atoms[slot].released && count++ < NAMES_SHOWN)
            stuck[count - 1] = validator->actors[slot];
    const struct phrase who = names(about->molecule, stuck, count);
    BRIEF(about, "%s never return%s", who.text, count > 1 ? "" : "s");
    CAUSE(about, "The run hangs: %s bonded and never returned", who.text);
}

/* The full groups have used up the atoms, though not by releasing each: one was malformed, or was
 * made of atoms that had yet to arrive. */
static void explain_passed_over(const struct explanation *about)
{
    uint64_t inside[MAX_ELEMENTS] = { 0 };
    for (int e = 0; e < about->molecule->elements; e++) {
        const struct rules_element *of = &about->before->of[e];
        inside[e] =
            of->arrived > of->left + of->cancelled ? of->arrived - of->left - of->cancelled : 0;
    }
    const struct phrase stuck = amounts(about->molecule, inside);
    BRIEF(about, "%s left stuck", stuck.text);
    CAUSE(about, "The run hangs after %s %" PRIu64 ": %s arrived and never returned", about->word,
          about->before->groups, stuck.text);
}

static void explain_unmade(const struct explanation *about, bool all_returned)
{
    const struct phrase waiting = unspent(about->molecule, about->before);
    const uint64_t full = about->before->groups;
    BRIEF(about, "#%" PRIu64 " is never made", full + 1);
    if (all_returned)
        CAUSE(about, "Every atom has returned, but %s %" PRIu64 " was never completed", about->word,
              full + 1);
    else if (full)
        CAUSE(about,
              "The run hangs: %s remain after %s %" PRIu64
              ", enough for another, and it is never completed",
              waiting.text, about->word, full);
    else
        CAUSE(about, "The run hangs: %s have arrived, enough for a %s, and none is completed",
              waiting.text, about->word);
}

static void explain_progress(const struct explanation *about)
{
    const struct rules *rules = about->before;
    uint64_t left = 0, stayed = 0;
    for (int e = 0; e < about->molecule->elements; e++) {
        left += rules->of[e].left;
        stayed += rules->of[e].arrived - rules->of[e].cancelled;
    }
    const bool enough = enough_unspent(about);
    const bool maybe_spare = rules->foreign && rules->open == 0 && enough &&
                             left == rules->groups * (uint64_t)about->molecule->size;
    if (about->validator->bonding_count)
        explain_unfinished_bond(about);
    else if (rules->closed_inside && !maybe_spare)
        explain_stuck_members(about);
    else if (enough)
        explain_unmade(about, left >= stayed);
    else
        explain_passed_over(about);
}

static void explain_once(const struct explanation *about)
{
    const struct rules_element *of = &about->validator->rules.of[about->event->atom.element];
    const char *symbol = about->molecule->symbol[about->event->atom.element];
    BRIEF(about, "%" PRIu64 " %s out, %" PRIu64 " in", of->begun, symbol, of->arrived);
    CAUSE(about, "%s made release %" PRIu64 " of %s, when only %" PRIu64 " had arrived",
          about->thread.text, of->begun, symbol, of->arrived);
}

static void explain_race(const struct explanation *about)
{
    const struct event *event = about->event;
    if (event->line == event->value)
        BRIEF(about, "%s, line %d", event->text, event->line);
    else
        BRIEF(about, "%s, lines %d and %d", event->text, event->line, event->value);
    CAUSE(about,
          "%s at line %d and %s at line %d both use %s with nothing to order them, and one "
          "of them writes",
          about->thread.text, event->line, about->atom.text, event->value, event->text);
}

static void explain_crash(const struct explanation *about)
{
    BRIEF(about, "%s", about->event->text);
    CAUSE(about, "The solution %s", about->event->text);
}

static void explain_leader(const struct explanation *about)
{
    const uint64_t number = about->before->groups;
    const char *fault = "though it may not lead this one";
    if (about->event->kind != EVENT_LEAD) {
        BRIEF(about, "nobody led #%" PRIu64, number);
        CAUSE(about, "Nobody led %s %" PRIu64 " before %s", about->word, number,
              about->event->kind == EVENT_REST ? "the run came to rest" : "the next one began");
        return;
    }
    if (about->before->open || about->before->bonding)
        fault = "while a release was still to come or under way";
    else if (!about->before->lead_owed)
        fault = "when none was waiting for a leader";
    BRIEF(about, "%s led out of turn", about->thread.text);
    CAUSE(about, "%s led a %s %s", about->thread.text, about->word, fault);
}

static void explain_quorum(const struct explanation *about)
{
    const struct phrase left = unspent(about->molecule, about->before);
    BRIEF(about, "%s bonded too soon", about->atom.text);
    CAUSE(about, "%s bonded before its partners had arrived: %s cannot make %s", about->atom.text,
          strcmp(left.text, "nothing") == 0 ? "what was left" : left.text,
          formulas(about->molecule).text);
}

static void explain_own_release(const struct explanation *about)
{
    if (about->event->kind == EVENT_LEAVE) {
        BRIEF(about, "%s returned first", about->atom.text);
        CAUSE(about, "%s returned without making its own release", about->atom.text);
    } else if (actor_same(about->event->thread, about->event->atom)) {
        BRIEF(about, "%s released twice", about->atom.text);
        CAUSE(about, "%s made its release a second time", about->atom.text);
    } else {
        BRIEF(about, "%s released %s", about->thread.text, about->atom.text);
        CAUSE(about, "%s made a release that was not its own, for %s", about->thread.text,
              about->event->atom.number ? about->atom.text : "an atom that has not arrived");
    }
}

static void explain_order(const struct explanation *about)
{
    const struct validator *validator = about->validator;
    /* The oldest sleeper of some element was passed by the last member of that element. The
     * closing release may itself be the one that passed, and `before` does not count it. */
    int element = (int)about->event->atom.element;
    for (int e = 0; e < about->molecule->elements; e++) {
        const uint16_t oldest = validator->rules.of[e].oldest;
        if (oldest && validator->atoms[oldest - 1].ticket <= about->before->of[e].passed)
            element = e;
    }
    struct actor latest = { 0 };
    for (int i = 0; i < about->group->count; i++)
        if (about->group->members[i].element == element &&
            about->group->members[i].number > latest.number)
            latest = about->group->members[i];

    const struct actor_name late = actor_name(about->molecule, latest);
    const struct actor_name early =
        actor_name(about->molecule, validator->actors[validator->rules.of[element].oldest - 1]);
    BRIEF(about, "%s overtook %s", late.text, early.text);
    CAUSE(about, "%s arrived while %s was already asleep, and went ahead of it in %s %" PRIu64,
          late.text, early.text, about->word, about->group->number);
}

static void explain_spin(const struct explanation *about)
{
    BRIEF(about, "%s polls at line %d", about->thread.text, about->event->line);
    CAUSE(about, "%s goes round a loop at line %d that changes nothing, instead of sleeping",
          about->thread.text, about->event->line);
}

struct finding finding_explain(const struct validator *validator, const struct rules *before,
                               const struct event *event, enum rule rule)
{
    static void (*const explainers[RULE_COUNT])(const struct explanation *) = {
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
    const struct explanation about = {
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
    explainers[rule](&about);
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
