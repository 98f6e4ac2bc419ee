#include "ui/tui/player.h"

enum {
    FRAME_BUDGET = FRAME_TIME * 2 / 3,
    FINISH_BUDGET = SECOND, /* threads that spin never come to rest */
    GOAL_STEP_TIME = 150 * MILLISECOND,
    STEPS_TO_DOUBLE = 12, /* steps toward a goal speed up: twice as fast after this many */
};

/* Toward a note, a step takes its own delay, within these bounds, and speeds up much later. */
enum {
    SHORTEST_NOTE_STEP = 350 * MILLISECOND,
    LONGEST_NOTE_STEP = 900 * MILLISECOND,
    NOTE_STEPS_TO_DOUBLE = 30,
    MOST_NOTE_STEPS = 3000,
    ENDLESS_STEPS = 100, /* shown of an endless run after its last note */
};

enum playback player_playback(const struct player *player)
{
    if (player->goal != GOAL_NONE)
        return PLAYBACK_STEPPING;
    return player->playing ? PLAYBACK_PLAYING : PLAYBACK_PAUSED;
}

void player_skip_time(struct player *player)
{
    player->anchored_at = player->goal_due = player->clock();
}

void player_reset(struct player *player, bool playing)
{
    player->playing = playing;
    player->goal = GOAL_NONE;
    player->interrupted = player->gave_up = false;
    player->held_until = 0;
    player->playhead = session_status(player->session).micros;
    player_skip_time(player);
}

void player_toggle(struct player *player)
{
    const int64_t playhead = player->playhead;
    player_reset(player, !player->playing);
    if (playhead > player->playhead)
        player->playhead = playhead;
}

void player_begin(struct player *player, enum step_goal goal)
{
    player_reset(player, false);
    player->goal = goal;
    player->goal_steps = 0;
}

/* The kernel is scheduling, and the cursor has caught up with it. */
static bool is_live(const struct player *player)
{
    const struct session_status status = session_status(player->session);
    return status.free && status.step == status.last_step;
}

/* One step, pausing if it fails or if the scene asks for a pause. */
static enum step_result step(struct player *player, enum request_kind kind, struct error *error)
{
    const enum step_result result = session_step(player->session, kind, error);
    const struct scene_status *status = scene_status(session_scene(player->session));
    const enum stop stop = result == STEPPED ? session_stop(player->session) : STOP_NONE;
    const bool pause = player->goal != GOAL_END &&
                       (stop == STOP_PAUSE || (stop == STOP_NOTE && player->goal != GOAL_NONE));
    if (stop == STOP_NOTE)
        player->held_until =
            player->clock() + (int64_t)((double)reading_time_of(status->note) / player->speed);
    if (pause || result == STEPPED_FAILED) {
        const bool on_goal = player->goal != GOAL_NONE;
        player_reset(player, false);
        player->interrupted = pause && on_goal;
    }
    return result;
}

void player_next_note(struct player *player)
{
    player_begin(player, GOAL_NOTE);
    const bool only_repeats = scenario_endless(session_scenario(player->session)) &&
                              !session_has_notes_ahead(player->session);
    player->most_steps = only_repeats ? ENDLESS_STEPS : MOST_NOTE_STEPS;
}

static bool step_to_note(struct player *player, struct error *error)
{
    const enum step_result result = step(player, REQUEST_CLOCK, error);
    player->playhead = session_status(player->session).micros;
    if (player->goal != GOAL_NOTE)
        return result != STEPPED_FAILED;
    player->gave_up = ++player->goal_steps == player->most_steps;
    if (player->gave_up || session_is_still(player->session))
        player->goal = GOAL_NONE;

    int64_t gap = session_due(player->session) - player->playhead;
    gap = gap < SHORTEST_NOTE_STEP ? SHORTEST_NOTE_STEP : gap;
    gap = gap > LONGEST_NOTE_STEP ? LONGEST_NOTE_STEP : gap;
    player->goal_due += (int64_t)((double)gap * NOTE_STEPS_TO_DOUBLE / player->speed /
                                  (double)(NOTE_STEPS_TO_DOUBLE + player->goal_steps));
    return true;
}

