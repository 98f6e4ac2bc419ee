/* One lock guards the counts. When a
 * whole group is waiting, hand out
 * its tickets; bond outside the lock.
 */
#include "sync/strategy.h"

struct water {
  mutex_t lock;
  cond_t news;
  int waiting[ELEMENTS];
  int tickets[ELEMENTS];
  int bonding; /* of this group */
  struct atom *leader;
};

static void try_form(struct water *w)
{
  int g = pick_group(w->waiting, 0);
  if (w->bonding || g == NO_GROUP)
    return;
  each_element (e) {
    w->waiting[e] -= need_in(g, e);
    w->tickets[e] = need_in(g, e);
  }
  w->bonding = group_size();
  cond_broadcast(&w->news);
}

/* Act for the whole group, once the
 * others have all bonded. */
static void drive(struct water *w)
{
  while (w->bonding > 1)
    cond_wait(&w->news, &w->lock);
  lead();
  w->leader = NULL;
}

static void join(struct water *w,
                 struct atom *me)
{
  int e = me->element;
  mutex_lock(&w->lock);
  w->waiting[e]++;
  try_form(w);
  while (w->tickets[e] == 0)
    cond_wait(&w->news, &w->lock);
  w->tickets[e]--;
  if (has_leader() && !w->leader &&
      can_lead(me))
    w->leader = me;
  mutex_unlock(&w->lock);

  release(me);

  mutex_lock(&w->lock);
  if (w->leader == me)
    drive(w);
  if (--w->bonding == 1 && w->leader)
    cond_broadcast(&w->news);
  try_form(w);
  mutex_unlock(&w->lock);
}

STRATEGY(monitor,
         SHOW(ONE(lock, LOCK),
              ONE(news, CONDITION),
              EACH(waiting, COUNTER),
              EACH(tickets, TICKETS),
              ONE(bonding, COUNTER)));
