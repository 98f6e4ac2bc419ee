/* A direct-colour terminal shows the same colours as one with a palette. */
#include "support/test.h"

#include <locale.h>
#include <stdlib.h>

#include "support/scratch.h"
#include "ui/export/offscreen.h"

enum { ROLES = 3, LAYERS = 2 };

/* Few systems have xterm-direct, so this stands in for it. */
static const char direct_entry[] =
    "direct|direct colour,\n\tRGB, colors#0x1000000, pairs#0x10000,\n"
    "\tuse=" OFFSCREEN_TERM ",\n";

static void read_colours(const char *terminal, int colours[HUE_COUNT][ROLES][LAYERS])
{
    struct offscreen offscreen;
    struct error error;
    if (!offscreen_open(&offscreen, terminal, false, &error))
        test_fail("%s", error.text);
    for (int hue = HUE_PLAIN + 1; hue < HUE_COUNT; hue++) {
        const attr_t roles[ROLES] = { offscreen.theme.ink[hue], offscreen.theme.fill[hue],
                                      offscreen.theme.solid[hue] };
        for (int role = 0; role < ROLES; role++)
            REQUIRE(extended_pair_content(PAIR_NUMBER((int)roles[role]), &colours[hue][role][0],
                                          &colours[hue][role][1]) == OK);
    }
    offscreen_close(&offscreen);
}

static int palette_colour(int index)
{
    static const int levels[] = { 0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff };
    if (index < 0)
        return index;
    if (index >= 232)
        return 0x080808 + (index - 232) * 0x0a0a0a;
    index -= 16;
    return levels[index / 36] << 16 | levels[index / 6 % 6] << 8 | levels[index % 6];
}

static void every_colour_is_spelt_out_for_a_direct_terminal(void **state)
{
    int indexed[HUE_COUNT][ROLES][LAYERS], direct[HUE_COUNT][ROLES][LAYERS];
    read_colours(OFFSCREEN_TERM, indexed);

    scratch_write(*state, "entry", direct_entry);
    char *command = test_format("tic -x -o '%s' '%s/entry'", (char *)*state, (char *)*state);
    REQUIRE(system(command) == 0); /* NOLINT(cert-env33-c): a fixed command */
    free(command);
    REQUIRE(setenv("TERMINFO", *state, 1) == 0);
    read_colours("direct", direct);

    assert_int_equal(direct[HUE_ELEMENT][0][0], 0x0087ff);
    for (int hue = HUE_PLAIN + 1; hue < HUE_COUNT; hue++)
        for (int role = 0; role < ROLES; role++)
            for (int layer = 0; layer < LAYERS; layer++)
                assert_int_equal(direct[hue][role][layer],
                                 palette_colour(indexed[hue][role][layer]));
}

static int shade_in(const char *formula, const char *symbol)
{
    struct molecule molecule = { 0 };
    struct error error;
    assert_true(molecule_parse(&molecule, formula, &error));
    return theme_shade(&molecule, molecule_element(&molecule, symbol));
}

static void an_element_keeps_its_colour_and_shares_it_with_no_other(void **state)
{
    (void)state;
    assert_int_equal(shade_in("CO2", "C"), shade_in("C2H6", "C"));
    assert_int_equal(shade_in("CO2", "O"), shade_in("H2O", "O"));
    assert_int_equal(shade_in("C2H6", "H"), shade_in("H2O", "H"));
    static const char *const symbols[] = { "A", "N", "B", "O", "D", "E", "H", "F", "C" };
    unsigned seen = 0;
    for (size_t i = 0; i < ARRAY_LEN(symbols); i++)
        seen |= 1U << shade_in("ANBODEHFC", symbols[i]);
    assert_int_equal(seen, (1U << MAX_ELEMENTS) - 1);
}

int main(void)
{
    REQUIRE(setlocale(LC_CTYPE, "C.UTF-8") && unsetenv("NO_COLOR") == 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_colour_is_spelt_out_for_a_direct_terminal,
                                        scratch_setup, scratch_teardown),
        cmocka_unit_test(an_element_keeps_its_colour_and_shares_it_with_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
