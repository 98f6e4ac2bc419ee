/* std::barrier is the machine's own barrier, unless the file may arrive without waiting. */
#pragma once

#include "atomic.hpp"

namespace std
{

struct __no_completion {
    void operator()() const noexcept {}
};

#define __TOO_SOON "arrives at a std::barrier while its completion is running, which is undefined,"

#ifndef __H2OVIZ_SPLIT_BARRIER

template <class Completion = __no_completion> class barrier : __immovable
{
    pthread_barrier_t __native;
#ifdef __H2OVIZ_HOOKS
    __atomic_cell<int> _M_completing;
#else
    pthread_barrier_t _M_completed; /* libc's barrier has no action */
#endif
    Completion _M_completion;

  public:
    static constexpr ptrdiff_t max() noexcept { return INT_MAX - 1; }
    explicit barrier(ptrdiff_t size, Completion completion = Completion())
        : _M_completion(__FORWARD(completion))
    {
        pthread_barrier_init(&__native, nullptr, unsigned(size));
#ifndef __H2OVIZ_HOOKS
        pthread_barrier_init(&_M_completed, nullptr, unsigned(size));
#endif
    }
#ifdef __H2OVIZ_HOOKS
    ~barrier() { __h2oviz_barrier_end(&__native); }
#endif
    void arrive_and_wait()
    {
        if constexpr (is_same_v<Completion, __no_completion>) {
            pthread_barrier_wait(&__native);
        } else {
#ifdef __H2OVIZ_HOOKS
            if (_M_completing.load())
                __h2oviz_crash(__TOO_SOON);
            if (!__h2oviz_barrier_gather(&__native))
                return;
            _M_completing.store(true);
            _M_completion();
            _M_completing.store(false);
            __h2oviz_barrier_open(&__native);
#else
            if (pthread_barrier_wait(&__native))
                _M_completion();
            pthread_barrier_wait(&_M_completed);
#endif
        }
    }
};

#else

template <class Completion = __no_completion> class barrier
{
    mutable condition_variable __opened;
    mutable mutex _M_mutex;
    ptrdiff_t _M_size, _M_missing;
    int _M_phase = 0;
    Completion _M_completion;

    int __arrive(ptrdiff_t count, ptrdiff_t dropped)
    {
        unique_lock<mutex> guard(_M_mutex);
        if (count <= 0 || count > _M_missing)
            __h2oviz_crash(_M_size && !_M_missing ? __TOO_SOON
                                                  : "makes more arrivals than a barrier expects");
        const int phase = _M_phase;
        _M_size -= dropped;
        if ((_M_missing -= count) > 0)
            return phase;
        if constexpr (!is_same_v<Completion, __no_completion>) {
            guard.unlock();
            _M_completion();
            guard.lock();
        }
        _M_missing = _M_size;
        _M_phase = phase + 1;
        __opened.notify_all();
        return phase;
    }

  public:
    enum class arrival_token : int {};

    static constexpr ptrdiff_t max() noexcept { return INT_MAX - 1; }
    explicit barrier(ptrdiff_t size, Completion completion = Completion())
        : _M_size(size), _M_missing(size), _M_completion(__FORWARD(completion))
    {
    }
    arrival_token arrive(ptrdiff_t count = 1) { return arrival_token(__arrive(count, 0)); }
    void arrive_and_drop() { __arrive(1, 1); }
    void arrive_and_wait() { wait(arrive()); }
    void wait(arrival_token &&token) const
    {
        const int phase = int(token);
        unique_lock<mutex> guard(_M_mutex);
        while (_M_phase == phase)
            __opened.wait(guard);
    }
};

#endif
#undef __TOO_SOON

} // namespace std
