#include "engine/checker/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/retrace.h"
#include "engine/checker/symmetry.h"

enum { CHECK_EVERY = 256, FIRST_VARIANTS_CHECK = 512 };

static void note_failure(struct bfs *bfs, rule_set broken, uint32_t state,
                         const struct choice *choice)
{
    broken &= bfs->search->wanted & ~bfs->findings.broken;
    bfs->findings.broken |= broken;
    for (int rule = 0; broken && rule < RULE_COUNT; rule++)
        if (broken & RULE_BIT(rule))
            bfs->failures[rule] = (struct failure){
                .state = state,
                .moved = choice != NULL,
                .choice = choice ? *choice : (struct choice){ .who = 0 },
                .fault = bfs->exec.coroutines->fault,
            };
}

static void note_rest(struct bfs *bfs, rule_set broken, uint32_t state)
{
    const rule_set earlier = bfs->findings.broken;
    note_failure(bfs, broken, state, NULL);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        bfs->failures[rule].at_rest |= (bfs->findings.broken & ~earlier & RULE_BIT(rule)) != 0;
}

/* False if the search cannot go on. */
static bool note_outcome(struct bfs *bfs, enum outcome outcome)
{
    struct findings *findings = &bfs->findings;
    bfs->restart = outcome == OUTCOME_RESTART;
    if (outcome == OUTCOME_DEAD_END)
        findings->coverage = COVERAGE_DEAD_ENDS;
    if (outcome == OUTCOME_LIMIT) {
        findings->coverage = COVERAGE_LIMIT;
        findings->limit = bfs->exec.machine->failure;
    }
    /* An endless loop takes a second to detect, so stop at the first. */
    return !bfs->restart && outcome != OUTCOME_LIMIT && !bfs->exec.coroutines->endless;
}

/* Whether the states merged so far were rightly merged. */
static bool variants_hold(struct bfs *bfs)
{
    enum variants_result result = swaps_check(&bfs->swaps, bfs->graph.states.count);
    if (result == VARIANTS_AGREE)
        result = variants_check(&bfs->variants, bfs->graph.states.count);
    bfs->restart = result == VARIANTS_DIFFER;
    bfs->gave_up = result == VARIANTS_STOPPED;
    if (bfs->gave_up)
        bfs->findings.coverage = COVERAGE_STOPPED;
    return result == VARIANTS_AGREE;
}

/* False if the search cannot go on. A sleeper may seem to go on only because a value that it needs
 * is taken to be dead, so that is ruled out first. */
static bool check_sleepers(struct bfs *bfs, const uint32_t *entry, bool afresh)
{
    snapshots_restore(&bfs->snapshots, entry);
    if (wakeups_are_futile(&bfs->wakeups, afresh))
        return true;
    bfs->restart = bfs->exec.reduction->refuted;
    if (bfs->restart || !variants_hold(bfs))
        return false;
    reduction_wake_all(bfs->exec.reduction);
    bfs->restart = bfs->exec.reduction->refuted;
    return !bfs->restart;
}

/* Whether another thread could make the same move, and is skipped for that reason. */
static bool has_twin(const struct bfs *bfs, struct choice choice)
{
    if (choice.kind == CHOICE_ARRIVE)
        return bfs->exec.aux.rules.of[choice.who].arrived + 1 <
               (uint64_t)bfs->search->atoms[choice.who];
    return bfs->snapshots.has_twin[choice.who];
}

