/* Reading a program's output: its forms, its encodings, and seeded streams against a plain count.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "support/reading.h"
#include "support/test.h"

static struct reading read_bytes(const char *formula, enum lines lines, const char *bytes,
                                 size_t size)
{
    struct molecule molecule = { 0 };
    struct error error;
    assert_true(molecule_parse(&molecule, formula, &error));
    return reading_of(&molecule, lines, bytes, size);
}

static struct reading read_text(const char *formula, enum lines lines, const char *text)
{
    return read_bytes(formula, lines, text, strlen(text));
}

static void assert_passes(struct reading reading, uint64_t molecules)
{
    if (!reading.judged)
        test_fail("%s", reading.error.text);
    assert_int_equal(reading.result.verdict.result, RESULT_PASS);
    assert_int_equal(reading.result.verdict.molecules, molecules);
}

static void assert_refused(struct reading reading, const char *pattern)
{
    assert_false(reading.judged);
    assert_matches(reading.error.text, pattern);
}

static void reads_every_form(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "HHOOHH",
        "HHO OHH\n",
        "H\nH\nO\n\nO\nH\nH",
        "hhoohh",
        "HHO\r\nOHH\r\n",
        "HHO\rOHH\r",
        "Output: \"HHOOHH\"",
        "  output = HHO\nOUTPUT :\nOHH",
        "[\"H\", \"H\", \"O\", \"O\", \"H\", \"H\"]",
        "('H', 'H', 'O')\t{O;H;H}",
        "H-H-O | O-H-H\n-----\n",
        "\u201cHHO\u201d\u00a0OHH",
        "\ufeffHHO\n\ufeffOHH\n",
    };
    for (size_t i = 0; i < ARRAY_LEN(forms); i++)
        assert_passes(read_text("H2O", STRICT, forms[i]), 2);
}

static void reads_utf16(void **state)
{
    (void)state;
    static const char little[] = "\xff\xfeH\0H\0O\0\r\0\n\0", big[] = "\xfe\xff\0O\0H\0H";
    assert_passes(read_bytes("H2O", STRICT, little, sizeof little - 1), 1);
    assert_passes(read_bytes("H2O", STRICT, big, sizeof big - 1), 1);
    assert_refused(read_bytes("H2O", STRICT, little, sizeof little - 2), "^out:2:1: .*UTF-16");
    assert_refused(read_bytes("H2O", STRICT, little + 2, sizeof little - 3), "byte order mark");
}

static void refuses_what_is_not_atoms(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "", "^out:1: .*no atoms" },
        { " \n[]\nOutput: \"\"\n", "no atoms" },
        { "HHO\r\nH2O molecule formed!\r\n", "^out:2:2: line 2 .*\n +H2O molecule formed!$" },
        { "HHH\nOh no", "^out:2:4: " },
        { "HH0", "^out:1:3: .*zero" },
        { "\u201cHHO\u2713", "^out:1:5: .*\"\u2713\"" },
        { "Input: \"OOHHHH\"\nOutput: \"HHOHHO\"", "^out:1:1: .*input is not part" },
        { "Output HHO", "^out:1:1: .*colon" },
        { "HHO Output: HHO", "^out:1:6: " },
        { "HHO\n\033[31mHHO", "^out:2:1: control characters" },
        { "HHO\nHH\xff", "^out:2:3: .*UTF-8" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        assert_refused(read_text("H2O", STRICT, cases[i][0]), cases[i][1]);
}

static void skips_lines_whole(void **state)
{
    (void)state;
    const struct reading reading = read_text(
        "H2O", SKIPPING, "HH\nH2O molecule formed!\nOh no\nInput: OOHHHH\nOutput\nO\nH H H done");
    assert_passes(reading, 1);
    assert_int_equal(reading.result.skipped, 5);
    assert_int_equal(reading.result.first_skipped, 2);
    assert_refused(read_text("H2O", SKIPPING, "\nHHO formed\ndone\n"), "^out:2: .*every line");
}

static void does_not_guess_between_symbols(void **state)
{
    (void)state;
    assert_passes(read_text("CoCO", STRICT, "CoCOCOCo"), 2);
    assert_refused(read_text("CoCO", SKIPPING, "CoCO\ncoco Co\n"), "^out:2:1: .*could be Co");
    assert_passes(read_text("CoCO", SKIPPING, "CoCO\ncoco beans\n"), 1);
}

/* A stream of whole groups, perhaps spoilt, written out with what a plain count makes of it. */
struct stream {
    uint64_t seed, draws;
    FILE *out;
    struct text_position next;
    uint64_t molecules, skipped;
    struct bad_group bad;
};