static bool step_goal(struct player *player, struct error *error)
{
    if (player->goal == GOAL_NOTE)
        return step_to_note(player, error);
    static const enum request_kind requests[] = { [GOAL_ARRIVAL] = REQUEST_ARRIVAL,
                                                  [GOAL_THREADS] = REQUEST_THREADS,
                                                  [GOAL_END] = REQUEST_CLOCK };
    const uint64_t before = session_status(player->session).arrivals;
    const enum step_result result = step(player, requests[player->goal], error);
    player->playhead = session_status(player->session).micros;
    if (player->goal == GOAL_ARRIVAL &&
        (result != STEPPED || session_status(player->session).arrivals > before))
        player->goal = GOAL_THREADS;
    else if (result == STEPPED_NOTHING)
        player->goal = GOAL_NONE;

    if (result == STEPPED && player->goal != GOAL_END)
        player->goal_due += (int64_t)((double)GOAL_STEP_TIME * STEPS_TO_DOUBLE / player->speed /
                                      (double)(STEPS_TO_DOUBLE + player->goal_steps++));
    return result != STEPPED_FAILED;
}

static bool run_goal(struct player *player, int64_t until, int64_t deadline, struct error *error)
{
    while (player->goal != GOAL_NONE && player->goal_due <= until && player->clock() < deadline)
        if (!step_goal(player, error))
            return false;
    return true;
}

static bool play(struct player *player, int64_t now, struct error *error)
{
    /* The run's clock stands still while a note is read, and at rest. */
    if (now < player->held_until) {
        player->anchored_at = now;
        return true;
    }
    if (player->anchored_at < player->held_until)
        player->anchored_at = player->held_until;
    if (session_due(player->session) != NEVER || is_live(player))
        player->playhead += (int64_t)((double)(now - player->anchored_at) * player->speed);
    player->anchored_at = now;

    while (player->playing) {
        const int64_t due = session_due(player->session);
        if (!is_live(player) && (due == NEVER || due > player->playhead))
            break;
        const enum step_result result = step(player, REQUEST_CLOCK, error);
        if (result != STEPPED)
            return result == STEPPED_NOTHING;
        if (player->held_until > now || player->clock() - now >= FRAME_BUDGET) {
            /* The frame is over: drop the backlog, or later frames would race to catch up. */
            player->playhead = session_status(player->session).micros;
            break;
        }
    }
    return true;
}

bool player_advance(struct player *player, struct error *error)
{
    const int64_t now = player->clock();
    return player->playing ? play(player, now, error)
                           : run_goal(player, now, now + FRAME_BUDGET, error);
}

int64_t player_delay(const struct player *player)
{
    int64_t wake = player->goal_due;
    if (player->playing && player->held_until > player->anchored_at) {
        wake = player->held_until;
    } else if (player->goal == GOAL_NONE) {
        const int64_t due = player->playing ? session_due(player->session) : NEVER;
        if (due == NEVER)
            return NEVER;
        wake =
            player->anchored_at + (int64_t)((double)(due - player->playhead) / player->speed) + 1;
    }
    const int64_t delay = wake - player->clock();
    return delay > 0 ? delay : 0;
}

int player_descriptor(const struct player *player)
{
    return player->playing && is_live(player) && player->held_until <= player->anchored_at
               ? session_descriptor(player->session)
               : -1;
}

bool player_finish(struct player *player, struct error *error)
{
    if (player->goal == GOAL_END)
        player->goal = GOAL_NONE;
    return run_goal(player, INT64_MAX, player->clock() + FINISH_BUDGET, error);
}

bool player_next_arrival(struct player *player, struct error *error)
{
    if (!player_finish(player, error))
        return false;
    if (player->interrupted) {
        player_begin(player, GOAL_THREADS);
        const uint64_t before = session_status(player->session).step;
        if (!step_goal(player, error))
            return false;
        if (session_status(player->session).step != before)
            return true;
    }
    player_begin(player, GOAL_ARRIVAL);
    return step_goal(player, error);
}
