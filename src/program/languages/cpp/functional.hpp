/* std::function and std::bind. A small closure is kept inside the function, so that passing a
 * release around allocates nothing. */
#pragma once

#include <bits/functional_hash.h>
#include <bits/invoke.h>
#include <bits/refwrap.h>
#include <bits/stl_function.h>

#include "core.hpp"

/* Outside std: these frames may hold the parameters of the user's functions. */
namespace __h2oviz
{

template <class R, class F, class... A> R call(F &f, A &&...arguments)
{
    return static_cast<R>(std::__invoke(f, __FORWARD(arguments)...));
}

template <class F> F *copy_to_heap(auto &&f) { return new F(__FORWARD(f)); }

/* A pack of values, kept for a later call. */
template <size_t I, class T> struct item {
    T __value;
};
template <class Indices, class... T> struct items;
template <size_t... I, class... T> struct items<std::index_sequence<I...>, T...> : item<I, T>... {
    decltype(auto) apply(auto f) { return f(static_cast<item<I, T> &>(*this).__value...); }
};
template <class... T> using pack = items<std::index_sequence_for<T...>, std::decay_t<T>...>;

} // namespace __h2oviz

namespace std
{

template <class F> void __construct(void *place, auto &&f) { ::new (place) F(__FORWARD(f)); }

inline namespace __quiet
{

template <class> class function;

template <class R, class... A> class function<R(A...)>
{
    struct __operations {
        R (*call)(void *, A &&...);
        void *(*clone)(void *); /* these two are null unless the closure is on the heap */
        void (*destroy)(void *);
    };
    struct __state {
        const __operations *_M_kind;
        void *_M_words[3];
    } _M_state;

    template <class F>
    static constexpr bool __fits = is_trivially_copyable_v<F> && sizeof(F) <= 3 * sizeof(void *) &&
                                   alignof(F) <= alignof(void *);

    template <class F> static R __call(void *words, A &&...arguments)
    {
        F &f = *static_cast<F *>(__fits<F> ? words : *static_cast<void **>(words));
        if constexpr (sizeof...(A) == 0)
            return static_cast<R>(f());
        else
            return __h2oviz::call<R>(f, __FORWARD(arguments)...);
    }
    template <class F> static void *__clone(void *f)
    {
        return __h2oviz::copy_to_heap<F>(*static_cast<const F *>(f));
    }
    template <class F> static void __destroy(void *f) { delete static_cast<F *>(f); }
    template <class F>
    static constexpr __operations __kind = { __call<F>, __fits<F> ? nullptr : __clone<F>,
                                             __fits<F> ? nullptr : __destroy<F> };

    /* Word by word, since the compiler would call memcpy(), which is a step. */
    static void __move(__state &to, const __state &from)
    {
        to._M_kind = from._M_kind;
        for (int i = 0; i < 3; i++)
            to._M_words[i] = from._M_words[i];
    }
    static constexpr __state __empty = {};

    void __inspect() const
    {
        __h2oviz_inspect(this, sizeof *this);
        if (uintptr_t(_M_state._M_kind) == 1)
            __h2oviz_crash("uses a std::function that has been destroyed");
    }
    void __exchange(function &other)
    {
        __state old;
        __move(old, _M_state);
        __move(_M_state, other._M_state);
        __move(other._M_state, old);
    }

  public:
    using result_type = R;

    function() noexcept { __move(_M_state, __empty); }
    function(nullptr_t) noexcept : function() {}
    function(const function &other)
    {
        other.__inspect();
        __move(_M_state, other._M_state);
        if (_M_state._M_kind && _M_state._M_kind->clone)
            _M_state._M_words[0] = _M_state._M_kind->clone(_M_state._M_words[0]);
    }
    function(function &&other) noexcept : function()
    {
        __h2oviz_change(&other, sizeof other);
        __exchange(other);
    }
    template <class G, class F = decay_t<G>>
    requires(!is_same_v<F, function> && is_invocable_r_v<R, F &, A...>) function(G &&f) : function()
    {
        if constexpr (is_function_v<remove_reference_t<G>>)
            _M_state._M_words[0] = reinterpret_cast<void *>(&f);
        else if constexpr (!__fits<F>)
            _M_state._M_words[0] = __h2oviz::copy_to_heap<F>(__FORWARD(f));
        else if constexpr (!is_empty_v<F>)
            __construct<F>(_M_state._M_words, __FORWARD(f));
        if (!is_pointer_v<F> || _M_state._M_words[0])
            _M_state._M_kind = &__kind<F>;
    }
    ~function()
    {
        __h2oviz_end_function(this, sizeof *this);
        if (uintptr_t(_M_state._M_kind) == 1)
            __h2oviz_crash("destroys a std::function twice");
        if (_M_state._M_kind && _M_state._M_kind->destroy)
            _M_state._M_kind->destroy(_M_state._M_words[0]);
        __move(_M_state, __empty);
        _M_state._M_kind = reinterpret_cast<const __operations *>(1);
    }

    template <class G>
    requires is_constructible_v<function, G> function &operator=(G &&f)
    {
        function fresh(__FORWARD(f));
        __h2oviz_change(this, sizeof *this);
        __exchange(fresh);
        return *this;
    }
    function &operator=(const function &other) { return operator=<const function &>(other); }
    function &operator=(function &&other) { return operator=<function>(__FORWARD(other)); }
    void swap(function &other) noexcept
    {
        __h2oviz_change(&other, sizeof other);
        __h2oviz_change(this, sizeof *this);
        __exchange(other);
    }

    explicit operator bool() const noexcept
    {
        __inspect();
        return _M_state._M_kind != nullptr;
    }
    bool operator==(nullptr_t) const noexcept { return !*this; }
    R operator()(A... arguments) const
    {
        if (!*this)
            __h2oviz_throw("std::bad_function_call");
        return _M_state._M_kind->call(const_cast<void **>(_M_state._M_words),
                                      __FORWARD(arguments)...);
    }
};

} // namespace __quiet

template <class F, class... A> invoke_result_t<F, A...> invoke(F &&f, A &&...arguments)
{
    return std::__invoke(__FORWARD(f), __FORWARD(arguments)...);
}

/* Without placeholders. */
template <class F, class... A> auto bind(F &&f, A &&...arguments)
{
    return [all = __h2oviz::pack<F, A...>{ { __FORWARD(f) }, { __FORWARD(arguments) }... }](
               auto &&...) mutable -> decltype(auto) {
        return all.apply([](auto &...each) -> decltype(auto) { return std::__invoke(each...); });
    };
}

} // namespace std
