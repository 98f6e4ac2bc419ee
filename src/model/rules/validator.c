#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/rules/validator_private.h"

const char *const rule_state_names[] = { "unchecked", "ok", "broken" };
const char *const result_names[] = { "pass", "fail", "inconclusive", "error" };

struct validator *validator_new(const struct rules_config *config, const char *group_word)
{
    struct validator *validator = memory_new(1, sizeof *validator);
    validator->config = *config;
    validator->group_word = group_word;
    validator->verdict.required = config->required;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (rule != RULE_PROGRESS && (config->checked & RULE_BIT(rule)))
            validator->verdict.rules[rule] = RULE_OK;
    return validator;
}

struct validator *validator_copy(const struct validator *validator)
{
    struct validator *copy = memory_copy(validator, sizeof *validator);
    copy->atoms = memory_copy(validator->atoms, validator->slots * sizeof *copy->atoms);
    copy->actors = memory_copy(validator->actors, validator->slots * sizeof *copy->actors);
    return copy;
}

void validator_free(struct validator *validator)
{
    if (!validator)
        return;
    free(validator->atoms);
    free(validator->actors);
    free(validator);
}

static void reserve_slot(struct validator *validator, uint16_t slot)
{
    size_t slots = validator->slots;
    validator->atoms =
        memory_reserve(validator->atoms, &slots, slot + 1U, sizeof *validator->atoms);
    validator->actors =
        memory_reserve(validator->actors, &validator->slots, slot + 1U, sizeof *validator->actors);
}

static void record_begin(struct validator *validator, struct actor atom, rule_set broken)
{
    const int size = validator->config.molecule.size;
    struct group *group = &validator->recent[validator->group_count % RECENT_GROUPS];
    if (validator->group_count == 0 || group->count == size) {
        group = &validator->recent[++validator->group_count % RECENT_GROUPS];
        *group = (struct group){ .number = validator->group_count };
    }
    group->members[group->count++] = atom;
    group->malformed |= (broken & RULE_BIT(RULE_COMPOSITION)) != 0;

    const uint64_t first = validator->first_malformed.number;
    if (group->malformed && (first == 0 || first == group->number))
        validator->first_malformed = *group;
    if (validator->bonding_count < MAX_GROUP_SIZE)
        validator->bonding[validator->bonding_count++] = atom;
    if (group->count < size)
        return;

    struct verdict *verdict = &validator->verdict;
    ++*(group->malformed ? &verdict->malformed : &verdict->molecules);
    for (int i = 0; i < size; i++)
        if (group->members[i].number && verdict->leftover[group->members[i].element])
            verdict->leftover[group->members[i].element]--;
}

static void record_end(struct validator *validator, struct actor atom)
{
    for (int i = 0; i < validator->bonding_count; i++)
        if (actor_same(validator->bonding[i], atom)) {
            memmove(&validator->bonding[i], &validator->bonding[i + 1],
                    (size_t)(--validator->bonding_count - i) * sizeof atom);
            return;
        }
}

static void record(struct validator *validator, const struct event *event, rule_set broken)
{
    enum rule_state *progress = &validator->verdict.rules[RULE_PROGRESS];
    if (event->kind == EVENT_ARRIVE) {
        validator->actors[event->atom.slot] = event->atom;
        validator->verdict.leftover[event->atom.element]++;
        if (*progress == RULE_OK)
            *progress = RULE_UNCHECKED;
    } else if (event->kind == EVENT_BOND_BEGIN) {
        record_begin(validator, event->atom, broken);
    } else if (event->kind == EVENT_BOND_END) {
        record_end(validator, event->atom);
    } else if (event->kind == EVENT_UNCHECKED && (unsigned)event->value < RULE_COUNT) {
        verdict_add_doubt(&validator->verdict, (enum rule)event->value, event->line, event->text);
    } else if (event->kind == EVENT_REST && *progress == RULE_UNCHECKED &&
               !verdict_doubt(&validator->verdict, RULE_PROGRESS) &&
               (validator->config.checked & RULE_BIT(RULE_PROGRESS))) {
        *progress = RULE_OK;
    }
}

rule_set validator_apply(struct validator *validator, const struct event *event)
{
    reserve_slot(validator, event->atom.slot);
    reserve_slot(validator, event->thread.slot);
    const struct rules before = validator->rules;
    const rule_set broken =
        rules_apply(&validator->config, &validator->rules, validator->atoms, event);
    record(validator, event, broken);

    struct verdict *verdict = &validator->verdict;
    for (int rule = 0; broken && rule < RULE_COUNT; rule++)
        if ((broken & RULE_BIT(rule)) && verdict->rules[rule] != RULE_BROKEN) {
            verdict->rules[rule] = RULE_BROKEN;
            verdict->findings[rule] = finding_explain(validator, &before, event, (enum rule)rule);
        }
    if (broken & verdict->required)
        verdict->result = RESULT_FAIL;
    return broken;
}

const struct verdict *validator_verdict(const struct validator *validator)
{
    return &validator->verdict;
}

const struct rules_config *validator_config(const struct validator *validator)
{
    return &validator->config;
}

uint64_t validator_group_count(const struct validator *validator)
{
    return validator->group_count;
}

const struct group *validator_group(const struct validator *validator, uint64_t number)
{
    const struct group *recent = &validator->recent[number % RECENT_GROUPS];
    if (number == 0)
        return NULL;
    if (recent->number == number)
        return recent;
    return validator->first_malformed.number == number ? &validator->first_malformed : NULL;
}

const struct group *validator_first_malformed(const struct validator *validator)
{
    return validator_group(validator, validator->first_malformed.number);
}

void verdict_add_doubt(struct verdict *verdict, enum rule rule, int line, const char *reason)
{
    if (verdict->rules[rule] == RULE_BROKEN || verdict_doubt(verdict, rule))
        return;
    struct finding *finding = &verdict->findings[rule];
    verdict->rules[rule] = RULE_UNCHECKED;
    if (line)
        snprintf(finding->cause, sizeof finding->cause, "At line %d, %s", line, reason);
    else
        snprintf(finding->cause, sizeof finding->cause, "In this file, %s", reason);
    if (verdict->result == RESULT_PASS && (verdict->required & RULE_BIT(rule)))
        verdict->result = RESULT_INCONCLUSIVE;
}

const char *verdict_doubt(const struct verdict *verdict, enum rule rule)
{
    const char *cause = verdict->findings[rule].cause;
    return verdict->rules[rule] == RULE_UNCHECKED && *cause ? cause : NULL;
}

struct rule_list verdict_unproved(const struct verdict *verdict)
{
    struct rule_list list = { "" };
    for (enum rule rule = 0; rule < RULE_COUNT && verdict->result == RESULT_PASS; rule++)
        if ((verdict->required & RULE_BIT(rule)) && verdict_doubt(verdict, rule))
            text_append(list.text, sizeof list.text, "%s%s", *list.text ? " and " : "",
                        rule_names[rule]);
    return list;
}

bool verdict_keeps_any(const struct verdict *verdict)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict->rules[rule] == RULE_OK)
            return true;
    return false;
}

rule_set verdict_broken(const struct verdict *verdict)
{
    rule_set broken = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict->rules[rule] == RULE_BROKEN)
            broken |= RULE_BIT(rule);
    return broken;
}
