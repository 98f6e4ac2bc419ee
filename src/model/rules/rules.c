#include "model/rules/rules.h"

/* The arguments of rules_apply(), for its helpers. */
struct rules_context {
    const struct rules_config *config;
    const struct molecule *molecule;
    struct rules *rules;
    struct rules_atom *atoms;
};

static rule_set broken_if(bool broken, enum rule rule)
{
    return broken ? RULE_BIT(rule) : 0;
}

static bool within(const struct molecule *molecule, int composition, const uint32_t *counts)
{
    for (int e = 0; e < molecule->elements; e++)
        if (counts[e] > molecule->need[composition][e])
            return false;
    return true;
}

bool rules_fits(const struct molecule *molecule, const uint32_t counts[MAX_ELEMENTS])
{
    for (int c = 0; c < molecule->compositions; c++)
        if (within(molecule, c, counts))
            return true;
    return false;
}

/* Whether the atoms that no earlier group has used are enough for this composition. */
static bool has_atoms_for(const struct rules_context *context, int composition)
{
    for (int e = 0; e < context->molecule->elements; e++) {
        const struct rules_element *of = &context->rules->of[e];
        const uint8_t need = context->molecule->need[composition][e];
        if (need && of->arrived < of->cancelled + of->spent + need)
            return false;
    }
    return true;
}

/* `extending` may be NULL, for any composition. */
static bool has_atoms_for_any(const struct rules_context *context, const uint32_t *extending)
{
    for (int c = 0; c < context->molecule->compositions; c++)
        if ((!extending || within(context->molecule, c, extending)) && has_atoms_for(context, c))
            return true;
    return false;
}

static void take_ticket(const struct rules_context *context, struct actor actor)
{
    struct rules_element *of = &context->rules->of[actor.element];
    struct rules_atom *atom = &context->atoms[actor.slot];
    if (atom->released || atom->ticket)
        return;
    const uint16_t link = (uint16_t)(actor.slot + 1);
    atom->ticket = ++of->tickets;
    atom->older = of->newest;
    *(of->newest ? &context->atoms[of->newest - 1].newer : &of->oldest) = link;
    of->newest = link;
}

static void return_ticket(const struct rules_context *context, struct actor actor)
{
    struct rules_element *of = &context->rules->of[actor.element];
    struct rules_atom *atom = &context->atoms[actor.slot];
    if (atom->ticket) {
        *(atom->older ? &context->atoms[atom->older - 1].newer : &of->oldest) = atom->newer;
        *(atom->newer ? &context->atoms[atom->newer - 1].older : &of->newest) = atom->older;
    }
    atom->ticket = atom->ahead = 0;
    atom->older = atom->newer = 0;
}

static void join_group(const struct rules_context *context, struct actor actor)
{
    struct rules_element *of = &context->rules->of[actor.element];
    struct rules_atom *atom = &context->atoms[actor.slot];
    if (atom->ahead > of->passed)
        of->passed = atom->ahead;
    return_ticket(context, actor);
    atom->released = true;
    if (!context->config->anonymous && !atom->gone) {
        atom->group = context->rules->groups + 1;
        context->rules->open_inside++;
    }
}

static rule_set close_group(const struct rules_context *context)
{
    struct rules *rules = context->rules;
    const bool single = context->molecule->compositions == 1;
    bool overtaken = false;
    for (int e = 0; e < context->molecule->elements; e++) {
        struct rules_element *of = &rules->of[e];
        overtaken |= of->oldest && context->atoms[of->oldest - 1].ticket <= of->passed;
        of->spent += single ? context->molecule->need[0][e] : of->open;
        of->passed = of->open = 0;
    }
    rules->groups++;
    rules->closed_inside += rules->open_inside;
    rules->open = rules->open_inside = 0;
    rules->lead_owed = context->config->has_leader;
    return broken_if(overtaken, RULE_ORDER);
}

static rule_set begin_release(const struct rules_context *context, const struct event *event)
{
    struct rules *rules = context->rules;
    struct rules_element *of = &rules->of[event->atom.element];
    const bool known = event->atom.number != 0;
    const bool own = known && actor_same(event->thread, event->atom) &&
                     !context->atoms[event->atom.slot].released;

    rule_set broken = broken_if(!own, RULE_OWN_RELEASE);
    rules->foreign |= !own && !context->config->anonymous;
    if (rules->open == 0)
        broken |=
            broken_if(rules->bonding > 0, RULE_BOUNDARY) | broken_if(rules->lead_owed, RULE_LEADER);
    if (known && !context->atoms[event->atom.slot].released)
        join_group(context, event->atom);
    rules->bonding++;
    rules->open++;
    of->open++;
    of->begun++;

    uint32_t counts[MAX_ELEMENTS] = { 0 };
    for (int e = 0; e < context->molecule->elements; e++)
        counts[e] = rules->of[e].open;
    const bool fits = rules_fits(context->molecule, counts);
    broken |= broken_if(!fits, RULE_COMPOSITION) | broken_if(of->begun > of->arrived, RULE_ONCE) |
              broken_if(!has_atoms_for_any(context, fits ? counts : NULL), RULE_QUORUM);
    if (rules->open == (uint32_t)context->molecule->size)
        broken |= close_group(context);
    return broken;
}

