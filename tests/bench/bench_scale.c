/* How a run's cost grows with its length, its queues and its notes. assets/docs/benchmarks.md has
 * the method. Exits 1 if a figure misses its target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

/* Every kind of moment, on a run with about three steps to a note; or all at the end of a short
 * run. */
static void write_notes(const char *folder, int count, bool together)
{
    char *yaml = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&yaml, &size);
    fprintf(out, "chapter: Notes\narrivals: [{atoms: HHO, repeat: %d}]\nnotes:\n",
            together ? 1 : count / 10);
    for (int i = 0; i < count; i++) {
        const int atom = i / 10 + 1;
        if (together)
            fputs("- {when: rest", out);
        else if (i % 10 < 7)
            fprintf(out, "- {when: %d", 2 * i + 1);
        else
            fprintf(out, "- {when: %sO%d%s", i % 10 == 7 ? "before " : "", atom,
                    i % 10 == 8   ? " leave"
                    : i % 10 == 9 ? " sem-wait"
                                  : "");
        fprintf(out, ", note: Note %d.}\n", i + 1);
    }
    fclose(out);
    scratch_write(folder, "notes.yaml", yaml);
    free(yaml);
}

static bool bench_notes(const char *folder)
{
    static const struct {
        const char *what, *output; /* with no output, it is run */
        int notes;
        bool together;
    } jobs[] = {
        { "10x notes, load", NULL, 10000, true },
        { "10x notes, match", NULL, 3000, false },
        { "10x notes, pages", "a.txt", 1000, true },
        { "10x notes, frames", "a.txt", 160, false },
        { "10x notes, web page", "a.html", 100, false },
    };
    puts("Notes:");
    bool met = true;
    for (size_t i = 0; i < ARRAY_LEN(jobs); i++) {
        double seconds[2][ROUNDS];
        for (int turn = 0; turn < 2 * ROUNDS; turn++) {
            const int notes = jobs[i].notes * (turn % 2 ? 10 : 1);
            write_notes(folder, notes, jobs[i].together);
            const struct figure_run run =
                jobs[i].output
                    ? figure_measure(
                          LIST(process_h2oviz(), "export", "notes.yaml", "-o", jobs[i].output),
                          folder, "^")
                    : figure_measure(LIST(process_h2oviz(), "run", "notes.yaml"), folder, "pass: ");
            char *shown = jobs[i].output ? scratch_read(folder, jobs[i].output) : NULL;
            char *last = test_format("Note %d.", notes);
            REQUIRE(strstr(shown ? shown : run.output, last));
            seconds[turn % 2][turn / 2] = run.seconds;
            free(last);
            free(shown);
            free(run.output);
        }
        const double few = figure_median(seconds[0], ROUNDS),
                     many = figure_median(seconds[1], ROUNDS);
        met &=
            figure_at_most(jobs[i].what, many / few, 14, "x",
                           test_format("%.2f s against %.2f s for %d", many, few, jobs[i].notes));
    }
    return met;
}

int main(void)
{
    char *folder = scratch_create();
    bool met = bench(folder, false);
    met &= bench(folder, true);
    met &= bench_notes(folder);
    scratch_remove(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
