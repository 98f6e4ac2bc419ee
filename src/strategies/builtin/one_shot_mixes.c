/* Flaw: a latch opens once and stays
 * open. After the first molecule,
 * nothing holds a permit back. */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
  mutex_t lock;
  cond_t open;
  int count; /* have come */
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->gate[me->element]);
  release(me);
  mutex_lock(&w->lock);
  if (w->count < group_size() &&
      ++w->count == group_size())
    cond_broadcast(&w->open);
  while (w->count < group_size())
    cond_wait(&w->open, &w->lock);
  mutex_unlock(&w->lock);
  sem_post(&w->gate[me->element]);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
}

STRATEGY(one_shot_mixes, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(lock, LOCK),
              ONE(open, CONDITION),
              ONE(count, COUNTER)));
