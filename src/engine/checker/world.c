#include "engine/checker/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/explorer.h"

enum {
    SPARE_COROUTINES = 8,     /* for set-up, close and background threads */
    LONGEST_RUSH = 256,       /* steps run at once, after which an endless loop shows as a cycle */
    LONGEST_SET_UP = 4000000, /* it runs outside the graph, where no cycle could show */
};

/* For `order` it is enough to check one sleeper, if every sleeper gets a turn at being the one.
 * That keeps the order of the others out of the state. */
bool world_seeks_sleeper(const struct world *world)
{
    if (world->search->mode == SEARCH_PLAIN || !(world->config.checked & RULE_BIT(RULE_ORDER)))
        return false;
    for (int e = 0; e < world->config.molecule.elements; e++)
        if (world->ledger.rules.of[e].tickets)
            return false;
    return true;
}

static void give_name(struct world *world, struct actor actor)
{
    actor.number = ++world->named[actor.element + 1];
    world->names[actor.slot] = actor;
}

static void on_event(void *context, const struct event *event)
{
    struct world *world = context;
    if (world->coroutines->faulted)
        return;
    if (event->kind == EVENT_WARNING) {
        world->warning = event->text;
        world->warning_line = event->line;
        reduction_distrust_locks(world->reduction);
    } else if (event->kind == EVENT_WAIT && world->search->mode != SEARCH_PLAIN) {
        if (!world->watching)
            return;
        world->watching = false;
        world->watched = rules_queues(event->op);
    } else if (world->recording && (event->kind == EVENT_ARRIVE || event->kind == EVENT_START)) {
        give_name(world, event->atom);
    }
    world->broken |= rules_apply(&world->config, &world->ledger.rules, world->atoms, event);
}

bool world_open(struct world *world, struct explorer *explorer, const struct search *search)
{
    const struct problem *problem = explorer->problem;
    const struct molecule *molecule = &problem->molecule;
    size_t atoms = 0;
    bool balanced = molecule->compositions == 1;
    for (int e = 0; e < molecule->elements; e++) {
        atoms += (size_t)search->atoms[e];
        balanced &=
            search->atoms[e] == search->atoms[0] / molecule->need[0][0] * molecule->need[0][e];
    }
    const size_t slots = (explorer->program->instrumented ? 2 * atoms : atoms) + SPARE_COROUTINES;
    *world = (struct world){
        .search = search,
        .program = explorer->program,
        .reduction = &explorer->reduction,
        .coroutines = coroutines_new(explorer->program, slots),
        .config = { .molecule = *molecule,
                    .has_leader = problem->has_leader,
                    .leader_element = problem->leader_element,
                    .checked = search->wanted,
                    .anonymous = balanced && !problem->has_leader },
    };
    if (!world->coroutines)
        return false;
    world->atoms = memory_new(slots, sizeof *world->atoms);
    world->names = memory_new(slots, sizeof *world->names);
    memset(explorer->water.start, 0, explorer->water.size);
    if (explorer->globals.size)
        memcpy(explorer->globals.start, explorer->first_globals, explorer->globals.size);
    world->machine = machine_new(&(struct machine_config){
        .program = explorer->program,
        .problem = problem,
        .water = (struct water *)explorer->water.start,
        .contexts = &world->coroutines->contexts,
        .sink = { on_event, world },
        .keeps_slots = true,
    });
    return true;
}

void world_close(struct world *world)
{
    machine_free(world->machine);
    coroutines_free(world->coroutines);
    free(world->atoms);
    free(world->names);
}

static void record(struct world *world, enum move_kind kind, struct actor thread,
                   const struct thread *sleeper)
{
    struct witness *witness = world->recording;
    if (!witness)
        return;
    witness->moves = memory_reserve(witness->moves, &world->recording_capacity, witness->length + 1,
                                    sizeof *witness->moves);
    witness->moves[witness->length++] = (struct move){
        .kind = kind,
        .thread = world->names[thread.slot],
        .sleeper = sleeper ? world->names[sleeper->actor.slot] : NOBODY,
        .micros = MOVE_UNTIMED,
    };
}

/* What is wrong with the address that a user's call names, or NULL. Snapshots hold only live
 * memory, so to let any other be used would let one run leak into another. */
