/* What `h2oviz run` tells a person. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/scratch.h"

static void narration_says_why_the_third_hydrogen_waits(void **state)
{
    struct outcome outcome = RUN("run", "third-hydrogen");

    (void)state;
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "H3 waits at the H gate.*H1 and H2 hold both permits");
    assert_matches(outcome.out, "\\bpass");
    assert_string_equal(outcome.err, "");
    outcome_free(outcome);
}

static void notes_name_no_key_of_the_screen(void **state)
{
    struct outcome text = RUN("run", "overlap"), json = RUN("run", "overlap", "--json");
    (void)state;
    assert_matches(text.out, "Note: The triples read HHO HHO");
    assert_no_match(text.out, "Press");
    assert_matches(json.out, "Press t");
    outcome_free(text);
    outcome_free(json);
}

static void a_reader_writer_lock_names_its_holders(void **state)
{
    scratch_write(*state, "mine.c",
                  "pthread_rwlock_t rw = PTHREAD_RWLOCK_INITIALIZER;\n"
                  "void releaseHydrogen(void), releaseOxygen(void);\n"
                  "void hydrogen(void) { pthread_rwlock_rdlock(&rw); releaseHydrogen();\n"
                  "                      pthread_rwlock_unlock(&rw); }\n"
                  "void oxygen(void) { pthread_rwlock_wrlock(&rw); releaseOxygen();\n"
                  "                    pthread_rwlock_unlock(&rw); }\n");
    scratch_write(*state, "run.yaml",
                  "{version: 2, strategy: external, arrivals: HHOO,"
                  " schedule: H1 H1 H2 H2 O1 O1 H1 H1 H1 H2 H2 H2 O1 O2 O2}");
    char *file = test_format("%s/mine.c", (char *)*state),
         *run = test_format("%s/run.yaml", (char *)*state);
    struct outcome outcome = RUN("run", run, "--strategy", file);
    assert_matches(outcome.out, "O1 waits for the lock; H1 and H2 hold it for reading\\.");
    assert_matches(outcome.out, "O2 waits for the lock; O1 holds it\\.");
    outcome_free(outcome);
    free(file);
    free(run);
}

static void a_semaphore_that_both_elements_use_belongs_to_neither(void **state)
{
    struct outcome outcome = RUN("run", "--arrivals", "OHH", "--strategy",
                                 "tests/solutions/bug_shared_semaphore_lock.c");
    (void)state;
    assert_matches(outcome.out, "O1 takes a permit from \"guard\"\\.");
    assert_no_match(outcome.out, "O permit|O gate");
    outcome_free(outcome);
}

static void narration_gives_the_true_reason(void **state)
{
    static const char *const cases[][2] = {
        { "starvation",
          "H3 is cancelled without bonding: it waited 2[0-9.]+ s, overtaken 18 times" },
        { "starvation", "H23 is cancelled without bonding\\." },
        { "broadcast", "H3 unlocks and waits on .room.; in.H. is 2: both H places are taken" },
        { "turnstile", "H3 unlocks and waits on .room.; inside.H. is 2: both H places are taken" },
        { "own-permit", "H3 takes an H permit, which H1 gave back once it had bonded" },
        { "early-permit",
          "H3 takes an H permit, which H2 gave back before its molecule was whole" },
        { "shared-ride", "D3 unlocks.* lacks a Democrat, or 2 Republicans\\." },
        { "shared-ride", "R1 unlocks.* lacks a Democrat, or a Republican\\." },
        { "one-shot-hangs", "fail: 2 molecules; stuck: 2 H, 1 O" },
        { "shutdown", "pass: 1 molecule; leftover: 2 H, 1 O" },
    };

    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct outcome outcome = RUN("run", cases[i][0]);
        assert_matches(outcome.out, cases[i][1]);
        outcome_free(outcome);
    }
}

static void a_users_monitor_is_explained_by_its_molecule(void **state)
{
    struct outcome outcome = RUN_ON("{arrivals: HHH, delays: {arrival: 9s}}", "run", "-",
                                    "--strategy", "tests/solutions/ok_monitor.c");

    (void)state;
    assert_matches(outcome.out, "H3 unlocks.*; molecule 1 has no place left for an H");
    outcome_free(outcome);
}

static void notes_are_told_as_plain_text(void **state)
{
    struct outcome outcome =
        RUN_ON("arrivals: [{atoms: HHO, note: \"Watch \\e[2J the gate\"}]", "run", "-");

    (void)state;
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "Watch .* the gate");
    assert_null(strchr(outcome.out, '\033'));
    outcome_free(outcome);
}

static void a_malformed_triple_fails_and_is_named(void **state)
{
    struct outcome outcome = RUN("run", "--strategy", "no-gates", "--arrivals", "HHHOOOHHH");

    (void)state;
    assert_status(outcome, STATUS_BROKEN);
    assert_matches(outcome.out, "malformed");
    assert_matches(outcome.out, "composition.*H[123].*H[123].*H[123]");
    outcome_free(outcome);
}

static void leftovers_are_named_and_are_no_deadlock(void **state)
{
    static const struct {
        const char *arrivals, *leftover;
    } cases[] = {
        { "HHHO", "H3" }, { "H", "H1" }, { "OOO", "O3" }, { "HO", "O1" }, { "OHHO", "O2" },
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct outcome outcome = RUN("run", "--arrivals", cases[i].arrivals);

        assert_status(outcome, STATUS_PASS);
        assert_matches(outcome.out, "left ?over");
        assert_matches(outcome.out, cases[i].leftover);
        assert_no_match(outcome.out, "deadlock");
        outcome_free(outcome);
    }
}

static void quiet_prints_only_the_verdict(void **state)
{
    struct outcome full = RUN("run", "--arrivals", "OOHHHH");
    struct outcome quiet = RUN("run", "--arrivals", "OOHHHH", "--quiet");

    (void)state;
    assert_status(quiet, STATUS_PASS);
    assert_matches(quiet.out, "2 molecules");
    assert_matches(full.out, "arrives");
    assert_no_match(quiet.out, "arrives");
    assert_true(strlen(full.out) > strlen(quiet.out));
    assert_string_equal(full.out + strlen(full.out) - strlen(quiet.out), quiet.out);
    outcome_free(full);
    outcome_free(quiet);
}

static void delays_are_not_waited_out(void **state)
{
    /* In real time this would overrun the deadline many times. */
    struct outcome outcome = RUN_ON("{arrivals: HHOHHO, delays: {arrival: 600s}}", "run", "-");

    (void)state;
    assert_status(outcome, STATUS_PASS);
    outcome_free(outcome);
}

