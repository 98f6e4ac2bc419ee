#include "support/figure.h"

#include <stdio.h>
#include <stdlib.h>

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