static bool expand(struct bfs *bfs, uint32_t state, const uint32_t *entry)
{
    struct execution *exec = &bfs->exec;
    struct graph *graph = &bfs->graph;
    snapshots_restore(&bfs->snapshots, entry);
    const rule_set at_rest = execution_judge_rest(exec);
    if ((bfs->search->wanted & RULE_BIT(RULE_RACE)) && execution_races(exec))
        note_failure(bfs, RULE_BIT(RULE_RACE), state, NULL);

    if (bfs->search->mode != SEARCH_PLAIN)
        execution_note_overwrites(exec);

    swaps_note_state(&bfs->swaps);

    bool moves = false;
    execution_choices(exec, symmetry_twins(&bfs->snapshots), &bfs->list);
    if (!check_sleepers(bfs, entry, false))
        return false;
    exec->windows.count = 0;
    for (size_t i = 0; i < bfs->list.count; i++) {
        struct choice choice = bfs->list.choices[i];
        snapshots_restore(&bfs->snapshots, entry);
        const size_t accesses = exec->windows.count;
        const bool doubled = has_twin(bfs, choice);
        const uint32_t *origin = entry;
        const enum outcome outcome = swaps_move(&bfs->swaps, &origin, &choice);
        if (doubled)
            windows_add_twin(&exec->windows, accesses, exec->coroutines);
        if (outcome != OUTCOME_RESTART)
            note_failure(bfs, exec->broken, state, &choice);
        if (!note_outcome(bfs, outcome))
            return false;
        if (exec->liveness)
            variants_note(&bfs->variants, origin, choice, outcome);
        moves |= outcome != OUTCOME_REDUNDANT && choice_is_due(choice);
        if (outcome != OUTCOME_MOVED)
            continue;
        wakeups_undo_futile(&bfs->wakeups, entry);
        const size_t known = graph->states.count;
        const uint32_t target = graph_reach(graph, symmetry_key(&bfs->snapshots), state, choice);
        if (target == known)
            layer_push(&bfs->snapshots, &bfs->next);
        if (choice_is_due(choice))
            graph_link(graph, target);
    }
    graph->nodes[state].edges_end = (uint32_t)graph->edge_count;
    graph->nodes[state].at_rest = (uint16_t)at_rest;
    windows_compare(&exec->windows, exec->reduction, exec->coroutines);
    if (!moves && (at_rest & ~bfs->findings.broken)) {
        if (!check_sleepers(bfs, entry, true))
            return false;
        note_rest(bfs, at_rest, state);
    }
    bfs->restart = exec->reduction->refuted && bfs->search->mode != SEARCH_PLAIN;
    return !bfs->restart;
}

static bool may_go_on(struct bfs *bfs, uint32_t state)
{
    const struct search *search = bfs->search;
    struct findings *findings = &bfs->findings;
    const bool found = search->mode == SEARCH_SHORTEST ? findings->broken != 0
                                                       : findings->broken == search->wanted;
    const bool done = found || (findings->broken & search->stop_at);
    bfs->gave_up = !done && state % CHECK_EVERY == 0 && search->keep_going &&
                   !search->keep_going(search->context, bfs->graph.states.count);
    if (done || bfs->gave_up) {
        findings->coverage = COVERAGE_STOPPED;
        return false;
    }
    const size_t queued = (bfs->now.capacity + bfs->next.capacity) * sizeof(uint32_t);
    if (snapshots_bytes(&bfs->snapshots) + variants_bytes(&bfs->variants) +
            swaps_bytes(&bfs->swaps) + graph_bytes(&bfs->graph) + queued <=
        search->memory_limit)
        return true;
    findings->coverage = COVERAGE_LIMIT;
    bfs->gave_up = true;
    return error_limit(&findings->limit, "the search reached its memory limit of %zu MB%s",
                       search->memory_limit >> 20,
                       search->memory_reason ? search->memory_reason : "");
}

/* Checking at each doubling keeps a restart from wasting much. */
static bool variants_are_due(const struct bfs *bfs, uint32_t state)
{
    return bfs->variants.refuted || (state >= FIRST_VARIANTS_CHECK && (state & (state - 1)) == 0);
}

