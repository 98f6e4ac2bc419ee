/* The functions that take text apart: sscanf(), strtok() and their kin. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/libc/shim.h"

static void put_byte(char *at, char byte, int line)
{
    shim_write(at, 1, line);
    *at = byte;
}

/* Ends the word at the start of `text`. Returns what follows its delimiter; NULL if it has none. */
static char *cut_word(char *text, const char *delimiters, int line)
{
    char *end = text + strcspn(text, delimiters);
    if (!*end)
        return NULL;
    put_byte(end, '\0', line);
    return end + 1;
}

static char *next_token(char *text, const char *delimiters, char **rest, int line)
{
    if (!text) {
        shim_read_value((void *)rest, sizeof *rest, line);
        text = *rest;
    }
    const size_t length = shim_read_string(text, WHOLE_STRING, line);
    shim_read_string(delimiters, WHOLE_STRING, line);
    char *token = text + strspn(text, delimiters), *after = cut_word(token, delimiters, line);
    shim_write((void *)rest, sizeof *rest, line);
    *rest = after ? after : text + length;
    return token < text + length ? token : NULL;
}

static char *shim_strtok_r(char *text, const char *delimiters, char **rest)
{
    return next_token(text, delimiters, rest, CALLER);
}

static char *shim_strtok(char *text, const char *delimiters)
{
    return next_token(text, delimiters, loaded.strtok_rest, CALLER);
}

static char *shim_strsep(char **rest, const char *delimiters)
{
    shim_read_value((void *)rest, sizeof *rest, CALLER);
    char *token = *rest;
    if (token) {
        shim_read_string(token, WHOLE_STRING, CALLER);
        shim_read_string(delimiters, WHOLE_STRING, CALLER);
        char *after = cut_word(token, delimiters, CALLER);
        shim_write((void *)rest, sizeof *rest, CALLER);
        *rest = after;
    }
    return token;
}

enum { LONGEST_SCAN = 255 };

/* A format's text up to the end of its next conversion that stores. */
struct conversion {
    size_t length;
    size_t size; /* of what it stores; 0 for a string */
};

static size_t number_size(const char *modifiers, char letter)
{
    const bool real = strchr("aefgAEFG", letter);
    if (*modifiers == 'h')
        return modifiers[1] == 'h' ? sizeof(char) : sizeof(short);
    if (*modifiers == 'L' && real)
        return sizeof(long double);
    return strchr("lLjztp", *modifiers) ? sizeof(long) : sizeof(int);
}

/* Its length is 0 if there is none. */
static struct conversion next_conversion(const char *format)
{
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        const bool stores = *++at != '*';
        char *modifiers;
        const size_t width = strtoul(at + !stores, &modifiers, 10);
        at = modifiers + strspn(modifiers, "hlLjzt");
        const char letter = *at;
        if (letter == '[')
            at = strchr(at + 1 + (at[1] == '^') + (at[1] && at[1 + (at[1] == '^')]), ']');
        const bool text = letter && strchr("cs[", letter);
        if (!at || !letter || width > LONGEST_SCAN || (text && *modifiers != letter) ||
            (!text && !strchr("diouxXpaefgAEFG%", letter)))
            fault_limit("gives sscanf() a conversion that cannot be modelled");
        if (!stores || letter == '%')
            continue;
        const size_t characters = letter != 'c' ? 0 : width ? width : 1;
        return (struct conversion){ (size_t)(at + 1 - format),
                                    text ? characters : number_size(modifiers, letter) };
    }
    return (struct conversion){ 0 };
}

/* A conversion at a time, into a buffer, so that each write is announced before it is made. */
static int shim_sscanf(const char *text, const char *format, ...)
{
    const int line = CALLER;
    if (shim_read_string(text, WHOLE_STRING, line) > LONGEST_SCAN ||
        shim_read_string(format, WHOLE_STRING, line) > LONGEST_SCAN)
        fault_limit("gives sscanf() more text than can be modelled");
    va_list targets;
    va_start(targets, format);
    int count = 0;
    for (struct conversion next; (next = next_conversion(format)).length; count++) {
        char piece[LONGEST_SCAN + sizeof "%n"];
        _Alignas(max_align_t) char value[LONGEST_SCAN + 1] = "";
        int used = 0;
        memcpy(mempcpy(piece, format, next.length), "%n", sizeof "%n");
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        const int result = sscanf(text, piece, value, &used);
#pragma GCC diagnostic pop
        if (result != 1) {
            count = count ? count : result;
            break;
        }
        void *target = va_arg(targets, void *);
        const size_t size = next.size ? next.size : strlen(value) + 1;
        shim_write(target, size, line);
        memcpy(target, value, size);
        text += used;
        format += next.length;
    }
    va_end(targets);
    return count;
}

const struct shim parse_shims[] = {
    SHIM("strtok", shim_strtok),
    SHIM("strtok_r", shim_strtok_r),
    SHIM("strsep", shim_strsep),
    SHIM("sscanf __isoc99_sscanf __isoc23_sscanf", shim_sscanf),
    { 0 },
};
