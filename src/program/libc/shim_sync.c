/* Semaphores, locks, condition variables and barriers, from POSIX and from C11. */
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <threads.h>

#include "program/libc/attributes.h"
#include "program/libc/bonds.h"
#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

_Static_assert(sizeof(mtx_t) == sizeof(pthread_mutex_t) && sizeof(cnd_t) == sizeof(pthread_cond_t),
               "C11's objects are POSIX's under other names");

/* Whether an object is initialized is read from its last bytes, which no lock, wait or post sets.
 */
enum { TAIL = 8 };

static const struct {
    const char *noun;
    size_t size;
} kinds[] = {
    [OBJECT_SEMAPHORE] = { "a semaphore", sizeof(sem_t) },
    /* On ARM64 a mutex ends in spare bytes, which clang's static initializer leaves unset. */
    [OBJECT_MUTEX] = { "a mutex", sizeof(((pthread_mutex_t *)NULL)->__data) },
    [OBJECT_CONDITION] = { "a condition variable", sizeof(pthread_cond_t) },
    [OBJECT_BARRIER] = { "a barrier", sizeof(pthread_barrier_t) },
    [OBJECT_RWLOCK] = { "a reader-writer lock", sizeof(pthread_rwlock_t) },
};

__attribute__((noinline)) static _Noreturn void misuse(enum object_kind kind, const void *object,
                                                       const char *problem, int line)
{
    char words[sizeof(struct fault_report)];
    snprintf(words, sizeof words, "uses %s that %s", kinds[kind].noun, problem);
    shim_fault_in(FAULT_CRASH, line, words, "", object);
}

UNSANITIZED static bool is_zero(const unsigned char *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return size == 0;
}

UNSANITIZED static bool is_unset(const char *object, size_t size)
{
    return *(const uint32_t *)(object + size - TAIL) == UNSET_WORD;
}

static void check(enum object_kind kind, const void *object, int line)
{
    if ((uintptr_t)object < NULL_PAGE)
        misuse(kind, NULL, "is reached through a null pointer", line);
    shim_check_pointer(object, line);
    const struct misplacement *problem = shim_misplaced(object, kinds[kind].size);
    if (problem)
        shim_fault_misplaced(problem, kinds[kind].noun, object, kinds[kind].size, line);
    if (is_unset(object, kinds[kind].size) ||
        (kind == OBJECT_BARRIER && is_zero(object, kinds[kind].size)))
        misuse(kind, object, "was never initialized, or was destroyed,", line);
}

/* Report the write that init or destroy makes, so that a race with it is found. */
static void overwrite(enum object_kind kind, void *object, int line)
{
    if ((uintptr_t)object < NULL_PAGE)
        misuse(kind, NULL, "is reached through a null pointer", line);
    shim_write(object, kinds[kind].size, line);
}

static int set_up(enum object_kind kind, void *object, int value, int line)
{
    overwrite(kind, object, line);
    memset(object, 0, kinds[kind].size);
    host_prepare(kind, object, value);
    return 0;
}

void shim_blame_early_end(enum object_kind kind, const struct call *write, int wait_line)
{
    const char *noun = kinds[kind].noun;
    /* A std::barrier's destructor is no cure, since it waits for nobody. */
    const bool destroys =
        (write && call_destroys(write)) || (loaded.library && kind == OBJECT_BARRIER);
    const char *advice = write && main_accesses_has(write)
                             ? "; main() must leave it alone while atoms run"
                         : destroys ? ""
                                    : "; destroy it first";
    if (!write)
        fault_raise(
            FAULT_CRASH, wait_line,
            "lets a local %s go out of scope before a thread has left its wait at line %d%s",
            noun + strlen("a "), wait_line, advice);
    const char *verb = destroys ? "destroys" : call_retires(write) ? "frees" : "resets";
    fault_raise(FAULT_CRASH, write->line,
                "%s %s at line %d before a thread has left its wait at line %d%s", verb, noun,
                write->line, wait_line, advice);
}