static rule_set lead(const struct rules_context *context, struct actor actor)
{
    struct rules *rules = context->rules;
    const int wanted = context->config->leader_element;
    const bool member = actor.element != NO_ELEMENT &&
                        context->atoms[actor.slot].group == rules->groups &&
                        (wanted == NO_ELEMENT || wanted == actor.element);
    const bool timely = rules->lead_owed && rules->open == 0 && rules->bonding == 0;
    rules->lead_owed = false;
    return broken_if(!member || !timely, RULE_LEADER);
}

static void depart(const struct rules_context *context, struct actor actor)
{
    struct rules *rules = context->rules;
    struct rules_atom *atom = &context->atoms[actor.slot];
    if (atom->group > rules->groups)
        rules->open_inside--;
    else if (atom->group)
        rules->closed_inside--;
    atom->group = 0;
    atom->gone = true;
}

/* Whether as many threads of each element have returned as this many molecules hold. */
static bool enough_returned(const struct rules_context *context, uint64_t molecules)
{
    for (int e = 0; e < context->molecule->elements; e++)
        if (context->rules->of[e].left < molecules * context->molecule->need[0][e])
            return false;
    return true;
}

static bool made_progress(const struct rules_context *context)
{
    const struct molecule *molecule = context->molecule;
    const struct rules *rules = context->rules;
    if (molecule->compositions > 1)
        return !has_atoms_for_any(context, NULL) && rules->closed_inside == 0 &&
               rules->bonding == 0;

    uint64_t possible = UINT64_MAX, ended = 0, left = 0;
    for (int e = 0; e < molecule->elements; e++) {
        const uint64_t enough_for =
            (rules->of[e].arrived - rules->of[e].cancelled) / molecule->need[0][e];
        possible = enough_for < possible ? enough_for : possible;
        ended += rules->of[e].ended;
        left += rules->of[e].left;
    }
    const uint64_t owed = possible * (uint64_t)molecule->size;
    if (ended < owed || left < owed)
        return false;
    /* A user's release names no atom. Which one a foreign release was for is a guess, so from then
     * on only counts are evidence. */
    if (rules->foreign)
        return enough_returned(context, possible);
    /* A spare atom that has returned must not stand in for a member that is stuck. */
    return rules->closed_inside == 0 || rules->groups > possible;
}

static rule_set apply_to_atom(const struct rules_context *context, const struct event *event)
{
    struct rules_element *of = &context->rules->of[event->atom.element];
    struct rules_atom *atom = &context->atoms[event->atom.slot];
    switch (event->kind) {
    case EVENT_ARRIVE:
        of->arrived++;
        *atom = (struct rules_atom){ .ahead = of->tickets };
        return 0;
    case EVENT_WAIT:
        if ((context->config->checked & RULE_BIT(RULE_ORDER)) && rules_queues(event->op))
            take_ticket(context, event->atom);
        return 0;
    case EVENT_BOND_BEGIN:
        return begin_release(context, event);
    case EVENT_BOND_END:
        of->ended++;
        context->rules->bonding--;
        return 0;
    case EVENT_LEAVE:
        of->left++;
        depart(context, event->atom);
        return broken_if(!atom->released, RULE_OWN_RELEASE);
    case EVENT_CANCEL:
        of->cancelled++;
        return_ticket(context, event->atom);
        depart(context, event->atom);
        return 0;
    default:
        return 0;
    }
}

static rule_set apply(const struct rules_context *context, const struct event *event)
{
    switch (event->kind) {
    case EVENT_LEAD:
        return lead(context, event->thread);
    case EVENT_REST:
        return broken_if(!made_progress(context), RULE_PROGRESS) |
               broken_if(context->rules->lead_owed, RULE_LEADER);
    case EVENT_RACE:
        return RULE_BIT(RULE_RACE);
    case EVENT_SPIN:
        return RULE_BIT(RULE_SPIN);
    case EVENT_CRASH:
        return RULE_BIT(RULE_CRASH);
    default:
        return event->atom.element == NO_ELEMENT ? 0 : apply_to_atom(context, event);
    }
}

rule_set rules_apply(const struct rules_config *config, struct rules *rules,
                     struct rules_atom *atoms, const struct event *event)
{
    const struct rules_context context = { config, &config->molecule, rules, atoms };
    return apply(&context, event) & config->checked;
}
