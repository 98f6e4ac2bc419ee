/* How long a challenge's hint takes. assets/docs/benchmarks.md has the method.
 * Exits 1 if a figure misses its target. */
#include <stdlib.h>

#include "model/scenario/lessons.h"
#include "support/figure.h"
#include "support/playing.h"
#include "support/process.h"
#include "support/test.h"

enum { POSITIONS = 40, OPENINGS = 5 };

struct slowest {
    double seconds;
    struct lesson challenge;
};

static void note(struct slowest *slowest, double seconds, size_t index)
{
    if (seconds > slowest->seconds)
        *slowest = (struct slowest){ seconds, lesson_at(index) };
}

static double time_advice(struct playing playing)
{
    const double began = process_clock();
    const struct advice advice = playing_advice(playing);
    REQUIRE(advice.outlook == OUTLOOK_WINNABLE || advice.outlook == OUTLOOK_LOST);
    return process_clock() - began;
}

static double time_opening(size_t index)
{
    double seconds[OPENINGS];
    for (int i = 0; i < OPENINGS; i++) {
        const struct playing playing = playing_open(session_lesson(index), NULL);
        seconds[i] = time_advice(playing);
        playing_close(playing);
    }
    return figure_median(seconds, OPENINGS);
}

int main(void)
{
    struct slowest opening = { .seconds = 0 }, later = { .seconds = 0 };
    for (size_t index = lesson_count(); index < lesson_count() + challenge_count(); index++) {
        note(&opening, time_opening(index), index);
        const struct playing playing = playing_open(session_lesson(index), NULL);
        const int shortest = playing_advice(playing).shortest;
        for (int seed = 1; seed <= POSITIONS; seed++) {
            session_seek(playing.session, 0);
            playing_wander(playing, (uint64_t)seed, shortest * seed / POSITIONS);
            note(&later, time_advice(playing), index);
        }
        playing_close(playing);
    }
    bool met = figure_at_most("hint on opening", opening.seconds, 0.2, " s",
                              test_format("the slowest is %s", opening.challenge.name));
    met &= figure_at_most(
        "hint in play", later.seconds, 0.2, " s",
        test_format("the slowest of %d positions each, in %s", POSITIONS, later.challenge.name));
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