/* On free threads, libc's destroy waits for woken threads to leave. For the machine, see leavers.h.
 */
static void await_leavers(enum object_kind kind, void *object)
{
    if (kind == OBJECT_CONDITION)
        pthread_cond_destroy(object);
    else if (kind == OBJECT_BARRIER && !is_zero(object, kinds[kind].size))
        pthread_barrier_destroy(object);
}

/* It becomes as if never initialized, but for a locked mutex. Both libc's and the machine's have a
 * first word that is zero just while they are free. */
static int destroy(enum object_kind kind, void *object, int line)
{
    main_accesses_destroys(object, kinds[kind].size, line);
    main_thread_before(MAIN_WAITS);
    if (kind != OBJECT_MUTEX && kind != OBJECT_RWLOCK && (uintptr_t)object >= NULL_PAGE)
        shim_retire(object, kinds[kind].size, line);
    else
        overwrite(kind, object, line);
    if (kind == OBJECT_MUTEX && !is_zero(object, sizeof(uintptr_t)) && !loaded.version_1)
        return EBUSY;
    if (!loaded.instrumented)
        await_leavers(kind, object);
    else if (kind == OBJECT_BARRIER && !loaded.version_1)
        memset(object, 0, kinds[kind].size);
    if (loaded.instrumented)
        unset_fill((char *)object + kinds[kind].size - TAIL, TAIL);
    return 0;
}

static int refuse_deadline(int line)
{
    host_current()->deadline_overflowed = true;
    if (!loaded.version_1)
        host_warn("a timed wait fails with EINVAL: its tv_nsec is not kept below 1000000000", line);
    return EINVAL;
}

/* The clock of a call that names none. The machine keeps a condition variable's in its first word.
 */
enum { OWN_CLOCK = -1 };

/* A time of day, taken as a time since the boot, is decades away. */
static bool never_comes(const struct timespec *deadline, clockid_t clock, enum op op,
                        const void *object)
{
    if (!loaded.instrumented || loaded.version_1)
        return false;
    if (clock == OWN_CLOCK && op == OP_COND_WAIT)
        memcpy(&clock, object, sizeof clock);
    return clock == CLOCK_MONOTONIC && deadline->tv_sec >= WALL_SECONDS;
}

static int call_by(enum op op, enum object_kind kind, void *object, void *other, clockid_t clock,
                   const struct timespec *deadline, int line)
{
    check(kind, object, line);
    if (kind == OBJECT_RWLOCK && ((const pthread_rwlock_t *)object)->__data.__flags)
        fault_limit("uses a reader-writer lock that prefers writers, which is not modelled");
    if (op == OP_COND_WAIT)
        check(OBJECT_MUTEX, other, line);
    if (op == OP_COND_WAIT || op == OP_SEM_WAIT || op == OP_BARRIER_WAIT)
        main_thread_before_wait(op, object, other, line);
    else if (op == OP_SEM_POST)
        main_thread_before(MAIN_POSTS);
    if (deadline)
        (loaded.rewritten ? shim_read_value : shim_read)(deadline, sizeof *deadline, line);
    if (deadline && !shim_is_normalized(deadline)) {
        /* Only a mutex is tried before its deadline is looked at. */
        const bool taken = op == OP_LOCK && !loaded.version_1 &&
                           host_call(OP_TRYLOCK, object, NULL, 0, NULL, line) == 0;
        return taken ? 0 : refuse_deadline(line);
    }
    if (deadline && never_comes(deadline, clock, op, object))
        deadline = NULL;
    host_current()->deadline = deadline;
    const int result = host_call(op, object, other, deadline ? CALL_TIMED : 0, NULL, line);
    host_current()->deadline = NULL;
    /* The object may have been freed while the call was pending. For a barrier or a condition
     * variable the machine judges that, since to destroy it first makes it right. */
    if (loaded.instrumented && op == OP_COND_WAIT)
        check(OBJECT_MUTEX, other, line);
    else if (loaded.instrumented && op != OP_BARRIER_WAIT)
        check(kind, object, line);
    return result;
}

