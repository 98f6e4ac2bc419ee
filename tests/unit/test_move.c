#include "base/memory.h"
#include "support/loading.h"

static bool parse(const char *formula, const char *text, struct molecule *molecule,
                  struct move *move, struct error *error)
{
    assert_true(molecule_parse(molecule, formula, error));
    return move_parse(move, molecule, text, error);
}

static void a_move_has_a_thread_a_sleeper_and_a_time(void **state)
{
    (void)state;
    struct molecule molecule;
    struct move move;
    struct error error;
    assert_true(parse("H2O", "O12>T3@1.5s", &molecule, &move, &error));
    assert_int_equal(move.kind, MOVE_STEP);
    assert_true(actor_same(move.thread, (struct actor){ .number = 12, .element = 1 }));
    assert_true(actor_same(move.sleeper, (struct actor){ .number = 3, .element = NO_ELEMENT }));
    assert_int_equal(move.micros, 1500000);
}

static void moves_are_written_in_one_form(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "H2O", "h1", "H1" },
        { "H2O", "H1 > h3", "H1>H3" },
        { "H2O", "H2~", "H2~" },
        { "H2O", "H2~@0", "H2~@0ms" },
        { "H2O", "Close @ 2 s", "close@2s" },
        { "H2O", "thread1", "T1" },
        { "H2O", "H1@100000s", "H1@100000s" },
        { "T2O", "T1>Thread1", "T1>Thread1" },
        { "NaCl", "CL4294967295", "Cl4294967295" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct molecule molecule;
        struct move move;
        struct error error;
        assert_true(parse(cases[i][0], cases[i][1], &molecule, &move, &error));
        assert_string_equal(move_format(&molecule, &move).text, cases[i][2]);
    }
}

static void bad_moves_name_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "H", "such as H1" },           { "H0", "such as H1" },     { "01", "such as H1" },
        { "H1 2", "such as H1" },        { "H1H2", "such as H1" },   { "H1>", "such as H1" },
        { "H4294967296", "such as H1" }, { "N1", "not an element" }, { "H1>H2~", "spurious" },
        { "H1~H2", "spurious" },         { "H1@-1", "negative" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct molecule molecule;
        struct move move;
        struct error error;
        assert_false(parse("H2O", cases[i][0], &molecule, &move, &error));
        assert_error_has(&error, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_has_a_thread_a_sleeper_and_a_time),
        cmocka_unit_test(moves_are_written_in_one_form),
        cmocka_unit_test(bad_moves_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
