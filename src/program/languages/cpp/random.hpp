/* Every generator gives a __chance. Drawing writes to the generator, so sharing one is a race.
 * This also stands for the part of <random> that <algorithm> includes. */
#pragma once

#include <concepts>
#include <ext/numeric_traits.h>

#include "core.hpp"

namespace std
{

template <class G>
concept uniform_random_bit_generator = invocable<G &>;

struct random_device {
    __chance operator()() { return __draw(); }
};

/* Stands for a thread_local generator, which nobody shares. */
struct __own_generator : random_device {
    explicit __own_generator(auto...) {}
};

class mt19937
{
    int _M_state = 0;

  public:
    explicit mt19937(auto...) {}
    void seed(auto...) { _M_state = 0; }
    __chance operator()() { return seed(), __draw(); }
};
using mt19937_64 = mt19937;
using minstd_rand = mt19937;
using default_random_engine = mt19937;

#define __DISTRIBUTION(name, type)                                                                 \
    template <class Number = type> struct name {                                                   \
        explicit name(Number = 0, Number = 0) {}                                                   \
        __chance operator()(auto &generator) { return generator(); }                               \
    };
__DISTRIBUTION(uniform_int_distribution, int)
__DISTRIBUTION(uniform_real_distribution, double)
__DISTRIBUTION(normal_distribution, double)
__DISTRIBUTION(exponential_distribution, double)
#undef __DISTRIBUTION

/* The order would be decided by chance, so a file that can reach this is refused. */
template <class Iterator, class G>
requires is_same_v<invoke_result_t<G &>, __chance>
void shuffle(Iterator, Iterator, G &&generator) { static_cast<void>(long(generator())); }

} // namespace std
