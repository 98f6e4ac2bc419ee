#include "engine/checker/execution.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/checker.h"

/* For set-up, close and background threads. A built-in strategy starts at most one of the last. */
enum { SPARE_FOR_FILE = 8, SPARE_FOR_BUILT_IN = 3 };

/* The `order` check tracks one sleeping atom in each run, and the search tries every atom as that
 * one. This keeps the order of the other sleepers out of the state. True until one is chosen. */
bool execution_needs_tracked_atom(const struct execution *exec)
{
    if (exec->search->mode == SEARCH_PLAIN || !(exec->config.checked & RULE_BIT(RULE_ORDER)))
        return false;
    for (int e = 0; e < exec->config.molecule.elements; e++)
        if (exec->aux.rules.of[e].tickets)
            return false;
    return true;
}

/* Whether a release begins together with the step before it. If `boundary` holds even so, each
 * group's releases have all ended before the next group's could begin. To begin one later then
 * moves it only within its group, and breaks no rule that held. That is not so of the rules that
 * read a leader, a queue or a cancellation, nor is it shown for several compositions. */
bool execution_begins_early(const struct execution *exec)
{
    const struct rules_config *config = &exec->config;
    return exec->search->mode == SEARCH_REDUCED && !exec->reduction->begins_late &&
           (config->checked & RULE_BIT(RULE_BOUNDARY)) &&
           !(config->checked & RULE_BIT(RULE_ORDER)) && !config->has_leader &&
           !exec->search->closing && config->molecule.compositions == 1;
}

/* Failures without cause are bounded, so that they alone never keep a retry loop going. Each more
 * that is allowed adds the states over again, so only the smallest search has several. */
bool execution_may_fail_swap(const struct execution *exec)
{
    enum { IN_ONE_MOLECULE = 4, IN_MORE = 1 };
    int atoms = 0;
    for (int e = 0; e < exec->config.molecule.elements; e++)
        atoms += exec->search->atoms[e];
    return exec->aux.failed_swaps <
           (atoms <= exec->config.molecule.size ? IN_ONE_MOLECULE : IN_MORE);
}

static void name_thread(struct execution *exec, struct actor actor)
{
    actor.number = ++exec->named[actor.element + 1];
    exec->names[actor.slot] = actor;
}

static void on_event(void *context, const struct event *event)
{
    struct execution *exec = context;
    if (exec->coroutines->faulted)
        return;
    if (event->kind == EVENT_WARNING && !exec->reduction->frozen) {
        exec->warning = event->text;
        exec->warning_line = event->line;
        reduction_ignore_locks(exec->reduction);
    } else if (event->kind == EVENT_WAIT && exec->search->mode != SEARCH_PLAIN) {
        if (!exec->tracking)
            return;
        exec->tracking = false;
        exec->tracked = rules_queues(event->op);
    } else if (exec->recording && (event->kind == EVENT_ARRIVE || event->kind == EVENT_START)) {
        name_thread(exec, event->atom);
    }
    exec->broken |= rules_apply(&exec->config, &exec->aux.rules, exec->atoms, event);
}

bool execution_open(struct execution *exec, struct checker *checker, const struct search *search)
{
    const struct problem *problem = checker->problem;
    const struct molecule *molecule = &problem->molecule;
    size_t atoms = 0;
    bool balanced = molecule->compositions == 1;
    for (int e = 0; e < molecule->elements; e++) {
        atoms += (size_t)search->atoms[e];
        balanced &=
            search->atoms[e] == search->atoms[0] / molecule->need[0][0] * molecule->need[0][e];
    }
    const size_t slots =
        checker->program->instrumented ? 2 * atoms + SPARE_FOR_FILE : atoms + SPARE_FOR_BUILT_IN;
    *exec = (struct execution){
        .search = search,
        .checker = checker,
        .program = checker->program,
        .reduction = &checker->reduction,
        .coroutines = coroutines_new(checker->program, slots),
        .config = { .molecule = *molecule,
                    .has_leader = problem->has_leader,
                    .leader_element = problem->leader_element,
                    .checked = search->wanted,
                    .anonymous = balanced && !problem->has_leader },
    };
    exec->reduction->initialized = &exec->aux.initialized;
    if (!exec->coroutines)
        return false;
    if (checker->program->instrumented && search->mode != SEARCH_PLAIN) {
        exec->liveness =
            search->mode == SEARCH_REDUCED ? &checker->liveness : &checker->stepwise_liveness;
        inputs_attach(&exec->inputs, checker, exec->liveness, exec->coroutines);
    }
    exec->atoms = memory_new(slots, sizeof *exec->atoms);
    exec->names = memory_new(slots, sizeof *exec->names);
    memset(checker->water.start, 0, checker->water.size);
    if (checker->globals.size)
        memcpy(checker->globals.start, checker->initial_globals, checker->globals.size);
    exec->machine = machine_new(&(struct machine_config){
        .program = checker->program,
        .problem = problem,
        .water = (struct water *)checker->water.start,
        .contexts = &exec->coroutines->contexts,
        .sink = { on_event, exec },
        .keeps_slots = true,
    });
    return true;
}

void execution_close(struct execution *exec)
{
    machine_free(exec->machine);
    coroutines_free(exec->coroutines);
    free(exec->atoms);
    free(exec->names);
    free(exec->inputs.items);
    free(exec->windows.accesses);
}

bool execution_is_blocked(const struct execution *exec, const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    return machine_would_block(thread) && !call_is_timed(call) &&
           !reduction_may_strand(exec->reduction, exec->coroutines, call->object);
}

bool execution_may_track(const struct execution *exec, const struct thread *thread)
{
    return thread->kind == THREAD_ATOM && thread->bond == UNBONDED &&
           rules_queues(thread->host.call.op) && execution_needs_tracked_atom(exec);
}
