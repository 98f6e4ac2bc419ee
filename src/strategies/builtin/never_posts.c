/* Flaw: the only permit is taken and
 * never given back. */
#include "sync/strategy.h"

struct water {
  sem_t turn;
};

static void join(struct water *w,
                 struct atom *me)
{
  sem_wait(&w->turn);
  release(me);
}

static void init(struct water *w)
{
  sem_init(&w->turn, 0, 1);
}

STRATEGY(never_posts, .init = init,
         SHOW(ONE(turn, SEMAPHORE)));
