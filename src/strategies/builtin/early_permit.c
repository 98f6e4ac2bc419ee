/* Flaw: the permit goes back before
 * the molecule is whole, so one more
 * of the same element can bond. */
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
  sem_post(&w->gate[me->element]);
  barrier_wait(&w->bonded);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
  int size = group_size();
  barrier_init(&w->bonded, size);
}

STRATEGY(early_permit, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(bonded, BARRIER)));
