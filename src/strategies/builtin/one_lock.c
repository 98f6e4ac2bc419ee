/* Flaw: the lock keeps the counts
 * right, but nobody waits when its
 * element has had its share. */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  int in[ELEMENTS]; /* have bonded */
};

static void join(struct water *w,
                 struct atom *me)
{
  mutex_lock(&w->lock);
  w->in[me->element]++;
  release(me);
  mutex_unlock(&w->lock);
}

STRATEGY(one_lock,
         SHOW(ONE(lock, LOCK),
              EACH(in, COUNTER)));
