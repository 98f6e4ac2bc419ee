/* Flaw: no synchronization at all.
 * Atoms bond in whatever order they
 * happen to run. */
#include "sync/strategy.h"

struct water {
  int nothing;
};

static void join(struct water *w,
                 struct atom *me)
{
  (void)w;     /* w is unused */
  release(me); /* bond */
}

STRATEGY(no_sync, .init = NULL);
