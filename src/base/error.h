/* Modules return errors; the command prints them once the terminal is its own again. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* In a function that ends in `format, ...`: print those arguments into a char array. */
#define FORMAT_ARGUMENTS(array, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

enum error_kind {
    ERROR_INPUT, /* bad usage or input */
    ERROR_LIMIT, /* the run met a limit, so there is no answer */
};

struct error {
    enum error_kind kind;
    char text[1024];
};

/* Both return false, so that a caller can fail in one statement. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool error_limit(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Put a place or an option's name before the cause. Returns false. */
bool error_prefix(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