static int call(enum op op, enum object_kind kind, void *object, void *other,
                const struct timespec *deadline, int line)
{
    return call_by(op, kind, object, other, OWN_CLOCK, deadline, line);
}

static int as_posix(int result)
{
    return result;
}

static int clock_call(enum op op, enum object_kind kind, void *object, void *other, clockid_t clock,
                      const struct timespec *deadline, int line)
{
    const bool known = clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
    return known ? call_by(op, kind, object, other, clock, deadline, line) : EINVAL;
}

#define CLOCK_CALL(name, op, kind, convention)                                                     \
    static int name(void *object, clockid_t clock, const struct timespec *deadline)                \
    {                                                                                              \
        return convention(clock_call(op, kind, object, NULL, clock, deadline, CALLER));            \
    }
#define PLAIN_CALL(name, op, kind, convention)                                                     \
    static int name(void *object)                                                                  \
    {                                                                                              \
        return convention(call(op, kind, object, NULL, NULL, CALLER));                             \
    }
#define TIMED_CALL(name, op, kind, convention)                                                     \
    static int name(void *object, const struct timespec *deadline)                                 \
    {                                                                                              \
        return convention(call(op, kind, object, NULL, deadline, CALLER));                         \
    }
#define DESTRUCTOR(name, kind)                                                                     \
    static int name(void *object)                                                                  \
    {                                                                                              \
        return destroy(kind, object, CALLER);                                                      \
    }
