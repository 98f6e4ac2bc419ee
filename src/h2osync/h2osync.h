/* libh2osync: threads pass in whole molecules, first come, first served.
 *
 * Each call brings one atom. Once there are atoms enough for a molecule, the
 * releases of the oldest run, and no release of the next molecule begins until
 * all of those have returned. A release runs once, with no lock held. It must
 * return, and may submit or close but not join.
 *
 * Every function is thread-safe, and a signal interrupts none of them. They are
 * not for use inside a signal handler. They are not cancellation points, even
 * if a callback reaches one: a pthread_cancel() stays pending until the call
 * has returned. Errors are returned, as by pthreads. */
#ifndef H2OSYNC_H
#define H2OSYNC_H

#ifdef __cplusplus
extern "C" {
#endif

struct h2osync;
struct timespec;

/* `formula` is such as "H2O" or "C2H6": at most 9 elements and 64 atoms.
 * NULL on failure, with errno EINVAL or ENOMEM. */
struct h2osync *h2osync_new(const char *formula);

/* Wait for a molecule, run release(arg) on this thread, and return 0. It
 * allocates nothing. Without releasing: ECANCELED once closed, or EINVAL if the
 * formula has no such element. */
int h2osync_join(struct h2osync *sync, const char *element,
                 void (*release)(void *), void *arg);
int h2osync_hydrogen(struct h2osync *sync, void (*release)(void *), void *arg);
int h2osync_oxygen(struct h2osync *sync, void (*release)(void *), void *arg);

/* The same, or ETIMEDOUT if the atom is in no molecule by `deadline`, on
 * CLOCK_MONOTONIC. The others keep their places. An atom whose molecule has
 * begun always releases. */
int h2osync_join_until(struct h2osync *sync, const char *element,
                       void (*release)(void *), void *arg,
                       const struct timespec *deadline);

/* Queue an atom and return 0 without waiting for any other; or ECANCELED,
 * EINVAL or ENOMEM, and nothing is called. After 0, exactly one of release(arg)
 * and cancel(arg) will run; `cancel` may be NULL. The release runs on whichever
 * thread begins the molecule, which may be this one. */
int h2osync_submit(struct h2osync *sync, const char *element,
                   void (*release)(void *), void (*cancel)(void *), void *arg);

/* A molecule that has begun finishes. Every other atom, and every later call,
 * is cancelled. It does not wait, and may be called again. */
void h2osync_close(struct h2osync *sync);

/* Closes it first. Every other call on it must have returned. NULL is ignored.
 */
void h2osync_free(struct h2osync *sync);

#ifdef __cplusplus
}
#endif

#endif
