#include "base/duration.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

static const char digits[] = "0123456789";

/* Microseconds in the unit; 0 if it is none. */
static int64_t unit_size(const char *unit)
{
    static const struct {
        const char *name;
        int64_t micros;
    } units[] = {
        { "", MILLISECOND }, { "us", 1 },           { "\u00b5s", 1 },
        { "\u03bcs", 1 },    { "ms", MILLISECOND }, { "s", SECOND },
    };
    if (strncmp(unit, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0)
        unit += strlen(NO_BREAK_SPACE);
    unit += strspn(unit, " \t");
    size_t length = strlen(unit);
    while (length && unit[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < ARRAY_LEN(units); i++)
        if (strlen(units[i].name) == length && strncasecmp(units[i].name, unit, length) == 0)
            return units[i].micros;
    return 0;
}

/* Digit by digit, because 0.1 is not a double. */
static bool parse(const char *text, int64_t most, int64_t *micros, struct error *error)
{
    const char *whole = text + strspn(text, " \t");
    const size_t whole_length = strspn(whole, digits);
    const char *fraction = whole + whole_length + (whole[whole_length] == '.');
    const size_t fraction_length = strspn(fraction, digits);
    const int64_t unit = unit_size(fraction + fraction_length);

    if (*whole == '-')
        return error_set(error, "a time cannot be negative: \"%.40s\"", text);
    if (whole_length && whole[whole_length] == ',')
        return error_set(error, "\"%.40s\" has a comma; write a time as 1.5s or 1500ms", text);
    if (!unit || whole_length + fraction_length == 0)
        return error_set(error, "expected a time in us, ms or s, such as 400ms, not \"%.40s\"",
                         text);

    int64_t total = 0;
    for (size_t i = 0; i < whole_length && total <= most; i++)
        total = total * 10 + (whole[i] - '0') * unit;
    int64_t place = unit;
    for (size_t i = 0; i < fraction_length; i++) {
        place /= 10;
        if (!place && fraction[i] != '0')
            return error_set(error, "\"%.40s\" is finer than a microsecond", text);
        total += (fraction[i] - '0') * place;
    }
    if (total > most)
        return error_set(error, "\"%.40s\" is too long; the limit is %s", text,
                         duration_format(most).text);
    *micros = total;
    return true;
}

bool duration_parse(const char *text, int64_t *micros, struct error *error)
{
    return parse(text, LONGEST_DELAY, micros, error);
}

bool duration_parse_clock(const char *text, int64_t *micros, struct error *error)
{
    return parse(text, LATEST_CLOCK, micros, error);
}

struct duration_text duration_format(int64_t micros)
{
    struct duration_text out;
    if (micros > 0 && micros < MILLISECOND) {
        snprintf(out.text, sizeof out.text, "%" PRId64 "us", micros);
        return out;
    }
    const bool seconds = micros >= SECOND;
    const int64_t unit = seconds ? SECOND : MILLISECOND;
    size_t end = (size_t)snprintf(out.text, sizeof out.text, "%" PRId64 ".%0*d", micros / unit,
                                  seconds ? 6 : 3, (int)(micros % unit));
    while (out.text[end - 1] == '0')
        end--;
    if (out.text[end - 1] == '.')
        end--;
    snprintf(out.text + end, sizeof out.text - end, "%s", seconds ? "s" : "ms");
    return out;
}
