/* Bond at once and wait afterwards.
 * Every triple is right, but an atom
 * may bond with no partner there. */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
  barrier_t bonded;
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->gate[me->element]);
  release(me);
  barrier_wait(&w->bonded);
}

/* Run by the last to have bonded. */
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
  barrier_init(&w->bonded, size);
  on_trip(&w->bonded, reissue, w);
}

STRATEGY(bond_first, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(bonded, BARRIER)));
