#pragma once

#include "chrono.hpp"
#include "functional.hpp"

namespace __h2oviz
{

/* Whether the function can be a POSIX thread's own, which is how main() is seen to start an atom.
 */
template <class F, class... A> constexpr bool fits_posix = false;
template <> inline constexpr bool fits_posix<void (*)()> = true;
template <class P, class A>
constexpr bool fits_posix<void (*)(P), A> = (std::is_integral_v<A> && std::is_integral_v<P> &&
                                             sizeof(P) >= sizeof(int)) ||
                                            (std::is_pointer_v<A> && std::is_same_v<A, P>);
template <class A>
constexpr bool fits_posix<void *(*)(void *), A> = std::is_pointer_v<A> || std::is_null_pointer_v<A>;

template <class Pack> void *run_thread(void *block)
{
    static_cast<Pack *>(block)->apply([](auto &...each) { std::__invoke(std::move(each)...); });
    delete static_cast<Pack *>(block);
    return nullptr;
}

} // namespace __h2oviz

namespace std
{

class thread
{
    pthread_t _M_handle = 0;

  public:
    /* Ids can be compared for equality and printed. Their order is the system's choice. */
    struct id {
        pthread_t _M_handle = 0;
        bool operator==(const id &) const = default;
        bool operator<(const id &) const __STEERS;
    };

    thread() noexcept = default;
    thread(thread &&other) noexcept { swap(other); }
    template <class F, class... A>
    requires(!is_base_of_v<thread, remove_cvref_t<F>>) explicit thread(F &&f, A &&...arguments)
    {
        using pack = __h2oviz::pack<F, A...>;
        if constexpr (__h2oviz::fits_posix<decay_t<F>, decay_t<A>...>)
            pthread_create(&_M_handle, nullptr, (void *(*)(void *))f,
                           (nullptr, ..., (void *)uintptr_t(arguments)));
        else
            pthread_create(&_M_handle, nullptr, __h2oviz::run_thread<pack>,
                           new pack{ { __FORWARD(f) }, { __FORWARD(arguments) }... });
    }
    ~thread()
    {
        if (joinable())
            __h2oviz_crash("destroys a std::thread that was neither joined nor detached");
    }
    thread &operator=(thread &&other) noexcept
    {
        thread(std::move(other)).swap(*this);
        return *this;
    }
    void swap(thread &other) noexcept { std::swap(_M_handle, other._M_handle); }
    bool joinable() const noexcept { return _M_handle != 0; }
    id get_id() const noexcept { return { _M_handle }; }
    void join()
    {
        if (!joinable() || pthread_join(_M_handle, nullptr))
            __h2oviz_throw("std::system_error (the thread cannot be joined)");
        _M_handle = 0;
    }
    void detach()
    {
        if (!joinable())
            __h2oviz_throw("std::system_error (the thread cannot be detached)");
        pthread_detach(_M_handle);
        _M_handle = 0;
    }
    static __chance hardware_concurrency() noexcept { return __draw(); }
};

/* Without stop tokens. */
struct jthread : thread {
    using thread::thread;
    jthread() = default;
    jthread(jthread &&) = default;
    jthread &operator=(jthread &&other) noexcept
    {
        jthread(std::move(other)).swap(*this);
        return *this;
    }
    ~jthread()
    {
        if (joinable())
            join();
    }
};

namespace this_thread
{
inline thread::id get_id() noexcept { return { __h2oviz_self() }; }
inline void yield() noexcept { sched_yield(); }
template <class R, class P> void sleep_for(chrono::duration<R, P>) { sched_yield(); }
inline void sleep_until(chrono::__instant) { sched_yield(); }
} // namespace this_thread

} // namespace std
