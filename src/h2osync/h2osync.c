/* A queue for each element, and a wake-up for each waiter.
 *
 * Whoever makes a molecule possible, by arriving or by being the
 * last to finish the one before, takes its atoms off the queues
 * and, with the lock released, starts them. */
#include "h2osync/h2osync.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "h2osync/park.h"
#include "model/chem/molecule.h"

enum { NEAR_FRONT = 2 }; /* molecules; their waiters yield before they sleep */

enum fate { QUEUED, CALLED, CANCELLED };

/* On the stack of a caller that waits; on the heap if submitted. */
struct waiter {
    struct waiter *next, *previous;
    enum fate fate;
    bool submitted;
    struct spot spot;
    void (*release)(void *), (*cancel)(void *);
    void *arg;
};

struct h2osync {
    /* Guards the queues, the counts and each waiter's fate. While it
     * is free, a molecule is bonding or the queues cannot fill one. */
    pthread_mutex_t lock;
    int bonding; /* atoms called whose release has not returned */
    int closed;
    int waiting[MAX_ELEMENTS];
    struct waiter *first[MAX_ELEMENTS], *last[MAX_ELEMENTS];
    struct molecule molecule;
    struct lot lot;
};

static void enqueue(struct h2osync *s, int e, struct waiter *w)
{
    h2osync_place(&s->lot, &w->spot, s->waiting[e] / s->molecule.need[0][e]);
    w->previous = s->last[e];
    *(w->previous ? &w->previous->next : &s->first[e]) = w;
    s->last[e] = w;
    s->waiting[e]++;
}

static void dequeue(struct h2osync *s, int e, struct waiter *w)
{
    *(w->previous ? &w->previous->next : &s->first[e]) = w->next;
    *(w->next ? &w->next->previous : &s->last[e]) = w->previous;
    w->next = w->previous = NULL;
    s->waiting[e]--;
}

/* Move the oldest atoms of an element to the end of a list. */
static struct waiter **take(struct h2osync *s, int e, int count, enum fate fate,
                            struct waiter **end)
{
    for (; count > 0 && s->first[e]; count--) {
        struct waiter *w = *end = s->first[e];
        dequeue(s, e, w);
        w->fate = fate;
        end = &w->next;
    }
    return end;
}

/* The next molecule's atoms, or NULL. Releases the lock. */
static struct waiter *call_next(struct h2osync *s)
{
    const struct molecule *m = &s->molecule;
    struct waiter *called = NULL, **end = &called;
    bool possible = s->bonding == 0;
    for (int e = 0; possible && e < m->elements; e++)
        possible = s->waiting[e] >= m->need[0][e];
    for (int e = 0; possible && e < m->elements; e++)
        end = take(s, e, m->need[0][e], CALLED, end);
    if (possible)
        s->bonding = m->size;
    h2osync_advance(&s->lot, possible);
    pthread_mutex_unlock(&s->lock);
    return called;
}

static struct waiter *finish(struct h2osync *s, int releases)
{
    pthread_mutex_lock(&s->lock);
    s->bonding -= releases;
    return call_next(s);
}

/* Wake the atoms that wait, and act for those that were submitted.
 * Returns how many of those there were. */
static int tell(struct waiter *w)
{
    int submitted = 0;
    for (struct waiter *next; w; w = next) {
        next = w->next;
        if (!w->submitted) {
            h2osync_unpark(&w->spot, next ? &next->spot : NULL);
            continue;
        }
        if (w->fate == CALLED)
            w->release(w->arg);
        else if (w->cancel)
            w->cancel(w->arg);
        free(w);
        submitted++;
    }
    return submitted;
}

static void start(struct h2osync *s, struct waiter *called)
{
    for (int releases; (releases = tell(called)) > 0;)
        called = finish(s, releases);
}

/* False if closed. *soon says if the atom is near the front. */
static bool arrive(struct h2osync *s, int e, struct waiter *w, bool *soon)
{
    pthread_mutex_lock(&s->lock);
    if (s->closed) {
        pthread_mutex_unlock(&s->lock);
        return false;
    }
    *soon = s->waiting[e] < NEAR_FRONT * s->molecule.need[0][e];
    enqueue(s, e, w);
    start(s, call_next(s));
    return true;
}

