/* An accepted time is what strtold() makes of it, and reads back exactly. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "fuzz/input.h"

static long double reference(const char *text)
{
    char *unit = NULL;
    const long double amount = strtold(text, &unit);
    if (strpbrk(unit, "mM") || !strpbrk(unit, "sS"))
        return amount * MILLISECOND;
    const bool micro = strpbrk(unit, "uU") || strstr(unit, "\u00b5") || strstr(unit, "\u03bc");
    return micro ? amount : amount * SECOND;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    struct error error;
    int64_t clock = 0, again = 0;
    const bool is_clock = duration_parse_clock(text, &clock, &error);
    assert_int_equal(duration_parse(text, &again, &error), is_clock && clock <= LONGEST_DELAY);
    if (is_clock) {
        assert_in_range(clock, 0, LATEST_CLOCK);
        assert_int_equal(clock, llroundl(reference(text)));
        assert_true(duration_parse_clock(duration_format(clock).text, &again, &error));
        assert_int_equal(again, clock);
    }
    free(text);
    return 0;
}
