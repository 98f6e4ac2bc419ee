/* Which atom a release is credited to, in stepped and free runs alike. */
#include "support/test.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/machine/thread_table.h"

static void arrive(struct thread_table *table, struct thread *thread, int element)
{
    struct error error;
    *thread = (struct thread){ .kind = THREAD_ATOM, .atom.element = element };
    thread_table_add(table, thread, thread_table_next_slot(table, &error));
    thread_table_announce(table, thread, NOBODY, SINK_NOWHERE);
}

static struct thread *release(const struct thread_table *table, struct thread *thread, int element)
{
    thread->host.call = (struct call){ .op = OP_BOND_BEGIN, .argument = element };
    return thread_table_release(table, thread, SINK_NOWHERE);
}

static void a_release_is_the_callers_own_and_then_the_first_arrivals(void **state)
{
    (void)state;
    struct thread_table *table = memory_new(1, sizeof *table);
    struct thread gone, first, second, caller;
    arrive(table, &gone, 0);
    arrive(table, &first, 0);
    thread_table_remove(table, &gone);
    arrive(table, &second, 0);
    arrive(table, &caller, 0);
    assert_true(second.actor.slot < first.actor.slot);

    assert_null(release(table, &caller, 1));
    assert_ptr_equal(release(table, &caller, 0), &caller);
    assert_ptr_equal(release(table, &caller, 0), &first);
    assert_ptr_equal(release(table, &caller, 0), &second);
    assert_null(release(table, &caller, 0));
    free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_release_is_the_callers_own_and_then_the_first_arrivals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
