/* A challenge played through a session, with the screen's own adviser. */
#ifndef SUPPORT_PLAYING_H
#define SUPPORT_PLAYING_H

#include "engine/solver/adviser.h"
#include "ui/session/session.h"

struct playing {
    struct session *session;
    struct adviser *adviser;
};

/* Takes the scenario. `solution` may be NULL. */
struct playing playing_open(struct scenario *scenario, const struct solution *solution);
void playing_close(struct playing playing);

/* Waits for it. */
struct advice playing_advice(struct playing playing);

/* The move must be among those that the screen lists. */
void playing_move(struct playing playing, struct move move);

/* Up to `steps` seeded moves from the cursor, stopping at a win or when there are none. */
void playing_wander(struct playing playing, uint64_t seed, int steps);

/* As the run's own validator sees it. */
bool playing_has_won(struct playing playing);

#endif
