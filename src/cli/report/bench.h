/* Measurements as a table with bars, or as JSON Lines. */
#ifndef CLI_REPORT_BENCH_H
#define CLI_REPORT_BENCH_H

#include "engine/bench/trial.h"

struct bench_row {
    struct trial trial;
    struct measurement measurement;
};

/* Rows with one number of threads. Their bars share a scale. */
void report_bench_table(const struct bench_row *rows, int count);
void report_bench_legend(void);
void report_bench_json(const struct bench_row *row);

#endif
