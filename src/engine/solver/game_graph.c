#include "engine/solver/game_graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/symmetry.h"

enum { FIRST_CHECK = 128 };

struct position {
    size_t state; /* in `words` */
    uint32_t first_edge, edge_count;
    uint32_t visit; /* the latest search to reach it */
    bool expanded, lost;
};

static const bool no_twins[MAX_THREADS];

static void note_outcome(struct game_graph *graph, const uint32_t *origin, struct choice choice,
                         enum outcome outcome)
{
    snapshots_capture(&graph->snapshots);
    if (graph->exec.liveness)
        variants_note(&graph->variants, origin, choice, outcome);
    if (outcome == OUTCOME_LIMIT || graph->exec.coroutines->endless)
        graph->health = GRAPH_FULL;
    else if (graph->exec.liveness && graph->exec.reduction->refuted)
        graph->health = GRAPH_REFUTED;
}

bool game_graph_open(struct game_graph *graph, struct game *game)
{
    *graph = (struct game_graph){ .game = game, .next_check = FIRST_CHECK };
    struct execution *exec = &graph->exec;
    game->checker->reduction.refuted = false;
    if (!execution_open(exec, game->checker, &game->search))
        return false;
    /* A plain search would tell states apart by their dead values. */
    if (exec->program->instrumented) {
        exec->liveness = &game->checker->liveness;
        inputs_attach(&exec->inputs, game->checker, exec->liveness, exec->coroutines);
    }
    snapshots_open(&graph->snapshots, exec);
    graph->variants.snapshots = &graph->snapshots;
    return true;
}

void game_graph_set_up(struct game_graph *graph)
{
    const enum outcome outcome = execution_set_up(&graph->exec);
    note_outcome(graph, NULL, (struct choice){ .who = 0 }, outcome);
    if (outcome != OUTCOME_MOVED)
        graph->health = GRAPH_FULL;
}

void game_graph_close(struct game_graph *graph)
{
    variants_free(&graph->variants);
    snapshots_close(&graph->snapshots);
    execution_close(&graph->exec);
    table_clear(&graph->numbers);
    free(graph->list.choices);
    free(graph->positions);
    free(graph->words);
    free(graph->edges);
    free(graph->queue);
}

static int arrived(const struct execution *exec)
{
    int count = 0;
    for (int element = 0; element < exec->config.molecule.elements; element++)
        count += (int)exec->aux.rules.of[element].arrived;
    return count;
}

/* Whether a thread could move, if only to sleep or to time out, or an atom arrive. */
static bool can_go_on(const struct game_graph *graph)
{
    const struct execution *exec = &graph->exec;
    for (int slot = 0; slot < exec->aux.slots; slot++) {
        const struct thread *thread = exec->machine->threads.slots[slot];
        if (thread->state == THREAD_READY || machine_can_time_out(thread))
            return true;
    }
    return arrived(exec) < graph->game->lineup.count;
}

uint32_t game_graph_here(struct game_graph *graph)
{
    const rule_set goal = graph->game->search.wanted;
    if ((goal == RULE_BIT(RULE_RACE) && execution_races(&graph->exec)) ||
        (!can_go_on(graph) && (execution_judge_rest(&graph->exec) & goal)))
        return POSITION_WON;
    const size_t known = graph->numbers.count;
    const uint32_t number = table_number(&graph->numbers, symmetry_key(&graph->snapshots));
    if (number < known)
        return number;
    graph->positions = memory_reserve(graph->positions, &graph->position_capacity, known + 1,
                                      sizeof *graph->positions);
    graph->positions[number].state = graph->word_count;
    graph->word_count += graph->snapshots.length + 1;
    graph->words = memory_reserve(graph->words, &graph->word_capacity, graph->word_count,
                                  sizeof *graph->words);
    snapshots_save(&graph->snapshots, graph->words + graph->positions[number].state);
    return number;
}

uint32_t game_graph_move(struct game_graph *graph, const uint32_t *state, struct choice choice)
{
    struct execution *exec = &graph->exec;
    snapshots_restore(&graph->snapshots, state);
    const enum outcome outcome = execution_move(exec, choice);
    exec->aux.failed_swaps = 0; /* a player may make a weak swap fail any number of times */
    note_outcome(graph, state, choice, outcome);
    if (exec->broken & graph->game->search.wanted)
        return POSITION_WON;
    return outcome == OUTCOME_MOVED ? game_graph_here(graph) : POSITION_NONE;
}

static void list_moves(struct game_graph *graph, const bool *twins)
{
    struct choice_list *list = &graph->list;
    const int next = arrived(&graph->exec);
    execution_choices(&graph->exec, twins, list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->choices[i].kind != CHOICE_ARRIVE ||
            list->choices[i].who == graph->game->lineup.elements[next])
            list->choices[kept++] = list->choices[i];
    list->count = kept;
}

void game_graph_moves(struct game_graph *graph)
{
    list_moves(graph, no_twins);
}

static const struct thread *mover(const struct game_graph *graph, struct choice choice)
{
    return graph->exec.machine->threads.slots[choice.who];
}

static bool only_sleeps(const struct game_graph *graph, struct choice choice)
{
    return choice.kind == CHOICE_STEP && mover(graph, choice)->state == THREAD_READY &&
           execution_is_blocked(&graph->exec, mover(graph, choice));
}

static void prune_sleeps(struct game_graph *graph)
{
    struct choice_list *list = &graph->list;
    bool needs_one = true;
    for (size_t i = 0; i < list->count; i++)
        needs_one &= !choice_is_due(list->choices[i]) || only_sleeps(graph, list->choices[i]);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const bool sleeps = only_sleeps(graph, list->choices[i]);
        if (!sleeps || needs_one)
            list->choices[kept++] = list->choices[i];
        needs_one &= !sleeps;
    }
    list->count = kept;
}

