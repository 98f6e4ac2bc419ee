/* Flaw: a thread sleeps at its gate
 * with the lock held, and shuts out
 * the thread that would wake it. */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  sem_t gate[ELEMENTS];
  int bonded; /* of this molecule */
};

static void reissue(struct water *w)
{
  w->bonded = 0;
  each_element (e)
    for (int i = 0; i < need(e); i++)
      sem_post(&w->gate[e]);
}

static void join(struct water *w,
                 struct atom *me)
{
  mutex_lock(&w->lock);
  sem_wait(&w->gate[me->element]);
  release(me);
  if (++w->bonded == group_size())
    reissue(w);
  mutex_unlock(&w->lock);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
}

STRATEGY(held_lock, .init = init,
         SHOW(ONE(lock, LOCK),
              EACH(gate, GATE),
              ONE(bonded, COUNTER)));
