/* Atomics call the hooks themselves: without optimization the compilers lose a memory order that
 * is passed as an argument. */
#pragma once

#include "mutex.hpp"

#ifdef __H2OVIZ_HOOKS
#define __HOOK(bits, name, result, ...)                                                            \
    result __atomic_hook_##name(uint##bits##_t *,                                                  \
                                __VA_ARGS__) noexcept __asm__("__tsan_atomic" #bits "_" #name);
#define __HOOKS(bits)                                                                              \
    __HOOK(bits, load, uint##bits##_t, int)                                                        \
    __HOOK(bits, store, void, uint##bits##_t, int)                                                 \
    __HOOK(bits, exchange, uint##bits##_t, uint##bits##_t, int)                                    \
    __HOOK(bits, fetch_add, uint##bits##_t, uint##bits##_t, int)                                   \
    __HOOK(bits, fetch_sub, uint##bits##_t, uint##bits##_t, int)                                   \
    __HOOK(bits, fetch_and, uint##bits##_t, uint##bits##_t, int)                                   \
    __HOOK(bits, fetch_or, uint##bits##_t, uint##bits##_t, int)                                    \
    __HOOK(bits, fetch_xor, uint##bits##_t, uint##bits##_t, int)
__HOOKS(8)
__HOOKS(16)
__HOOKS(32)
__HOOKS(64)
#undef __HOOKS
#undef __HOOK
void __atomic_hook_fence(int order) noexcept __asm__("__tsan_atomic_thread_fence");
#define __ATOMIC(hook, builtin) __atomic_hook_##hook
#else
#define __ATOMIC(hook, builtin) __atomic_##builtin
#endif

#define ATOMIC_FLAG_INIT                                                                           \
    {                                                                                              \
    }
#define ATOMIC_VAR_INIT(value)                                                                     \
    {                                                                                              \
        value                                                                                      \
    }

namespace std
{

enum class memory_order { relaxed, consume, acquire, release, acq_rel, seq_cst };
inline constexpr memory_order memory_order_relaxed = memory_order::relaxed,
                              memory_order_consume = memory_order::consume,
                              memory_order_acquire = memory_order::acquire,
                              memory_order_release = memory_order::release,
                              memory_order_acq_rel = memory_order::acq_rel,
                              memory_order_seq_cst = memory_order::seq_cst;

#define __ORDER memory_order order = memory_order_seq_cst

inline namespace __quiet
{

inline void atomic_thread_fence(memory_order order) { __ATOMIC(fence, thread_fence)(int(order)); }
inline void atomic_signal_fence(memory_order) {}

template <class T> struct __atomic_cell : __immovable {
    static_assert(sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0,
                  "an atomic object of this size is not modelled");
    using __bits = conditional_t<
        sizeof(T) == 1, uint8_t,
        conditional_t<sizeof(T) == 2, uint16_t, conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

    alignas(sizeof(T)) T __value;

    __bits *__place() const { return (__bits *)&__value; }
    static __bits __to_bits(T value) { return *(__bits *)&value; }
    static T __from_bits(__bits bits) { return *(T *)&bits; }
    bool __compare(T &expected, T value, bool weak, memory_order success, memory_order failure)
    {
#ifdef __H2OVIZ_HOOKS
        return __tsan_atomic_compare(__place(), &expected, __to_bits(value), sizeof(T), weak,
                                     int(success), int(failure));
#else
        return __atomic_compare_exchange_n(__place(), (__bits *)&expected, __to_bits(value), weak,
                                           int(success), int(failure));
#endif
    }
    static constexpr memory_order __on_failure(memory_order order)
    {
        return order == memory_order_acq_rel   ? memory_order_acquire
               : order == memory_order_release ? memory_order_relaxed
                                               : order;
    }

    constexpr __atomic_cell(T value = T()) noexcept : __value(value) {}
    T load(__ORDER) const { return __from_bits(__ATOMIC(load, load_n)(__place(), int(order))); }
    void store(T value, __ORDER)
    {
        __ATOMIC(store, store_n)(__place(), __to_bits(value), int(order));
    }
    T exchange(T value, __ORDER)
    {
        return __from_bits(__ATOMIC(exchange, exchange_n)(__place(), __to_bits(value), int(order)));
    }

#define __COMPARE(name, weak)                                                                      \
    bool name(T &expected, T value, memory_order success, memory_order failure)                    \
    {                                                                                              \
        return __compare(expected, value, weak, success, failure);                                 \
    }                                                                                              \
    bool name(T &expected, T value, __ORDER)                                                       \
    {                                                                                              \
        return __compare(expected, value, weak, order, __on_failure(order));                       \
    }
    __COMPARE(compare_exchange_weak, true)
    __COMPARE(compare_exchange_strong, false)
#undef __COMPARE
};

template <class T> struct atomic : __atomic_cell<T> {
    using value_type = T;
    using typename __atomic_cell<T>::__bits;
    using __operand = conditional_t<is_pointer_v<T>, ptrdiff_t, T>;
    static constexpr bool is_always_lock_free = true;

    constexpr atomic() noexcept {}
    constexpr atomic(T value) noexcept : __atomic_cell<T>(value) {}
    bool is_lock_free() const { return true; }
    operator T() const { return this->load(); }
    T operator=(T value) { return this->store(value), value; }

    static __bits __scaled(__operand by)
    {
        static_assert(is_integral_v<__operand>, "atomic arithmetic on this type is not modelled");
        if constexpr (is_pointer_v<T>)
            by *= sizeof(remove_pointer_t<T>);
        return __bits(by);
    }
#define __UPDATE(name, sign)                                                                       \
    T name(__operand by, __ORDER)                                                                  \
    {                                                                                              \
        return this->__from_bits(__ATOMIC(name, name)(this->__place(), __scaled(by), int(order))); \
    }                                                                                              \
    T operator sign##=(__operand by) { return T(name(by) sign by); }
    __UPDATE(fetch_add, +)
    __UPDATE(fetch_sub, -)
    __UPDATE(fetch_and, &)
    __UPDATE(fetch_or, |)
    __UPDATE(fetch_xor, ^)
#undef __UPDATE
    T operator++() { return *this += 1; }
    T operator--() { return *this -= 1; }
    T operator++(int) { return fetch_add(1); }
    T operator--(int) { return fetch_sub(1); }

#ifdef __H2OVIZ_ATOMIC_WAIT
    /* As with a futex, the value is compared and the thread falls asleep in one action. */
    mutable pthread_mutex_t _M_mutex = PTHREAD_MUTEX_INITIALIZER;
    mutable pthread_cond_t _M_changed = PTHREAD_COND_INITIALIZER;

    void wait(T old, __ORDER) const
    {
        pthread_mutex_lock(&_M_mutex);
        while (this->__to_bits(this->load(order)) == this->__to_bits(old))
            pthread_cond_wait(&_M_changed, &_M_mutex);
        pthread_mutex_unlock(&_M_mutex);
    }
    void __notify(int (*wake)(pthread_cond_t *))
    {
        pthread_mutex_lock(&_M_mutex);
        wake(&_M_changed);
        pthread_mutex_unlock(&_M_mutex);
    }
    void notify_one() { __notify(pthread_cond_signal); }
    void notify_all() { __notify(pthread_cond_broadcast); }
#else
    void notify_one() {}
    void notify_all() {}
#endif
};

struct atomic_flag : atomic<bool> {
    using atomic<bool>::atomic;
    bool test(__ORDER) const { return load(order); }
    bool test_and_set(__ORDER) { return exchange(true, order); }
    void clear(__ORDER) { store(false, order); }
};

} // namespace __quiet

#define __FREE_FUNCTIONS(name)                                                                     \
    auto atomic_##name(auto *object, auto... values) { return object->name(values...); }           \
    auto atomic_##name##_explicit(auto *object, auto... values) { return object->name(values...); }
__FREE_FUNCTIONS(load)
__FREE_FUNCTIONS(store)
__FREE_FUNCTIONS(exchange)
__FREE_FUNCTIONS(fetch_add)
__FREE_FUNCTIONS(fetch_sub)
#undef __FREE_FUNCTIONS
template <class T> void atomic_init(atomic<T> *object, type_identity_t<T> value)
{
    object->__value = value;
}
#undef __ORDER
#undef __ATOMIC

using atomic_bool = atomic<bool>;
using atomic_char = atomic<char>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_size_t = atomic<size_t>;
using atomic_int32_t = atomic<int32_t>;
using atomic_uint32_t = atomic<uint32_t>;
using atomic_int64_t = atomic<int64_t>;
using atomic_uint64_t = atomic<uint64_t>;

} // namespace std