static bool commutes(const struct game_graph *graph, struct choice choice)
{
    const struct pruning *pruning = &graph->game->pruning;
    if (choice.kind != CHOICE_STEP || mover(graph, choice)->state != THREAD_READY)
        return choice.kind == CHOICE_ARRIVE;
    switch (mover(graph, choice)->host.call.op) {
    case OP_BOND_END:
    case OP_BARRIER_RETURN:
    case OP_THREAD_START:
    case OP_YIELD:
        return true;
    case OP_BOND_BEGIN:
        return graph->exec.config.anonymous;
    case OP_READ:
    case OP_WRITE:
        return pruning->accesses;
    case OP_SEM_POST:
    case OP_UNLOCK:
        return pruning->posts;
    default:
        return false;
    }
}

/* Keeps the first step that commutes, with each sleeper that it may wake. */
static void prune_to_commuting(struct game_graph *graph)
{
    struct choice_list *list = &graph->list;
    size_t first = 0, kept = 0;
    while (first < list->count && !commutes(graph, list->choices[first]))
        first++;
    if (first == list->count)
        return;
    const struct choice chosen = list->choices[first];
    for (size_t i = first; i < list->count; i++)
        if (list->choices[i].kind == chosen.kind && list->choices[i].who == chosen.who)
            list->choices[kept++] = list->choices[i];
    list->count = kept;
}

/* Such a call can tell how soon a post or an unlock came. */
static bool some_thread_polls(const struct execution *exec)
{
    for (int slot = 0; slot < exec->aux.slots; slot++) {
        const struct call *call = &exec->machine->threads.slots[slot]->host.call;
        if (call_polls(call))
            return true;
    }
    return false;
}

static void expand(struct game_graph *graph, uint32_t number)
{
    struct pruning *pruning = &graph->game->pruning;
    snapshots_restore(&graph->snapshots, graph->words + graph->positions[number].state);
    if (pruning->posts && some_thread_polls(&graph->exec)) {
        pruning->posts = false;
        graph->health = GRAPH_REFUTED;
    }
    list_moves(graph, symmetry_twins(&graph->snapshots));
    if (pruning->sleeps)
        prune_sleeps(graph);
    if (pruning->commuting)
        prune_to_commuting(graph);

    const size_t first = graph->edge_count;
    graph->edges = memory_reserve(graph->edges, &graph->edge_capacity,
                                  first + graph->list.count + 1, sizeof *graph->edges);
    for (size_t i = 0; i < graph->list.count && graph->health == GRAPH_SOUND; i++) {
        const uint32_t target = game_graph_move(
            graph, graph->words + graph->positions[number].state, graph->list.choices[i]);
        if (target != POSITION_NONE)
            graph->edges[graph->edge_count++] = target;
    }
    struct position *position = &graph->positions[number];
    position->expanded = true;
    position->first_edge = (uint32_t)first;
    position->edge_count = (uint32_t)(graph->edge_count - first);
}

enum graph_health game_graph_check(struct game_graph *graph)
{
    const size_t bytes = snapshots_bytes(&graph->snapshots) + variants_bytes(&graph->variants) +
                         table_bytes(&graph->numbers) +
                         graph->position_capacity * sizeof *graph->positions +
                         (graph->word_capacity + graph->edge_capacity) * sizeof(uint32_t);
    if (graph->health == GRAPH_SOUND &&
        variants_check(&graph->variants, graph->numbers.count) != VARIANTS_AGREE)
        graph->health = GRAPH_REFUTED;
    if (graph->health == GRAPH_SOUND && bytes > graph->game->search.memory_limit)
        graph->health = GRAPH_FULL;
    return graph->health;
}

static void enqueue(struct game_graph *graph, size_t *count, uint32_t number)
{
    struct position *position = &graph->positions[number];
    if (position->visit == graph->visit || position->lost)
        return;
    position->visit = graph->visit;
    graph->queue =
        memory_reserve(graph->queue, &graph->queue_capacity, *count + 1, sizeof *graph->queue);
    graph->queue[(*count)++] = number;
}

/* False if the graph is no longer sound. Checking as it grows keeps a restart from wasting much. */
static bool have_edges(struct game_graph *graph, uint32_t number)
{
    if (graph->numbers.count >= graph->next_check) {
        graph->next_check = graph->numbers.count * 3 / 2;
        game_graph_check(graph);
    }
    if (graph->health == GRAPH_SOUND && !graph->positions[number].expanded)
        expand(graph, number);
    return graph->health == GRAPH_SOUND;
}

int game_graph_distance(struct game_graph *graph, uint32_t position, int most)
{
    if (position >= POSITION_NONE)
        return position == POSITION_WON ? 0 : NO_WIN;
    size_t count = 0;
    graph->visit++;
    enqueue(graph, &count, position);
    int steps = 0;
    for (size_t at = 0, layer_end = 0; at < count; at++) {
        if (at == layer_end) {
            layer_end = count;
            steps++;
        }
        if (steps > most || !have_edges(graph, graph->queue[at]))
            return NO_WIN;
        const struct position from = graph->positions[graph->queue[at]];
        for (uint32_t i = 0; i < from.edge_count; i++) {
            if (graph->edges[from.first_edge + i] == POSITION_WON)
                return steps;
            enqueue(graph, &count, graph->edges[from.first_edge + i]);
        }
    }
    for (size_t i = 0; i < count; i++)
        graph->positions[graph->queue[i]].lost = true;
    return NO_WIN;
}
