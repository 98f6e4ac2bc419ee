/* Durations are numbers. A clock's reading is not: it can be a deadline, and be printed. */
#pragma once

#include <ratio>

#include "core.hpp"

namespace std
{
inline namespace __quiet
{
namespace chrono
{

template <class Rep, class Period = ratio<1>> struct duration {
    using rep = Rep;
    using period = Period;

    Rep _M_ticks;
    long _M_by_chance;

    template <class To> constexpr To __as() const
    {
        using scale = ratio_divide<Period, typename To::period>;
        using wide = common_type_t<Rep, typename To::rep, intmax_t>;
        To result(static_cast<typename To::rep>(wide(_M_ticks) * scale::num / scale::den));
        result._M_by_chance = _M_by_chance;
        return result;
    }

    duration() = default;
    template <class N>
    requires is_arithmetic_v<N>
    constexpr explicit duration(N ticks) : _M_ticks(Rep(ticks)), _M_by_chance(0) {}
    duration(__chance ticks) : _M_ticks(1), _M_by_chance(1) {}
    template <class R, class P>
    requires(is_floating_point_v<Rep> ||
             (ratio_divide<P, Period>::den == 1 &&
              !is_floating_point_v<R>)) constexpr duration(duration<R, P> other)
        : duration(other.template __as<duration>())
    {
    }

    static constexpr duration zero() { return duration(0); }
    constexpr Rep count() const
    {
        if (_M_by_chance)
            __h2oviz_refuse("takes the count() of a random or measured duration");
        return __load(_M_ticks);
    }
    constexpr duration __with(Rep ticks, long by_chance = 0) const
    {
        duration result(ticks);
        result._M_by_chance = _M_by_chance | by_chance;
        return result;
    }
};

using nanoseconds = duration<long, nano>;
using microseconds = duration<long, micro>;
using milliseconds = duration<long, milli>;
using seconds = duration<long>;
using minutes = duration<long, ratio<60>>;
using hours = duration<long, ratio<3600>>;

template <class To, class R, class P> constexpr To duration_cast(duration<R, P> span)
{
    return span.template __as<To>();
}
template <class To> __chance duration_cast(__chance span) { return span; }

template <class R, class P, class S, class Q>
using __finer = duration<common_type_t<R, S>, conditional_t<ratio_less_v<P, Q>, P, Q>>;

#define __SUM(sign)                                                                                \
    template <class R, class P, class S, class Q>                                                  \
    constexpr auto operator sign(duration<R, P> left, duration<S, Q> right)                        \
    {                                                                                              \
        const __finer<R, P, S, Q> a = left, b = right;                                             \
        return a.__with(a._M_ticks sign b._M_ticks, b._M_by_chance);                               \
    }
#define __SCALE(sign)                                                                              \
    template <class R, class P, class N>                                                           \
    requires is_arithmetic_v<N>                                                                    \
    constexpr auto operator sign(duration<R, P> span, N factor)                                    \
    {                                                                                              \
        const duration<common_type_t<R, N>, P> wide = span;                                        \
        return wide.__with(wide._M_ticks sign factor);                                             \
    }
#define __COMPARE(sign)                                                                            \
    template <class R, class P, class S, class Q>                                                  \
    constexpr bool operator sign(duration<R, P> left, duration<S, Q> right)                        \
    {                                                                                              \
        return (left - right).count() sign 0;                                                      \
    }                                                                                              \
    bool operator sign(__instant, __instant) __STEERS;                                             \
    template <class R, class P> bool operator sign(__chance measured, duration<R, P>)              \
    {                                                                                              \
        return long(measured);                                                                     \
    }

struct __instant {
    long _M_nanoseconds = 0;
    __chance time_since_epoch() const { return { double(__load(_M_nanoseconds)) }; }
};
template <class Clock, class Duration = nanoseconds> using time_point = __instant;

__SUM(+)
__SUM(-)
__SCALE(*)
__SCALE(/)
__COMPARE(<)
__COMPARE(<=)
__COMPARE(>)
__COMPARE(>=)
__COMPARE(==)
#undef __SUM
#undef __SCALE
#undef __COMPARE

template <class N, class R, class P>
requires is_arithmetic_v<N>
constexpr auto operator*(N factor, duration<R, P> span) { return span * factor; }
template <class R, class P> duration<R, P> operator*(duration<R, P>, __chance by) { return by; }
template <class R, class P> duration<R, P> operator*(__chance by, duration<R, P>) { return by; }

template <class R, class P> __instant operator+(__instant time, duration<R, P> span)
{
    return { time._M_nanoseconds + span.template __as<nanoseconds>()._M_ticks };
}
inline __chance operator-(__instant end, __instant start)
{
    return { double(end._M_nanoseconds - start._M_nanoseconds) };
}

struct system_clock {
    using time_point = __instant;
    using duration = nanoseconds;
    static __instant now() noexcept
    {
        timespec time;
        __h2oviz_clock(CLOCK_REALTIME, &time);
        return { time.tv_sec * 1000000000 + time.tv_nsec };
    }
};
using steady_clock = system_clock;
using high_resolution_clock = system_clock;

} // namespace chrono

inline timespec __deadline(chrono::__instant time)
{
    const long since = time._M_nanoseconds < 0 ? 0 : time._M_nanoseconds;
    return { since / 1000000000, since % 1000000000 };
}
template <class R, class P> chrono::__instant __after(chrono::duration<R, P> span)
{
    return chrono::system_clock::now() + span;
}

} // namespace __quiet

inline namespace literals
{
inline namespace chrono_literals
{
#define __LITERAL(suffix, type)                                                                    \
    constexpr chrono::type operator""##suffix(unsigned long long n) { return chrono::type(n); }    \
    constexpr auto operator""##suffix(long double n)                                               \
    {                                                                                              \
        return chrono::duration<double, chrono::type::period>(n);                                  \
    }
__LITERAL(ns, nanoseconds)
__LITERAL(us, microseconds)
__LITERAL(ms, milliseconds)
__LITERAL(s, seconds)
__LITERAL(min, minutes)
__LITERAL(h, hours)
#undef __LITERAL
} // namespace chrono_literals
} // namespace literals

inline namespace __quiet
{
namespace chrono
{
using namespace chrono_literals;
}
} // namespace __quiet

} // namespace std