static void every_spelling_and_source_gives_the_same_run(void **state)
{
    scratch_write(*state, "my file.yaml", "\uFEFFArrivals:\r\n  - H\r\n  - H\r\n  - O\r\n");

    struct outcome plain = RUN("run", "--json", "--arrivals", "HHO");
    const struct outcome others[] = {
        RUN("run", "--json", "--arrivals", "hho"),
        RUN("run", "--json", "--arrivals=H, H, O"),
        RUN("run", "--json", "--arrivals", "['H','H','O']"),
        RUN("run", "--json", "--arrivals", "water = \"HHO\""),
        RUN("run", "--json", "--arrivals", "Input: \"HHO\""),
        RUN("run", "--json", "--arrivals", "HHO", "--molecule", "H₂O"),
        RUN_ON("arrivals: HHO", "run", "-", "--json"),
        RUN_ON("arrivals: OOO", "run", "-", "--json", "--arrivals", "HHO"),
        command_run((struct command){ .arguments = LIST("run", "my file.yaml", "--json"),
                                      .folder = *state }),
    };

    assert_matches(plain.out, "\"molecules\":1");
    for (size_t i = 0; i < ARRAY_LEN(others); i++) {
        assert_status(others[i], STATUS_PASS);
        assert_string_equal(others[i].out, plain.out);
        outcome_free(others[i]);
    }
    outcome_free(plain);
}

static void a_closed_pipe_ends_an_endless_run_quietly(void **state)
{
    const char *const *commands[] = {
        LIST("run", "--arrivals", "HHO", "--repeat", "forever"),
        LIST("run", "--arrivals", "HHO", "--repeat", "forever", "--json"),
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(commands); i++) {
        struct outcome outcome =
            command_run((struct command){ .arguments = commands[i], .output = OUTPUT_CLOSED_PIPE });

        assert_string_equal(outcome.err, "");
        outcome_free(outcome);
    }
}

static void output_that_is_lost_is_not_a_pass(void **state)
{
    struct outcome outcome = command_run(
        (struct command){ .arguments = LIST("run", "third-hydrogen"), .output = OUTPUT_FULL_DISK });

    (void)state;
    assert_status(outcome, STATUS_USAGE);
    assert_matches(outcome.err, "space|write");
    outcome_free(outcome);
}

static void a_shutdown_neither_hides_a_hang_nor_invents_one(void **state)
{
    struct outcome hung =
        RUN_ON("{strategy: barrier-of-two, arrivals: HHO, schedule: [H1, H2, O1, H1, H1, close]}",
               "run", "-");
    struct outcome held_back =
        RUN_ON("{strategy: barrier, arrivals: HHO, schedule: [H1, H2, O1, close]}", "run", "-");

    (void)state;
    assert_status(hung, STATUS_BROKEN);
    assert_matches(hung.out, "broken +progress: .*bonded and never returned");
    assert_status(held_back, STATUS_PASS);
    assert_matches(held_back.out, "0 molecules");
    outcome_free(hung);
    outcome_free(held_back);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narration_says_why_the_third_hydrogen_waits),
        cmocka_unit_test(notes_name_no_key_of_the_screen),
        SCRATCH_TEST(a_reader_writer_lock_names_its_holders),
        cmocka_unit_test(a_semaphore_that_both_elements_use_belongs_to_neither),
        cmocka_unit_test(narration_gives_the_true_reason),
        cmocka_unit_test(a_users_monitor_is_explained_by_its_molecule),
        cmocka_unit_test(notes_are_told_as_plain_text),
        cmocka_unit_test(a_malformed_triple_fails_and_is_named),
        cmocka_unit_test(leftovers_are_named_and_are_no_deadlock),
        cmocka_unit_test(a_shutdown_neither_hides_a_hang_nor_invents_one),
        cmocka_unit_test(quiet_prints_only_the_verdict),
        cmocka_unit_test(delays_are_not_waited_out),
        SCRATCH_TEST(every_spelling_and_source_gives_the_same_run),
        cmocka_unit_test(a_closed_pipe_ends_an_endless_run_quietly),
        cmocka_unit_test(output_that_is_lost_is_not_a_pass),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
