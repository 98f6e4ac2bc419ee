/* The search beside SPIN's, and its cost on every built-in. assets/docs/benchmarks.md has the
 * method. Exits 1 if a figure misses its target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "strategies/catalog.h"
#include "support/figure.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

enum { ROUNDS = 3 };

struct cost {
    double seconds, megabytes;
    long states; /* if the command is SPIN's search */
};

static struct cost measure(const char *const *command, const char *folder, const char *wanted)
{
    const struct figure_run run = figure_measure(command, folder, wanted);
    struct cost cost = { run.seconds, run.kilobytes / 1024, 0 };
    char *text = run.output;
    const char *stored = strstr(text, " states, stored");
    if (stored)
        cost.states = strtol(memrchr(text, '\n', (size_t)(stored - text)), NULL, 10);
    free(text);
    return cost;
}

static struct cost verify(const char *strategy, const char *molecules, const char *results)
{
    char *wanted = test_format("\"result\":\"(%s)\",\"molecules\":%s,", results, molecules);
    const struct cost cost = measure(LIST(process_h2oviz(), "verify", "--strategy", strategy,
                                          "--molecules", molecules, "--json"),
                                     NULL, wanted);
    free(wanted);
    return cost;
}

static bool beside_spin(const char *folder, const char *strategy, const char *design,
                        const char *molecules)
{
    measure(LIST("sh", "-ec",
                 "spin -D$0 -DN=$1 -a h2o.pml; gcc -w -O2 -DSAFETY -o pan pan.c; echo built",
                 design, molecules),
            folder, "^built$");
    double ours[ROUNDS], theirs[ROUNDS];
    long states = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const struct cost pan = measure(LIST("./pan", "-E", "-n", "-w24"), folder, "errors: 0$");
        states = pan.states;
        theirs[round] = pan.seconds;
        ours[round] = verify(strategy, molecules, "pass").seconds;
    }
    const double our = figure_median(ours, ROUNDS), their = figure_median(theirs, ROUNDS);
    char *what = test_format("%s at %s, speed", strategy, molecules);
    const bool met =
        figure_at_least(what, their / our, 10, "x",
                        test_format("%.3f s against %.2f s for %ld states", our, their, states));
    free(what);
    return met;
}

static bool every_built_in(void)
{
    const struct strategy_names known = catalog_names();
    const char *slowest = "", *largest = "";
    struct cost worst = { 0 };
    for (const char *const *name = known.names; *name; name++) {
        double seconds[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            const struct cost cost = verify(*name, "4", "pass|fail");
            seconds[round] = cost.seconds;
            if (cost.megabytes > worst.megabytes) {
                worst.megabytes = cost.megabytes;
                largest = *name;
            }
        }
        const double median = figure_median(seconds, ROUNDS);
        if (median > worst.seconds) {
            worst.seconds = median;
            slowest = *name;
        }
    }
    const bool quick =
        figure_at_most("slowest at 4", worst.seconds, 1, " s", test_format("%s", slowest));
    const bool small =
        figure_at_most("largest at 4", worst.megabytes, 200, " MB", test_format("%s", largest));
    return quick && small;
}

int main(void)
{
    char *folder = scratch_create();
    char *model = scratch_read("tests/bench", "h2o.pml");
    scratch_write(folder, "h2o.pml", model);
    free(model);
    bool met = beside_spin(folder, "barrier", "BARRIER", "5");
    met &= beside_spin(folder, "monitor", "MONITOR", "3");
    met &= beside_spin(folder, "baton", "BATON", "3");
    met &= every_built_in();
    scratch_remove(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
