#ifndef BENCH_PASSES_H
#define BENCH_PASSES_H

#include "bench/cell.h"

/* Warm up, time the waits, then count molecules with the clocks off. It ends the process. */
_Noreturn void passes_run(const struct cell *cell, struct measurement *measurement);

#endif
