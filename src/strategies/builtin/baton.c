/* The atom that completes a molecule
 * wakes it and keeps the mutex. The
 * last to bond passes the mutex on.
 */
#include "sync/strategy.h"

struct water {
  sem_t mutex; /* anyone may post */
  int waiting[ELEMENTS];
  sem_t gate[ELEMENTS];
  barrier_t bonded;
};

static void call_in(struct water *w)
{
  each_element (e)
    for (int i = 0; i < need(e);
         i++) {
      w->waiting[e]--;
      sem_post(&w->gate[e]);
    }
}

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->mutex);
  w->waiting[me->element]++;
  if (enough(w->waiting))
    call_in(w); /* keep the mutex */
  else
    sem_post(&w->mutex);
  sem_wait(&w->gate[me->element]);
  release(me);
  if (barrier_wait(&w->bonded))
    sem_post(&w->mutex);
}

static void init(struct water *w)
{
  sem_init(&w->mutex, 0, 1);
  each_element (e)
    sem_init(&w->gate[e], 0, 0);
  int size = group_size();
  barrier_init(&w->bonded, size);
}

STRATEGY(baton, .init = init,
         SHOW(ONE(mutex, LOCK),
              EACH(waiting, COUNTER),
              EACH(gate, GATE),
              ONE(bonded, BARRIER)));
