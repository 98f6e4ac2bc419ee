/* All that a built-in strategy includes. The POSIX names keep their meaning, and each call is
 * routed, with its line, to whichever host is running the thread.
 *
 * A strategy defines `struct water` and join(), and ends with STRATEGY(), which is not
 * shown on screen. Its shared memory must be free of races: only calls are steps. */
#ifndef STRATEGIES_SYNC_STRATEGY_H
#define STRATEGIES_SYNC_STRATEGY_H

#include <pthread.h>
#include <semaphore.h>

#include "program/api/program.h"

enum { ELEMENTS = MAX_ELEMENTS, NO_GROUP = -1 };

/* The molecule being built. */
int element_count(void);
int group_size(void);
int need(int element);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `e` is declared here */
#define each_element(e) for (int e = 0; (e) < element_count(); (e)++)

/* With several allowed groups: the first after `last`, going round, that these atoms can fill. */
int pick_group(const int waiting[ELEMENTS], int last);
int need_in(int group, int element);

/* Whether these atoms are enough for a molecule. */
#define enough(waiting) (pick_group(waiting, 0) != NO_GROUP)

#define release(atom) host_release(atom, (atom)->element, __LINE__)

/* Return without bonding, because the solution has closed. */
#define turn_away(atom) ((void)((atom)->refused = 1))

/* Unless the scenario has a leader, anybody can lead and lead() does nothing. */
bool has_leader(void);
bool can_lead(const struct atom *atom);
void strategy_lead(int line);
#define lead() strategy_lead(__LINE__)

/* First in, first out, of anything that begins with a `struct link`. pop() is NULL when empty. */
typedef struct {
    struct link *first, *last;
} queue_t;

void push(queue_t *queue, void *item);
void *pop(queue_t *queue);

/* A reusable barrier. The last thread to arrive runs the on_trip() action, if there is one, before
 * the others go, and is the one for which barrier_wait() is true. */
typedef struct {
    pthread_barrier_t barrier;
    void (*action)(struct water *);
    struct water *water;
} barrier_t;

void barrier_init(barrier_t *barrier, int size);
void on_trip(barrier_t *barrier, void (*action)(struct water *), struct water *water);
bool strategy_barrier_wait(barrier_t *barrier, int line);
#define barrier_wait(barrier) strategy_barrier_wait(barrier, __LINE__)

void strategy_start(void *(*body)(void *), void *argument, int line);
#define start_thread(body, argument) strategy_start(body, argument, __LINE__)

#define STEP(op, object, other) host_call(op, object, other, 0, #object, __LINE__)
#define sem_init(sem, shared, count) host_prepare(OBJECT_SEMAPHORE, sem, count)
#define sem_wait(sem) STEP(OP_SEM_WAIT, sem, NULL)
#define sem_post(sem) STEP(OP_SEM_POST, sem, NULL)

/* The pthread_ calls, under names that fit the code pane. Zeroed memory is ready for use. */
typedef pthread_mutex_t mutex_t;
typedef pthread_cond_t cond_t;
#define mutex_lock(mutex) STEP(OP_LOCK, mutex, NULL)
#define mutex_unlock(mutex) STEP(OP_UNLOCK, mutex, NULL)
#define cond_wait(cond, mutex) STEP(OP_COND_WAIT, cond, mutex)
#define cond_signal(cond) STEP(OP_SIGNAL, cond, NULL)
#define cond_broadcast(cond) STEP(OP_BROADCAST, cond, NULL)

/* The members that the picture shows: one, or one for each element. */
#define ONE(member, role)                                                                          \
    {                                                                                              \
#member, PART_##role, offsetof(struct water, member), 0                                    \
    }
#define EACH(member, role)                                                                         \
    {                                                                                              \
#member, PART_##role, offsetof(struct water, member),                                      \
            sizeof(((struct water *)0)->member[0])                                                 \
    }

#define SHOW(...)                                                                                  \
    .members = (const struct member[])                                                             \
    {                                                                                              \
        __VA_ARGS__,                                                                               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

/* The arguments after the name are further members of `struct program`. */
#define STRATEGY(name, ...)                                                                        \
    const struct program strategy_##name = { .size = sizeof(struct water),                         \
                                             .join = join,                                         \
                                             __VA_ARGS__ }

#endif
