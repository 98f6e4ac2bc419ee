#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "support/loading.h"

static struct molecule molecule_of(const char *text)
{
    struct molecule molecule;
    struct error error;
    if (!molecule_parse(&molecule, text, &error))
        test_fail("%s", error.text);
    return molecule;
}

static void formulas_read_as_meant(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "H2O", "H2O" },        { "H\u2082O", "H2O" },     { " h2o ", "H2O" },
        { "H2o", "H2O" },        { "HOH", "H2O" },          { "co2", "CO2" },
        { "Co2", "Co2" },        { "NaCl", "NaCl" },        { "CH3COOH", "C2H4O2" },
        { "Ca(OH)2", "CaO2H2" }, { "((AB)2D)3", "A6B6D3" }, { "C10H20", "C10H20" },
        { "X64", "X64" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct molecule molecule = molecule_of(cases[i][0]);
        assert_string_equal(molecule_formula(&molecule, 0, FORMULA_PLAIN).text, cases[i][1]);
    }
    const struct molecule sugar = molecule_of("C6H12O6");
    assert_int_equal(sugar.size, 24);
    assert_string_equal(molecule_formula(&sugar, 0, FORMULA_SUBSCRIPTS).text,
                        "C\u2086H\u2081\u2082O\u2086");
}

static void allowed_groups_share_elements(void **state)
{
    (void)state;
    const struct molecule boat = molecule_of("D4, R4,D2R2");
    assert_int_equal(boat.compositions, 3);
    assert_int_equal(boat.elements, 2);
    assert_int_equal(boat.size, 4);
    assert_int_equal(molecule_element(&boat, "r"), 1);
    assert_int_equal(molecule_element(&boat, "Ra"), -1);
    assert_int_equal(molecule_element(&boat, ""), -1);
    assert_string_equal(molecule_formula(&boat, 1, FORMULA_PLAIN).text, "R4");
    assert_string_equal(element_name("Og"), "oganesson");
    assert_null(element_name("D"));
}

static void bad_formulas_name_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "H20", "did you mean H2O" },
        { "h20", "did you mean H2O" },
        { "C02", "zero" },
        { "0H", "zero" },
        { "H202", "zero" },
        { "nacl", "\"NaCl\"" },
        { "d4", "\"D4\"" },
        { "Water", "small letter" },
        { "", "expected a formula" },
        { "2H2O", "elements and counts" },
        { "D4 R4", "commas" },
        { "Ca(OH", "never closed" },
        { "H)", "elements and counts" },
        { "()", "elements and counts" },
        { "X65", "64 atoms" },
        { "X99999999999", "64 atoms" },
        { "((X9)9)9", "64 atoms" },
        { "ABCDEFGHIJ", "9 elements" },
        { "D4,R3", "one size" },
        { "D2R2,R2D2", "repeats" },
        { "A,B,C,D,E,F,G,H,I,J", "9 elements" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct molecule molecule;
        struct error error;
        assert_false(molecule_parse(&molecule, cases[i][0], &error));
        assert_error_has(&error, cases[i][1]);
    }
}

static void assert_atoms(const char *formula, const char *text, const char *indexes)
{
    const struct molecule molecule = molecule_of(formula);
    struct atoms atoms;
    struct error error;
    size_t offset = 0;
    if (!atoms_parse(&atoms, &molecule, text, &offset, &error))
        test_fail("%s: %s", text, error.text);
    assert_int_equal(atoms.count, strlen(indexes));
    for (size_t i = 0; i < atoms.count; i++)
        assert_int_equal(atoms.elements[i], indexes[i] - '0');
    free(atoms.elements);
}

static void arrivals_read_in_every_spelling(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "HHO",
        "hho",
        "H H O",
        "H, H, O",
        "[H, H, O]",
        "['H','H','O']",
        "water = \"HHO\"",
        "Input: \"HHO\"",
        "Input: water = \u201cHHO\u201d",
        "H;h\u00a0O\r\n",
    };
    for (size_t i = 0; i < ARRAY_LEN(spellings); i++)
        assert_atoms("H2O", spellings[i], "001");
    assert_atoms("H2O", "", "");
    assert_atoms("NaCl", "naCLNa", "010");
    assert_atoms("CoCO", "CoCO c o", "01212");
    assert_atoms("CCl4", "cclc", "010");
}

static void bad_arrivals_name_the_byte(void **state)
{
    (void)state;
    static const struct {
        const char *formula, *text;
        size_t offset;
        const char *cause;
    } cases[] = {
        { "H2O", "HH0", 2, "letter O" },
        { "H2O", "H HNO", 3, "\"N\" is not an element of the molecule, which has H and O" },
        { "H2O", "H2O", 1, "write each one" },
        { "H2O", "H - H", 2, "indent" },
        { "H2O", "H\u041e", 1, "unexpected \"\u041e\"" },
        { "NaCl", "NaClN", 4, "\"N\"" },
        { "CoCO", "C oco", 3, "could be Co or begin with C" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct molecule molecule = molecule_of(cases[i].formula);
        struct atoms atoms;
        struct error error;
        size_t offset = 0;
        assert_false(atoms_parse(&atoms, &molecule, cases[i].text, &offset, &error));
        assert_int_equal(offset, cases[i].offset);
        assert_error_has(&error, cases[i].cause);
    }
}

static void symbols_in_their_own_case_are_never_ambiguous(void **state)
{
    (void)state;
    const struct molecule molecule = molecule_of("COCoOsSSc");
    for (uint64_t seed = 0; seed < 200; seed++) {
        char text[64] = "";
        char indexes[21] = "";
        char *end = text;
        for (size_t i = 0; i < sizeof indexes - 1; i++) {
            const uint64_t element = random_draw(seed, DRAW_TEST, i) % (uint64_t)molecule.elements;
            end = stpcpy(end, molecule.symbol[element]);
            indexes[i] = (char)('0' + element);
        }
        assert_atoms("COCoOsSSc", text, indexes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_read_as_meant),
        cmocka_unit_test(allowed_groups_share_elements),
        cmocka_unit_test(bad_formulas_name_the_cause),
        cmocka_unit_test(arrivals_read_in_every_spelling),
        cmocka_unit_test(bad_arrivals_name_the_byte),
        cmocka_unit_test(symbols_in_their_own_case_are_never_ambiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
