/* Flaw: one permit makes the atoms
 * take turns, but any element may
 * have the next turn. */
#include "sync/strategy.h"

struct water {
  sem_t turn;
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->turn);
  release(me);
  sem_post(&w->turn);
}

static void init(struct water *w)
{
  sem_init(&w->turn, 0, 1);
}

STRATEGY(one_permit, .init = init,
         SHOW(ONE(turn, SEMAPHORE)));
