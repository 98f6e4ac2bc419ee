#include "fuzz/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

char *fuzz_text(const uint8_t *data, size_t size)
{
    return memory_checked(strndup((const char *)data, size));
}

struct molecule fuzz_molecule(const uint8_t **data, size_t *size)
{
    static const char *const formulas[] = { "H2O", "NaCl", "CoCO", "T2ThH", "D4,R4,D2R2" };
    size_t choice = 0;
    if (*size) {
        choice = *(*data)++ % ARRAY_LEN(formulas);
        --*size;
    }
    struct molecule molecule = { 0 };
    struct error error;
    assert_true(molecule_parse(&molecule, formulas[choice], &error));
    return molecule;
}

size_t fuzz_lines(const char *text)
{
    size_t lines = 1;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

void assert_clean(const char *text)
{
    if (!text)
        return;
    char *cleaned = memory_string(text);
    text_clean(cleaned);
    assert_string_equal(text, cleaned);
    free(cleaned);
}
