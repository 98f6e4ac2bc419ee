/* Every move that a challenge's player may make next. */
#ifndef ENGINE_STEPPED_POSSIBLE_MOVES_H
#define ENGINE_STEPPED_POSSIBLE_MOVES_H

#include "engine/stepped/scheduler.h"

void possible_moves_list(const struct stepper *stepper, struct possible_moves *moves);

#endif
