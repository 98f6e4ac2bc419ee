/* Counters admit one molecule. Two
 * turnstiles, a barrier made by hand,
 * hold it before and after the bond.
 */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  cond_t room;
  int inside[ELEMENTS];
  int count; /* yet to bond */
  sem_t first, second;
};

static void let_pass(sem_t *stile)
{
  int size = group_size();
  for (int i = 0; i < size; i++)
    sem_post(stile);
}

static void join(struct water *w,
                 struct atom *me)
{
  int e = me->element;
  mutex_lock(&w->lock);
  while (w->inside[e] == need(e))
    cond_wait(&w->room, &w->lock);
  w->inside[e]++;
  if (++w->count == group_size())
    let_pass(&w->first);
  mutex_unlock(&w->lock);
  sem_wait(&w->first);

  release(me);

  mutex_lock(&w->lock);
  if (--w->count == 0)
    let_pass(&w->second);
  mutex_unlock(&w->lock);
  sem_wait(&w->second);

  mutex_lock(&w->lock);
  w->inside[e]--;
  cond_broadcast(&w->room);
  mutex_unlock(&w->lock);
}

static void init(struct water *w)
{
  sem_init(&w->first, 0, 0);
  sem_init(&w->second, 0, 0);
}

STRATEGY(turnstile, .init = init,
         SHOW(ONE(lock, LOCK),
              ONE(room, CONDITION),
              EACH(inside, INSIDE),
              ONE(count, COUNTER),
              ONE(first, SEMAPHORE),
              ONE(second,
                  SEMAPHORE)));
