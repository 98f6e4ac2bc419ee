/* Decides when the session steps: by a playhead while playing, or toward a key's goal. */
#ifndef UI_TUI_PLAYER_H
#define UI_TUI_PLAYER_H

#include "base/duration.h"
#include "ui/tui/view.h"

enum { FRAME_TIME = SECOND / 30 };

enum step_goal {
    GOAL_NONE,
    GOAL_ARRIVAL, /* until an atom has arrived, and then as GOAL_THREADS */
    GOAL_THREADS, /* until no thread can move */
    GOAL_NOTE,    /* until a note, a pause or the end, slowly enough to follow */
    GOAL_END,     /* until nothing is due, at full speed and without pausing */
};

struct player {
    struct session *session;
    int64_t (*clock)(void); /* microseconds */
    double speed;
    bool playing;
    int64_t playhead;    /* on the run's clock... */
    int64_t anchored_at; /* ...at this time */
    int64_t held_until;  /* playing waits for a note to be read, lest the next replace it */
    enum step_goal goal;
    bool interrupted; /* a pause cut the last goal short */
    int64_t goal_due, goal_steps;
    int64_t most_steps; /* toward a note */
    bool gave_up;       /* the last goal took that many steps and met no note */
};

enum playback player_playback(const struct player *player);

/* Take the steps that are due, for no longer than a frame can spare. A failure pauses. */
bool player_advance(struct player *player, struct error *error);

/* The time until there is more to do, or NEVER; and the descriptor that may say so first, or -1. */
int64_t player_delay(const struct player *player);
int player_descriptor(const struct player *player);

/* Stop any goal, and play or pause from wherever the cursor now is. */
void player_reset(struct player *player, bool playing);

/* Play or pause, keeping the playhead's place between two steps. */
void player_toggle(struct player *player);

/* Do not count the time since the last call: the program was stopped, or a menu was open. */
void player_skip_time(struct player *player);

/* Pause, and set a goal. */
void player_begin(struct player *player, enum step_goal goal);

/* Set GOAL_NOTE. */
void player_next_note(struct player *player);

/* Complete the present goal at once, so that the key that follows it is not lost. */
bool player_finish(struct player *player, struct error *error);

/* The next arrival; or, if a pause interrupted the last one, the rest of that. */
bool player_next_arrival(struct player *player, struct error *error);

#endif
