/* How deep `verify` looks when no bound is given, and how it tells a failure to the author. */
#include <stdlib.h>
#include <string.h>

#include "support/lines.h"
#include "support/scratch.h"

#define SAMPLE(name) ("tests/solutions/" name ".c")

/* The time limit is no part of these tests. */
#define VERIFY(...) RUN("verify", "--timeout=600s", __VA_ARGS__)

static void assert_tells(struct outcome outcome, int status, const char *const *patterns)
{
    assert_status(outcome, status);
    for (; *patterns; patterns++)
        assert_matches(outcome.out, *patterns);
    outcome_free(outcome);
}

static void a_pass_says_apart_what_is_proved_and_what_is_sampled(void **state)
{
    (void)state;
    expect_verdict(VERIFY("--json", SAMPLE("ok_barrier")), STATUS_PASS,
                   "{'molecules':4,'sampled':{'molecules':20,'broken':[]}}");
    assert_tells(VERIFY("--strategy=barrier"), STATUS_PASS,
                 LIST("^Each ok is proved .* up to 4 molecules",
                      "^Only sampled, not proved: [0-9]+ schedules of up to 20 molecules"));
}

static void a_bound_is_searched_and_nothing_beyond_it(void **state)
{
    (void)state;
    json_t *verdict =
        verdict_of(VERIFY("--json", "--molecules=3", SAMPLE("bug_hangs_at_four")), STATUS_PASS);
    assert_null(json_object_get(verdict, "sampled"));
    json_decref(verdict);
}

static void a_sampled_failure_is_shortened_and_replays(void **state)
{
    static const struct {
        const char *path, *rule;
        int molecules;
        size_t most_steps;
    } cases[] = {
        { SAMPLE("sampled/breaks_at_five"), "composition", 5, 30 },
        { SAMPLE("sampled/hangs_at_nine"), "progress", 9, 250 },
        { SAMPLE("sampled/spins_at_six"), "progress", 6, 2000 },
    };
    char *saved = test_format("%s/failure.yaml", (char *)*state);
    for (size_t i = 0; i < SEARCH_BOUND(ARRAY_LEN(cases), 2); i++) {
        const char *rule = cases[i].rule;
        char *sampled = test_format("{'fails_at':{'%s':%d},'sampled':{'broken':['%s']}}", rule,
                                    cases[i].molecules, rule);
        char *broken = test_format("{'rules':{'%s':'broken'}}", rule);
        json_t *verdict =
            verdict_of(VERIFY("--json", "--save", saved, cases[i].path), STATUS_BROKEN);
        assert_has(verdict, sampled);
        assert_in_range(
            json_array_size(json_object_get(json_object_get(verdict, "failure"), "schedule")), 1,
            cases[i].most_steps);
        expect_verdict(RUN("run", saved, "--strategy", cases[i].path, "--json", "--quiet"),
                       STATUS_BROKEN, broken);
        json_decref(verdict);
        free(broken);
        free(sampled);
    }
    free(saved);
}

static void samples_repeat(void **state)
{
    (void)state;
    json_t *first = verdict_of(VERIFY("--json", SAMPLE("sampled/hangs_at_nine")), STATUS_BROKEN);
    json_t *second = verdict_of(VERIFY("--json", SAMPLE("sampled/hangs_at_nine")), STATUS_BROKEN);
    assert_true(json_equal(json_object_get(first, "failure"), json_object_get(second, "failure")));
    json_decref(first);
    json_decref(second);
}

