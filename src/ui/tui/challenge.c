#include "ui/tui/challenge.h"

#include <stdlib.h>
#include <string.h>

#include "engine/solver/adviser.h"
#include "ui/tui/keys.h"
#include "ui/tui/lecture.h"

/* A thread that loops would otherwise run on for ever. */
enum { LONGEST_RUN = 60 };

/* A win counts only on the challenge as it is written, and not after options have changed it. */
static bool is_as_written(const struct app *app, int lesson)
{
    struct error unused;
    struct scenario *written = course_load(app->course, lesson, &unused);
    if (!written)
        return false;
    const struct scenario *shown = session_scenario(app->session);
    size_t size;
    char *texts[] = { scenario_format(written, &size), scenario_format(shown, &size) };
    const bool same =
        strcmp(texts[0], texts[1]) == 0 && written->bundled_file == shown->bundled_file;
    free(texts[0]);
    free(texts[1]);
    scenario_free(written);
    return same;
}

void challenge_end(struct app *app)
{
    adviser_free(app->challenge.adviser);
    app->challenge = (struct challenge){ .board.picked_move = NO_MOVE };
}

void challenge_begin(struct app *app)
{
    struct challenge *challenge = &app->challenge;
    challenge_end(app);
    if (!session_is_challenge(app->session))
        return;
    player_reset(&app->player, false);
    challenge->adviser = session_adviser(app->session);
    const int lesson = lecture_lesson(app);
    if (lesson != NO_LESSON && is_as_written(app, lesson))
        challenge->record = app->course->lessons[lesson].key;
}

int challenge_descriptor(const struct app *app)
{
    return app->challenge.adviser && !repair_shows_page(app)
               ? adviser_descriptor(app->challenge.adviser)
               : -1;
}

static void pick(struct app *app, int move)
{
    struct challenge *challenge = &app->challenge;
    challenge->board.picked_move = move;
    challenge->picked = challenge->board.moves.items[move].thread;
    const struct scene_thread *thread =
        scene_namesake(session_scene(app->session), challenge->picked);
    app->view.picked = thread ? thread->actor : NOBODY;
    app->view.code_held = false;
}

static void pick_hinted_move(struct app *app)
{
    const struct board *board = &app->challenge.board;
    app->challenge.hint_is_picked = true;
    for (int i = 0; i < board->moves.count && board->advice.outlook == OUTLOOK_WINNABLE; i++) {
        const struct move move = move_from(&board->moves.items[i]);
        if (move_same(&move, &board->advice.move))
            pick(app, i);
    }
}

/* A click on the picture or the source picks a thread too. With none picked, the last mover is. */
static void settle_pick(struct app *app)
{
    struct challenge *challenge = &app->challenge;
    struct board *board = &challenge->board;
    if (app->view.picked.number && !actor_same(app->view.picked, challenge->picked)) {
        challenge->picked = app->view.picked;
        board->picked_move = NO_MOVE;
        board->choosing = false;
    }
    board->picked_row = board_row_of(board, challenge->picked.number
                                                ? challenge->picked
                                                : scene_status(session_scene(app->session))->acted);
    if (board->picked_row != NO_ROW && board->rows[board->picked_row].count == 1)
        board->picked_move = board->rows[board->picked_row].first;
}

const struct board *challenge_update(struct app *app)
{
    struct challenge *challenge = &app->challenge;
    struct board *board = &challenge->board;
    const struct session *session = app->session;
    if (!challenge->adviser || !session_is_challenge(session))
        return NULL;
    board_read(board, session_scenario(session), session_scene(session),
               session_possible_moves(session));
    /* Asked for in every position, so that it is usually there before the user wants it. */
    const struct advice *advice =
        adviser_consult(challenge->adviser, session_moves(session), session_status(session).step);
    board->advised = advice;
    if (advice)
        board->advice = *advice;
    if (advice && board->hinting && !challenge->hint_is_picked)
        pick_hinted_move(app);
    if (challenge->record && !board->won_at)
        board->best = progress_best_steps(app->progress, PROGRESS_CHALLENGE, challenge->record);
    settle_pick(app);
    return board;
}

static void forget_pick(struct app *app)
{
    struct challenge *challenge = &app->challenge;
    challenge->picked = app->view.picked = NOBODY;
    challenge->board.picked_move = NO_MOVE;
    challenge->board.choosing = challenge->board.hinting = false;
}

