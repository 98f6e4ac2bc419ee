/* Queries on a state: the moves out of it, and the rules that it breaks with no move made. */
#include "base/memory.h"
#include "engine/checker/checker.h"
#include "engine/checker/execution.h"

static void add_choice(struct choice_list *list, enum choice_kind kind, int who, int sleeper,
                       bool track)
{
    list->choices =
        memory_reserve(list->choices, &list->capacity, list->count + 1, sizeof *list->choices);
    list->choices[list->count++] =
        (struct choice){ (uint8_t)kind, track, (uint16_t)who, (int16_t)sleeper, false };
}

/* Except in a plain search, a call that would block gets no step: to sleep and retry has the same
 * effect as making the call once it can succeed. */
static void add_steps(const struct execution *exec, const bool *twin, int slot,
                      struct choice_list *list)
{
    const struct thread *thread = exec->machine->threads.slots[slot];
    if (machine_awaits_signal(thread) && exec->search->spurious)
        add_choice(list, CHOICE_SPURIOUS, slot, -1, false);
    else if (machine_awaits_signal(thread))
        exec->checker->caveats.needs_signal = true;
    if (machine_can_fail(thread) && execution_may_fail_swap(exec))
        add_choice(list, CHOICE_SPURIOUS, slot, -1, false);
    if (machine_can_time_out(thread))
        add_choice(list, CHOICE_STEP, slot, -1, false);
    if (thread->state != THREAD_READY)
        return;
    if (execution_may_track(exec, thread) &&
        (thread->host.call.op != OP_SEM_WAIT || machine_would_block(thread)))
        add_choice(list, CHOICE_STEP, slot, -1, true);
    if (exec->search->mode != SEARCH_PLAIN && execution_is_blocked(exec, thread))
        return;
    const struct wait_queue *sleepers = machine_choices(exec->machine, thread);
    if (!sleepers)
        add_choice(list, CHOICE_STEP, slot, -1, false);
    for (int other = 0; sleepers && other < exec->aux.slots; other++)
        if (exec->machine->threads.slots[other]->wait_object == sleepers->wait_object &&
            !twin[other])
            add_choice(list, CHOICE_STEP, slot, other, false);
}

void execution_choices(const struct execution *exec, const bool *twin, struct choice_list *list)
{
    list->count = 0;
    for (int slot = 0; slot < exec->aux.slots; slot++)
        if (!twin[slot])
            add_steps(exec, twin, slot, list);
    for (int e = 0; e < exec->config.molecule.elements && !exec->aux.setting_up; e++)
        if (exec->aux.rules.of[e].arrived < (uint64_t)exec->search->atoms[e]) {
            add_choice(list, CHOICE_ARRIVE, e, -1, false);
            if (execution_needs_tracked_atom(exec))
                add_choice(list, CHOICE_ARRIVE, e, -1, true);
        }
    if (exec->search->closing && !exec->aux.closed && !exec->aux.setting_up)
        add_choice(list, CHOICE_CLOSE, 0, -1, false);
}

rule_set execution_judge_rest(const struct execution *exec)
{
    struct rules rules = exec->aux.rules;
    bool stranded = false;
    for (int e = 0; e < exec->config.molecule.elements; e++) {
        struct rules_element *of = &rules.of[e];
        of->arrived = (uint64_t)exec->search->atoms[e];
        stranded |= exec->aux.closed && of->left + of->cancelled < of->arrived;
    }
    const struct event rest = { .kind = EVENT_REST, .thread = NOBODY, .atom = NOBODY };
    return rules_apply(&exec->config, &rules, exec->atoms, &rest) |
           (stranded ? RULE_BIT(RULE_PROGRESS) & exec->config.checked : 0);
}

/* A call on a primitive reads it, so to overwrite one that is in use is a race too. */
static bool conflicts(const struct call *writer, const struct call *access)
{
    const bool touches_memory = op_uses_memory(access->op);
    if (!touches_memory && !op_uses_primitive(access->op))
        return false;
    const uintptr_t a = (uintptr_t)writer->object, b = (uintptr_t)access->object;
    return a < b + (touches_memory ? (uintptr_t)access->argument : 1) &&
           b < a + (uintptr_t)writer->argument &&
           (writer->op == OP_WRITE || access->op == OP_READ || access->op == OP_WRITE);
}

/* One of the two accesses is plain, and in a crowd that spins on an atomic few are. */
bool execution_races(const struct execution *exec)
{
    struct thread *const *threads = exec->machine->threads.slots;
    for (int a = 0; a < exec->aux.slots && !exec->program->defines_races; a++) {
        const struct call *plain = &threads[a]->host.call;
        for (int b = 0; (plain->op == OP_READ || plain->op == OP_WRITE) && b < exec->aux.slots;
             b++) {
            const struct call *other = &threads[b]->host.call;
            if (a != b && ((call_writes(plain) && conflicts(plain, other)) ||
                           (call_writes(other) && conflicts(other, plain))))
                return true;
        }
    }
    return false;
}

void execution_note_overwrites(const struct execution *exec)
{
    struct thread *const *threads = exec->machine->threads.slots;
    for (int a = 0; exec->reduction->overwrites && a < exec->aux.slots; a++)
        for (int b = 0; call_writes(&threads[a]->host.call) && b < exec->aux.slots; b++) {
            const struct call *use = &threads[b]->host.call;
            if (op_uses_primitive(use->op) && conflicts(&threads[a]->host.call, use)) {
                reduction_note_overwrite(exec->reduction, exec->coroutines, use->object);
                exec->checker->caveats.strands = true;
            }
        }
}
