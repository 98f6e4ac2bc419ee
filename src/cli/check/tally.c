#include "cli/check/tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

struct tally tally_new(const struct molecule *molecule)
{
    const struct rules_config config = {
        .molecule = *molecule,
        .leader_element = NO_ELEMENT,
        .checked = RULE_BIT(RULE_COMPOSITION),
        .required = RULES_ALWAYS_REQUIRED,
        .anonymous = true,
    };
    return (struct tally){ .validator = validator_new(&config, "molecule") };
}

struct tally tally_copy(const struct tally *tally)
{
    struct tally copy = *tally;
    copy.validator = validator_copy(tally->validator);
    return copy;
}

void tally_free(struct tally *tally)
{
    validator_free(tally->validator);
    tally->validator = NULL;
}

void tally_add(struct tally *tally, int element, struct text_position position)
{
    static const enum event_kind life[] = { EVENT_ARRIVE, EVENT_BOND_BEGIN, EVENT_BOND_END };
    const uint64_t groups = validator_group_count(tally->validator);
    const bool sound = !validator_first_malformed(tally->validator);
    const struct actor atom = { .number = ++tally->seen[element], .element = (int8_t)element };
    struct event event = { .thread = atom, .atom = atom };
    for (size_t i = 0; i < ARRAY_LEN(life); i++) {
        event.kind = life[i];
        validator_apply(tally->validator, &event);
    }
    if (sound && validator_group_count(tally->validator) > groups)
        tally->group = position;
}

static struct bad_group describe(const struct molecule *molecule, const struct group *group,
                                 struct text_position position)
{
    struct bad_group bad = { group->number, position, group->malformed, "" };
    for (int i = 0; i < group->count; i++) {
        const size_t used = strlen(bad.atoms);
        snprintf(bad.atoms + used, sizeof bad.atoms - used, "%s%s", i ? " " : "",
                 molecule->symbol[group->members[i].element]);
    }
    return bad;
}

struct verdict tally_verdict(const struct tally *tally, bool whole, struct bad_group *bad)
{
    const struct validator *validator = tally->validator;
    const struct molecule *molecule = &validator_config(validator)->molecule;
    const struct group *malformed = validator_first_malformed(validator);
    const struct group *last = validator_group(validator, validator_group_count(validator));
    struct verdict verdict = *validator_verdict(validator);
    *bad = (struct bad_group){ 0 };
    if (malformed) {
        *bad = describe(molecule, malformed, tally->group);
    } else if (!whole) {
        verdict.result = RESULT_INCONCLUSIVE;
        verdict.rules[RULE_COMPOSITION] = RULE_UNCHECKED;
    } else if (last && last->count < molecule->size) {
        *bad = describe(molecule, last, tally->group);
        verdict.result = RESULT_FAIL;
        verdict.rules[RULE_COMPOSITION] = RULE_BROKEN;
        struct finding *finding = &verdict.findings[RULE_COMPOSITION];
        snprintf(finding->cause, sizeof finding->cause,
                 "Molecule %" PRIu64 " is unfinished: the output ends after %d of its %d atoms",
                 last->number, last->count, molecule->size);
    }
    return verdict;
}