static void a_hang_says_where_each_thread_waits(void **state)
{
    assert_tells(VERIFY(SAMPLE("bug_hangs_at_four")), STATUS_BROKEN,
                 LIST("broken at 4 molecules", "H8 wait at line [0-9]+ for a signal on c\\.$"));
    scratch_write(*state, "held.c",
                  "pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;\n"
                  "void hydrogen(void) { pthread_mutex_lock(&m); releaseHydrogen(); }\n"
                  "void oxygen(void) { struct { sem_t ready; } node; sem_init(&node.ready, 0, 0);\n"
                  "  sem_wait(&node.ready); releaseOxygen(); }\n");
    char *path = test_format("%s/held.c", (char *)*state);
    assert_tells(VERIFY(path), STATUS_BROKEN,
                 LIST("^ +H. waits at line 2 for the lock m, which H. holds\\.$",
                      "^ +O1 waits at line 4 for a post to node.ready of O1\\.$"));
    assert_tells(
        VERIFY("--json", path), STATUS_BROKEN,
        LIST("\"thread\":\"O1\",\"line\":4,\"call\":\"sem-wait\",\"object\":\"node.ready"));
    free(path);
}

static void a_step_in_a_header_has_the_line_that_led_to_it(void **state)
{
    scratch_write(*state, "gate.h", "sem_t gate;\n\n\n\nvoid down(void) { sem_wait(&gate); }\n");
    scratch_write(*state, "mine.c",
                  "#include \"gate.h\"\n"
                  "void hydrogen(void) { down(); releaseHydrogen(); }\n"
                  "void oxygen(void) { down(); releaseOxygen(); }\n");
    char *path = test_format("%s/mine.c", (char *)*state);
    assert_tells(VERIFY("--molecules=1", path), STATUS_BROKEN,
                 LIST("H. wait at line 2 for a post to gate", "O1 waits at line 3 for a post"));
    scratch_write(*state, "all.c", "#include \"mine.c\"\n");
    char *all = test_format("%s/all.c", (char *)*state);
    assert_tells(VERIFY("--molecules=1", all), STATUS_BROKEN,
                 LIST("O1 wait in a header for a post"));
    free(all);
    free(path);
}

static void a_race_is_told_through_both_accesses(void **state)
{
    (void)state;
    assert_tells(VERIFY(SAMPLE("bug_unlocked_counter")), STATUS_BROKEN,
                 LIST("H1 writes \"count\".* line 28\n.*H2 reads \"count\".* line 28\n\n"));
}

static void a_step_says_what_an_atomic_did_and_names_bit_fields_together(void **state)
{
    scratch_write(
        *state, "mine.c",
        "atomic_int n; struct { long first; unsigned h : 2, o : 2; } s;\n"
        "void hydrogen(void) { s.h = 1; releaseHydrogen(); }\n"
        "void oxygen(void) { int e = n + 1; atomic_compare_exchange_strong(&n, &e, 2);\n"
        "  atomic_compare_exchange_strong(&n, &e, 2); n = 3; s.o = 1; releaseOxygen(); }");
    char *path = test_format("%s/mine.c", (char *)*state);
    assert_tells(VERIFY("--arrivals=HO", path), STATUS_BROKEN,
                 LIST("O1 reads \"n\" atomically", "\"n\" not as it expected, so its swap fails",
                      "\"n\" as it expected, and swaps it; now n = 2", "O1 writes \"n\" atomically",
                      "both use the bit-fields in s "));
    free(path);
}

/* With glibc this hangs, though the machine would wake H4. */
static void progress_is_in_doubt_once_a_semaphore_in_use_is_overwritten(void **state)
{
    scratch_write(*state, "anew.c",
                  "sem_t h, done, turn;\n"
                  "void h2oCreate(void) { sem_init(&h, 0, 2); sem_init(&done, 0, 0);\n"
                  "  sem_init(&turn, 0, 1); }\n"
                  "void hydrogen(void) { sem_wait(&h); releaseHydrogen(); sem_post(&done); }\n"
                  "void oxygen(void) { sem_wait(&turn); sem_wait(&done); releaseOxygen();\n"
                  "  sem_post(&h); sem_wait(&done); sem_init(&h, 0, 1); sem_post(&turn); }\n");
    char *path = test_format("%s/anew.c", (char *)*state);
    assert_tells(VERIFY("--molecules=2", path), STATUS_BROKEN,
                 LIST("^  race +broken", "^  progress +unchecked: .*overwritten"));
    free(path);
}

