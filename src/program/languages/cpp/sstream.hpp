/* Writing to a string. */
#pragma once

#include <string>

#include "iostream.hpp"

namespace std
{

template <> class basic_ostringstream<char> : public ostream
{
    string _M_text;

    static void __append(ostream &stream, const char *text, size_t length)
    {
        static_cast<basic_ostringstream &>(stream)._M_text.append(text, length);
    }

  public:
    basic_ostringstream() : ostream{ {}, __append } {}
    string str() const { return _M_text; }
};
template <> class basic_stringstream<char> : public ostringstream
{
};

} // namespace std