static const char *misuse(const struct world *world, const struct call *call)
{
    const bool access = op_uses_memory(call->op);
    if (!world->program->instrumented || (!access && !op_uses_primitive(call->op)))
        return NULL;
    const uintptr_t start = (uintptr_t)call->object;
    const uintptr_t end = start + (access ? (uintptr_t)call->argument : 1);
    const int slot = coroutines_owner(world->coroutines, start);
    if (slot < 0) {
        const uintptr_t globals = (uintptr_t)world->program->globals;
        const bool global = start >= globals && end <= globals + world->program->globals_size;
        const uintptr_t water = (uintptr_t)world->machine->config.water;
        const bool ours = start >= water && end <= water + world->program->size;
        return global || ours || (access && !call_writes(call)) ? NULL
                                                                : "writes through a bad pointer";
    }
    const struct coroutine *coroutine = coroutines_at(world->coroutines, (size_t)slot);
    const uintptr_t heap = (uintptr_t)coroutine->arena->bytes;
    const uintptr_t error_number = (uintptr_t)&coroutine->thread.host.error_number;
    if (start < (uintptr_t)coroutine->live)
        return "uses the stack of a function or thread that has returned";
    return end <= (uintptr_t)coroutine || start == error_number ||
                   (start >= heap && end <= heap + coroutine->arena->used)
               ? NULL
               : "goes past the end of a block of memory";
}

static bool stands_ready(const struct world *world, const struct thread *thread)
{
    return thread->state == THREAD_READY && !world->coroutines->faulted;
}

/* Look at the call that a thread has come to; true if a reduced search may make it at once. */
static bool inspect(struct world *world, const struct thread *thread)
{
    if (!stands_ready(world, thread))
        return false;
    const struct call *call = &thread->host.call;
    const char *fault = misuse(world, call);
    if (fault) {
        record(world, MOVE_STEP, thread->actor, NULL);
        world->coroutines->faulted = true;
        world->coroutines->words.line = call->line;
        snprintf(world->coroutines->words.text, sizeof world->coroutines->words.text,
                 "%s at line %d", fault, call->line);
        return false;
    }
    if (world->search->mode != SEARCH_REDUCED ||
        !reduction_observe(world->reduction, world->coroutines, thread))
        return false;
    /* Any sleep may be the one to watch, and an early post would prevent it. */
    if ((call->op == OP_SEM_POST || call->op == OP_COND_WAIT) && world_seeks_sleeper(world))
        return false;
    const struct wait_queue *sleepers = machine_choices(world->machine, thread);
    return !sleepers || sleepers->count == 1;
}

/* With no `sleeper`, it wakes the only one that there is. */
static bool step(struct world *world, struct thread *thread, struct thread *sleeper)
{
    const struct wait_queue *sleepers = sleeper ? NULL : machine_choices(world->machine, thread);
    if (sleepers)
        sleeper = sleepers->oldest;
    record(world, MOVE_STEP, thread->actor, sleeper);
    return machine_step(world->machine, thread, sleeper);
}

static void rush(struct world *world, struct thread *thread)
{
    for (int steps = 0; inspect(world, thread) && steps < LONGEST_RUSH; steps++)
        step(world, thread, NULL);
}

static enum outcome conclude(struct world *world, bool stepped)
{
    struct machine *machine = world->machine;
    for (int slot = 0; stepped && slot < machine->slots_used; slot++) {
        const enum op op = machine->slots[slot]->host.call.op;
        if (op == OP_BARRIER_RETURN || op == OP_THREAD_START)
            rush(world, machine->slots[slot]);
    }
    /* What another thread stands before may be on a stack that has just been left. */
    for (int slot = 0; world->program->instrumented && slot < machine->slots_used; slot++)
        if (stands_ready(world, machine->slots[slot]) &&
            misuse(world, &machine->slots[slot]->host.call))
            inspect(world, machine->slots[slot]);
    world->ledger.slots = (uint16_t)machine->slots_used;
    world->ledger.setting_up = machine->setting_up != NULL;

    if (world->coroutines->faulted && world->coroutines->words.limit)
        stepped = error_limit(&machine->failure, "%s", world->coroutines->words.text);
    if (!stepped)
        return OUTCOME_LIMIT;
    if (world->reduction->refuted && world->search->mode != SEARCH_PLAIN)
        return OUTCOME_RESTART;
    if (world->coroutines->faulted) {
        world->broken |= RULE_BIT(RULE_CRASH) & world->config.checked;
        return OUTCOME_DEAD_END;
    }
    /* A solution that releases without end has no last state, and has long since broken `once`. */
    for (int e = 0; e < world->config.molecule.elements; e++)
        if (world->ledger.rules.of[e].begun > 2 * (uint64_t)world->search->atoms[e] + 2)
            return OUTCOME_DEAD_END;
    return OUTCOME_MOVED;
}

