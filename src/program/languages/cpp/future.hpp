/* A promise and its future. */
#pragma once

#include "memory.hpp"
#include "semaphore.hpp"

namespace std
{

enum class future_status { ready, timeout, deferred };

template <class T> struct __outcome {
    counting_semaphore<> __ready{ 0 }; /* a turnstile, which has far fewer states than a monitor */
    int _M_claimed = false;            /* atomic */
    int _M_broken = false, _M_retrieved = false;
    conditional_t<is_void_v<T>, int, T> _M_value{};
};

/* Has the part of shared_ptr's interface that is used here, but never frees. */
template <class T> struct __uncounted_ptr : __pointer_like<T> {
    explicit __uncounted_ptr(T *object = nullptr) : __pointer_like<T>{ object } {}
    __uncounted_ptr(const __uncounted_ptr &) = default;
    __uncounted_ptr(__uncounted_ptr &&other) noexcept
        : __uncounted_ptr(std::exchange(other.__pointer, nullptr))
    {
    }
    __uncounted_ptr &operator=(__uncounted_ptr other) noexcept { return swap(other), *this; }
    void swap(__uncounted_ptr &other) noexcept { std::swap(this->__pointer, other.__pointer); }
};

/* Counting owners multiplies a search's states, and only the value's destructor could show it. */
#ifdef __H2OVIZ_HOOKS
template <class T>
using __outcome_ptr = conditional_t<is_void_v<T> || is_trivially_destructible_v<T>,
                                    __uncounted_ptr<__outcome<T>>, shared_ptr<__outcome<T>>>;
#else
template <class T> using __outcome_ptr = shared_ptr<__outcome<T>>;
#endif

template <class T> struct shared_future {
    __outcome_ptr<T> __state;

    __outcome<T> &__valid_state() const
    {
        if (!__state)
            __h2oviz_crash("uses a future that has no state");
        return *__state;
    }
    bool valid() const noexcept { return bool(__state); }
    void wait() const
    {
        __outcome<T> &state = __valid_state();
        state.__ready.acquire();
        state.__ready.release();
    }
    future_status wait_for(auto span) const
    {
        __outcome<T> &state = __valid_state();
        if (state.__ready.try_acquire_for(span))
            state.__ready.release();
        else if (__atomic_load_n(&state._M_claimed, __ATOMIC_SEQ_CST))
            wait(); /* another waiter may have been in the turnstile */
        else
            return future_status::timeout;
        return future_status::ready;
    }
    auto &__result() const
    {
        wait();
        if (__state->_M_broken)
            __h2oviz_throw("std::future_error (a broken promise)");
        return __state->_M_value;
    }
    T get() const { return static_cast<T>(__result()); }
};

template <class T> struct future : shared_future<T> {
    future() = default;
    future(future &&) = default;
    future &operator=(future &&) = default;
    shared_future<T> share() { return std::move(*this); }
    T get() { return static_cast<T>(std::move(share().__result())); }
};

template <class T> class promise
{
    __outcome_ptr<T> __state{ new __outcome<T> };

    /* False if it was settled before. */
    bool __settle(bool broken, auto &&...value)
    {
        __outcome<T> &state = *__state;
        if (__atomic_exchange_n(&state._M_claimed, true, __ATOMIC_SEQ_CST))
            return false;
        ((state._M_value = __FORWARD(value)), ...);
        if (broken)
            state._M_broken = true;
        state.__ready.release();
        return true;
    }

  public:
    promise() = default;
    promise(promise &&) = default;
    promise &operator=(promise other) { return __state.swap(other.__state), *this; }
    ~promise()
    {
        if (__state)
            __settle(true);
    }
    future<T> get_future()
    {
        if (!__state || std::exchange(__state->_M_retrieved, true))
            __h2oviz_throw("std::future_error (the future was already retrieved)");
        future<T> result;
        result.__state = __state;
        return result;
    }
    void set_value(auto &&...value)
    {
        if (!__state || !__settle(false, __FORWARD(value)...))
            __h2oviz_throw("std::future_error (the promise was already satisfied)");
    }
};

/* Without these, the compiler would advise including this very header. */
enum class launch { async = 1, deferred };
template <class... A> future<void> async(A &&...)
{
    static_assert(sizeof...(A) == 0, "std::async is not modelled; start a std::thread");
    return {};
}

} // namespace std
