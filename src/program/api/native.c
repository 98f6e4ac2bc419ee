#include "program/api/native.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

void native_prepare(enum object_kind kind, void *object, int value)
{
    pthread_mutexattr_t attributes;
    switch (kind) {
    case OBJECT_SEMAPHORE:
        sem_init(object, 0, (unsigned)value);
        break;
    case OBJECT_MUTEX:
        pthread_mutexattr_init(&attributes);
        if (value == MUTEX_INHERITING)
            pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
        else
            pthread_mutexattr_settype(&attributes, value);
        pthread_mutex_init(object, &attributes);
        pthread_mutexattr_destroy(&attributes);
        break;
    case OBJECT_CONDITION:
        pthread_cond_init(object, NULL);
        break;
    case OBJECT_BARRIER:
        pthread_barrier_init(object, NULL, (unsigned)value);
        break;
    case OBJECT_RWLOCK:
        pthread_rwlock_init(object, NULL);
        break;
    case OBJECT_MEMORY:
    case OBJECT_FRAME:
        break;
    }
}

int native_value(enum object_kind kind, void *object)
{
    int value = 0;
    if (kind == OBJECT_SEMAPHORE)
        sem_getvalue(object, &value);
    else if (pthread_mutex_trylock(object) == 0)
        value = pthread_mutex_unlock(object) == 0;
    return value;
}

static int sem_result(int result)
{
    return result == 0 ? 0 : errno;
}

bool native_try(const struct call *call)
{
    return (call->op == OP_SEM_WAIT && sem_trywait(call->object) == 0) ||
           (call->op == OP_LOCK && pthread_mutex_trylock(call->object) == 0) ||
           (call->op == OP_RDLOCK && pthread_rwlock_tryrdlock(call->object) == 0) ||
           (call->op == OP_WRLOCK && pthread_rwlock_trywrlock(call->object) == 0);
}

int native_perform(const struct host *host)
{
    const struct call *call = &host->call;
    const struct timespec *deadline = call_is_timed(call) ? host->deadline : NULL;
    void *object = call->object;
    switch (call->op) {
    case OP_SEM_WAIT:
        return sem_result(deadline ? sem_timedwait(object, deadline) : sem_wait(object));
    case OP_SEM_TRYWAIT:
        return sem_result(sem_trywait(object));
    case OP_SEM_POST:
        return sem_result(sem_post(object));
    case OP_SEM_GETVALUE:
        return sem_result(sem_getvalue(object, call->other));
    case OP_LOCK:
        return deadline ? pthread_mutex_timedlock(object, deadline) : pthread_mutex_lock(object);
    case OP_TRYLOCK:
        return pthread_mutex_trylock(object);
    case OP_UNLOCK:
        return pthread_mutex_unlock(object);
    case OP_RDLOCK:
        return deadline ? pthread_rwlock_timedrdlock(object, deadline)
                        : pthread_rwlock_rdlock(object);
    case OP_TRYRDLOCK:
        return pthread_rwlock_tryrdlock(object);
    case OP_WRLOCK:
        return deadline ? pthread_rwlock_timedwrlock(object, deadline)
                        : pthread_rwlock_wrlock(object);
    case OP_TRYWRLOCK:
        return pthread_rwlock_trywrlock(object);
    case OP_RWUNLOCK:
        return pthread_rwlock_unlock(object);
    case OP_COND_WAIT:
        return deadline ? pthread_cond_timedwait(object, call->other, deadline)
                        : pthread_cond_wait(object, call->other);
    case OP_SIGNAL:
        return pthread_cond_signal(object);
    case OP_BROADCAST:
        return pthread_cond_broadcast(object);
    case OP_BARRIER_WAIT:
        return pthread_barrier_wait(object);
    case OP_THREAD_JOIN:
        return pthread_join((pthread_t)object, call->other);
    case OP_YIELD:
        return sched_yield();
    default:
        return 0;
    }
}