static bool take(struct app *app, int move, struct error *error)
{
    struct challenge *challenge = &app->challenge;
    const struct request request = { REQUEST_MOVE,
                                     .move = move_from(&challenge->board.moves.items[move]) };
    if (!session_request(app->session, request, error))
        return false;
    forget_pick(app);
    const struct board *board = challenge_update(app);
    if (board->won_at && challenge->record)
        progress_finish(app->progress, PROGRESS_CHALLENGE, challenge->record, board->won_at);
    return true;
}

static void say_why_not(struct app *app, struct actor actor)
{
    const struct scene *scene = session_scene(app->session);
    const struct scene_thread *thread = scene_namesake(scene, actor);
    const struct actor_name name = actor_name(scene_molecule(scene), actor);
    if (thread)
        app_say(app, HUE_ACCENT, "%s cannot move. %s", name.text,
                scene_explain(scene, thread->actor).text);
    else if (actor.number > scene_status(scene)->arrived[actor.element])
        app_say(app, HUE_ACCENT, "%s cannot arrive yet: atoms arrive in the order of the list.",
                name.text);
    else
        app_say(app, HUE_ACCENT, "%s has finished.", name.text);
}

/* With no move left, the pane already says so. */
static bool move_row(struct app *app, int index, struct error *error)
{
    struct board *board = &app->challenge.board;
    if (!board->moves.count)
        return true;
    if (index == NO_ROW || index >= board->row_count) {
        app_say(app, HUE_ACCENT, "Press the number of a thread in the list of moves.");
        return true;
    }
    const struct board_row *row = &board->rows[index];
    if (row->count == 1)
        return take(app, row->first, error);
    board->choosing = row->count > 1;
    if (!board->choosing)
        say_why_not(app, row->thread);
    else if (index != board->picked_row || board->picked_move == NO_MOVE)
        pick(app, row->first);
    return true;
}

static bool press_digit(struct app *app, int digit, struct error *error)
{
    const struct board *board = &app->challenge.board;
    if (!board->choosing)
        return move_row(app, digit - 1, error);
    const struct board_row *row = &board->rows[board->picked_row];
    for (int move = row->first; move < row->first + row->count; move++)
        if (board_choice_digit(board, move) == digit)
            return take(app, move, error);
    app_say(app, HUE_ACCENT, "This step can go several ways. Press the number of one, or Esc.");
    return true;
}

static bool take_picked(struct app *app, struct error *error)
{
    const struct board *board = &app->challenge.board;
    return board->picked_move == NO_MOVE ? move_row(app, board->picked_row, error)
                                         : take(app, board->picked_move, error);
}

/* One step whatever it is, and then those that neither put the thread to sleep nor need a choice.
 */
static bool run_picked(struct app *app, struct error *error)
{
    const struct board *board = &app->challenge.board;
    const int row = board->picked_row;
    for (int steps = 0; steps < LONGEST_RUN; steps++) {
        if (!take_picked(app, error))
            return false;
        if (board->picked_move == NO_MOVE || board->picked_row != row || board->choosing)
            break;
        const enum move_effect next = board->moves.items[board->picked_move].effect;
        if (next != EFFECT_RUNS && next != EFFECT_WAKES)
            break;
    }
    return true;
}

/* In the order of the rows; while choosing, among the one thread's moves. */
static void pick_next(struct app *app, bool forward)
{
    const struct board *board = &app->challenge.board;
    int order[MOST_POSSIBLE_MOVES], count = 0, at = forward ? -1 : 0;
    for (int row = 0; row < board->row_count; row++)
        for (int i = 0; i < board->rows[row].count; i++) {
            if (board->choosing && row != board->picked_row)
                break;
            if (board->rows[row].first + i == board->picked_move)
                at = count;
            order[count++] = board->rows[row].first + i;
        }
    if (count)
        pick(app, order[(at + (forward ? 1 : count - 1)) % count]);
}

static void seek(struct app *app, uint64_t step)
{
    session_seek(app->session, step);
    app_moved_back(app);
    forget_pick(app);
}

static void step_back_or_again(struct app *app, bool forward)
{
    const struct session_status status = session_status(app->session);
    if (forward && status.step == status.last_step && app->challenge.board.moves.count)
        app_say(app, HUE_ACCENT, "Nothing moves by itself here. Press a thread's number.");
    else if (forward || status.step > 0)
        seek(app, forward ? status.step + 1 : status.step - 1);
}