static size_t draw(struct stream *stream, size_t below)
{
    return random_draw(stream->seed, DRAW_TEST, stream->draws++) % below;
}

static void put(struct stream *stream, const char *text, bool lower)
{
    for (; *text; text++) {
        fputc(lower ? tolower(*text) : *text, stream->out);
        stream->next.column++;
        if (*text == '\n')
            stream->next = (struct text_position){ stream->next.line + 1, 1 };
    }
}

static void put_gap(struct stream *stream, const struct molecule *molecule)
{
    static const char *const gaps[] = { " ", ", ", "\n", "\r\n", "\", \"", "\nOutput: " };
    if (draw(stream, 8)) {
        put(stream, gaps[draw(stream, ARRAY_LEN(gaps))], false);
        return;
    }
    put(stream, "\n", false);
    for (size_t atoms = draw(stream, 400); atoms; atoms--)
        put(stream, molecule->symbol[0], false);
    put(stream, " were waiting.\n", false);
    stream->skipped++;
}

static void put_group(struct stream *stream, const struct molecule *molecule, uint64_t number,
                      int size)
{
    int due[MAX_ELEMENTS];
    for (int e = 0; e < molecule->elements; e++)
        due[e] = molecule->need[0][e];
    struct bad_group group = { .number = number };
    for (int i = 0; i < size; i++) {
        size_t element;
        do
            element = draw(stream, (size_t)molecule->elements);
        while (due[element] <= 0 && draw(stream, 1500));
        group.malformed |= due[element]-- <= 0;
        if (draw(stream, stream->seed % 2 ? 3 : 1000) == 0)
            put_gap(stream, molecule);
        if (i == 0)
            group.position = stream->next;
        put(stream, molecule->symbol[element], stream->seed % 5 == 0);
    }
    if (!group.malformed && size == molecule->size)
        stream->molecules++;
    else if (!stream->bad.number)
        stream->bad = group;
}

static void agrees_with_a_plain_count(void **state)
{
    (void)state;
    static const char *const formulas[] = { "H2O", "Na2SO4", "C2H6" };
    int passed = 0, malformed = 0, unfinished = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        const char *formula = formulas[seed % ARRAY_LEN(formulas)];
        struct molecule molecule = { 0 };
        struct error error;
        assert_true(molecule_parse(&molecule, formula, &error));
        char *text;
        size_t size;
        struct stream stream = { seed, 0, open_memstream(&text, &size), .next = { 1, 1 } };
        const uint64_t groups = 1 + draw(&stream, 200);
        for (uint64_t number = 1; number <= groups; number++)
            put_group(&stream, &molecule, number, molecule.size);
        put_group(&stream, &molecule, groups + 1, molecule.size - (int)draw(&stream, 2));
        REQUIRE(fclose(stream.out) == 0);

        const struct reading reading = read_text(formula, SKIPPING, text);
        const struct check_result *result = &reading.result;
        assert_true(reading.judged);
        assert_int_equal(result->verdict.result, stream.bad.number ? RESULT_FAIL : RESULT_PASS);
        assert_int_equal(result->verdict.molecules, stream.molecules);
        assert_int_equal(result->skipped, stream.skipped);
        assert_int_equal(result->bad.number, stream.bad.number);
        assert_int_equal(result->bad.malformed, stream.bad.malformed);
        assert_memory_equal(&result->bad.position, &stream.bad.position,
                            sizeof stream.bad.position);
        assert_int_equal(read_text(formula, STRICT, text).judged, stream.skipped == 0);
        ++*(!stream.bad.number ? &passed : stream.bad.malformed ? &malformed : &unfinished);
        free(text);
    }
    assert_true(passed > 10 && malformed > 10 && unfinished > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_form),
        cmocka_unit_test(reads_utf16),
        cmocka_unit_test(refuses_what_is_not_atoms),
        cmocka_unit_test(skips_lines_whole),
        cmocka_unit_test(does_not_guess_between_symbols),
        cmocka_unit_test(agrees_with_a_plain_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