static void a_block_keeps_the_name_that_its_thread_gave_it(void **state)
{
    (void)state;
    const struct outcome outcome =
        RUN("run", "--strategy", SAMPLE("ok_heap_nodes"), "--arrivals=HHO");
    assert_tells(outcome, STATUS_PASS,
                 LIST("O1 posts .*me->go of H1", "O1 posts .*me->go of H2",
                      "H1 frees the block that holds .*me->"));
}

static void an_ok_beside_a_failure_has_its_limits(void **state)
{
    scratch_write(*state, "mine.c",
                  "int n; struct { int last[1]; } s;\n"
                  "void hydrogen(void) { n++; s.last[0] = 1; releaseHydrogen(); }\n"
                  "void oxygen(void) { releaseOxygen(); }\n");
    char *path = test_format("%s/mine.c", (char *)*state);
    assert_tells(VERIFY("--molecules=1", path), STATUS_BROKEN,
                 LIST("^  once +ok", "^Fix the race first: .*depend on the compiler",
                      "^Not checked: .*an array of one element", "^Assumes: bounded size",
                      "^Assumes of pointers: "));
    const struct outcome raceless = VERIFY("--molecules=2", SAMPLE("bug_no_gate"));
    assert_no_match(raceless.out, "Fix the race");
    outcome_free(raceless);
    free(path);
}

static void a_failure_that_no_replay_reaches_says_what_it_is_and_why(void **state)
{
    scratch_write(*state, "mine.c",
                  "void hydrogen(void) { for (int i = 0; i < 22000; i++) sched_yield();\n"
                  "  releaseHydrogen(); }\n"
                  "void oxygen(void) { releaseOxygen(); }\n");
    char *path = test_format("%s/mine.c", (char *)*state);
    assert_tells(VERIFY("--arrivals=H", "--require=quorum", path), STATUS_BROKEN,
                 LIST("^  quorum +broken: An atom can bond before its partners have arrived\\. "
                      "A replay gives up before that, in a long loop at line 1; shorten"));
    free(path);
}

static void a_long_loop_is_folded_and_its_saved_run_still_fails(void **state)
{
    scratch_write(*state, "mine.c",
                  "sem_t never; atomic_int tries;\n"
                  "void h2oCreate(void) { sem_init(&never, 0, 0); }\n"
                  "void hydrogen(void) { while (++tries < 300 && sem_trywait(&never))\n"
                  "    usleep(10);\n"
                  "  releaseHydrogen(); }\n"
                  "void oxygen(void) { releaseOxygen(); }\n");
    char *path = test_format("%s/mine.c", (char *)*state);
    char *saved = test_format("%s/failure.yaml", (char *)*state);
    assert_tells(
        VERIFY("--arrivals=H", "--require=quorum", "--save", saved, path), STATUS_BROKEN,
        LIST("^   4  H1 pauses.*\n"
             " +\\.\\.\\. H1 keeps looping in lines 3 to 4 \\(steps 5 to 896\\) \\.\\.\\.\n"
             " 897 .*\n.*\n.*now tries = 300.*\n 900  H1 bonds"));
    expect_verdict(RUN("run", saved, "--strategy", path, "--json", "--quiet"), STATUS_BROKEN,
                   "{'rules':{'quorum':'broken'}}");
    free(saved);
    free(path);
}

static void loops_that_take_turns_are_folded_together(void **state)
{
    (void)state;
    const struct outcome outcome = VERIFY("--molecules=2", SAMPLE("bug_polls_and_logs"));
    size_t lines = 0;
    for (const char *at = outcome.out; *at; at++)
        lines += *at == '\n';
    assert_in_range(lines, 1, 200);
    assert_no_match(outcome.out, "gp_offset|the lock lock");
    assert_tells(outcome, STATUS_BROKEN, LIST("[HO]., [HO]., [HO]. keep looping", "A hang: "));
}

