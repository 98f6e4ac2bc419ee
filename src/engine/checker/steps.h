/* The steps of one thread within a move: how each is checked, and how many run at once. */
#ifndef ENGINE_CHECKER_STEPS_H
#define ENGINE_CHECKER_STEPS_H

#include "engine/checker/execution.h"

enum { MAX_INVISIBLE_STEPS = 256 }; /* after which an endless loop shows as a cycle */

void steps_record(struct execution *exec, enum move_kind kind, struct actor thread,
                  const struct thread *sleeper);

/* What is wrong with the address that a user's call names, or NULL. Snapshots hold only live
 * memory, so to let any other be used would let one run leak into another. */
const char *steps_memory_fault(const struct execution *exec, const struct call *call);

bool steps_is_ready(const struct execution *exec, const struct thread *thread);

/* Check the thread's next call for a fault, and say what a reduced search makes of it. */
enum visibility steps_inspect(struct execution *exec, const struct thread *thread);

/* If the call wakes a thread and `sleeper` is NULL, it wakes the oldest. */
bool steps_take(struct execution *exec, struct thread *thread, struct thread *sleeper);

void steps_run_invisible(struct execution *exec, struct thread *thread);

/* `mover` is the thread's slot, or below 0 for an atom that has just arrived. */
bool steps_advance(struct execution *exec, struct thread *thread, struct thread *sleeper,
                   int mover);

#endif
