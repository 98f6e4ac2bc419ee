/* Flaw: a latch opens once and stays
 * open. The permits are reissued
 * once, so the third molecule never
 * gets any. */
#include "sync/strategy.h"

struct water {
  sem_t gate[ELEMENTS];
  mutex_t lock;
  cond_t open;
  int count; /* have come */
};

/* Run when the latch opens. */
static void reissue(struct water *w)
{
  each_element (e)
    for (int i = 0; i < need(e); i++)
      sem_post(&w->gate[e]);
}

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->gate[me->element]);
  release(me);
  mutex_lock(&w->lock);
  if (w->count < group_size() &&
      ++w->count == group_size()) {
    reissue(w);
    cond_broadcast(&w->open);
  }
  while (w->count < group_size())
    cond_wait(&w->open, &w->lock);
  mutex_unlock(&w->lock);
}

static void init(struct water *w)
{
  each_element (e)
    sem_init(&w->gate[e], 0, need(e));
}

STRATEGY(one_shot_hangs, .init = init,
         SHOW(EACH(gate, GATE),
              ONE(lock, LOCK),
              ONE(open, CONDITION),
              ONE(count, COUNTER)));
