#include "engine/checker/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/graph.h"
#include "engine/checker/snapshots.h"

enum { CHECK_EVERY = 256, SPIN_LAP_MOVES = 96 };

/* Snapshots one after another, each preceded by its length. */
struct layer {
    uint32_t *words;
    size_t count, capacity;
};

/* Where a rule broke: in a state, or on a move from it. */
struct failure {
    uint32_t state;
    bool moved;
    struct choice choice;
    struct fault_report words;
};

struct hunt {
    const struct search *search;
    struct world world;
    struct store store;
    struct graph graph;
    struct layer first, now, next;
    struct choice *choices;
    size_t choice_capacity;
    struct failure failures[RULE_COUNT];
    struct findings findings;
    bool restart;
};

static void push_current(const struct store *store, struct layer *layer)
{
    layer->words = memory_reserve(layer->words, &layer->capacity, layer->count + store->length + 1,
                                  sizeof *layer->words);
    layer->words[layer->count++] = (uint32_t)store->length;
    memcpy(layer->words + layer->count, store->current, store->length * sizeof *layer->words);
    layer->count += store->length;
}

static void restore(struct hunt *hunt, const uint32_t *entry)
{
    store_restore(&hunt->store, entry + 1, entry[0]);
}

static void note_failure(struct hunt *hunt, rule_set broken, uint32_t state,
                         const struct choice *choice)
{
    broken &= hunt->search->wanted & ~hunt->findings.broken;
    hunt->findings.broken |= broken;
    for (int rule = 0; broken && rule < RULE_COUNT; rule++)
        if (broken & RULE_BIT(rule))
            hunt->failures[rule] = (struct failure){
                .state = state,
                .moved = choice != NULL,
                .choice = choice ? *choice : (struct choice){ .who = 0 },
                .words = hunt->world.coroutines->words,
            };
}

/* False if the search cannot go on. */
static bool absorb(struct hunt *hunt, enum outcome outcome)
{
    struct findings *findings = &hunt->findings;
    hunt->restart = outcome == OUTCOME_RESTART;
    if (outcome == OUTCOME_DEAD_END)
        findings->coverage = COVERAGE_DEAD_ENDS;
    if (outcome == OUTCOME_LIMIT) {
        findings->coverage = COVERAGE_LIMIT;
        findings->limit = hunt->world.machine->failure;
    }
    /* Each further endless loop would cost another second. */
    return !hunt->restart && outcome != OUTCOME_LIMIT && !hunt->world.coroutines->endless;
}

static bool expand(struct hunt *hunt, uint32_t state, const uint32_t *entry)
{
    struct world *world = &hunt->world;
    struct graph *graph = &hunt->graph;
    restore(hunt, entry);
    const rule_set at_rest = world_judge_rest(world);
    if ((hunt->search->wanted & RULE_BIT(RULE_RACE)) && world_races(world))
        note_failure(hunt, RULE_BIT(RULE_RACE), state, NULL);

    bool moves = false;
    const size_t count =
        world_choices(world, store_twins(&hunt->store), &hunt->choices, &hunt->choice_capacity);
    for (size_t i = 0; i < count; i++) {
        const struct choice choice = hunt->choices[i];
        restore(hunt, entry);
        const enum outcome outcome = world_move(world, choice);
        store_capture(&hunt->store);
        if (outcome != OUTCOME_RESTART)
            note_failure(hunt, world->broken, state, &choice);
        if (!absorb(hunt, outcome))
            return false;
        moves |= outcome != OUTCOME_POINTLESS && choice_is_due(choice);
        if (outcome != OUTCOME_MOVED)
            continue;
        const size_t known = graph->states.count;
        const uint32_t target = graph_reach(graph, store_key(&hunt->store), state, choice);
        if (target == known)
            push_current(&hunt->store, &hunt->next);
        if (choice_is_due(choice))
            graph_link(graph, target);
    }
    graph->nodes[state].edges_end = (uint32_t)graph->edge_count;
    graph->nodes[state].at_rest = (uint16_t)at_rest;
    if (!moves)
        note_failure(hunt, at_rest, state, NULL);
    return true;
}

static bool may_go_on(struct hunt *hunt, uint32_t state)
{
    const struct search *search = hunt->search;
    struct findings *findings = &hunt->findings;
    const bool found = search->mode == SEARCH_SHORTEST ? findings->broken != 0
                                                       : findings->broken == search->wanted;
    if (found || (state % CHECK_EVERY == 0 && search->keep_going &&
                  !search->keep_going(search->context, hunt->graph.states.count))) {
        findings->coverage = COVERAGE_STOPPED;
        return false;
    }
    const size_t queued = (hunt->now.capacity + hunt->next.capacity) * sizeof(uint32_t);
    if (store_bytes(&hunt->store) + graph_bytes(&hunt->graph) + queued <= search->memory_limit)
        return true;
    findings->coverage = COVERAGE_LIMIT;
    return error_limit(&findings->limit, "the search reached its memory limit of %zu MB",
                       search->memory_limit >> 20);
}

