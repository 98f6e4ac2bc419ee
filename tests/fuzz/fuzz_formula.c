/* An accepted molecule is within the limits, and reads back from its formulas in either style. */
#include <stdlib.h>

#include "fuzz/input.h"

static void assert_reads_back(const struct molecule *molecule, enum formula_style style)
{
    struct molecule again = { 0 };
    struct error error;
    for (int group = 0; group < molecule->compositions; group++)
        if (!molecule_add(&again, molecule_formula(molecule, group, style).text, &error))
            test_fail("%s", error.text);
    assert_true(molecule_same(molecule, &again));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    struct molecule molecule = { 0 };
    struct error error;
    if (molecule_parse(&molecule, text, &error)) {
        assert_in_range(molecule.elements, 1, MAX_ELEMENTS);
        assert_in_range(molecule.size, 1, MAX_GROUP_SIZE);
        assert_in_range(molecule.compositions, 1, MAX_COMPOSITIONS);
        for (int group = 0; group < molecule.compositions; group++) {
            int atoms = 0;
            for (int element = 0; element < molecule.elements; element++)
                atoms += molecule.need[group][element];
            assert_int_equal(atoms, molecule.size);
        }
        for (int element = 0; element < molecule.elements; element++)
            assert_int_equal(molecule_element(&molecule, molecule.symbol[element]), element);
        assert_reads_back(&molecule, FORMULA_PLAIN);
        assert_reads_back(&molecule, FORMULA_SUBSCRIPTS);
    }
    free(text);
    return 0;
}