enum outcome world_set_up(struct world *world)
{
    world->coroutines->last_resume = LONGEST_SET_UP;
    const bool stepped = machine_set_up(world->machine);
    world->coroutines->last_resume = 0;
    if (stepped && world->machine->setting_up)
        rush(world, world->machine->setting_up);
    return conclude(world, stepped);
}

bool world_is_blocked(const struct thread *thread)
{
    return machine_would_block(thread) && !call_is_timed(&thread->host.call);
}

bool world_may_be_watched(const struct world *world, const struct thread *thread)
{
    return thread->kind == THREAD_ATOM && thread->bond == UNBONDED &&
           rules_queues(thread->host.call.op) && world_seeks_sleeper(world);
}

static bool advance(struct world *world, struct thread *thread, struct thread *sleeper)
{
    /* Unless it is watched, a timed wait that blocks matters only by running out. */
    const bool runs_out = world->search->mode != SEARCH_PLAIN && !world->watching &&
                          thread->state == THREAD_READY && machine_would_block(thread);
    if (!step(world, thread, sleeper) || (runs_out && !step(world, thread, NULL)))
        return false;
    rush(world, thread);
    return true;
}

/* Arriving later can only break more rules, so an atom arrives when it can make its first call. */
static enum outcome arrive(struct world *world, int element)
{
    struct machine *machine = world->machine;
    const int slot = machine->slots_used;
    machine->arrived[element] = (uint32_t)slot; /* in a search, a thread's number is its slot's */
    if (!machine_arrive(machine, element))
        return OUTCOME_LIMIT;
    struct thread *thread = machine->slots[slot];
    record(world, MOVE_STEP, thread->actor, NULL);

    const struct call *call = &thread->host.call;
    const enum search_mode mode = world->search->mode;
    for (int steps = 0; inspect(world, thread) && steps < LONGEST_RUSH &&
                        (op_uses_memory(call->op) || call->op == OP_YIELD);
         steps++)
        step(world, thread, NULL);
    if (mode == SEARCH_PLAIN || world->reduction->rewrites || world->reduction->refuted ||
        !stands_ready(world, thread) || op_uses_memory(call->op))
        return conclude(world, true);
    if (world->watching ? !world_may_be_watched(world, thread) : world_is_blocked(thread))
        return OUTCOME_POINTLESS;
    const struct wait_queue *sleepers = machine_choices(machine, thread);
    if (mode == SEARCH_SHORTEST && !world->watching)
        return conclude(world, true);
    return conclude(world, (sleepers && sleepers->count > 1) || advance(world, thread, NULL));
}

static enum outcome perform(struct world *world, struct choice choice)
{
    struct machine *machine = world->machine;
    if (choice.kind == CHOICE_ARRIVE)
        return arrive(world, choice.who);
    if (choice.kind == CHOICE_STEP)
        return conclude(world, advance(world, machine->slots[choice.who],
                                       choice.sleeper < 0 ? NULL : machine->slots[choice.sleeper]));
    if (choice.kind == CHOICE_SPURIOUS) {
        record(world, MOVE_SPURIOUS, machine->slots[choice.who]->actor, NULL);
        machine_wake_spuriously(machine, machine->slots[choice.who]);
        return conclude(world, true);
    }
    record(world, MOVE_CLOSE, NOBODY, NULL);
    world->ledger.closed = true;
    const bool started = machine_start_closer(machine);
    if (started)
        rush(world, machine->slots[machine->slots_used - 1]);
    return conclude(world, started);
}

/* Once the watched atom is released or cancelled, nobody can overtake it any more. */
static bool watch_is_over(const struct world *world)
{
    for (int e = 0; e < world->config.molecule.elements; e++)
        if (world->ledger.rules.of[e].tickets && !world->ledger.rules.of[e].oldest)
            return world->search->mode != SEARCH_PLAIN;
    return false;
}

enum outcome world_move(struct world *world, struct choice choice)
{
    world->coroutines->faulted = false;
    world->coroutines->words.text[0] = '\0';
    world->broken = 0;
    world->watching = choice.watch;
    world->watched = false;
    const enum outcome outcome = perform(world, choice);
    if (outcome == OUTCOME_MOVED && (choice.watch != world->watched || watch_is_over(world)))
        return OUTCOME_POINTLESS;
    return outcome;
}