/* `outcome` is that of the set-up. True if every state was expanded. */
static bool sweep(struct hunt *hunt, enum outcome outcome)
{
    store_capture(&hunt->store);
    push_current(&hunt->store, &hunt->first);
    push_current(&hunt->store, &hunt->next);
    graph_reach(&hunt->graph, store_key(&hunt->store), 0, (struct choice){ .who = 0 });
    note_failure(hunt, hunt->world.broken, 0, NULL);
    if (!absorb(hunt, outcome) || outcome != OUTCOME_MOVED)
        return false;

    for (uint32_t state = 0; hunt->next.count;) {
        const struct layer spent = hunt->now;
        hunt->now = hunt->next;
        hunt->next = (struct layer){ spent.words, 0, spent.capacity };
        for (size_t at = 0; at < hunt->now.count; at += 1 + hunt->now.words[at], state++)
            if (!may_go_on(hunt, state) || !expand(hunt, state, &hunt->now.words[at]))
                return false;
    }
    return true;
}

static void retake(struct hunt *hunt, struct choice choice)
{
    world_move(&hunt->world, choice);
    store_capture(&hunt->store);
}

/* Wander inside the cycle for long enough that a replay meets the same state twice. */
static void go_round(struct hunt *hunt, const uint32_t *component, uint32_t home)
{
    struct world *world = &hunt->world;
    struct witness *witness = world->recording;
    const size_t known = hunt->graph.states.count;
    struct layer here = { .words = NULL };
    for (size_t lap = 0; lap < SPIN_LAP_MOVES; lap++) {
        here.count = 0;
        push_current(&hunt->store, &here);
        const size_t length = witness->length;
        const size_t count =
            world_choices(world, store_twins(&hunt->store), &hunt->choices, &hunt->choice_capacity);
        for (size_t i = 0; i < count; i++) {
            const struct choice choice = hunt->choices[(i + lap / 16) % count];
            if (choice.kind != CHOICE_STEP)
                continue;
            retake(hunt, choice);
            const uint32_t state = table_number(&hunt->graph.states, store_key(&hunt->store));
            if (state < known && component[state] == home)
                break;
            witness->length = length;
            restore(hunt, here.words);
        }
    }
    free(here.words);
}

/* Take the moves to a failure again, writing down each step. */
static void retrace(struct hunt *hunt, enum rule rule, const struct witness *opening,
                    const uint32_t *named)
{
    struct world *world = &hunt->world;
    const struct failure *failure = &hunt->failures[rule];
    struct witness *witness = &hunt->findings.witnesses[rule];
    *witness = (struct witness){
        .moves = memory_copy(opening->moves, opening->length * sizeof *opening->moves),
        .length = opening->length,
        .words = failure->words,
    };
    world->recording = witness;
    world->recording_capacity = witness->length;
    memcpy(world->named, named, sizeof world->named);

    size_t depth = 0;
    for (uint32_t state = failure->state; state; state = hunt->graph.nodes[state].parent)
        depth++;
    struct choice *path = memory_new(depth, sizeof *path);
    size_t at = depth;
    for (uint32_t state = failure->state; state; state = hunt->graph.nodes[state].parent)
        path[--at] = hunt->graph.nodes[state].choice;
    restore(hunt, hunt->first.words);
    for (; at < depth; at++)
        retake(hunt, path[at]);
    if (failure->moved)
        retake(hunt, failure->choice);
    free(path);
}

static void hunt_down(struct hunt *hunt)
{
    struct world *world = &hunt->world;
    struct witness opening = { .moves = NULL };
    uint32_t named[ARRAY_LEN(world->named)];
    world->recording = &opening;
    const enum outcome outcome = world_set_up(world);
    world->recording = NULL;
    memcpy(named, world->named, sizeof named);

    struct cycles cycles = { .component = NULL };
    if (sweep(hunt, outcome) && hunt->findings.coverage == COVERAGE_WHOLE) {
        cycles = graph_cycles(&hunt->graph);
        if (cycles.looping != NO_STATE)
            note_failure(hunt, RULE_BIT(RULE_SPIN), (uint32_t)cycles.looping, NULL);
        for (int rule = 0; rule < RULE_COUNT; rule++)
            if (cycles.trapped[rule] != NO_STATE)
                note_failure(hunt, RULE_BIT(rule), (uint32_t)cycles.trapped[rule], NULL);
    }
    hunt->findings.states = hunt->graph.states.count;
    hunt->findings.warning = world->warning;
    hunt->findings.warning_line = world->warning_line;
    for (int rule = 0; rule < RULE_COUNT && !hunt->restart; rule++) {
        if (!(hunt->findings.broken & RULE_BIT(rule)))
            continue;
        retrace(hunt, (enum rule)rule, &opening, named);
        if (rule == RULE_SPIN && cycles.component)
            go_round(hunt, cycles.component, cycles.component[cycles.looping]);
    }
    free(cycles.component);
    free(opening.moves);
}

struct findings explorer_search(struct explorer *explorer, const struct search *search)
{
    for (;;) {
        struct hunt hunt = { .search = search };
        explorer->reduction.refuted = false;
        if (!world_open(&hunt.world, explorer, search)) {
            hunt.findings.coverage = COVERAGE_LIMIT;
            error_limit(&hunt.findings.limit, "there is not enough memory for the threads' stacks");
            return hunt.findings;
        }
        store_open(&hunt.store, &hunt.world, explorer);
        hunt_down(&hunt);
        store_close(&hunt.store);
        world_close(&hunt.world);
        graph_free(&hunt.graph);
        free(hunt.first.words);
        free(hunt.now.words);
        free(hunt.next.words);
        free(hunt.choices);
        if (!hunt.restart)
            return hunt.findings;
    }
}

void findings_free(struct findings *findings)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        free(findings->witnesses[rule].moves);
}
