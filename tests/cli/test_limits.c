/* Runs that meet a limit say which, and end cleanly as inconclusive. */
#include <stdlib.h>
#include <sys/resource.h>

#include "support/command.h"

static void expect_limit(struct outcome outcome, const char *message)
{
    assert_status(outcome, STATUS_INCONCLUSIVE);
    assert_matches(outcome.err, message);
    assert_matches(outcome.out, "inconclusive");
    assert_matches(outcome.out, "unchecked .*progress");
    outcome_free(outcome);
}

static void ten_thousand_threads_is_the_limit(void **state)
{
    (void)state;
    const struct outcome at_limit = RUN("run", "--arrivals", "H", "--repeat", "10000", "--quiet");
    assert_status(at_limit, STATUS_PASS);
    outcome_free(at_limit);
    expect_limit(RUN("run", "--arrivals", "H", "--repeat", "forever", "--quiet"), "10,000 threads");
    expect_limit(RUN("run", "--arrivals", "H", "--repeat", "forever", "--quiet", "--free"),
                 "10,000 threads");
}

static void a_thread_that_the_system_refuses_is_reported(void **state)
{
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it reserves terabytes of addresses */
#endif
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){ 300 << 20, usual.rlim_max }) == 0);
    const struct outcome stepped = RUN("run", "--arrivals", "H", "--repeat", "9000", "--quiet");
    const struct outcome free_running =
        RUN("run", "--arrivals", "H", "--repeat", "9000", "--quiet", "--free");
    REQUIRE(setrlimit(RLIMIT_AS, &usual) == 0);
    expect_limit(stepped, "pthread_create");
    expect_limit(free_running, "pthread_create");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_threads_is_the_limit),
        cmocka_unit_test(a_thread_that_the_system_refuses_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
