/* Randomness with no state: a draw depends only on the seed, what it is for and its index.
 * So a run that follows a saved schedule draws what the original drew. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

enum draw {
    DRAW_SHUFFLE,
    DRAW_TIE,
    DRAW_JITTER,
    DRAW_GAP,
    DRAW_SLEEPER,
    DRAW_SPURIOUS,
    DRAW_TEST,
    DRAW_RAND
};

uint64_t random_draw(uint64_t seed, enum draw purpose, uint64_t index);

#endif
