/* Nothing that is thrown is ever caught, so an exception need not keep its message. */
#pragma once

#include "core.hpp"

namespace std
{

#define __EXCEPTION(name, base)                                                                    \
    struct name : base {                                                                           \
        explicit name(const auto &...) {}                                                          \
    };
__EXCEPTION(logic_error, exception)
__EXCEPTION(invalid_argument, logic_error)
__EXCEPTION(out_of_range, logic_error)
__EXCEPTION(runtime_error, exception)
__EXCEPTION(overflow_error, runtime_error)
__EXCEPTION(system_error, runtime_error)
#undef __EXCEPTION

} // namespace std