static struct outcome verify_whole(const char *folder, const char *globals, const char *option)
{
    char *text = test_format(
        "sem_t hs, go, idle; %s\n"
        "void water(void) {}\n"
        "void *h(void *a) { sem_post(&hs); sem_wait(&go); return a; }\n"
        "void *o(void *a) { sem_wait(&hs); sem_wait(&hs); water(); sem_post(&go); return a; }\n"
        "void *logger(void *a) { sem_wait(&idle); return a; }\n"
        "int main(void) { pthread_t t[5];\n"
        "  sem_init(&hs, 0, 0); sem_init(&go, 0, 0); sem_init(&idle, 0, 0);\n"
        "  for (int i = 0; i < 5; i++) pthread_create(&t[i], 0, i < 2 ? logger : i < 4 ? h : o, "
        "0);\n"
        "  for (int i = 2; i < 5; i++) pthread_join(t[i], 0); }\n",
        globals);
    scratch_write(folder, "whole.c", text);
    char *path = test_format("%s/whole.c", folder);
    const struct outcome outcome =
        VERIFY("--molecules=1", "--hydrogen=h", "--oxygen=o", "--bond-all=water", option, path);
    free(path);
    free(text);
    return outcome;
}

static void a_whole_program_is_told_in_its_own_names(void **state)
{
    const struct outcome outcome = verify_whole(*state, "", "--require=progress");
    assert_no_match(outcome.out, "[ (]T[0-9]|background|the_|\\(\\)\"|heap memory|turn to make");
    assert_tells(outcome, STATUS_BROKEN,
                 LIST("^   0  main\\(\\) runs first",
                      "main\\(\\) starts a thread, logger\\(\\) #2\\.",
                      "main\\(\\) has set up, so the atoms may arrive",
                      "^ +logger\\(\\) #1, logger\\(\\) #2 wait at line 5 for a post to idle"));
    assert_tells(verify_whole(*state, "", "--json"), STATUS_BROKEN,
                 LIST("\"thread\":\"T3\",\"line\":5"));
}

static void a_thread_keeps_its_number_if_the_file_has_that_name(void **state)
{
    assert_tells(verify_whole(*state, "int T3;", "--require=progress"), STATUS_BROKEN,
                 LIST("main\\(\\) starts a thread, T3, to run logger\\(\\)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_says_apart_what_is_proved_and_what_is_sampled),
        cmocka_unit_test(a_bound_is_searched_and_nothing_beyond_it),
        SCRATCH_TEST(a_sampled_failure_is_shortened_and_replays),
        cmocka_unit_test(samples_repeat),
        SCRATCH_TEST(a_step_says_what_an_atomic_did_and_names_bit_fields_together),
        SCRATCH_TEST(a_hang_says_where_each_thread_waits),
        SCRATCH_TEST(a_step_in_a_header_has_the_line_that_led_to_it),
        cmocka_unit_test(a_race_is_told_through_both_accesses),
        SCRATCH_TEST(progress_is_in_doubt_once_a_semaphore_in_use_is_overwritten),
        cmocka_unit_test(a_block_keeps_the_name_that_its_thread_gave_it),
        SCRATCH_TEST(an_ok_beside_a_failure_has_its_limits),
        SCRATCH_TEST(a_failure_that_no_replay_reaches_says_what_it_is_and_why),
        SCRATCH_TEST(a_long_loop_is_folded_and_its_saved_run_still_fails),
        cmocka_unit_test(loops_that_take_turns_are_folded_together),
        SCRATCH_TEST(a_whole_program_is_told_in_its_own_names),
        SCRATCH_TEST(a_thread_keeps_its_number_if_the_file_has_that_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
