/* The strategy `h2osync`. What the
 * screen shows is the library's own
 * source. */
#define LIBRARY_COPY stepped
#include "sync/library.h"

static void join(struct water *w,
                 struct atom *me)
{
  library_join(w, me, NULL);
}

STRATEGY(h2osync,
         .init = library_init,
         .close = h2osync_close,
         SHOW(ONE(lock, LOCK),
              EACH(waiting, QUEUE),
              ONE(bonding, COUNTER),
              ONE(closed, COUNTER)));
