#pragma once

#include "mutex.hpp"

namespace std
{

class latch
{
    mutable condition_variable __opened;
    mutable mutex _M_mutex;
    ptrdiff_t _M_count;

  public:
    static constexpr ptrdiff_t max() noexcept { return INT_MAX; }
    explicit latch(ptrdiff_t count) : _M_count(count) {}
    void count_down(ptrdiff_t by = 1)
    {
        lock_guard<mutex> guard(_M_mutex);
        if (by < 0 || by > _M_count)
            __h2oviz_crash("counts a latch down past zero");
        if ((_M_count -= by) == 0)
            __opened.notify_all();
    }
    bool try_wait() const noexcept
    {
        lock_guard<mutex> guard(_M_mutex);
        return _M_count == 0;
    }
    void wait() const
    {
        unique_lock<mutex> guard(_M_mutex);
        while (_M_count)
            __opened.wait(guard);
    }
    void arrive_and_wait(ptrdiff_t by = 1)
    {
        count_down(by);
        wait();
    }
};

} // namespace std
