/* Runs that meet a limit say which, end cleanly, and spoil no file. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "support/command.h"
#include "support/scratch.h"

static struct outcome run_capped(unsigned resource, rlim_t cap, struct command command)
{
    struct rlimit usual;
    REQUIRE(getrlimit(resource, &usual) == 0);
    REQUIRE(setrlimit(resource, &(struct rlimit){ cap, usual.rlim_max }) == 0);
    const struct outcome outcome = command_run(command);
    REQUIRE(setrlimit(resource, &usual) == 0);
    return outcome;
}

static void skip_if_sanitized(void)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    skip(); /* it reserves terabytes of addresses */
#endif
}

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
    skip_if_sanitized();
    const char *const options[] = { NULL, "--free" };
    for (size_t i = 0; i < ARRAY_LEN(options); i++) {
        const struct command crowd = {
            .arguments = LIST("run", "--arrivals", "H", "--repeat", "9000", "--quiet", options[i]),
        };
        expect_limit(run_capped(RLIMIT_AS, 300 << 20, crowd), "pthread_create");
    }
}

/* Each cap stops the loader at a later stage, until one lets it finish. */
static void a_scenario_loads_whole_or_runs_out_of_memory(void **state)
{
    skip_if_sanitized();
    enum { ENTRIES = 80000 };
    static const char entry[] = "- H\n";
    char *text = memory_new(ENTRIES + 10, strlen(entry));
    char *end = stpcpy(text, "limit: 2\narrivals:\n");
    for (int i = 0; i < ENTRIES; i++)
        end = stpcpy(end, entry);
    scratch_write(*state, "long.yaml", text);
    free(text);

    const struct command load = { .arguments = LIST("run", "long.yaml"), .folder = *state };
    rlim_t cap = 2 << 20;
    struct outcome outcome = run_capped(RLIMIT_DATA, cap, load);
    assert_status(outcome, STATUS_INCONCLUSIVE);
    while (outcome.status == STATUS_INCONCLUSIVE && cap < 20 << 20) {
        assert_matches(outcome.err, "out of memory|pthread_create");
        outcome_free(outcome);
        cap += 1 << 20;
        outcome = run_capped(RLIMIT_DATA, cap, load);
    }
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "leftover: 2 H");
    outcome_free(outcome);
}

static void a_save_with_no_room_leaves_the_old_file_alone(void **state)
{
    scratch_write(*state, "old.yaml", "precious");
    /* The cap has room for the error, but not for the scenario, nor for captured output. */
    const struct command save = {
        .arguments = LIST("verify", "--strategy", "no-gates", "--quiet", "--save", "old.yaml"),
        .folder = *state,
        .output = OUTPUT_FULL_DISK,
    };
    const struct outcome outcome = run_capped(RLIMIT_FSIZE, 120, save);
    assert_status(outcome, STATUS_USAGE);
    assert_matches(outcome.err, "cannot write old.yaml: File too large");
    outcome_free(outcome);

    char *text = scratch_read(*state, "old.yaml");
    assert_string_equal(text, "precious");
    free(text);
    DIR *folder = opendir(*state);
    REQUIRE(folder);
    for (const struct dirent *file; (file = readdir(folder));)
        assert_matches(file->d_name, "^(\\.|\\.\\.|old\\.yaml)$");
    closedir(folder);
}

static void an_export_with_no_room_is_whole_or_absent(void **state)
{
    const struct command recording = { .arguments = LIST("export", "overlap", "-o", "a.cast"),
                                       .folder = *state };
    struct outcome outcome = run_capped(RLIMIT_FSIZE, 1000, recording);
    assert_int_not_equal(outcome.status, STATUS_PASS);
    outcome_free(outcome);
#ifndef __SANITIZE_ADDRESS__
    const struct command frames = { .arguments = LIST("export", "--arrivals", "HHO", "--repeat",
                                                      "150", "-o", "a.txt"),
                                    .folder = *state };
    outcome = run_capped(RLIMIT_DATA, 10000 << 10, frames);
    if (outcome.status == STATUS_PASS) {
        char *text = scratch_read(*state, "a.txt");
        assert_matches(text, "made 150");
        free(text);
    } else {
        assert_matches(outcome.err, "memory|pthread_create");
    }
    outcome_free(outcome);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_threads_is_the_limit),
        cmocka_unit_test(a_thread_that_the_system_refuses_is_reported),
        SCRATCH_TEST(a_scenario_loads_whole_or_runs_out_of_memory),
        SCRATCH_TEST(a_save_with_no_room_leaves_the_old_file_alone),
        SCRATCH_TEST(an_export_with_no_room_is_whole_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