/* `outcome` is that of the set-up. True if every state was expanded. */
static bool expand_all(struct bfs *bfs, enum outcome outcome)
{
    snapshots_capture(&bfs->snapshots);
    layer_push(&bfs->snapshots, &bfs->first);
    layer_push(&bfs->snapshots, &bfs->next);
    graph_reach(&bfs->graph, symmetry_key(&bfs->snapshots), 0, (struct choice){ .who = 0 });
    note_failure(bfs, bfs->exec.broken, 0, NULL);
    if (!note_outcome(bfs, outcome) || outcome != OUTCOME_MOVED)
        return false;
    variants_note(&bfs->variants, NULL, (struct choice){ .who = 0 }, outcome);

    for (uint32_t state = 0; bfs->next.count;) {
        const struct layer spent = bfs->now;
        bfs->now = bfs->next;
        bfs->now_first = state;
        bfs->next = (struct layer){ spent.words, 0, spent.capacity };
        for (size_t at = 0; at < bfs->now.count; at += 1 + bfs->now.words[at], state++)
            if (!may_go_on(bfs, state) || (variants_are_due(bfs, state) && !variants_hold(bfs)) ||
                !expand(bfs, state, &bfs->now.words[at]))
                return false;
    }
    return variants_hold(bfs);
}

static void run_search(struct bfs *bfs)
{
    struct execution *exec = &bfs->exec;
    struct trace set_up = { .moves = NULL };
    uint32_t named[ARRAY_LEN(exec->named)];
    exec->recording = &set_up;
    const enum outcome outcome = execution_set_up(exec);
    exec->recording = NULL;
    memcpy(named, exec->named, sizeof named);

    struct cycles cycles = { .component = NULL };
    if (expand_all(bfs, outcome) && bfs->findings.coverage == COVERAGE_WHOLE) {
        cycles = graph_cycles(&bfs->graph);
        /* To tell a cycle, its steps must be the real ones. */
        if (cycles.looping != NO_STATE && bfs->search->mode == SEARCH_REDUCED) {
            reduction_wake_all(exec->reduction);
            bfs->restart = exec->reduction->refuted;
        }
        if (cycles.looping != NO_STATE)
            note_failure(bfs, RULE_BIT(RULE_SPIN), (uint32_t)cycles.looping, NULL);
        for (int rule = 0; rule < RULE_COUNT; rule++)
            if (cycles.trapped[rule] != NO_STATE)
                note_failure(bfs, RULE_BIT(rule), (uint32_t)cycles.trapped[rule], NULL);
    }
    /* A failure is real whatever was merged, but it may not be a shortest. */
    if (bfs->search->mode == SEARCH_SHORTEST && bfs->findings.broken && !bfs->restart &&
        !exec->coroutines->endless && !variants_hold(bfs))
        bfs->findings.broken = 0;
    bfs->findings.states = bfs->graph.states.count;
    bfs->findings.warning = exec->warning;
    bfs->findings.warning_line = exec->warning_line;
    for (int rule = 0; rule < RULE_COUNT && !bfs->restart; rule++) {
        if (!(bfs->findings.broken & RULE_BIT(rule)))
            continue;
        retrace_failure(bfs, (enum rule)rule, &set_up, named);
        if (rule == RULE_SPIN && cycles.component)
            retrace_cycle(bfs, cycles.component, cycles.component[cycles.looping]);
    }
    if (bfs->gave_up && exec->liveness && bfs->search->mode == SEARCH_REDUCED)
        retrace_growth(bfs);
    free(cycles.component);
    free(set_up.moves);
}

struct findings checker_search(struct checker *checker, const struct search *search)
{
    for (;;) {
        struct bfs bfs = { .search = search };
        checker->reduction.refuted = false;
        if (!execution_open(&bfs.exec, checker, search)) {
            bfs.findings.coverage = COVERAGE_LIMIT;
            error_limit(&bfs.findings.limit, "there is not enough memory for the threads' stacks");
            return bfs.findings;
        }
        snapshots_open(&bfs.snapshots, &bfs.exec);
        bfs.variants.snapshots = &bfs.snapshots;
        bfs.wakeups.variants = bfs.swaps.variants = &bfs.variants;
        run_search(&bfs);
        wakeups_free(&bfs.wakeups);
        swaps_free(&bfs.swaps);
        variants_free(&bfs.variants);
        snapshots_close(&bfs.snapshots);
        execution_close(&bfs.exec);
        graph_free(&bfs.graph);
        free(bfs.first.words);
        free(bfs.now.words);
        free(bfs.next.words);
        free(bfs.list.choices);
        if (!bfs.restart)
            return bfs.findings;
    }
}

void findings_free(struct findings *findings)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        free(findings->traces[rule].moves);
}
