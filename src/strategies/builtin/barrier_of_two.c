/* Flaw: the barrier counts two, the
 * kinds of atom in water, and not the
 * three threads of a molecule. */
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

/* The barrier's action. */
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
  barrier_init(&w->bonded, 2);
  on_trip(&w->bonded, reissue, w);
}

STRATEGY(barrier_of_two, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(bonded, BARRIER)));
