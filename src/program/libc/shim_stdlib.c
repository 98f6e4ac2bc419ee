/* Library functions that keep no state: numbers from text, sorting, mathematics, characters. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "program/libc/shim.h"
#include "program/libc/transfer.h"

static const char *read_text(const char *text, int line)
{
    shim_read_string(text, WHOLE_STRING, line);
    return text;
}

static void begin_parse(const char *text, char **end, int line)
{
    read_text(text, line);
    if (end)
        shim_write(end, sizeof *end, line);
    errno = 0;
}

static void end_parse(void)
{
    if (errno)
        shim_errno(errno);
}

static long parse_signed(const char *text, char **end, int base)
{
    begin_parse(text, end, CALLER);
    const long value = strtol(text, end, base);
    end_parse();
    return value;
}

static unsigned long parse_unsigned(const char *text, char **end, int base)
{
    begin_parse(text, end, CALLER);
    const unsigned long value = strtoul(text, end, base);
    end_parse();
    return value;
}

static double parse_real(const char *text, char **end)
{
    begin_parse(text, end, CALLER);
    const double value = strtod(text, end);
    end_parse();
    return value;
}

static long to_integer(const char *text)
{
    return strtol(read_text(text, CALLER), NULL, 10);
}

static double to_real(const char *text)
{
    return strtod(read_text(text, CALLER), NULL);
}

static char *environment_value(const char *name)
{
    return getenv(read_text(name, CALLER));
}

typedef int (*comparison)(const void *left, const void *right);

UNSANITIZED static void swap_halves(unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size / 2; i++) {
        const unsigned char byte = bytes[i];
        bytes[i] = bytes[size / 2 + i];
        bytes[size / 2 + i] = byte;
    }
}

static bool follows(const void *left, const void *right, comparison compare, int line)
{
    const int order = compare(left, right);
    if (loaded.rewritten && (uint32_t)transfer_result())
        shim_fault(line, "sorts by a result that was never initialized, or that no `return` gave,");
    return order > 0;
}

/* By insertion. libc's qsort may allocate, and a search may rewind while it is in `compare`. */
static void sort(char *items, size_t count, size_t size, comparison compare)
{
    const int line = CALLER;
    for (size_t next = 1; next < count; next++)
        for (char *at = items + next * size; at > items && follows(at - size, at, compare, line);
             at -= size) {
            char *before = at - size;
            shim_rewrite(before, 2 * size, line);
            const struct shadow shadow = unset_shadow(before, 2 * size);
            swap_halves((unsigned char *)before, 2 * size);
            swap_halves(shadow.bits, shadow.size);
        }
}

/* The "C" locale's, whatever the screen uses. */
static int to_upper(int character)
{
    return character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character;
}

static int to_lower(int character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

#define ITSELF(name) SHIM(#name, name)
#define BOTH_WIDTHS(name) ITSELF(name), ITSELF(name##f)

const struct shim stdlib_shims[] = {
    SHIM("atoi atol atoll", to_integer),
    SHIM("atof", to_real),
    SHIM("strtol strtoll __isoc23_strtol __isoc23_strtoll", parse_signed),
    SHIM("strtoul strtoull __isoc23_strtoul __isoc23_strtoull", parse_unsigned),
    SHIM("strtod", parse_real),
    SHIM("getenv secure_getenv", environment_value),
    SHIM("qsort", sort),
    SHIM("toupper", to_upper),
    SHIM("tolower", to_lower),
    ITSELF(__ctype_b_loc), /* isdigit() and its kin are macros over these tables */
    ITSELF(__ctype_toupper_loc),
    ITSELF(__ctype_tolower_loc),
    ITSELF(bsearch),
    ITSELF(ffs),
    ITSELF(ffsl),
    ITSELF(ffsll),
    ITSELF(abs),
    ITSELF(labs),
    ITSELF(llabs),
    ITSELF(div),
    ITSELF(ldiv),
    BOTH_WIDTHS(fabs),
    BOTH_WIDTHS(fmin),
    BOTH_WIDTHS(fmax),
    BOTH_WIDTHS(fmod),
    BOTH_WIDTHS(floor),
    BOTH_WIDTHS(ceil),
    BOTH_WIDTHS(trunc),
    BOTH_WIDTHS(round),
    BOTH_WIDTHS(lround),
    BOTH_WIDTHS(llround),
    BOTH_WIDTHS(rint),
    BOTH_WIDTHS(lrint),
    BOTH_WIDTHS(exp2),
    BOTH_WIDTHS(sqrt),
    BOTH_WIDTHS(pow),
    BOTH_WIDTHS(exp),
    BOTH_WIDTHS(log),
    BOTH_WIDTHS(log2),
    BOTH_WIDTHS(log10),
    BOTH_WIDTHS(sin),
    BOTH_WIDTHS(cos),
    BOTH_WIDTHS(tan),
    BOTH_WIDTHS(atan),
    BOTH_WIDTHS(atan2),
    { 0 },
};
