#include "program/libc/attributes.h"

#include "program/libc/shim.h"

/* A mutex's attributes are its type, and this bit. */
enum { INHERITS_PRIORITY = 1 << 8 };

static void announce_change(int *attributes, int line)
{
    shim_require_set(attributes, line);
    shim_write(attributes, sizeof *attributes, line);
}

static int attributes_init(int *type)
{
    shim_write(type, sizeof *type, CALLER);
    *type = PTHREAD_MUTEX_DEFAULT;
    return 0;
}

static int attributes_settype(int *type, int value)
{
    if (value < PTHREAD_MUTEX_NORMAL || value > PTHREAD_MUTEX_ADAPTIVE_NP)
        return EINVAL;
    announce_change(type, CALLER);
    *type = value | (*type & INHERITS_PRIORITY);
    return 0;
}

static int attributes_setprotocol(int *type, int protocol)
{
    if (loaded.version_1)
        return 0;
    announce_change(type, CALLER);
    *type =
        protocol == PTHREAD_PRIO_INHERIT ? *type | INHERITS_PRIORITY : *type & ~INHERITS_PRIORITY;
    return 0;
}

/* The other types look at their holder anyway. */
int attributes_mutex_type(int attributes)
{
    const int type = attributes & ~INHERITS_PRIORITY;
    const bool normal = type == PTHREAD_MUTEX_NORMAL || type == PTHREAD_MUTEX_ADAPTIVE_NP;
    return normal && attributes & INHERITS_PRIORITY ? MUTEX_INHERITING : type;
}

/* Other attributes are one int: a condition variable's clock, a thread's detach state, or unused.
 * libc reads them, so they must have been set. */
static int other_attributes_init(int *attributes)
{
    if (!loaded.version_1)
        shim_write(attributes, sizeof *attributes, CALLER);
    *attributes = 0;
    return 0;
}

void attributes_read(const int *attributes, int line)
{
    if (attributes && !loaded.version_1)
        shim_read_value(attributes, sizeof *attributes, line);
}

static int other_attributes_set(int *attributes, int value, bool valid, int line)
{
    if (loaded.version_1)
        return 0;
    if (!valid)
        return EINVAL;
    announce_change(attributes, line);
    *attributes = value;
    return 0;
}

static int attributes_setclock(int *attributes, clockid_t clock)
{
    const bool valid = clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
    return other_attributes_set(attributes, clock, valid, CALLER);
}

static int set_detach_state(int *attributes, int state)
{
    const bool valid = state == PTHREAD_CREATE_JOINABLE || state == PTHREAD_CREATE_DETACHED;
    return other_attributes_set(attributes, state, valid, CALLER);
}

const struct shim attribute_shims[] = {
    SHIM("pthread_mutexattr_init", attributes_init),
    SHIM("pthread_mutexattr_setprotocol", attributes_setprotocol),
    SHIM("pthread_condattr_setclock", attributes_setclock),
    SHIM("pthread_mutexattr_settype", attributes_settype),
    SHIM("pthread_mutexattr_setpshared pthread_mutexattr_destroy "
         "pthread_rwlockattr_setpshared pthread_rwlockattr_destroy "
         "pthread_condattr_setpshared pthread_condattr_destroy "
         "pthread_barrierattr_setpshared pthread_barrierattr_destroy",
         shim_succeed),
    SHIM("pthread_attr_init pthread_condattr_init pthread_barrierattr_init pthread_rwlockattr_init",
         other_attributes_init),
    SHIM("pthread_attr_setdetachstate", set_detach_state),
    { 0 },
};
