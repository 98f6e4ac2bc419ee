/* Permits decide who enters; the
 * barriers decide when they bond and
 * when the permits come back. */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
  barrier_t gathered, bonded;
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->gate[me->element]);
  barrier_wait(&w->gathered);
  release(me);
  barrier_wait(&w->bonded);
}

/* Run by the last to have bonded. */
static void reissue(struct water *w)
{
  lead(); /* nothing, for water */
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
  barrier_init(&w->bonded, size);
  on_trip(&w->bonded, reissue, w);
}

STRATEGY(barrier, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(gathered, BARRIER),
              ONE(bonded, BARRIER)));
