/* A benchmark's figures. */
#ifndef SUPPORT_FIGURE_H
#define SUPPORT_FIGURE_H

#include <stdbool.h>
#include <stddef.h>

/* Sorts the values. */
double figure_median(double *values, size_t count);

/* Print the figure beside its target, and say whether it meets it. They free `detail`. */
bool figure_at_most(const char *what, double figure, double most, const char *unit, char *detail);
bool figure_at_least(const char *what, double figure, double least, const char *unit, char *detail);

#endif
