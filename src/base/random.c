#include "base/random.h"

/* The SplitMix64 finalizer. It is part of what a seed means, so it never changes. */
static uint64_t mix(uint64_t word)
{
    word += 0x9e3779b97f4a7c15U;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

uint64_t random_draw(uint64_t seed, enum draw purpose, uint64_t index)
{
    return mix(mix(mix(seed) ^ (uint64_t)purpose) ^ index);
}
