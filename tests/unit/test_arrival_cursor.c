#include <string.h>

#include "base/memory.h"
#include "model/scenario/arrival_cursor.h"
#include "support/loading.h"

static size_t oxygens(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == 'O';
    return count;
}

static void repeats_and_the_limit_apply(void **state)
{
    (void)state;
    static const struct {
        const char *text, *arrivals;
        bool endless;
    } cases[] = {
        { "arrivals: []", "", false },
        { "arrivals: [O, {atoms: HO, repeat: 2}, H]", "OHOHOH", false },
        { "arrivals: {atoms: HHO, repeat: forever}", "HHOHHOHHOH", true },
        { "arrivals: {atoms: HHO, repeat: forever}\nlimit: 4", "HHOH", false },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct scenario *scenario = loading_parse(cases[i].text, NULL);
        assert_string_equal(loading_arrivals(scenario, 10).text, cases[i].arrivals);
        assert_int_equal(scenario_endless(scenario), cases[i].endless);
        scenario_free(scenario);
    }
}

static void only_a_batchs_first_atom_is_first(void **state)
{
    (void)state;
    struct scenario *scenario = loading_parse("arrivals: [{atoms: HO, repeat: 2}, HH]", NULL);
    struct arrival_cursor cursor = arrival_cursor_start(scenario);
    struct arrival arrival;
    for (size_t i = 0; i < 6; i++) {
        assert_true(arrival_cursor_next(&cursor, &arrival));
        assert_int_equal(arrival.first, i % 4 == 0);
        assert_ptr_equal(arrival.batch, &scenario->batches[i / 4]);
    }
    assert_false(arrival_cursor_next(&cursor, &arrival));
    assert_false(arrival_cursor_next(&cursor, &arrival));
    scenario_free(scenario);
}

static void shuffles_keep_counts_and_cross_repeats(void **state)
{
    (void)state;
    struct scenario *scenario = loading_parse("arrivals: [{atoms: HHO, repeat: 20, shuffle: true}, "
                                              "{atoms: HHO, repeat: forever, shuffle: true}]",
                                              NULL);
    size_t mixed = 0;
    for (scenario->seed = 0; scenario->seed < 200; scenario->seed++) {
        const struct spelling order = loading_arrivals(scenario, 60 + 2 * 48);
        assert_int_equal(oxygens(order.text, 60), 20);
        assert_int_equal(oxygens(order.text + 60, 48), 16);
        assert_int_equal(oxygens(order.text + 108, 48), 16);
        assert_memory_not_equal(order.text + 60, order.text + 108, 48);
        assert_string_equal(order.text, loading_arrivals(scenario, 60 + 2 * 48).text);
        mixed += oxygens(order.text, 30) != 10;
    }
    assert_true(mixed > 100);
    scenario_free(scenario);
}

static void every_order_is_as_likely(void **state)
{
    (void)state;
    struct scenario *scenario = loading_parse("arrivals: {atoms: HHO, shuffle: true}", NULL);
    size_t oxygen_at[3] = { 0 };
    for (scenario->seed = 0; scenario->seed < 3000; scenario->seed++)
        oxygen_at[strcspn(loading_arrivals(scenario, 3).text, "O") % 3]++;
    for (size_t i = 0; i < 3; i++)
        assert_in_range(oxygen_at[i], 900, 1100);
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeats_and_the_limit_apply),
        cmocka_unit_test(only_a_batchs_first_atom_is_first),
        cmocka_unit_test(shuffles_keep_counts_and_cross_repeats),
        cmocka_unit_test(every_order_is_as_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
