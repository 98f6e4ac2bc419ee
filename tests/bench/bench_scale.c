/* How a run's cost grows with its length and with its queues. assets/docs/benchmarks.md has the
 * method. Exits 1 if a figure misses its target. */
#include <stdio.h>
#include <stdlib.h>

#include "support/figure.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

enum { ROUNDS = 3 };

struct cost {
    double seconds, kilobytes;
};

/* The scenario must end with exactly this many molecules and nothing broken. */
static struct cost measure(const char *folder, const char *batches, int molecules,
                           bool free_running)
{
    char *yaml = test_format("arrivals: [%s]\n", batches);
    char *wanted = test_format("pass: %d molecules$", molecules);
    scratch_write(folder, "run.yaml", yaml);
    const struct figure_run run = figure_measure(
        LIST(process_h2oviz(), "run", "run.yaml", "--quiet", free_running ? "--free" : NULL),
        folder, wanted);
    free(run.output);
    free(wanted);
    free(yaml);
    return (struct cost){ run.seconds, run.kilobytes };
}

static bool bench(const char *folder, bool free_running)
{
    static const struct {
        const char *batches;
        int molecules;
    } runs[] = {
        { "{atoms: HHO, repeat: 3000}", 3000 },
        { "{atoms: HHO, repeat: 30000}", 30000 },
        { "{atoms: H, repeat: 4000}, {atoms: O, repeat: 2000}", 2000 },
    };
    double seconds[ARRAY_LEN(runs)][ROUNDS], kilobytes[ARRAY_LEN(runs)][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < ARRAY_LEN(runs); i++) {
            const struct cost cost =
                measure(folder, runs[i].batches, runs[i].molecules, free_running);
            seconds[i][round] = cost.seconds;
            kilobytes[i][round] = cost.kilobytes;
        }
    struct cost costs[ARRAY_LEN(runs)];
    for (size_t i = 0; i < ARRAY_LEN(runs); i++)
        costs[i] =
            (struct cost){ figure_median(seconds[i], ROUNDS), figure_median(kilobytes[i], ROUNDS) };

    puts(free_running ? "Free:" : "Stepped:");
    bool met =
        figure_at_most("10x stream, time", costs[1].seconds / costs[0].seconds, 12, "x",
                       test_format("%.2f s against %.2f s", costs[1].seconds, costs[0].seconds));
    met &= figure_at_most(
        "10x stream, memory", costs[1].kilobytes / costs[0].kilobytes, 1.2, "x",
        test_format("%.0f kB against %.0f kB", costs[1].kilobytes, costs[0].kilobytes));
    met &= figure_at_most(
        "4,000 waiting, time", costs[2].seconds / 2 / (costs[0].seconds / 3), 2, "x",
        test_format("a molecule, against the stream's; %.2f s in all", costs[2].seconds));
    return met;
}

int main(void)
{
    char *folder = scratch_create();
    bool met = bench(folder, false);
    met &= bench(folder, true);
    scratch_remove(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
