#include "engine/solver/solver.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/run/run.h"
#include "engine/solver/game_graph.h"
#include "engine/verify/memory_budget.h"

enum { MEMORY_LIMIT = 512 << 20 };

struct solver {
    struct problem problem;
    struct game game;
    struct game_graph graph;
    bool open;
    bool settled;          /* no position can change the advice... */
    struct advice verdict; /* ...which is this */
    /* As set-up left them. */
    uint32_t *start;
    uint32_t named[MAX_ELEMENTS + 1];
    struct trace trace; /* an execution names its threads only while it records */
};

static void settle(struct solver *solver, enum outlook outlook, const char *reason)
{
    solver->settled = true;
    solver->verdict = (struct advice){ .outlook = outlook };
    snprintf(solver->verdict.reason, sizeof solver->verdict.reason, "%.*s",
             (int)sizeof solver->verdict.reason - 1, reason);
}

/* The checker's reduced search is far smaller than the graph. It settles a challenge that nobody
 * can win, and shows which moves the graph may leave out. */
static void survey(struct solver *solver, enum rule goal)
{
    struct game *game = &solver->game;
    const bool file = game->checker->program->instrumented, hang = goal == RULE_PROGRESS;
    struct search search = game->search;
    search.mode = SEARCH_REDUCED;
    search.wanted |= hang ? RULE_BIT(RULE_SPIN) | (file ? RULE_BIT(RULE_RACE) : 0) : 0;
    struct findings findings = checker_search(game->checker, &search);
    const bool whole = findings.coverage == COVERAGE_WHOLE;
    const bool broken = findings.broken & RULE_BIT(goal);
    if (whole && !broken)
        settle(solver, OUTLOOK_NEVER, "");
    else if (findings.broken & RULE_BIT(RULE_SPIN))
        settle(solver, OUTLOOK_UNKNOWN, "threads wait in a loop, so steps cannot be counted");
    else if (findings.coverage == COVERAGE_LIMIT && !broken)
        settle(solver, OUTLOOK_UNKNOWN, findings.limit.text);

    const struct reduction *learned = &game->checker->reduction;
    const bool commuting = hang && whole && !learned->rewrites && !learned->overwrites;
    game->pruning = (struct pruning){
        .sleeps = goal != RULE_ORDER && !learned->rewrites,
        .commuting = commuting,
        .accesses = commuting && !(findings.broken & RULE_BIT(RULE_RACE)) &&
                    !game->checker->program->defines_races,
        .posts = commuting && !learned->ignores_locks,
    };
    findings_free(&findings);
}

struct solver *solver_new(const struct scenario *scenario, const struct program *program,
                          bool plain)
{
    struct solver *solver = memory_new(1, sizeof *solver);
    struct game *game = &solver->game;
    solver->problem = run_problem(scenario);
    const size_t budget = memory_budget(NULL).bytes;
    *game = (struct game){ .checker = checker_new(program, &solver->problem),
                           .lineup = goal_lineup(scenario),
                           .search = { .mode = SEARCH_PLAIN,
                                       .wanted = scenario->goal,
                                       .spurious = scenario->spurious,
                                       .memory_limit =
                                           budget < MEMORY_LIMIT ? budget : MEMORY_LIMIT } };
    for (int i = 0; i < game->lineup.count; i++)
        game->search.atoms[game->lineup.elements[i]]++;
    if (!plain)
        survey(solver, goal_rule(scenario));
    return solver;
}

static void close_graph(struct solver *solver)
{
    if (solver->open)
        game_graph_close(&solver->graph);
    free(solver->start);
    solver->start = NULL;
    solver->open = false;
}

void solver_free(struct solver *solver)
{
    close_graph(solver);
    checker_free(solver->game.checker);
    free(solver->trace.moves);
    free(solver);
}

static void record(struct solver *solver, bool recording)
{
    free(solver->trace.moves);
    solver->trace = (struct trace){ .moves = NULL };
    solver->graph.exec.recording = recording ? &solver->trace : NULL;
    solver->graph.exec.recording_capacity = 0;
}

static bool open_graph(struct solver *solver)
{
    solver->open = game_graph_open(&solver->graph, &solver->game);
    if (!solver->open)
        return false;
    record(solver, true);
    game_graph_set_up(&solver->graph);
    record(solver, false);
    solver->start = snapshots_copy(&solver->graph.snapshots);
    memcpy(solver->named, solver->graph.exec.named, sizeof solver->named);
    return true;
}

static struct move move_of(const struct execution *exec, struct choice choice)
{
    struct move move = { .kind = choice.kind == CHOICE_SPURIOUS ? MOVE_SPURIOUS : MOVE_STEP,
                         .sleeper = choice.sleeper < 0 ? NOBODY : exec->names[choice.sleeper],
                         .micros = MOVE_UNTIMED };
    move.thread = choice.kind != CHOICE_ARRIVE
                      ? exec->names[choice.who]
                      : (struct actor){ .number = exec->named[choice.who + 1] + 1,
                                        .element = (int8_t)choice.who };
    return move;
}