#define MONITOR_CALLS(family, convention)                                                          \
    PLAIN_CALL(family##_lock, OP_LOCK, OBJECT_MUTEX, convention)                                   \
    PLAIN_CALL(family##_trylock, OP_TRYLOCK, OBJECT_MUTEX, convention)                             \
    TIMED_CALL(family##_timedlock, OP_LOCK, OBJECT_MUTEX, convention)                              \
    PLAIN_CALL(family##_unlock, OP_UNLOCK, OBJECT_MUTEX, convention)                               \
    PLAIN_CALL(family##_signal, OP_SIGNAL, OBJECT_CONDITION, convention)                           \
    PLAIN_CALL(family##_broadcast, OP_BROADCAST, OBJECT_CONDITION, convention)                     \
    static int family##_wait(void *condition, void *mutex)                                         \
    {                                                                                              \
        return convention(call(OP_COND_WAIT, OBJECT_CONDITION, condition, mutex, NULL, CALLER));   \
    }                                                                                              \
    static int family##_timedwait(void *condition, void *mutex, const struct timespec *deadline)   \
    {                                                                                              \
        return convention(                                                                         \
            call(OP_COND_WAIT, OBJECT_CONDITION, condition, mutex, deadline, CALLER));             \
    }

MONITOR_CALLS(posix, as_posix)
MONITOR_CALLS(c11, shim_c11)
PLAIN_CALL(semaphore_wait, OP_SEM_WAIT, OBJECT_SEMAPHORE, shim_errno)
PLAIN_CALL(semaphore_trywait, OP_SEM_TRYWAIT, OBJECT_SEMAPHORE, shim_errno)
TIMED_CALL(semaphore_timedwait, OP_SEM_WAIT, OBJECT_SEMAPHORE, shim_errno)
PLAIN_CALL(semaphore_post, OP_SEM_POST, OBJECT_SEMAPHORE, shim_errno)
PLAIN_CALL(read_lock, OP_RDLOCK, OBJECT_RWLOCK, as_posix)
PLAIN_CALL(read_trylock, OP_TRYRDLOCK, OBJECT_RWLOCK, as_posix)
TIMED_CALL(read_timedlock, OP_RDLOCK, OBJECT_RWLOCK, as_posix)
PLAIN_CALL(write_lock, OP_WRLOCK, OBJECT_RWLOCK, as_posix)
PLAIN_CALL(write_trylock, OP_TRYWRLOCK, OBJECT_RWLOCK, as_posix)
TIMED_CALL(write_timedlock, OP_WRLOCK, OBJECT_RWLOCK, as_posix)
CLOCK_CALL(read_clocklock, OP_RDLOCK, OBJECT_RWLOCK, as_posix)
CLOCK_CALL(write_clocklock, OP_WRLOCK, OBJECT_RWLOCK, as_posix)
CLOCK_CALL(mutex_clocklock, OP_LOCK, OBJECT_MUTEX, as_posix)
CLOCK_CALL(semaphore_clockwait, OP_SEM_WAIT, OBJECT_SEMAPHORE, shim_errno)
DESTRUCTOR(rwlock_destroy, OBJECT_RWLOCK)
DESTRUCTOR(semaphore_destroy, OBJECT_SEMAPHORE)
DESTRUCTOR(mutex_destroy, OBJECT_MUTEX)
DESTRUCTOR(condition_destroy, OBJECT_CONDITION)
DESTRUCTOR(barrier_destroy, OBJECT_BARRIER)

static int condition_clockwait(void *condition, void *mutex, clockid_t clock,
                               const struct timespec *deadline)
{
    return clock_call(OP_COND_WAIT, OBJECT_CONDITION, condition, mutex, clock, deadline, CALLER);
}

static int barrier_wait(void *barrier)
{
    bonds_at_barrier(CALLER);
    return call(OP_BARRIER_WAIT, OBJECT_BARRIER, barrier, NULL, NULL, CALLER);
}

/* For a barrier with an action: true for the last to arrive, who runs it and opens the barrier. */
static bool barrier_gather(void *barrier)
{
    check(OBJECT_BARRIER, barrier, CALLER);
    return host_call(OP_BARRIER_WAIT, barrier, NULL, 1, NULL, CALLER) != 0;
}

static void barrier_open(void *barrier)
{
    host_call(OP_BARRIER_OPEN, barrier, NULL, 0, NULL, CALLER);
}

/* The destructor of a std::barrier, which waits for nobody. */
static void barrier_end(void *barrier)
{
    main_thread_before(MAIN_WAITS);
    overwrite(OBJECT_BARRIER, barrier, CALLER);
    memset(barrier, 0, kinds[OBJECT_BARRIER].size);
}

/* In glibc this corrupts the lock. */
static int rwlock_unlock(void *lock)
{
    if (call(OP_RWUNLOCK, OBJECT_RWLOCK, lock, NULL, NULL, CALLER) == EPERM)
        shim_fault(CALLER, "unlocks a reader-writer lock that it does not hold");
    return 0;
}

static int semaphore_init(void *semaphore, int shared, unsigned value)
{
    (void)shared;
    return shim_errno(value > INT_MAX ? EINVAL
                                      : set_up(OBJECT_SEMAPHORE, semaphore, (int)value, CALLER));
}

static int semaphore_getvalue(void *semaphore, int *value)
{
    const int line = CALLER;
    int count = 0;
    call(OP_SEM_GETVALUE, OBJECT_SEMAPHORE, semaphore, &count, NULL, line);
    shim_write(value, sizeof *value, line);
    *value = count;
    return 0;
}

static int posix_mutex_init(void *mutex, const int *type)
{
    if (type)
        shim_read_value(type, sizeof *type, CALLER);
    return set_up(OBJECT_MUTEX, mutex, type ? attributes_mutex_type(*type) : PTHREAD_MUTEX_DEFAULT,
                  CALLER);
}

static int c11_mutex_init(void *mutex, int type)
{
    return set_up(OBJECT_MUTEX, mutex,
                  type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_DEFAULT, CALLER);
}

static int c11_condition_init(void *condition)
{
    return set_up(OBJECT_CONDITION, condition, 0, CALLER);
}

static int rwlock_init(void *lock, const int *attributes)
{
    attributes_read(attributes, CALLER);
    return set_up(OBJECT_RWLOCK, lock, 0, CALLER);
}

static int condition_init(void *condition, const int *attributes)
{
    attributes_read(attributes, CALLER);
    const clockid_t clock = attributes && !loaded.version_1 ? *attributes : CLOCK_REALTIME;
    set_up(OBJECT_CONDITION, condition, 0, CALLER);
    if (loaded.instrumented)
        memcpy(condition, &clock, sizeof clock);
    return 0;
}

static int barrier_init(void *barrier, const int *attributes, unsigned size)
{
    attributes_read(attributes, CALLER);
    if (size == 0 || size >= INT_MAX)
        misuse(OBJECT_BARRIER, NULL, size ? "is of an impossible size" : "is of size 0", CALLER);
    return set_up(OBJECT_BARRIER, barrier, (int)size, CALLER);
}

const struct shim sync_shims[] = {
    SHIM("__h2oviz_barrier_gather", barrier_gather),
    SHIM("__h2oviz_barrier_open", barrier_open),
    SHIM("__h2oviz_barrier_end", barrier_end),
    SHIM("sem_init", semaphore_init),
    SHIM("sem_destroy", semaphore_destroy),
    SHIM("sem_wait", semaphore_wait),
    SHIM("sem_trywait", semaphore_trywait),
    SHIM("sem_timedwait", semaphore_timedwait),
    SHIM("sem_post", semaphore_post),
    SHIM("sem_getvalue", semaphore_getvalue),
    SHIM("pthread_mutex_init", posix_mutex_init),
    SHIM("pthread_mutex_destroy mtx_destroy", mutex_destroy),
    SHIM("pthread_mutex_lock", posix_lock),
    SHIM("pthread_mutex_trylock", posix_trylock),
    SHIM("pthread_mutex_timedlock", posix_timedlock),
    SHIM("pthread_mutex_unlock", posix_unlock),
    SHIM("pthread_rwlock_init", rwlock_init),
    SHIM("pthread_rwlock_destroy", rwlock_destroy),
    SHIM("pthread_rwlock_rdlock", read_lock),
    SHIM("pthread_rwlock_tryrdlock", read_trylock),
    SHIM("pthread_rwlock_timedrdlock", read_timedlock),
    SHIM("pthread_rwlock_clockrdlock", read_clocklock),
    SHIM("pthread_rwlock_wrlock", write_lock),
    SHIM("pthread_rwlock_trywrlock", write_trylock),
    SHIM("pthread_rwlock_timedwrlock", write_timedlock),
    SHIM("pthread_rwlock_clockwrlock", write_clocklock),
    SHIM("pthread_rwlock_unlock", rwlock_unlock),
    SHIM("sem_clockwait", semaphore_clockwait),
    SHIM("pthread_mutex_clocklock", mutex_clocklock),
    SHIM("pthread_cond_clockwait", condition_clockwait),
    SHIM("cnd_init", c11_condition_init),
    SHIM("pthread_cond_init", condition_init),
    SHIM("pthread_cond_destroy cnd_destroy", condition_destroy),
    SHIM("pthread_cond_wait", posix_wait),
    SHIM("pthread_cond_timedwait", posix_timedwait),
    SHIM("pthread_cond_signal", posix_signal),
    SHIM("pthread_cond_broadcast", posix_broadcast),
    SHIM("pthread_barrier_init", barrier_init),
    SHIM("pthread_barrier_destroy", barrier_destroy),
    SHIM("pthread_barrier_wait", barrier_wait),
    SHIM("mtx_init", c11_mutex_init),
    SHIM("mtx_lock", c11_lock),
    SHIM("mtx_trylock", c11_trylock),
    SHIM("mtx_timedlock", c11_timedlock),
    SHIM("mtx_unlock", c11_unlock),
    SHIM("cnd_wait", c11_wait),
    SHIM("cnd_timedwait", c11_timedwait),
    SHIM("cnd_signal", c11_signal),
    SHIM("cnd_broadcast", c11_broadcast),
    { 0 },
};
