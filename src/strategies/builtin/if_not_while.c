/* Flaw: `if` for `while`. A thread
 * that wakes does not look again, and
 * the room may be gone. */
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
  if (w->in[e] == need(e))
    cond_wait(&w->room, &w->lock);
  w->in[e]++;
  release(me);
  if (whole(w)) {
    each_element (k)
      w->in[k] = 0;
    cond_broadcast(&w->room);
  }
  mutex_unlock(&w->lock);
}

STRATEGY(if_not_while,
         SHOW(ONE(lock, LOCK),
              ONE(room, CONDITION),
              EACH(in, INSIDE)));
