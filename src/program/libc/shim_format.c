/* What a printf() format reads, and the calls that format into memory. */
#include <printf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/libc/heap.h"
#include "program/libc/shim.h"

/* Takes one argument, as the type that the format gives it. NULL unless it is a string. An int goes
 * to `number`. */
static const char *next_string(int type, va_list *arguments, int *number)
{
    // NOLINTBEGIN(bugprone-branch-clone, clang-analyzer-valist.Uninitialized)
    if (type == PA_STRING)
        return va_arg(*arguments, const char *);
    if (type == PA_POINTER || type == PA_WSTRING)
        (void)va_arg(*arguments, const void *);
    else if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
        (void)va_arg(*arguments, long double);
    else if (type == PA_DOUBLE)
        (void)va_arg(*arguments, double);
    else if (type & PA_FLAG_LONG_LONG)
        (void)va_arg(*arguments, long long);
    else if (type & PA_FLAG_LONG)
        (void)va_arg(*arguments, long);
    else
        *number = va_arg(*arguments, int);
    // NOLINTEND(bugprone-branch-clone, clang-analyzer-valist.Uninitialized)
    return NULL;
}

/* Moves past the next "%s", and returns its precision, which may cut a string short of a NUL that
 * it does not have. `star` is the int before it. Numbered arguments come in any order, so give 1.
 */
static size_t next_precision(const char **format, int star)
{
    for (const char *at; (at = strchr(*format, '%'));) {
        const size_t length = 1 + strspn(at + 1, "-+ #0123456789.*$'");
        const char *dot = memchr(at, '.', length);
        *format = at + length + (at[length] != '\0');
        if (at[length] != 's')
            continue;
        if (memchr(at, '$', length))
            return 1;
        const long precision = !dot ? -1 : dot[1] == '*' ? star : strtol(dot + 1, NULL, 10);
        return precision < 0 ? WHOLE_STRING : (size_t)precision;
    }
    return WHOLE_STRING;
}

/* Whether the next argument has unset bits, wherever the System V ABI has put it. */
static bool next_is_unset(int type, va_list *arguments)
{
    enum { GENERAL_END = 48, VECTOR_END = 176 };
    struct {
        unsigned general, vector;
        const char *stack, *registers;
    } list;
    if (!loaded.rewritten || type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
        return false; /* to have passed an unset long double is a fault already */
    memcpy(&list, arguments, sizeof list);
    const unsigned offset = type == PA_DOUBLE ? list.vector : list.general;
    const bool spilled = offset < (type == PA_DOUBLE ? VECTOR_END : GENERAL_END);
    return unset_any(spilled ? list.registers + offset : list.stack, 1);
}

bool shim_read_format(const char *format, va_list arguments, int line)
{
    enum { MAX_ARGUMENTS = 32 };
    shim_read_string(format, WHOLE_STRING, line);
    if (!loaded.instrumented)
        return false;
    int types[MAX_ARGUMENTS] = { 0 };
    const size_t count = parse_printf_format(format, MAX_ARGUMENTS, types);
    if (count > MAX_ARGUMENTS)
        fault_limit("prints more values in one call than can be followed");
    int number = 0;
    bool unset = false;
    va_list rest;
    va_copy(rest, arguments);
    for (size_t i = 0; i < count; i++) {
        if (types[i] & PA_FLAG_PTR)
            fault_limit("prints with %n, which cannot be modelled");
        unset |= next_is_unset(types[i], &rest);
        const char *text = next_string(types[i], &rest, &number);
        const size_t limit = types[i] == PA_STRING ? next_precision(&format, number) : 0;
        if (text)
            shim_read_string(text, limit || !loaded.version_1 ? limit : 1, line);
    }
    va_end(rest);
    return unset;
}

__attribute__((format(printf, 3, 0))) static int
format_into(char *to, size_t room, const char *format, va_list arguments, int line)
{
    va_list again;
    if (shim_read_format(format, arguments, line))
        shim_fault(line, "makes text from a value that was never initialized");
    va_copy(again, arguments);
    const size_t needed = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    const size_t size = needed < room ? needed : room;
    shim_write(to, size, line);
    return vsnprintf(to, size, format, arguments);
}

__attribute__((format(printf, 3, 4))) static int shim_snprintf(char *to, size_t room,
                                                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = format_into(to, room, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 2, 3))) static int shim_sprintf(char *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = format_into(to, SIZE_MAX, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 3, 0))) static int
shim_vsnprintf(char *to, size_t room, const char *format, va_list arguments)
{
    return format_into(to, room, format, arguments, CALLER);
}

__attribute__((format(printf, 2, 0))) static int shim_vsprintf(char *to, const char *format,
                                                               va_list arguments)
{
    return format_into(to, SIZE_MAX, format, arguments, CALLER);
}

__attribute__((format(printf, 2, 0))) static int format_anew(char **to, const char *format,
                                                             va_list arguments, int line)
{
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)format_into(NULL, 0, format, again, line) + 1;
    va_end(again);
    char *block = heap_allocate(size);
    shim_write((void *)to, sizeof *to, line);
    *to = block;
    return format_into(block, size, format, arguments, line);
}

__attribute__((format(printf, 2, 3))) static int shim_asprintf(char **to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = format_anew(to, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 2, 0))) static int shim_vasprintf(char **to, const char *format,
                                                                va_list arguments)
{
    return format_anew(to, format, arguments, CALLER);
}

const struct shim format_shims[] = {
    SHIM("snprintf", shim_snprintf),
    SHIM("sprintf", shim_sprintf),
    SHIM("asprintf", shim_asprintf),
    SHIM("vasprintf", shim_vasprintf),
    SHIM("vsnprintf", shim_vsnprintf),
    SHIM("vsprintf", shim_vsprintf),
    { 0 },
};
