#include "model/scenario/shape.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define NAME_CHARACTERS DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { MOST_DIGITS = 7 };

const char *const shape_options[SHAPE_PARTS] = { "--hydrogen", "--oxygen", "--setup", "--bond",
                                                 "--bond-all" };

static bool is_item(const char *text, size_t length, bool may_be_line)
{
    if (!isdigit((unsigned char)*text))
        return length > 0;
    return may_be_line && strspn(text, DIGITS) == length && length <= MOST_DIGITS &&
           strspn(text, "0") < length;
}

bool shape_set(struct shape *shape, enum shape_part part, const char *text, struct error *error)
{
    const bool list = part >= SHAPE_BOND;
    char *out = shape->parts[part];
    if (strlen(text) >= SHAPE_TEXT_SIZE)
        return error_set(error, "is longer than %d characters", SHAPE_TEXT_SIZE - 1);
    *out = '\0';
    for (const char *at = text;; at++) {
        at += strspn(at, " ");
        const size_t length = strspn(at, NAME_CHARACTERS);
        const bool valid = is_item(at, length, list);
        text_append(out, SHAPE_TEXT_SIZE, "%s%.*s", *out ? "," : "", (int)length, at);
        at += length + (text_starts_with(at + length, "()") ? 2 : 0);
        at += strspn(at, " ");
        if (!valid || (*at && (*at != ',' || !list)))
            return error_set(error, "expected %s, not \"%s\"",
                             list ? "functions or line numbers, such as bond or 12,30"
                                  : "the name of a function",
                             text);
        if (!*at)
            return true;
    }
}

bool shape_is_given(const struct shape *shape)
{
    for (int part = 0; part < SHAPE_PARTS; part++)
        if (*shape->parts[part])
            return true;
    return false;
}

const char *shape_function(const struct shape *shape, enum shape_part part)
{
    static const char *const usual[SHAPE_PARTS] = { "hydrogen", "oxygen", "h2oCreate" };
    return *shape->parts[part] ? shape->parts[part] : usual[part];
}
