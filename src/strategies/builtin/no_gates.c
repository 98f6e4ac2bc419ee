/* Flaw: a barrier counts threads, not
 * elements. Any three will do. */
#include "sync/strategy.h"

struct water {
  barrier_t gathered;
};

static void join(struct water *w,
                 struct atom *me)
{
  barrier_wait(&w->gathered);
  release(me);
}

static void init(struct water *w)
{
  int size = group_size();
  barrier_init(&w->gathered, size);
}

STRATEGY(no_gates, .init = init,
         SHOW(ONE(gathered,
                  BARRIER)));
