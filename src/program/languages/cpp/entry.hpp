/* How an atom calls the file's own function, which may take its release in any usual way. */
#pragma once

#include "functional.hpp"

namespace __h2oviz
{

/* `atom` forwards its arguments to that function. It captures nothing, as that would be a step. */
template <void (&release)()> void enter(auto atom, auto *object)
{
    using callback = std::function<void()>;
    if constexpr (std::is_invocable_v<decltype(atom), decltype(object), void (&)()>) {
        atom(object, release);
    } else if constexpr (std::is_invocable_v<decltype(atom), decltype(object), callback &>) {
        callback named = release;
        atom(object, named);
    } else {
        static_assert(std::is_invocable_v<decltype(atom), decltype(object)>,
                      "an atom's function may take only its release, as a function<void()>");
        atom(object);
    }
}

} // namespace __h2oviz
