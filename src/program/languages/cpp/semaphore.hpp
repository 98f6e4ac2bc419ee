#pragma once

#include "mutex.hpp"

namespace std
{
inline namespace __quiet
{

template <ptrdiff_t Most = INT_MAX> class counting_semaphore : __immovable
{
    sem_t __native;

    /* Both the machine and glibc keep the count in the first word. Every library goes on counting,
     * so passing the maximum is only a warning. */
    void __check() const
    {
#ifdef __H2OVIZ_HOOKS
        if (Most<INT_MAX &&*reinterpret_cast<const int *>(&__native)> Most)
            __h2oviz_warn("a semaphore is released past its max(), which C++ leaves undefined");
#endif
    }

  public:
    static constexpr ptrdiff_t max() noexcept { return Most; }
    explicit counting_semaphore(ptrdiff_t permits)
    {
        if (permits < 0 || permits > INT_MAX)
            __h2oviz_crash("gives a semaphore an impossible count");
        sem_init(&__native, 0, unsigned(permits));
    }
    ~counting_semaphore() { sem_destroy(&__native); }
    void acquire() { sem_wait(&__native); }
    bool try_acquire() noexcept { return __try_weakly(sem_trywait, &__native); }
    bool try_acquire_for(auto span) { return try_acquire_until(__after(span)); }
    bool try_acquire_until(chrono::__instant time)
    {
        const timespec deadline = __deadline(time);
        return __try_weakly(sem_timedwait, &__native, &deadline);
    }
    void release(ptrdiff_t permits = 1)
    {
        if (permits < 0)
            __h2oviz_crash("releases a negative number of permits");
        for (; permits > 0; permits--) {
            sem_post(&__native);
            __check();
        }
    }
};
using binary_semaphore = counting_semaphore<1>;

} // namespace __quiet
} // namespace std
