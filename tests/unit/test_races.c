/* The race detector, on threads that are moved by hand. */
#include "support/test.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/table.h"
#include "engine/detect/races.h"
#include "program/api/parts.h"

enum { THREADS = 200 };

struct bench {
    struct races *races;
    struct thread threads[THREADS];
    int found;
    struct race latest;
    _Alignas(8) int data[2];
    _Alignas(8) int semaphore, flag;
};

static void note(void *context, const struct race *race)
{
    struct bench *bench = context;
    bench->found++;
    bench->latest = *race;
}

static void stand(struct bench *bench, int who, enum op op, void *object, int line)
{
    struct thread *thread = &bench->threads[who];
    thread->host.call = (struct call){ .op = op,
                                       .line = line,
                                       .object = object,
                                       .other = op == OP_ATOMIC ? object : NULL,
                                       .argument = op_uses_memory(op) ? sizeof(int) : 0 };
    races_changed(bench->races, thread);
}

static void make(struct bench *bench, int who, enum op op, void *object, int line)
{
    stand(bench, who, op, object, line);
    races_step(bench->races, &bench->threads[who]);
    stand(bench, who, OP_YIELD, NULL, line);
}

static int set_up(void **state)
{
    struct bench *bench = *state = memory_new(1, sizeof *bench);
    bench->races = races_new(note, bench);
    bench->semaphore = 1; /* so that no wait blocks */
    for (int i = 0; i < THREADS; i++) {
        bench->threads[i] = (struct thread){ .state = THREAD_READY,
                                             .kind = THREAD_ATOM,
                                             .actor = { (uint32_t)i + 1, (uint16_t)i, 0 } };
        stand(bench, i, OP_YIELD, NULL, 0);
    }
    return 0;
}

static int tear_down(void **state)
{
    struct bench *bench = *state;
    races_free(bench->races);
    free(bench);
    return 0;
}

static void unordered_accesses_race_once_for_each_pair_of_lines(void **state)
{
    struct bench *bench = *state;
    make(bench, 0, OP_WRITE, &bench->data[0], 10);
    make(bench, 1, OP_WRITE, &bench->data[1], 11);
    assert_int_equal(bench->found, 0);
    make(bench, 1, OP_READ, &bench->data[0], 20);
    make(bench, 2, OP_READ, &bench->data[0], 20);
    assert_int_equal(bench->found, 1);
    assert_int_equal(bench->latest.line, 20);
    assert_int_equal(bench->latest.other_line, 10);
    assert_ptr_equal(bench->latest.address, &bench->data[0]);
}

static void a_post_orders_only_what_came_before_it(void **state)
{
    struct bench *bench = *state;
    make(bench, 0, OP_WRITE, &bench->data[0], 1);
    make(bench, 0, OP_SEM_POST, &bench->semaphore, 2);
    make(bench, 0, OP_WRITE, &bench->data[1], 3);
    make(bench, 1, OP_SEM_WAIT, &bench->semaphore, 4);
    make(bench, 1, OP_READ, &bench->data[0], 5);
    assert_int_equal(bench->found, 0);
    make(bench, 1, OP_READ, &bench->data[1], 6);
    assert_int_equal(bench->found, 1);
}

static void setting_up_a_primitive_in_use_is_a_race(void **state)
{
    struct bench *bench = *state;
    make(bench, 0, OP_SEM_WAIT, &bench->semaphore, 1);
    make(bench, 1, OP_WRITE, &bench->semaphore, 2);
    assert_int_equal(bench->found, 1);
}

static void fresh_memory_has_no_past(void **state)
{
    struct bench *bench = *state;
    make(bench, 0, OP_WRITE, &bench->data[1], 1);
    races_forget(bench->races, bench->data, sizeof bench->data);
    make(bench, 1, OP_WRITE, &bench->data[1], 2);
    assert_int_equal(bench->found, 0);
}

static void any_two_threads_that_stand_at_once_are_caught(void **state)
{
    struct bench *bench = *state;
    stand(bench, 0, OP_WRITE, &bench->data[0], 0);
    for (int other = 1; other < THREADS; other++) {
        make(bench, other, OP_READ, &bench->data[0], other);
        assert_int_equal(bench->found, other);
    }
}

/* With more threads than lanes, and more words than are remembered. */
static void a_baton_passed_at_random_never_makes_a_race(void **state)
{
    enum { TURNS = 30000, WORDS = 50000 };
    struct bench *bench = *state;
    int64_t *words = memory_new(WORDS, sizeof *words);
    for (uint64_t turn = 0; turn < TURNS; turn++) {
        const uint64_t draw = random_draw(1, DRAW_TIE, turn);
        const int who = (int)(draw % THREADS);
        make(bench, who, OP_ATOMIC, &bench->flag, 1);
        make(bench, who, OP_WRITE, &bench->data[0], 2);
        make(bench, who, OP_WRITE, &words[draw / THREADS % WORDS], 3);
        make(bench, who, OP_ATOMIC, &bench->flag, 4);
    }
    assert_int_equal(bench->found, 0);
    free(words);
}

static void a_map_keeps_each_key_as_it_grows(void **state)
{
    (void)state;
    struct map map = { .values = NULL };
    for (uint64_t key = 0; key < 1000; key++)
        assert_int_equal(map_put(&map, key * 8, key + 1), 0);
    for (uint64_t key = 0; key < 1000; key++)
        assert_int_equal(map_put(&map, key * 8, 1), key + 1);
    assert_int_equal(map_get(&map, 1), 0);
    map_clear(&map);
    assert_int_equal(map_get(&map, 8), 0);
}

#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(unordered_accesses_race_once_for_each_pair_of_lines),
        BENCH_TEST(a_post_orders_only_what_came_before_it),
        BENCH_TEST(setting_up_a_primitive_in_use_is_a_race),
        BENCH_TEST(fresh_memory_has_no_past),
        BENCH_TEST(any_two_threads_that_stand_at_once_are_caught),
        BENCH_TEST(a_baton_passed_at_random_never_makes_a_race),
        cmocka_unit_test(a_map_keeps_each_key_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
