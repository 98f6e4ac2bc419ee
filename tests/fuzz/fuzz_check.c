/* `check` agrees with a plain count of H and O, with itself in UTF-16, and with itself when it may
 * skip lines but has none to skip. */
#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/input.h"
#include "support/reading.h"

static void assert_same_reading(const struct reading *a, const struct reading *b)
{
    assert_int_equal(a->judged, b->judged);
    if (!a->judged)
        return;
    assert_int_equal(a->result.verdict.result, b->result.verdict.result);
    assert_int_equal(a->result.verdict.molecules, b->result.verdict.molecules);
    assert_int_equal(a->result.skipped, b->result.skipped);
    assert_int_equal(a->result.bad.number, b->result.bad.number);
    assert_memory_equal(&a->result.bad.position, &b->result.bad.position,
                        sizeof a->result.bad.position);
}

static void assert_plain_count(const struct verdict *verdict, const char *text)
{
    uint64_t atoms = 0, oxygens = 0, molecules = 0;
    for (; *text; text++) {
        const int letter = toupper((unsigned char)*text);
        if (letter != 'H' && (letter != 'O' || toupper((unsigned char)text[1]) == 'U'))
            continue; /* the O of "Output" is no atom */
        oxygens += letter == 'O';
        if (++atoms % 3 == 0) {
            molecules += oxygens == 1;
            oxygens = 0;
        }
    }
    assert_int_equal(verdict->molecules, molecules);
    assert_int_equal(verdict->result, atoms == 3 * molecules ? RESULT_PASS : RESULT_FAIL);
}

/* Returns its size, or 0 if the text is not UTF-8. `wide` has room for twice the text and a mark.
 */
static size_t to_utf16(char *text, char *wide)
{
    size_t size = strlen(text);
    size_t room = 2 * size + 2;
    char *end = wide;
    iconv_t converter = iconv_open("UTF-16", "UTF-8");
    iconv(converter, &text, &size, &end, &room);
    iconv_close(converter);
    return size ? 0 : (size_t)(end - wide);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct molecule molecule = fuzz_molecule(&data, &size);
    const struct reading strict = reading_of(&molecule, STRICT, (const char *)data, size);
    const struct reading skipping = reading_of(&molecule, SKIPPING, (const char *)data, size);
    if (strict.judged || (skipping.judged && !skipping.result.skipped))
        assert_same_reading(&strict, &skipping);

    char *text = fuzz_text(data, size);
    char *wide = memory_new(size + 1, 2);
    const bool whole = strlen(text) == size;
    const size_t mark = strncmp(text, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    const size_t wide_size = whole ? to_utf16(text + mark, wide) : 0;
    if (wide_size) {
        const struct reading widened = reading_of(&molecule, SKIPPING, wide, wide_size);
        assert_same_reading(&skipping, &widened);
        if (strict.judged && strcmp(molecule.symbol[0], "H") == 0)
            assert_plain_count(&strict.result.verdict, text);
    }
    free(wide);
    free(text);
    return 0;
}
