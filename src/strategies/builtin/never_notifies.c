/* Flaw: room is made and nobody is
 * told, so whoever has gone to sleep
 * stays asleep. */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  cond_t room;
  int in[ELEMENTS]; /* have bonded */
};

static bool whole(struct water *w)
{
  each_element (e)
    if (w->in[e] != need(e))
      return false;
  return true;
}

static void join(struct water *w,
                 struct atom *me)
{
  int e = me->element;
  mutex_lock(&w->lock);
  while (w->in[e] == need(e))
    cond_wait(&w->room, &w->lock);
  w->in[e]++;
  release(me);
  if (whole(w)) {
    /* Begin the next molecule. */
    each_element (k)
      w->in[k] = 0;
  }
  mutex_unlock(&w->lock);
}

STRATEGY(never_notifies,
         SHOW(ONE(lock, LOCK),
              ONE(room, CONDITION),
              EACH(in, INSIDE)));
