/* What every C++ file is given: the C library, new and delete, the guards of static locals, and the
 * calls that the other headers make to program/libc/shim_cpp.c. See README.md. */
#pragma once

#include <bits/c++config.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

extern "C" {
[[noreturn]] void __h2oviz_crash(const char *does) noexcept;
[[noreturn]] void __h2oviz_refuse(const char *does) noexcept;
[[noreturn]] void __h2oviz_throw(const char *type);
void __h2oviz_try_weakly() noexcept;
void __h2oviz_warn(const char *text) noexcept;
void __h2oviz_inspect(const void *object, size_t size) noexcept;
void __h2oviz_change(void *object, size_t size) noexcept;
void __h2oviz_end_function(void *object, size_t size) noexcept;
void __h2oviz_use_guard(const void *guard, size_t size, bool changes) noexcept;
bool __h2oviz_once_begin(int *state) noexcept;
void __h2oviz_once_end(int *state) noexcept;
bool __h2oviz_barrier_gather(pthread_barrier_t *barrier) noexcept;
void __h2oviz_barrier_open(pthread_barrier_t *barrier) noexcept;
void __h2oviz_barrier_end(pthread_barrier_t *barrier) noexcept;
int __h2oviz_clock(clockid_t clock, timespec *time) noexcept;
long __h2oviz_draw() noexcept;
pthread_t __h2oviz_self() noexcept;
void __h2oviz_release_hydrogen(), __h2oviz_release_oxygen();

void *__dso_handle;
}

#define __FORWARD(value) static_cast<decltype(value) &&>(value)

/* On a function that is declared and never defined: a file that can reach a call is refused. */
#define __STEERS __asm__("__h2oviz_steers")

void *operator new(size_t size) { return malloc(size); }
void *operator new[](size_t size) { return malloc(size); }
void *operator new(size_t size, const std::nothrow_t &) noexcept { return malloc(size); }
void *operator new(size_t size, std::align_val_t to) { return aligned_alloc(size_t(to), size); }
void operator delete(void *block) noexcept { free(block); }
void operator delete[](void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }
void operator delete[](void *block, size_t) noexcept { free(block); }
void operator delete(void *block, std::align_val_t) noexcept { free(block); }
void operator delete(void *block, size_t, std::align_val_t) noexcept { free(block); }

const std::nothrow_t std::nothrow{};
std::exception::~exception() noexcept {}
const char *std::exception::what() const noexcept { return "std::exception"; }

namespace std
{
inline namespace __quiet
{

/* A random number, a length of time that was measured, or a thread's id. A search tries one value,
 * so it can be computed with, slept for and printed, but never becomes a plain number. */
struct __chance {
    double __value;

    __chance() = default;
    template <class N>
    requires is_arithmetic_v<N>
    constexpr __chance(N number) : __value(double(number)) {}

    static double __of(auto number) { return double(number); }
    static double __of(__chance number) { return number.__value; }
    __chance count() const { return *this; }
    operator long() const __STEERS;
};

template <class A, class B>
concept __with_chance = (is_same_v<A, __chance> && (is_same_v<B, A> || is_arithmetic_v<B>)) ||
                        (is_arithmetic_v<A> && is_same_v<B, __chance>);

#define __ARITHMETIC(sign, result)                                                                 \
    template <class A, class B>                                                                    \
    requires __with_chance<A, B> __chance operator sign(A left, B right)                           \
    {                                                                                              \
        const double a = __chance::__of(left), b = __chance::__of(right);                          \
        return { double(result) };                                                                 \
    }
__ARITHMETIC(+, a + b)
__ARITHMETIC(-, a - b)
__ARITHMETIC(*, a *b)
__ARITHMETIC(/, a / b)
__ARITHMETIC(%, long(b) ? long(a) % long(b) : 0)
#undef __ARITHMETIC

inline __chance __draw() { return { double(__h2oviz_draw()) }; }
inline void __seed(size_t) {}
inline int usleep(__chance) { return sched_yield(); }
inline unsigned sleep(__chance) { return sched_yield(); }

/* C's would not find such an argument where the format says that it is. */
template <class... A>
requires(is_same_v<A, __chance> || ...) int printf(const char *, A...) { return ::puts(""); }

/* The standard lets a try fail even though it could have succeeded. */
bool __try_weakly(auto attempt, auto... arguments)
{
    __h2oviz_try_weakly();
    return attempt(arguments...) == 0;
}

} // namespace __quiet

/* Outside __quiet, so that their accesses are steps. */
inline __chance &operator+=(__chance &left, __chance right) { return left = left + right; }
inline __chance &operator-=(__chance &left, __chance right) { return left = left - right; }
inline __chance &operator*=(__chance &left, __chance right) { return left = left * right; }
inline __chance &operator/=(__chance &left, __chance right) { return left = left / right; }
inline __chance &operator%=(__chance &left, __chance right) { return left = left % right; }
template <class T> constexpr T __load(const T &value) { return value; }
template <class T> void __store(T &place, T value) { place = value; }

} // namespace std

using std::__quiet::__draw, std::__quiet::__seed;

#define rand() __draw()
#define srand(seed) __seed(sizeof(seed))
#define pthread_self() __draw()

#if defined __H2OVIZ_HOOKS
extern "C" bool __tsan_atomic_compare(const volatile void *, void *, __uint128_t, int, int, int,
                                      int) noexcept;
#endif

/* clang gives a weak compare-and-swap the hook of a strong one, which cannot fail without cause. */
#if defined __H2OVIZ_HOOKS && defined __clang__
#define __atomic_compare_exchange_n(object, expected, value, weak, success, failure)               \
    __tsan_atomic_compare(object, expected, (__uint128_t)(value), sizeof *(expected), weak,        \
                          success, failure)
#define __atomic_compare_exchange(object, expected, value, ...)                                    \
    __atomic_compare_exchange_n(object, expected, *(value), __VA_ARGS__)
#endif
