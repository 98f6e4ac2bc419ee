/* Every generator gives a __chance. Drawing writes to the generator, so sharing one is a race. */
#pragma once

#include "core.hpp"

namespace std
{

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
#undef __DISTRIBUTION

} // namespace std