/* False if the atom was called or cancelled just in time. */
static bool withdraw(struct h2osync *s, int e, struct waiter *w)
{
    pthread_mutex_lock(&s->lock);
    const bool queued = w->fate == QUEUED;
    if (queued)
        dequeue(s, e, w);
    pthread_mutex_unlock(&s->lock);
    return queued;
}

static int join_element(struct h2osync *s, int e, void (*release)(void *),
                        void *arg, const struct timespec *deadline)
{
    struct waiter me = { .fate = QUEUED };
    bool soon = false;
    if (!arrive(s, e, &me, &soon))
        return ECANCELED;
    if (!h2osync_park(&s->lot, &me.spot, soon, deadline)) {
        if (withdraw(s, e, &me))
            return ETIMEDOUT;
        h2osync_park(&s->lot, &me.spot, false, NULL);
    }
    if (me.fate == CANCELLED)
        return ECANCELED;
    release(arg);
    start(s, finish(s, 1));
    return 0;
}

void h2osync_close(struct h2osync *sync)
{
    struct waiter *cancelled = NULL, **end = &cancelled;
    pthread_mutex_lock(&sync->lock);
    sync->closed = true;
    for (int e = 0; e < sync->molecule.elements; e++)
        end = take(sync, e, sync->waiting[e], CANCELLED, end);
    pthread_mutex_unlock(&sync->lock);
    const int state = defer_cancellation();
    tell(cancelled);
    restore_cancellation(state);
}

static int find(const struct h2osync *s, const char *element)
{
    return s && element ? molecule_element(&s->molecule, element) : -1;
}

int h2osync_join_until(struct h2osync *sync, const char *element,
                       void (*release)(void *), void *arg,
                       const struct timespec *deadline)
{
    const int e = find(sync, element);
    if (e < 0 || !release ||
        (deadline && (unsigned long)deadline->tv_nsec > 999999999))
        return EINVAL;
    const int state = defer_cancellation();
    const int result = join_element(sync, e, release, arg, deadline);
    restore_cancellation(state);
    return result;
}

int h2osync_join(struct h2osync *sync, const char *element,
                 void (*release)(void *), void *arg)
{
    return h2osync_join_until(sync, element, release, arg, NULL);
}

int h2osync_hydrogen(struct h2osync *sync, void (*release)(void *), void *arg)
{
    return h2osync_join(sync, "H", release, arg);
}

int h2osync_oxygen(struct h2osync *sync, void (*release)(void *), void *arg)
{
    return h2osync_join(sync, "O", release, arg);
}

int h2osync_submit(struct h2osync *sync, const char *element,
                   void (*release)(void *), void (*cancel)(void *), void *arg)
{
    const int e = find(sync, element);
    if (e < 0 || !release)
        return EINVAL;
    struct waiter *w = malloc(sizeof *w);
    if (!w)
        return ENOMEM;
    *w = (struct waiter){
        .submitted = true, .release = release, .cancel = cancel, .arg = arg
    };
    pthread_mutex_lock(&sync->lock);
    if (sync->closed) {
        pthread_mutex_unlock(&sync->lock);
        free(w);
        return ECANCELED;
    }
    enqueue(sync, e, w);
    struct waiter *called = call_next(sync);
    /* Deferring costs as much as the lock, and only a callback needs it. */
    if (called) {
        const int state = defer_cancellation();
        start(sync, called);
        restore_cancellation(state);
    }
    return 0;
}

struct h2osync *h2osync_new(const char *formula)
{
    struct molecule molecule = { .elements = 0 };
    struct error ignored;
    if (!formula || !molecule_add(&molecule, formula, &ignored)) {
        errno = EINVAL;
        return NULL;
    }
    struct h2osync *sync = malloc(sizeof *sync);
    if (sync)
        *sync = (struct h2osync){
            .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
            .molecule = molecule,
        };
    return sync;
}

void h2osync_free(struct h2osync *sync)
{
    if (!sync)
        return;
    h2osync_close(sync);
    pthread_mutex_destroy(&sync->lock);
    free(sync);
}