/* Returns the position after the move; POSITION_NONE if the execution has no such move. */
static uint32_t follow(struct game_graph *graph, const struct move *move)
{
    game_graph_moves(graph);
    for (size_t i = 0; i < graph->list.count; i++) {
        const struct move possible = move_of(&graph->exec, graph->list.choices[i]);
        if (!move_same(&possible, move))
            continue;
        uint32_t *state = snapshots_copy(&graph->snapshots);
        const uint32_t position = game_graph_move(graph, state, graph->list.choices[i]);
        free(state);
        return position;
    }
    return POSITION_NONE;
}

/* Fills in the position after each number of moves, and leaves the execution at the last. */
static void replay(struct solver *solver, const struct move *moves, size_t count, uint32_t *path)
{
    struct game_graph *graph = &solver->graph;
    snapshots_restore(&graph->snapshots, solver->start);
    memcpy(graph->exec.named, solver->named, sizeof solver->named);
    record(solver, true);
    path[0] = game_graph_here(graph);
    for (size_t i = 0; i < count; i++)
        path[i + 1] = path[i] >= POSITION_NONE ? path[i] : follow(graph, &moves[i]);
    record(solver, false);
}

/* Of equally good moves, the easiest to follow keeps to one thread, and brings on a new atom or
 * puts one to sleep only when it must. */
enum preference { SAME_THREAD, OTHER_THREAD, ARRIVAL, SLEEP, SPURIOUS, PREFERENCES };

static enum preference preference_of(const struct execution *exec, struct choice choice,
                                     struct actor last)
{
    if (choice.kind != CHOICE_STEP)
        return choice.kind == CHOICE_ARRIVE ? ARRIVAL : SPURIOUS;
    if (machine_would_block(exec->machine->threads.slots[choice.who]))
        return SLEEP;
    return actor_same(exec->names[choice.who], last) ? SAME_THREAD : OTHER_THREAD;
}

static bool find_best_move(struct game_graph *graph, const uint32_t *state, struct actor last,
                           struct advice *advice)
{
    snapshots_restore(&graph->snapshots, state);
    game_graph_moves(graph);
    const size_t count = graph->list.count;
    struct choice *choices = memory_copy(graph->list.choices, count * sizeof *choices);
    bool found = false;
    for (enum preference preference = 0; preference < PREFERENCES && !found; preference++)
        for (size_t i = 0; i < count && !found && graph->health == GRAPH_SOUND; i++) {
            snapshots_restore(&graph->snapshots, state);
            if (preference_of(&graph->exec, choices[i], last) != preference)
                continue;
            advice->move = move_of(&graph->exec, choices[i]);
            found = game_graph_distance(graph, game_graph_move(graph, state, choices[i]),
                                        advice->steps - 1) != NO_WIN;
        }
    free(choices);
    return found;
}

/* The first position of the path can be won and the last cannot, nor any after a lost one. */
static int steps_back(struct game_graph *graph, const uint32_t *path, size_t last)
{
    size_t winnable = 0, lost = last;
    while (lost - winnable > 1) {
        const size_t middle = (winnable + lost) / 2;
        *(game_graph_distance(graph, path[middle], INT_MAX) == NO_WIN ? &lost : &winnable) = middle;
    }
    return (int)(last - winnable);
}

static struct advice search(struct solver *solver, const struct move *moves, size_t count)
{
    struct game_graph *graph = &solver->graph;
    const rule_set inexact = RULE_BIT(RULE_RACE) | RULE_BIT(RULE_CRASH);
    struct advice advice = { .outlook = OUTLOOK_NEVER,
                             .exact = !(solver->game.search.wanted & inexact) };
    uint32_t *path = memory_new(count + 1, sizeof *path);
    replay(solver, moves, count, path);
    uint32_t *state = snapshots_copy(&graph->snapshots);
    const int shortest = game_graph_distance(graph, path[0], INT_MAX);
    if (shortest != NO_WIN) {
        advice.shortest = shortest;
        advice.steps = game_graph_distance(graph, path[count], INT_MAX);
        advice.outlook = advice.steps == NO_WIN ? OUTLOOK_LOST : OUTLOOK_WINNABLE;
    }
    if (advice.outlook == OUTLOOK_LOST)
        advice.back = steps_back(graph, path, count);
    else if (advice.steps &&
             !find_best_move(graph, state, count ? moves[count - 1].thread : NOBODY, &advice))
        advice = (struct advice){ .reason = "the search found no move to suggest" };
    free(state);
    free(path);
    return advice;
}

struct advice solver_advise(struct solver *solver, const struct move *moves, size_t count)
{
    while (!solver->settled) {
        if (!solver->open && !open_graph(solver)) {
            settle(solver, OUTLOOK_UNKNOWN, "there is not enough memory for the threads' stacks");
            break;
        }
        struct advice advice = { .outlook = OUTLOOK_UNKNOWN };
        if (solver->graph.health == GRAPH_SOUND)
            advice = search(solver, moves, count);
        const enum graph_health health = game_graph_check(&solver->graph);
        if (health == GRAPH_SOUND)
            return advice;
        close_graph(solver);
        if (health == GRAPH_FULL)
            settle(solver, OUTLOOK_UNKNOWN, "there are too many positions; try fewer atoms");
    }
    return solver->verdict;
}
