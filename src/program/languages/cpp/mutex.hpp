/* The mutexes, their guards, call_once and the condition variables, each over its POSIX twin. */
#pragma once

#include <bits/invoke.h>

#include "chrono.hpp"

namespace std
{
inline namespace __quiet
{

struct __immovable {
    __immovable() = default;
    __immovable(const __immovable &) = delete;
    void operator=(const __immovable &) = delete;
};

struct mutex : __immovable {
    pthread_mutex_t __native = PTHREAD_MUTEX_INITIALIZER;

    constexpr mutex() noexcept {}
    void lock() { pthread_mutex_lock(&__native); }
    bool try_lock() { return __try_weakly(pthread_mutex_trylock, &__native); }
    void unlock() { pthread_mutex_unlock(&__native); }
    pthread_mutex_t *native_handle() { return &__native; }
};

struct recursive_mutex : __immovable {
    pthread_mutex_t __native = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

    constexpr recursive_mutex() noexcept {}
    void lock() { pthread_mutex_lock(&__native); }
    bool try_lock() { return __try_weakly(pthread_mutex_trylock, &__native); }
    void unlock()
    {
        if (pthread_mutex_unlock(&__native))
            __h2oviz_crash("unlocks a recursive_mutex that it does not hold");
    }
};

template <class Mutex> struct __timed : Mutex {
    bool try_lock_for(auto span) { return try_lock_until(__after(span)); }
    bool try_lock_until(chrono::__instant time)
    {
        const timespec deadline = __deadline(time);
        return __try_weakly(pthread_mutex_timedlock, &this->__native, &deadline);
    }
};
using timed_mutex = __timed<mutex>;
using recursive_timed_mutex = __timed<recursive_mutex>;

struct shared_mutex : __immovable {
    pthread_rwlock_t __native = PTHREAD_RWLOCK_INITIALIZER;

    static void __check(int failure)
    {
        if (failure)
            __h2oviz_crash("locks a shared_mutex that it already holds");
    }
    shared_mutex() {}
    void lock() { __check(pthread_rwlock_wrlock(&__native)); }
    bool try_lock() { return __try_weakly(pthread_rwlock_trywrlock, &__native); }
    void unlock() { pthread_rwlock_unlock(&__native); }
    void lock_shared() { __check(pthread_rwlock_rdlock(&__native)); }
    bool try_lock_shared() { return __try_weakly(pthread_rwlock_tryrdlock, &__native); }
    void unlock_shared() { unlock(); }
};

struct shared_timed_mutex : shared_mutex {
    bool try_lock_for(auto span) { return try_lock_until(__after(span)); }
    bool try_lock_shared_for(auto span) { return try_lock_shared_until(__after(span)); }
    bool try_lock_until(chrono::__instant time)
    {
        const timespec deadline = __deadline(time);
        return __try_weakly(pthread_rwlock_timedwrlock, &__native, &deadline);
    }
    bool try_lock_shared_until(chrono::__instant time)
    {
        const timespec deadline = __deadline(time);
        return __try_weakly(pthread_rwlock_timedrdlock, &__native, &deadline);
    }
};

inline constexpr struct defer_lock_t {
} defer_lock;
inline constexpr struct try_to_lock_t {
} try_to_lock;
inline constexpr struct adopt_lock_t {
} adopt_lock;

template <class Mutex> class lock_guard : __immovable
{
    Mutex &_M_mutex;

  public:
    explicit lock_guard(Mutex &mutex) : _M_mutex(mutex) { mutex.lock(); }
    lock_guard(Mutex &mutex, adopt_lock_t) : _M_mutex(mutex) {}
    ~lock_guard() { _M_mutex.unlock(); }
};

/* A guard that can be unlocked and moved. Threads may share one, so its uses are announced. */
#define __MOVABLE_GUARD(name, acquire, attempt, attempt_until, give_up)                            \
    template <class Mutex> class name                                                              \
    {                                                                                              \
        Mutex *_M_mutex;                                                                           \
        long _M_owns;                                                                              \
                                                                                                   \
        void __use(bool changes) const { __h2oviz_use_guard(this, sizeof *this, changes); }        \
        Mutex &__unowned() const                                                                   \
        {                                                                                          \
            if (owns_lock() || !_M_mutex)                                                          \
                __h2oviz_throw("std::system_error (a guard is locked twice, or has no mutex)");    \
            return *_M_mutex;                                                                      \
        }                                                                                          \
        bool __note(bool owns)                                                                     \
        {                                                                                          \
            __use(true);                                                                           \
            return _M_owns = owns;                                                                 \
        }                                                                                          \
                                                                                                   \
      public:                                                                                      \
        using mutex_type = Mutex;                                                                  \
        name() noexcept : _M_mutex(nullptr), _M_owns(false) {}                                     \
        name(Mutex &mutex, defer_lock_t) noexcept : _M_mutex(&mutex), _M_owns(false) {}            \
        name(Mutex &mutex, adopt_lock_t) : _M_mutex(&mutex), _M_owns(true) {}                      \
        explicit name(Mutex &mutex) : name(mutex, defer_lock) { lock(); }                          \
        name(Mutex &mutex, try_to_lock_t) : name(mutex, defer_lock) { try_lock(); }                \
        name(Mutex &mutex, chrono::__instant time) : name(mutex, defer_lock)                       \
        {                                                                                          \
            try_lock_until(time);                                                                  \
        }                                                                                          \
        template <class R, class P>                                                                \
        name(Mutex &mutex, chrono::duration<R, P> span) : name(mutex, __after(span))               \
        {                                                                                          \
        }                                                                                          \
        name(name &&other) noexcept : name() { swap(other); }                                      \
        name &operator=(name &&other)                                                              \
        {                                                                                          \
            name(__FORWARD(other)).swap(*this);                                                    \
            return *this;                                                                          \
        }                                                                                          \
        ~name()                                                                                    \
        {                                                                                          \
            if (owns_lock())                                                                       \
                unlock();                                                                          \
        }                                                                                          \
        void lock()                                                                                \
        {                                                                                          \
            __unowned().acquire();                                                                 \
            __note(true);                                                                          \
        }                                                                                          \
        bool try_lock() { return __note(__unowned().attempt()); }                                  \
        bool try_lock_for(auto span) { return try_lock_until(__after(span)); }                     \
        bool try_lock_until(chrono::__instant time)                                                \
        {                                                                                          \
            return __note(__unowned().attempt_until(time));                                        \
        }                                                                                          \
        void unlock()                                                                              \
        {                                                                                          \
            if (!owns_lock())                                                                      \
                __h2oviz_throw("std::system_error (a guard is unlocked twice)");                   \
            _M_mutex->give_up();                                                                   \
            __note(false);                                                                         \
        }                                                                                          \
        void swap(name &other) noexcept                                                            \
        {                                                                                          \
            __use(true);                                                                           \
            other.__use(true);                                                                     \
            Mutex *const mutex = _M_mutex;                                                         \
            const long owns = _M_owns;                                                             \
            _M_mutex = other._M_mutex, _M_owns = other._M_owns;                                    \
            other._M_mutex = mutex, other._M_owns = owns;                                          \
        }                                                                                          \
        Mutex *release() noexcept                                                                  \
        {                                                                                          \
            __note(false);                                                                         \
            Mutex *const mutex = _M_mutex;                                                         \
            _M_mutex = nullptr;                                                                    \
            return mutex;                                                                          \
        }                                                                                          \
        bool owns_lock() const noexcept { return __use(false), _M_owns != 0; }                     \
        explicit operator bool() const noexcept { return owns_lock(); }                            \
        Mutex *mutex() const noexcept { return __use(false), _M_mutex; }                           \
    };
__MOVABLE_GUARD(unique_lock, lock, try_lock, try_lock_until, unlock)
__MOVABLE_GUARD(shared_lock, lock_shared, try_lock_shared, try_lock_shared_until, unlock_shared)
#undef __MOVABLE_GUARD

/* Takes all or none. Returns -1, or the index of the one that was busy. */
int try_lock(auto &first, auto &...rest)
{
    if (!first.try_lock())
        return 0;
    if constexpr (sizeof...(rest) > 0)
        if (const int busy = __quiet::try_lock(rest...); busy >= 0) {
            first.unlock();
            return busy + 1;
        }
    return -1;
}

/* It waits only while it holds nothing, and for the one that was last found busy. */
void lock(auto &first, auto &second, auto &...rest)
{
    const auto each = [&](auto act) {
        int i = 0;
        act(first, i++), act(second, i++), (act(rest, i++), ...);
    };
    for (int awaited = 0, busy; awaited >= 0; awaited = busy) {
        busy = -1;
        each([&](auto &one, int i) { i == awaited ? one.lock() : void(); });
        each([&](auto &one, int i) {
            if (i != awaited && busy < 0 && !one.try_lock())
                busy = i;
        });
        each([&](auto &one, int i) {
            if (busy >= 0 && (i < busy || i == awaited))
                one.unlock();
        });
    }
}

template <class... Mutexes> struct __held {
};
template <class First, class... Rest> struct __held<First, Rest...> {
    lock_guard<First> _M_first;
    __held<Rest...> _M_rest;
    __held(First &first, Rest &...rest) : _M_first(first, adopt_lock), _M_rest{ rest... } {}
};

template <class... Mutexes> class scoped_lock
{
    __held<Mutexes...> _M_held;

  public:
    explicit scoped_lock(adopt_lock_t, Mutexes &...all) : _M_held{ all... } {}
    explicit scoped_lock(Mutexes &...all) : _M_held{ all... }
    {
        if constexpr (sizeof...(all) > 1)
            __quiet::lock(all...);
        else
            (all.lock(), ...);
    }
};

struct once_flag : __immovable {
    int _M_state = 0;
    constexpr once_flag() noexcept {}
};

enum class cv_status { no_timeout, timeout };

/* The waits that both condition variables build on their own wait() and wait_until(). */
#define __WAITS_WITH_PREDICATES(Lock)                                                              \
    void wait(Lock &lock, auto ready)                                                              \
    {                                                                                              \
        while (!ready())                                                                           \
            wait(lock);                                                                            \
    }                                                                                              \
    bool wait_until(Lock &lock, chrono::__instant time, auto ready)                                \
    {                                                                                              \
        while (!ready())                                                                           \
            if (wait_until(lock, time) == cv_status::timeout)                                      \
                return ready();                                                                    \
        return true;                                                                               \
    }                                                                                              \
    cv_status wait_for(Lock &lock, auto span) { return wait_until(lock, __after(span)); }          \
    bool wait_for(Lock &lock, auto span, auto ready)                                               \
    {                                                                                              \
        return wait_until(lock, __after(span), __FORWARD(ready));                                  \
    }

class condition_variable : __immovable
{
    pthread_cond_t __native = PTHREAD_COND_INITIALIZER;

    static pthread_mutex_t *__mutex_of(const unique_lock<mutex> &lock)
    {
        if (!lock.owns_lock())
            __h2oviz_crash("waits on a condition_variable with a guard that is not locked");
        return &lock.mutex()->__native;
    }

  public:
    condition_variable() {}
    ~condition_variable() { pthread_cond_destroy(&__native); }
    void notify_one() noexcept { pthread_cond_signal(&__native); }
    void notify_all() noexcept { pthread_cond_broadcast(&__native); }
    void wait(unique_lock<mutex> &lock) { pthread_cond_wait(&__native, __mutex_of(lock)); }
    cv_status wait_until(unique_lock<mutex> &lock, chrono::__instant time)
    {
        const timespec deadline = __deadline(time);
        return cv_status(pthread_cond_timedwait(&__native, __mutex_of(lock), &deadline) != 0);
    }
    __WAITS_WITH_PREDICATES(unique_lock<mutex>)
};

/* Its own mutex makes giving up the user's lock and falling asleep one action. It may be destroyed
 * as soon as its waiters are notified, so the destructor waits until they are done with that mutex.
 */
class condition_variable_any
{
    condition_variable __condition, _M_left;
    mutex _M_mutex;
    int _M_waiters = 0;
    bool _M_ending = false;

    cv_status __without(auto &lock, auto sleep)
    {
        unique_lock<mutex> own(_M_mutex);
        __store(_M_waiters, __load(_M_waiters) + 1);
        lock.unlock();
        const cv_status status = sleep(own);
        __store(_M_waiters, __load(_M_waiters) - 1);
        if (__load(_M_ending))
            _M_left.notify_one();
        own.unlock();
        lock.lock();
        return status;
    }

  public:
    ~condition_variable_any()
    {
        unique_lock<mutex> own(_M_mutex);
        __store(_M_ending, true);
        while (__load(_M_waiters))
            _M_left.wait(own);
    }
    void notify_one() noexcept { lock_guard<mutex>{ _M_mutex }, __condition.notify_one(); }
    void notify_all() noexcept { lock_guard<mutex>{ _M_mutex }, __condition.notify_all(); }
    void wait(auto &lock)
    {
        __without(lock, [this](auto &own) { return __condition.wait(own), cv_status::no_timeout; });
    }
    cv_status wait_until(auto &lock, chrono::__instant time)
    {
        return __without(lock, [&](auto &own) { return __condition.wait_until(own, time); });
    }
    __WAITS_WITH_PREDICATES(auto)
};
#undef __WAITS_WITH_PREDICATES

} // namespace __quiet

void call_once(once_flag &flag, auto &&f, auto &&...arguments)
{
    if (!__h2oviz_once_begin(&flag._M_state))
        return;
    std::__invoke(__FORWARD(f), __FORWARD(arguments)...);
    __h2oviz_once_end(&flag._M_state);
}

} // namespace std
