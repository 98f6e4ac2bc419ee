/* Flaw: the barrier reissues the
 * permits before anyone has bonded,
 * so the next molecule can catch up.
 */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
  barrier_t gathered;
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->gate[me->element]);
  barrier_wait(&w->gathered);
  release(me);
}

/* Run by the last to gather. */
static void reissue(struct water *w)
{
  each_element (e)
    for (int i = 0; i < need(e); i++)
      sem_post(&w->gate[e]);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
  int size = group_size();
  barrier_init(&w->gathered, size);
  on_trip(&w->gathered, reissue, w);
}

STRATEGY(early_reset, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(gathered,
                  BARRIER)));
