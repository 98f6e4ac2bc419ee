#include "support/figure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

struct figure_run figure_measure(const char *const *command, const char *folder, const char *wanted)
{
    int output[2];
    REQUIRE(pipe(output) == 0);
    const double began = process_clock();
    const pid_t child = fork();
    if (child == 0) {
        dup2(output[1], STDOUT_FILENO);
        process_become(command, NULL, folder);
    }
    close(output[1]);
    char *text = scratch_drain(output[0]);
    struct rusage usage;
    REQUIRE(wait4(child, NULL, 0, &usage) == child);
    const struct figure_run run = { process_clock() - began, (double)usage.ru_maxrss, text };
    assert_matches(text, wanted);
    return run;
}

static int compare_doubles(const void *left, const void *right)
{
    const double *a = left, *b = right;

    return (*a > *b) - (*a < *b);
}

double figure_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

double figure_seconds(const char *const *command, const char *wanted)
{
    enum { ROUNDS = 3 };
    double seconds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const struct figure_run run = figure_measure(command, NULL, wanted);
        seconds[round] = run.seconds;
        free(run.output);
    }
    return figure_median(seconds, ROUNDS);
}

static bool report(const char *what, double figure, bool at_most, double target, const char *unit,
                   char *detail)
{
    const bool met = at_most ? figure <= target : figure >= target;

    printf("%-22s %7.2f%-2s %-6s (at %s %g%s)  %s\n", what, figure, unit, met ? "ok" : "MISSED",
           at_most ? "most" : "least", target, unit, detail);
    fflush(stdout);
    free(detail);
    return met;
}

bool figure_at_most(const char *what, double figure, double most, const char *unit, char *detail)
{
    return report(what, figure, true, most, unit, detail);
}

bool figure_at_least(const char *what, double figure, double least, const char *unit, char *detail)
{
    return report(what, figure, false, least, unit, detail);
}
