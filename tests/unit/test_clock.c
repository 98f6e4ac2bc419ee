/* The clock that every time limit reads leaves out the time for which the program was stopped. */
#include "base/child.h"
#include "base/clock.h"
#include "base/signals.h"
#include "support/process.h"
#include "support/test.h"

static void tell_the_time(int socket, void *context)
{
    (void)context;
    for (char request; child_receive(socket, &request, 1);)
        child_send(socket, &(int64_t){ clock_nanos() }, sizeof(int64_t));
}

static void let_real_time_pass(int number)
{
    (void)number;
    const int64_t stopped_at = clock_nanos();
    for (const double began = process_clock(); process_clock() < began + 0.01;)
        assert_int_equal(clock_nanos(), stopped_at);
}

static void stopped_time_is_left_out_here_and_in_a_child(void **state)
{
    (void)state;
    clock_share();
    struct child child;
    struct error error;
    assert_true(child_start(&child, tell_the_time, NULL, CHILD_KEEPS_STDERR, &error));
    const double real_start = process_clock();
    const int64_t start = clock_nanos();
    signals_stop_with(let_real_time_pass);
    signals_stop_with(let_real_time_pass);

    int64_t childs = 0;
    assert_true(child_send(child.socket, "", 1) &&
                child_receive(child.socket, &childs, sizeof childs));
    const int64_t end = clock_nanos();
    assert_true(start < childs && childs <= end);
    assert_true((double)(end - start) / 1e9 <= process_clock() - real_start - 0.02);
    child_reap(&child, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopped_time_is_left_out_here_and_in_a_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
