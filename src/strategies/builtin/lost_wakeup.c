/* Flaw: signal for broadcast. There
 * is room for a whole molecule, and
 * only one sleeper hears of it. */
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
    each_element (k)
      w->in[k] = 0;
    cond_signal(&w->room);
  }
  mutex_unlock(&w->lock);
}

STRATEGY(lost_wakeup,
         SHOW(ONE(lock, LOCK),
              ONE(room, CONDITION),
              EACH(in, INSIDE)));
