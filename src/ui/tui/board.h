/* A challenge's position, as the keys and the panes see it. Each thread has a row, numbered from 0:
 * the atoms in order of arrival, and then any threads that the solution started. */
#ifndef UI_TUI_BOARD_H
#define UI_TUI_BOARD_H

#include "engine/run/run.h"
#include "engine/solver/solver.h"
#include "model/scenario/goal.h"
#include "ui/scene/scene.h"

enum { MOST_ROWS = 2 * MOST_CHALLENGE_ATOMS, NO_MOVE = -1, NO_ROW = -1 };

/* Keys beyond Unicode, for a click to press: plus a row, or plus a move's index. */
enum { KEY_ROW = 0x110000, KEY_POSSIBLE_MOVE = KEY_ROW + MOST_ROWS };

struct board_row {
    struct actor thread;
    int first, count; /* its moves, among board.moves */
};

struct board {
    enum rule goal;
    struct board_row rows[MOST_ROWS];
    int row_count, atom_count;
    struct possible_moves moves; /* none once it is won */
    uint64_t won_at;             /* the step that broke the rule, or 0 */
    uint64_t best;               /* of earlier wins, or 0 */
    int picked_row;              /* that `.` moves, or NO_ROW */
    int picked_move;             /* or NO_MOVE, if that row has a choice to make or no move */
    bool choosing;               /* the picked row's moves are listed in place of the rows */
    bool hinting;                /* a hint was asked for in this position */
    const char *hint;            /* the latest written one, or NULL */
    size_t hint_number;
    bool advised;         /* the search has answered for this position... */
    struct advice advice; /* ...or else this is its latest answer, or zero */
};

/* Fills in all that the position decides. */
void board_read(struct board *board, const struct scenario *scenario, const struct scene *scene,
                const struct possible_moves *moves);

int board_row_of(const struct board *board, struct actor thread);

/* While choosing, the digit that takes this move: a sleeper keeps that of its row. */
int board_choice_digit(const struct board *board, int move);

#endif
