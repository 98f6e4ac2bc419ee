/* Callers only enqueue and return.
 * One background thread bonds them
 * all, outside the lock. */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  cond_t work;
  queue_t queue[ELEMENTS];
  int queued[ELEMENTS];
};

static void join(struct water *w,
                 struct atom *me)
{
  mutex_lock(&w->lock);
  push(&w->queue[me->element], me);
  w->queued[me->element]++;
  cond_signal(&w->work);
  mutex_unlock(&w->lock);
}

static void *serve(void *water)
{
  struct water *w = water;
  for (;;) {
    queue_t group = { 0 };
    mutex_lock(&w->lock);
    while (!enough(w->queued))
      cond_wait(&w->work, &w->lock);
    each_element (e) {
      queue_t *q = &w->queue[e];
      w->queued[e] -= need(e);
      for (int n = need(e); n; n--)
        push(&group, pop(q));
    }
    mutex_unlock(&w->lock);

    struct atom *atom;
    while ((atom = pop(&group)))
      release(atom);
  }
  return NULL;
}

static void init(struct water *w)
{
  start_thread(serve, w);
}

STRATEGY(worker, .init = init,
         SHOW(ONE(lock, LOCK),
              ONE(work, CONDITION),
              EACH(queued, QUEUE)));
