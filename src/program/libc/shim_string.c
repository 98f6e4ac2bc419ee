/* <string.h> and formatting. Each announces the ranges that it touches, and then acts at once. */
#include <printf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "program/libc/heap.h"
#include "program/libc/shim.h"

size_t shim_read_string(const char *text, size_t limit, int line)
{
    if ((uintptr_t)text < NULL_PAGE)
        shim_fault(line, "has a segmentation fault: it takes a null pointer for a string");
    shim_check_pointer(text, line);
    for (;;) {
        const size_t length = strnlen(text, limit);
        const size_t size = length + (length < limit);
        /* Unset bytes are not zero, so such a string also runs past its variable. */
        if (loaded.rewritten && !shim_misplaced(text, 1) && unset_any(text, size, UINT64_MAX))
            shim_fault(line, "uses a string that was never initialized, or has no end,");
        shim_read(text, size, line);
        if (strnlen(text, limit) == length)
            return length;
    }
}

/* Takes one argument, as the type that the format gives it. NULL unless it is a string. */
static const char *next_string(int type, va_list *arguments)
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
        (void)va_arg(*arguments, int);
    // NOLINTEND(bugprone-branch-clone, clang-analyzer-valist.Uninitialized)
    return NULL;
}

void shim_read_format(const char *format, va_list arguments, int line)
{
    enum { MAX_ARGUMENTS = 32 };
    shim_read_string(format, WHOLE_STRING, line);
    if (!loaded.instrumented)
        return;
    int types[MAX_ARGUMENTS] = { 0 };
    const size_t count = parse_printf_format(format, MAX_ARGUMENTS, types);
    if (count > MAX_ARGUMENTS)
        fault_limit("prints more values in one call than can be followed");
    /* A precision may cut a string short of a NUL that it does not have. */
    const bool whole = !strchr(format, '.') || !strpbrk(strchr(format, '.') + 1, "*0123456789");
    va_list rest;
    va_copy(rest, arguments);
    for (size_t i = 0; i < count; i++) {
        if (types[i] & PA_FLAG_PTR)
            fault_limit("prints with %n, which cannot be modelled");
        const char *text = next_string(types[i], &rest);
        if (text)
            shim_read_string(text, whole ? WHOLE_STRING : 1, line);
    }
    va_end(rest);
}

static size_t read_all(const char *text, int line)
{
    return shim_read_string(text, WHOLE_STRING, line);
}

static void *copy(void *to, const void *from, size_t size, int line)
{
    shim_write(to, size, line);
    return memmove(to, from, size);
}

static void *shim_memmove(void *to, const void *from, size_t size)
{
    shim_read(from, size, CALLER);
    return copy(to, from, size, CALLER);
}

static void *shim_memset(void *to, int byte, size_t size)
{
    shim_write(to, size, CALLER);
    return memset(to, byte, size);
}

static void shim_bzero(void *to, size_t size)
{
    shim_write(to, size, CALLER);
    memset(to, 0, size);
}

static int shim_memcmp(const void *left, const void *right, size_t size)
{
    shim_read(left, size, CALLER);
    shim_read(right, size, CALLER);
    return memcmp(left, right, size);
}

static size_t shim_strlen(const char *text)
{
    return read_all(text, CALLER);
}

static int compare(const char *left, const char *right, size_t limit, int line)
{
    shim_read_string(left, limit, line);
    shim_read_string(right, limit, line);
    return strncmp(left, right, limit);
}

static int shim_strcmp(const char *left, const char *right)
{
    return compare(left, right, WHOLE_STRING, CALLER);
}

static int shim_strncmp(const char *left, const char *right, size_t limit)
{
    return compare(left, right, limit, CALLER);
}

static char *shim_strchr(const char *text, int wanted)
{
    read_all(text, CALLER);
    return strchr(text, wanted);
}

static size_t shim_strnlen(const char *text, size_t limit)
{
    return shim_read_string(text, limit, CALLER);
}

static char *shim_strrchr(const char *text, int wanted)
{
    read_all(text, CALLER);
    return strrchr(text, wanted);
}

static char *shim_strstr(const char *text, const char *wanted)
{
    read_all(text, CALLER);
    read_all(wanted, CALLER);
    return strstr(text, wanted);
}

static int shim_strcasecmp(const char *left, const char *right)
{
    read_all(left, CALLER);
    read_all(right, CALLER);
    return strcasecmp(left, right);
}

static void *shim_memchr(const void *bytes, int wanted, size_t size)
{
    shim_read(bytes, size, CALLER);
    return memchr(bytes, wanted, size);
}

static char *shim_strcpy(char *to, const char *from)
{
    return copy(to, from, read_all(from, CALLER) + 1, CALLER);
}

static char *shim_strncpy(char *to, const char *from, size_t size)
{
    shim_read_string(from, size, CALLER);
    shim_write(to, size, CALLER);
    return strncpy(to, from, size);
}

static char *append(char *to, const char *from, size_t limit, int line)
{
    const size_t length = shim_read_string(from, limit, line);
    char *end = to + read_all(to, line);
    shim_write(end, length + 1, line);
    memmove(end, from, length);
    end[length] = '\0';
    return to;
}

static char *shim_strcat(char *to, const char *from)
{
    return append(to, from, WHOLE_STRING, CALLER);
}

static char *shim_strncat(char *to, const char *from, size_t limit)
{
    return append(to, from, limit, CALLER);
}

static char *shim_strdup(const char *text)
{
    const size_t size = read_all(text, CALLER) + 1;
    return memcpy(heap_allocate(size), text, size);
}

__attribute__((format(printf, 3, 0))) static int
format_into(char *to, size_t room, const char *format, va_list arguments, int line)
{
    va_list again;
    shim_read_format(format, arguments, line);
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

static const char *shim_strerror(void)
{
    return "an error";
}

const struct shim string_shims[] = {
    SHIM("memcpy memmove __tsan_memcpy __tsan_memmove", shim_memmove),
    SHIM("memset __tsan_memset", shim_memset),
    SHIM("bzero", shim_bzero),
    SHIM("memcmp", shim_memcmp),
    SHIM("strlen", shim_strlen),
    SHIM("strcmp", shim_strcmp),
    SHIM("strncmp", shim_strncmp),
    SHIM("strchr", shim_strchr),
    SHIM("strcpy", shim_strcpy),
    SHIM("strncpy", shim_strncpy),
    SHIM("strcat", shim_strcat),
    SHIM("strncat", shim_strncat),
    SHIM("strdup", shim_strdup),
    SHIM("snprintf", shim_snprintf),
    SHIM("sprintf", shim_sprintf),
    SHIM("strerror", shim_strerror),
    SHIM("vsnprintf", shim_vsnprintf),
    SHIM("vsprintf", shim_vsprintf),
    SHIM("strnlen", shim_strnlen),
    SHIM("strrchr", shim_strrchr),
    SHIM("strstr", shim_strstr),
    SHIM("strcasecmp", shim_strcasecmp),
    SHIM("memchr", shim_memchr),
    { 0 },
};
