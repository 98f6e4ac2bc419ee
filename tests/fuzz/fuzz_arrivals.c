/* Accepted arrivals spell the letters that were typed, and read back from their own symbols. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/input.h"
#include "model/chem/atoms.h"

static void assert_same_letters(const char *text, const char *spelling)
{
    /* Only a caption, such as Input:, ends in one of these. */
    for (const char *mark; (mark = strpbrk(text, ":="));)
        text = mark + 1;
    for (; *text; text++)
        if (isalpha((unsigned char)*text))
            assert_int_equal(tolower(*text), tolower(*spelling++));
    assert_string_equal(spelling, "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct molecule molecule = fuzz_molecule(&data, &size);
    char *text = fuzz_text(data, size);
    struct atoms atoms, again;
    struct error error;
    size_t fault = 0;
    if (atoms_parse(&atoms, &molecule, text, &fault, &error)) {
        char *spelling = memory_new(atoms.count + 1, SYMBOL_SIZE);
        char *end = spelling;
        for (size_t i = 0; i < atoms.count; i++)
            end = stpcpy(end, molecule.symbol[atoms.elements[i]]);
        assert_same_letters(text, spelling);
        assert_true(atoms_parse(&again, &molecule, spelling, &fault, &error));
        assert_int_equal(again.count, atoms.count);
        assert_memory_equal(again.elements, atoms.elements, atoms.count);
        free(again.elements);
        free(spelling);
        free(atoms.elements);
    } else {
        assert_true(fault < strlen(text));
    }
    free(text);
    return 0;
}
