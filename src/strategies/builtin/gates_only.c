/* Flaw: a gate limits how many bond
 * at once, not how many bond one
 * after another. */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->gate[me->element]);
  release(me);
  sem_post(&w->gate[me->element]);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
}

STRATEGY(gates_only, .init = init,
         SHOW(EACH(gate, GATE)));
