/* Finds where a run relies on more than its atomics' memory orders promise. The machine runs every
 * atomic as seq_cst, so such a run looks right here and need not be on another processor.
 *
 * Three things count: two accesses, or the releases of two molecules, that nothing orders once the
 * written orders are believed; and two threads that each store and then act on a load of what the
 * other stores, as in Peterson's lock, which needs seq_cst. */
#ifndef ENGINE_DETECT_ORDERS_H
#define ENGINE_DETECT_ORDERS_H

#include "engine/detect/races.h"

/* `reason` is a clause about the atomic at `line`, and lasts as long as the detector. */
struct orders *orders_new(void (*found)(void *context, int line, const char *reason),
                          void *context);
void orders_free(struct orders *orders);

/* As for the race detector. */
void orders_step(struct orders *orders, const struct thread *thread);
void orders_changed(struct orders *orders, const struct thread *thread);
void orders_forget(struct orders *orders, const void *start, size_t size);

/* The run breaks a rule even with seq_cst, so what follows is not the orders' fault. */
void orders_excuse(struct orders *orders);

#endif
