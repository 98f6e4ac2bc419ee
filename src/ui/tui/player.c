#include "ui/tui/player.h"

enum {
    FRAME_BUDGET = FRAME_TIME * 2 / 3,
    FINISH_BUDGET = SECOND, /* threads that spin never come to rest */
    BRISK_STEP = 150 * MILLISECOND,
    BRISK_STEPS = 12, /* a long errand doubles its pace after this many, and goes on quickening */
};

enum playback player_playback(const struct player *player)
{
    if (player->errand != ERRAND_NONE)
        return PLAYBACK_STEPPING;
    return player->playing ? PLAYBACK_PLAYING : PLAYBACK_PAUSED;
}

void player_skip_time(struct player *player)
{
    player->anchored_at = player->errand_due = player->clock();
}

void player_reset(struct player *player, bool playing)
{
    player->playing = playing;
    player->errand = ERRAND_NONE;
    player->interrupted = false;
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

void player_begin(struct player *player, enum errand errand)
{
    player_reset(player, false);
    player->errand = errand;
    player->errand_steps = 0;
}

/* The kernel is scheduling, and the cursor has caught up with it. */
static bool is_live(const struct player *player)
{
    const struct session_status status = session_status(player->session);
    return status.free && status.step == status.last_step;
}

/* One step, pausing if it fails or if the scene asks for a pause. */
static enum step_result step(struct player *player, enum pace pace, struct error *error)
{
    const enum step_result result = session_step(player->session, pace, error);
    const bool pause = result == STEPPED && player->errand != ERRAND_END &&
                       scene_status(session_scene(player->session))->pause != PAUSE_NONE;
    if (pause || result == STEPPED_FAILED) {
        const bool on_errand = player->errand != ERRAND_NONE;
        player_reset(player, false);
        player->interrupted = pause && on_errand;
    }
    return result;
}

static bool step_errand(struct player *player, struct error *error)
{
    static const enum pace paces[] = {
        [ERRAND_ARRIVAL] = PACE_ARRIVAL, [ERRAND_THREADS] = PACE_THREADS, [ERRAND_END] = PACE_CLOCK
    };
    const uint64_t before = session_status(player->session).arrivals;
    const enum step_result result = step(player, paces[player->errand], error);
    player->playhead = session_status(player->session).micros;
    if (player->errand == ERRAND_ARRIVAL &&
        (result != STEPPED || session_status(player->session).arrivals > before))
        player->errand = ERRAND_THREADS;
    else if (result == STEPPED_NOTHING)
        player->errand = ERRAND_NONE;

    if (result == STEPPED && player->errand != ERRAND_END)
        player->errand_due += (int64_t)((double)BRISK_STEP * BRISK_STEPS / player->speed /
                                        (double)(BRISK_STEPS + player->errand_steps++));
    return result != STEPPED_FAILED;
}

static bool run_errand(struct player *player, int64_t until, int64_t deadline, struct error *error)
{
    while (player->errand != ERRAND_NONE && player->errand_due <= until &&
           player->clock() < deadline)
        if (!step_errand(player, error))
            return false;
    return true;
}

static bool play(struct player *player, int64_t now, struct error *error)
{
    /* The run's clock stands still at rest. */
    if (session_due(player->session) != NEVER || is_live(player))
        player->playhead += (int64_t)((double)(now - player->anchored_at) * player->speed);
    player->anchored_at = now;

    while (player->playing) {
        const int64_t due = session_due(player->session);
        if (!is_live(player) && (due == NEVER || due > player->playhead))
            break;
        const enum step_result result = step(player, PACE_CLOCK, error);
        if (result != STEPPED)
            return result == STEPPED_NOTHING;
        if (player->clock() - now >= FRAME_BUDGET) {
            /* Fall behind, and owe nothing for it. */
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
                           : run_errand(player, now, now + FRAME_BUDGET, error);
}

int64_t player_delay(const struct player *player)
{
    int64_t wake = player->errand_due;
    if (player->errand == ERRAND_NONE) {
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
    return player->playing && is_live(player) ? session_descriptor(player->session) : -1;
}

bool player_finish(struct player *player, struct error *error)
{
    if (player->errand == ERRAND_END)
        player->errand = ERRAND_NONE;
    return run_errand(player, INT64_MAX, player->clock() + FINISH_BUDGET, error);
}

bool player_next_arrival(struct player *player, struct error *error)
{
    if (!player_finish(player, error))
        return false;
    if (player->interrupted) {
        player_begin(player, ERRAND_THREADS);
        const uint64_t before = session_status(player->session).step;
        if (!step_errand(player, error))
            return false;
        if (session_status(player->session).step != before)
            return true;
    }
    player_begin(player, ERRAND_ARRIVAL);
    return step_errand(player, error);
}
