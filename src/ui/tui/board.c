#include "ui/tui/board.h"

int board_row_of(const struct board *board, struct actor thread)
{
    for (int row = 0; row < board->row_count; row++)
        if (actor_same(board->rows[row].thread, thread))
            return row;
    return NO_ROW;
}

void board_read(struct board *board, const struct scenario *scenario, const struct scene *scene,
                const struct possible_moves *moves)
{
    const struct verdict *verdict = validator_verdict(scene_validator(scene));
    board->goal = goal_rule(scenario);
    board->won_at =
        verdict->rules[board->goal] == RULE_BROKEN ? verdict->findings[board->goal].step : 0;
    board->moves = *moves;
    if (board->won_at)
        board->moves.count = 0;

    const struct lineup lineup = goal_lineup(scenario);
    board->row_count = board->atom_count = lineup.count;
    for (int row = 0; row < lineup.count; row++)
        board->rows[row] = (struct board_row){ .thread = lineup_atom(&lineup, row) };
    struct actor started[MOST_ROWS];
    const size_t count = scene_started(scene, started, MOST_ROWS);
    for (size_t i = 0; i < count && board->row_count < MOST_ROWS; i++)
        board->rows[board->row_count++] = (struct board_row){ .thread = started[i] };

    for (int move = board->moves.count - 1; move >= 0; move--) {
        const int row = board_row_of(board, board->moves.items[move].thread);
        if (row != NO_ROW) {
            board->rows[row].first = move;
            board->rows[row].count++;
        }
    }
}

int board_choice_digit(const struct board *board, int move)
{
    const struct possible_move *possible = &board->moves.items[move];
    return 1 + (possible->sleeper.number
                    ? board_row_of(board, possible->sleeper)
                    : move - board->rows[board_row_of(board, possible->thread)].first);
}
