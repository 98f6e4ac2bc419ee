/* The atoms on the screen are the process's threads. */
#include <stdlib.h>
#include <string.h>

#include "support/terminal.h"
#include "support/threads.h"

enum { MAX_LIVING = 16, FIELDS_BEFORE_FLAGS = 7, KERNEL_FLAG_EXITING = 4 };

struct living {
    size_t count;
    long ids[MAX_LIVING];
};

/* A joined thread stays in /proc for a moment, flagged as exiting. */
static struct living living_threads(const struct terminal *terminal)
{
    char *stats = threads_read(terminal_program(terminal), "stat");
    struct living living = { 0 };

    for (char *line, *rest = stats; (line = strsep(&rest, "\n")) && *line;) {
        const char *field = strrchr(line, ')');

        for (int i = 0; i < FIELDS_BEFORE_FLAGS; i++)
            field += strcspn(field, " ") + 1;
        assert_true(living.count < MAX_LIVING);
        if (!(strtoul(field, NULL, 10) & KERNEL_FLAG_EXITING))
            living.ids[living.count++] = strtol(line, NULL, 10);
    }
    free(stats);
    return living;
}

static bool includes(const struct living *living, long id)
{
    for (size_t i = 0; i < living->count; i++)
        if (living->ids[i] == id)
            return true;
    return false;
}

/* Press n, and return the one thread that this adds. */
static long next_arrival(struct terminal *terminal, const char *comes_to_rest)
{
    const struct living before = living_threads(terminal);

    terminal_press(terminal, "n");
    terminal_await(terminal, comes_to_rest);

    const struct living after = living_threads(terminal);
    assert_int_equal(after.count, before.count + 1);
    for (size_t i = 0; i < after.count; i++)
        if (!includes(&before, after.ids[i]))
            return after.ids[i];
    test_fail("no new thread");
}

static void the_third_hydrogen_is_a_real_thread_waiting_at_its_gate(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHHO", "--paused", "--speed", "8");

    /* The first thread is not counted: a sanitizer may start one of its own with it. */
    terminal_await(terminal, "step 0 ");
    terminal_press(terminal, "n");
    terminal_await(terminal, "H1 waits at .*barrier");

    const long second = next_arrival(terminal, "H2 waits at .*barrier");
    const long third = next_arrival(terminal, "H3 waits at the H gate.*H1 and H2 hold both");
    terminal_await(terminal, "H3.*○ ○.*H1.*H2");
    terminal_await(terminal, "H3.*sem_wait\\(");
    terminal_await(terminal, "H1 H2.*barrier_wait\\(");

    terminal_press(terminal, "n");
    terminal_await(terminal, "H3 is a leftover");
    terminal_await(terminal, "made 1");
    assert_no_match(terminal->screen, "deadlock|malformed");
    struct living living = living_threads(terminal);
    assert_false(includes(&living, second));
    assert_true(includes(&living, third));

    terminal_press(terminal, "x");
    terminal_await(terminal, "Every thread has ended");
    living = living_threads(terminal);
    assert_false(includes(&living, third));
    terminal_quit(terminal);
}

static void quitting_in_the_middle_of_a_stream_ends_cleanly(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--arrivals", "HHO", "--repeat", "forever", "--shuffle", "--speed", "64");

    terminal_await(terminal, "made [0-9]{2}");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(the_third_hydrogen_is_a_real_thread_waiting_at_its_gate),
        TERMINAL_TEST(quitting_in_the_middle_of_a_stream_ends_cleanly),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
