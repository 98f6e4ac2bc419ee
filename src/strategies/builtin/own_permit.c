/* Give back your own permit, after
 * both the barrier and the bond. The
 * next barrier cannot fill until
 * every permit is back. */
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
  sem_post(&w->gate[me->element]);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
  int size = group_size();
  barrier_init(&w->gathered, size);
}

STRATEGY(own_permit, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(gathered,
                  BARRIER)));
