/* Reading a state without changing it: its moves, and what it breaks by standing still. */
#include "base/memory.h"
#include "engine/checker/world.h"

struct menu {
    struct choice *choices;
    size_t count, capacity;
};

static void offer(struct menu *menu, enum choice_kind kind, int who, int sleeper, bool watch)
{
    menu->choices =
        memory_reserve(menu->choices, &menu->capacity, menu->count + 1, sizeof *menu->choices);
    menu->choices[menu->count++] =
        (struct choice){ (uint8_t)kind, watch, (uint16_t)who, (int16_t)sleeper };
}

/* A thread that could only go to sleep and try again later may as well try later. */
static void offer_steps(const struct world *world, const bool *twin, int slot, struct menu *menu)
{
    const struct thread *thread = world->machine->slots[slot];
    if (world->search->spurious && machine_awaits_signal(thread))
        offer(menu, CHOICE_SPURIOUS, slot, -1, false);
    if (machine_can_time_out(thread))
        offer(menu, CHOICE_STEP, slot, -1, false);
    if (thread->state != THREAD_READY)
        return;
    if (world_may_be_watched(world, thread) &&
        (thread->host.call.op != OP_SEM_WAIT || machine_would_block(thread)))
        offer(menu, CHOICE_STEP, slot, -1, true);
    if (world->search->mode != SEARCH_PLAIN && world_is_blocked(thread))
        return;
    const struct wait_queue *sleepers = machine_choices(world->machine, thread);
    if (!sleepers)
        offer(menu, CHOICE_STEP, slot, -1, false);
    for (int other = 0; sleepers && other < world->ledger.slots; other++)
        if (world->machine->slots[other]->wait_object == sleepers->wait_object && !twin[other])
            offer(menu, CHOICE_STEP, slot, other, false);
}

size_t world_choices(const struct world *world, const bool *twin, struct choice **choices,
                     size_t *capacity)
{
    struct menu menu = { *choices, 0, *capacity };
    for (int slot = 0; slot < world->ledger.slots; slot++)
        if (!twin[slot])
            offer_steps(world, twin, slot, &menu);
    for (int e = 0; e < world->config.molecule.elements && !world->ledger.setting_up; e++)
        if (world->ledger.rules.of[e].arrived < (uint64_t)world->search->atoms[e]) {
            offer(&menu, CHOICE_ARRIVE, e, -1, false);
            if (world_seeks_sleeper(world))
                offer(&menu, CHOICE_ARRIVE, e, -1, true);
        }
    if (world->search->closing && !world->ledger.closed && !world->ledger.setting_up)
        offer(&menu, CHOICE_CLOSE, 0, -1, false);
    *choices = menu.choices;
    *capacity = menu.capacity;
    return menu.count;
}

rule_set world_judge_rest(const struct world *world)
{
    struct rules rules = world->ledger.rules;
    bool stranded = false;
    for (int e = 0; e < world->config.molecule.elements; e++) {
        struct rules_element *of = &rules.of[e];
        of->arrived = (uint64_t)world->search->atoms[e];
        stranded |= world->ledger.closed && of->left + of->cancelled < of->arrived;
    }
    const struct event rest = { .kind = EVENT_REST, .thread = NOBODY, .atom = NOBODY };
    return rules_apply(&world->config, &rules, world->atoms, &rest) |
           (stranded ? RULE_BIT(RULE_PROGRESS) & world->config.checked : 0);
}

/* A call on a primitive reads it, so to overwrite one that is in use is a race too. */
static bool conflicts(const struct call *writer, const struct call *other)
{
    const bool access = op_uses_memory(other->op);
    if (!access && !op_uses_primitive(other->op))
        return false;
    const uintptr_t a = (uintptr_t)writer->object, b = (uintptr_t)other->object;
    return a < b + (access ? (uintptr_t)other->argument : 1) &&
           b < a + (uintptr_t)writer->argument &&
           (writer->op == OP_WRITE || other->op == OP_READ || other->op == OP_WRITE);
}

bool world_races(const struct world *world)
{
    struct thread *const *threads = world->machine->slots;
    for (int a = 0; a < world->ledger.slots; a++)
        for (int b = 0; call_writes(&threads[a]->host.call) && b < world->ledger.slots; b++)
            if (a != b && conflicts(&threads[a]->host.call, &threads[b]->host.call))
                return true;
    return false;
}
