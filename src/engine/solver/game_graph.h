/* The positions of a challenge, a step to an edge, found as they are needed and then kept.
 *
 * Moves that no shortest win needs are left out. A step that only puts a thread to sleep gains
 * nothing over making the call once it can succeed, so it is taken only when no other step is left.
 * And a hang takes every thread as far as it can go, so on the way to one a step that commutes with
 * all others is as well taken at once. */
#ifndef ENGINE_SOLVER_GAME_GRAPH_H
#define ENGINE_SOLVER_GAME_GRAPH_H

#include "engine/checker/variants.h"
#include "model/scenario/goal.h"

/* In place of a position's number. */
#define POSITION_WON UINT32_MAX
#define POSITION_NONE (UINT32_MAX - 1) /* the run crashed, or cannot be followed */

enum { NO_WIN = -1 };

/* Which moves may be left out. */
struct pruning {
    bool sleeps;
    bool commuting; /* arrivals, the edges of a release, and the like... */
    bool accesses;  /* ...with reads and writes, if none of them races... */
    bool posts;     /* ...and posts and unlocks, until some thread is seen to try or time out */
};

struct game {
    struct checker *checker;
    struct search search; /* plain, wanting the goal alone */
    struct lineup lineup;
    struct pruning pruning;
};

enum graph_health {
    GRAPH_SOUND,
    GRAPH_REFUTED, /* an assumption fell: close it, and open another on the same game */
    GRAPH_FULL,    /* it met a limit */
};

struct game_graph {
    struct game *game;
    struct execution exec;
    struct snapshots snapshots;
    struct variants variants;
    struct choice_list list;
    struct table numbers;
    struct position *positions;
    uint32_t *words, *edges, *queue;
    size_t position_capacity, word_count, word_capacity, edge_count, edge_capacity, queue_capacity;
    size_t next_check;
    uint32_t visit;
    enum graph_health health;
};

/* False if the memory cannot be had. */
bool game_graph_open(struct game_graph *graph, struct game *game);
void game_graph_set_up(struct game_graph *graph);
void game_graph_close(struct game_graph *graph);

/* The position that the execution is in. */
uint32_t game_graph_here(struct game_graph *graph);

/* Make a move from a saved state, and return the position that it leads to. */
uint32_t game_graph_move(struct game_graph *graph, const uint32_t *state, struct choice choice);

/* Fill graph->list with the execution's moves: all that a player has. */
void game_graph_moves(struct game_graph *graph);

/* The fewest steps from the position to a win, or NO_WIN if that is more than `most`. It leaves the
 * execution in any state, and holds only if game_graph_check() then finds the graph sound. */
int game_graph_distance(struct game_graph *graph, uint32_t position, int most);

enum graph_health game_graph_check(struct game_graph *graph);

#endif
