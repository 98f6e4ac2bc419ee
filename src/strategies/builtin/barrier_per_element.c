/* Flaw: with a barrier for each
 * element, hydrogens wait for each
 * other and never for an oxygen. */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
  barrier_t kind[ELEMENTS];
};

static void join(struct water *w,
                 struct atom *me)
{
  int e = me->element;
  sem_wait(&w->gate[e]);
  release(me);
  /* The last one reissues. */
  if (barrier_wait(&w->kind[e]))
    for (int i = 0; i < need(e); i++)
      sem_post(&w->gate[e]);
}

static void init(struct water *w)
{
  each_element (e) {
    int n = need(e);
    sem_init(&w->gate[e], 0, n);
    barrier_init(&w->kind[e], n);
  }
}

STRATEGY(barrier_per_element,
         .init = init,
         SHOW(EACH(gate, GATE),
              EACH(kind, BARRIER)));
