/* A benchmark's figures. */
#ifndef SUPPORT_FIGURE_H
#define SUPPORT_FIGURE_H

#include <stdbool.h>
#include <stddef.h>

struct figure_run {
    double seconds, kilobytes;
    char *output; /* the caller's to free */
};

/* Run a command to its end. Its output must match `wanted`, which shows that it did the whole job.
 */
struct figure_run figure_measure(const char *const *command, const char *folder,
                                 const char *wanted);

/* The median time of three such runs. */
double figure_seconds(const char *const *command, const char *wanted);

/* Sorts the values. */
double figure_median(double *values, size_t count);

/* Print the figure beside its target, and say whether it meets it. They free `detail`. */
bool figure_at_most(const char *what, double figure, double most, const char *unit, char *detail);
bool figure_at_least(const char *what, double figure, double least, const char *unit, char *detail);

#endif
