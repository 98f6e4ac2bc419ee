/* Output streams. As with printf(), what is printed is read and then discarded. */
#pragma once

#include <iosfwd>

#include "core.hpp"

namespace std
{

struct __manipulator {
};
inline constexpr __manipulator boolalpha, fixed, hex, dec, left, right, unitbuf;
inline __manipulator setw(int) { return {}; }
inline __manipulator setprecision(int) { return {}; }
inline __manipulator setfill(char) { return {}; }

struct ios_base {
    static bool sync_with_stdio(bool = true) { return true; }
};
template <> struct basic_ios<char> : ios_base {
};

/* A chain of << is one piece of output, and so one --bond: only its first link is a putchar(), and
 * the others go to __rest. A stream with a `sink` is a stringstream. */
template <> struct basic_ostream<char> : basic_ios<char> {
    void (*const _M_sink)(ostream &, const char *, size_t) = nullptr;
    static const basic_ostream __rest;

    ostream &__print()
    {
        if (_M_sink)
            __h2oviz_refuse("gives a stringstream a format, an address or a random value");
        if (this != &__rest)
            putchar(0);
        return const_cast<ostream &>(__rest);
    }
    ostream &__format(const char *format, auto value)
    {
        if (!_M_sink)
            return __print();
        char text[32];
        return write(text, snprintf(text, sizeof text, format, value));
    }
    ostream &write(const char *text, size_t length)
    {
        if (_M_sink)
            return _M_sink(*this, text, length), *this;
        memchr(text, 0, length);
        return __print();
    }
    ostream &put(char letter) { return write(&letter, 1); }
    ostream &flush() { return *this; }
    void tie(const void *) {}

    ostream &operator<<(const char *text) { return write(text, strlen(text)); }
    ostream &operator<<(char letter) { return put(letter); }
    ostream &operator<<(unsigned char letter) { return put(char(letter)); }
    ostream &operator<<(int number) { return __format("%d", number); }
    ostream &operator<<(unsigned number) { return __format("%u", number); }
    ostream &operator<<(long number) { return __format("%ld", number); }
    ostream &operator<<(unsigned long number) { return __format("%lu", number); }
    ostream &operator<<(long long number) { return __format("%lld", number); }
    ostream &operator<<(unsigned long long number) { return __format("%llu", number); }
    ostream &operator<<(double number) { return __format("%g", number); }
#ifdef _GLIBCXX_STRING
    ostream &operator<<(const string &text) { return write(text.data(), text.size()); }
    ostream &operator<<(string_view text) { return write(text.data(), text.size()); }
#endif
    ostream &operator<<(const void *) { return __print(); }
    ostream &operator<<(__chance) { return __print(); }
    ostream &operator<<(__manipulator) { return __print(); }
    ostream &operator<<(ostream &(*action)(ostream &)) { return action(*this); }
};

/* Constants, so that using them is no step and they are in no state. */
inline constexpr ostream ostream::__rest{}, __standard_stream{};
inline constexpr ostream &cout = const_cast<ostream &>(__standard_stream), &cerr = cout,
                         &clog = cout;

inline ostream &endl(ostream &stream) { return stream.put('\n'); }
inline ostream &flush(ostream &stream) { return stream; }

/* A thread::id. */
template <class Id>
requires requires(Id id) { id._M_handle; }
ostream &operator<<(ostream &stream, Id) { return stream.__print(); }

template <> struct basic_istream<char> : basic_ios<char> {
    template <class Number>
    requires is_integral_v<Number> istream &operator>>(Number &number)
    {
        long typed = 0;
        return scanf("%ld", &typed), number = Number(typed), *this;
    }
#ifdef _GLIBCXX_STRING
    istream &operator>>(string &word)
    {
        char typed[32] = "";
        return scanf("%31s", typed), word = typed, *this;
    }
#endif
    istream &operator>>(char &letter) { return scanf(" %c", &letter), *this; }
    template <class Other> istream &operator>>(Other &value)
    {
        return fread(&value, sizeof value, 1, stdin), *this;
    }
    int get() { return getchar(); }
    void tie(const void *) const {}
    explicit operator bool() const { return true; }
};
inline istream cin;

#ifdef _GLIBCXX_STRING
inline istream &getline(istream &stream, string &line) { return stream >> line; }
#endif

} // namespace std
