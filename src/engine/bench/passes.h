#ifndef ENGINE_BENCH_PASSES_H
#define ENGINE_BENCH_PASSES_H

#include "engine/bench/trial.h"

/* Warm up, time the waits, then count molecules with the clocks off. It ends the process. */
_Noreturn void passes_run(const struct trial *trial, struct measurement *measurement);

#endif
