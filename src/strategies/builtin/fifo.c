/* A queue per element and a wake-up
 * per waiter: first come, first
 * served. It shuts itself down. */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  queue_t queue[ELEMENTS];
  int queued[ELEMENTS];
  int busy, closed, last;
  barrier_t bonded;
};

struct waiter {
  struct link link;
  struct atom *atom;
  bool captain; /* calls the next */
  sem_t turn;
};

static void call_next(struct water *w)
{
  int g =
    pick_group(w->queued, w->last);
  if (w->busy || g == NO_GROUP)
    return;
  w->last = g;
  each_element (e) {
    int n = need_in(g, e);
    for (w->queued[e] -= n; n; n--) {
      struct waiter *it =
        pop(&w->queue[e]);
      if (!w->busy &&
          can_lead(it->atom))
        w->busy = it->captain = true;
      sem_post(&it->turn);
    }
  }
}

static void join(struct water *w,
                 struct atom *me)
{
  struct waiter it = { .atom = me };
  sem_init(&it.turn, 0, 0);
  mutex_lock(&w->lock);
  if (w->closed) {
    turn_away(me);
    mutex_unlock(&w->lock);
    return;
  }
  push(&w->queue[me->element], &it);
  w->queued[me->element]++;
  call_next(w);
  mutex_unlock(&w->lock);

  sem_wait(&it.turn);
  if (me->refused)
    return;
  release(me);
  barrier_wait(&w->bonded);
  if (!it.captain)
    return;

  lead(); /* nothing, for water */
  mutex_lock(&w->lock);
  w->busy = false;
  call_next(w);
  mutex_unlock(&w->lock);
}

/* A group that has been called
 * finishes; the queues do not. */
static void shut(struct water *w)
{
  mutex_lock(&w->lock);
  w->closed = true;
  each_element (e)
    while (w->queued[e] > 0) {
      struct waiter *it =
        pop(&w->queue[e]);
      w->queued[e]--;
      turn_away(it->atom);
      sem_post(&it->turn);
    }
  mutex_unlock(&w->lock);
}

static void init(struct water *w)
{
  int size = group_size();
  barrier_init(&w->bonded, size);
}

STRATEGY(fifo, .init = init,
         .close = shut,
         SHOW(ONE(lock, LOCK),
              EACH(queued, QUEUE),
              ONE(busy, COUNTER),
              ONE(closed, COUNTER),
              ONE(bonded, BARRIER)));