static void give_hint(struct app *app)
{
    struct board *board = &app->challenge.board;
    const struct scenario *scenario = session_scenario(app->session);
    if (board->won_at)
        return;
    if (board->hint_number < scenario->hint_count)
        board->hint = scenario->hints[board->hint_number++];
    board->hinting = true;
    board->choosing = app->challenge.hint_is_picked = false;
}

/* After a hint that the goal is out of reach, `.` goes back to where it was not. */
static bool follow_pick(struct app *app, struct error *error)
{
    const struct board *board = &app->challenge.board;
    if (board->hinting && !app->challenge.hint_is_picked)
        return true;
    if (!board->hinting || board->advice.outlook != OUTLOOK_LOST || app->challenge.picked.number)
        return take_picked(app, error);
    seek(app, session_status(app->session).step - (uint64_t)board->advice.back);
    return true;
}

static bool has_own_meaning(const struct board *board, int key)
{
    switch (keys_lookup(key).action) {
    case ACTION_NONE:
        return key == KEY_RUBOUT || key >= KEY_ROW;
    case ACTION_DISMISS:
        return board->choosing || board->hinting;
    case ACTION_PLAY:
    case ACTION_NEXT_ARRIVAL:
    case ACTION_PREVIOUS_ARRIVAL:
    case ACTION_PAGE:
    case ACTION_STEP:
    case ACTION_JUMP:
    case ACTION_ADD_SYMBOL:
    case ACTION_ADD_NTH:
    case ACTION_SPEED:
    case ACTION_DELAYS:
    case ACTION_PICK_THREAD:
    case ACTION_STEP_THREAD:
    case ACTION_COMPARE:
    case ACTION_SHUT_DOWN:
    case ACTION_HINT:
        return true;
    default:
        return false;
    }
}

static bool press_unlisted(struct app *app, int key, struct error *error)
{
    if (key == KEY_RUBOUT)
        step_back_or_again(app, false);
    else if (key < KEY_POSSIBLE_MOVE)
        return move_row(app, key - KEY_ROW, error);
    else if (key - KEY_POSSIBLE_MOVE < app->challenge.board.moves.count)
        return take(app, key - KEY_POSSIBLE_MOVE, error);
    return true;
}

static bool bring_next_atom(struct app *app, struct error *error)
{
    const struct possible_moves *moves = &app->challenge.board.moves;
    if (moves->count && moves->items[0].effect == EFFECT_ARRIVES)
        return take(app, 0, error);
    if (moves->count)
        app_say(app, HUE_ACCENT, "No atom can arrive now.");
    return true;
}

static bool press(struct app *app, int key, struct error *error)
{
    const struct key_match match = keys_lookup(key);
    const bool forward = match.which % 2;
    switch (match.action) {
    case ACTION_NONE:
        return press_unlisted(app, key, error);
    case ACTION_ADD_NTH:
        return press_digit(app, match.which + 1, error);
    case ACTION_STEP_THREAD:
        return follow_pick(app, error);
    case ACTION_NEXT_ARRIVAL:
        if (key != '\n')
            return bring_next_atom(app, error);
        return app->challenge.board.won_at ? lecture_turn(app, true, error)
                                           : follow_pick(app, error);
    case ACTION_PLAY:
        return run_picked(app, error);
    case ACTION_PAGE:
        return lecture_turn(app, forward, error);
    case ACTION_PICK_THREAD:
        pick_next(app, forward);
        break;
    case ACTION_STEP:
    case ACTION_PREVIOUS_ARRIVAL:
        step_back_or_again(app, forward);
        break;
    case ACTION_JUMP:
        seek(app, forward ? session_status(app->session).last_step : 0);
        break;
    case ACTION_HINT:
        give_hint(app);
        break;
    case ACTION_DISMISS:
        forget_pick(app);
        break;
    default:
        app_say(app, HUE_ACCENT, "That key is not for a challenge. Press g to drop the goal.");
    }
    return true;
}

bool challenge_key(struct app *app, int key)
{
    const struct board *board = challenge_update(app);
    if (!board || repair_shows_page(app) || !has_own_meaning(board, key))
        return false;
    *app->view.message.text = '\0';
    struct error error;
    if (!press(app, key, &error))
        app_say(app, HUE_BAD, "%s", error.text);
    return true;
}
