/* `run --strategy FILE.c`, on the samples in tests/solutions. */
#include <glob.h>
#include <stdlib.h>

#include "support/command.h"
#include "support/lines.h"
#include "support/scratch.h"

#define SAMPLE(name) ("tests/solutions/" name ".c")
#define JUDGE(path, ...) RUN("run", "--json", "--quiet", "--strategy", path, __VA_ARGS__)
#define JUDGE_ON(yaml, path) RUN_ON(yaml, "run", "-", "--json", "--quiet", "--strategy", path)

/* What the solutions written here have in common. */
#define PREAMBLE                                                                                   \
    "typedef struct { int n; sem_t never; } H2O;\n"                                                \
    "void oxygen(H2O *w) { releaseOxygen(); }\n"
#define PLAIN_SET_UP "H2O *h2oCreate(void) { return calloc(1, sizeof(H2O)); }\n"
#define PLAIN_HYDROGEN "void hydrogen(H2O *w) { releaseHydrogen(); }\n"

static void expect_events(struct outcome outcome, const char *subset, size_t count)
{
    json_t *lines = lines_parse(outcome.out);
    assert_int_equal(lines_count(lines, subset), count);
    json_decref(lines);
    outcome_free(outcome);
}

static char *write_solution(void **state, const char *text)
{
    scratch_write(*state, "mine.c", text);
    return test_format("%s/mine.c", (const char *)*state);
}

static void correct_solutions_pass_with_no_false_race(void **state)
{
    (void)state;
    glob_t found;
    REQUIRE(glob(SAMPLE("ok_*"), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        expect_verdict(JUDGE_ON("{arrivals: [{atoms: HHO, repeat: 6, shuffle: true}, H],"
                                " delays: {arrival: 20ms, jitter: 200ms}}",
                                found.gl_pathv[i]),
                       STATUS_PASS,
                       "{'molecules':6,'leftover':{'H':1},'warnings':[],"
                       "'rules':{'race':'ok','crash':'ok','progress':'ok'}}");
    globfree(&found);
}

static void a_free_run_leaves_races_unchecked(void **state)
{
    (void)state;
    expect_verdict(JUDGE(SAMPLE("ok_barrier"), "--free", "--arrivals", "HHO", "--repeat", "30"),
                   STATUS_PASS,
                   "{'subject':'tests/solutions/ok_barrier.c','molecules':30,"
                   "'rules':{'race':'unchecked','spin':'unchecked','progress':'ok'}}");
}

static void a_race_is_found_though_the_accesses_are_far_apart(void **state)
{
    char *path = write_solution(state, PREAMBLE PLAIN_SET_UP "void hydrogen(H2O *w) {\n"
                                                             "    w->n = 1;\n"
                                                             "    releaseHydrogen();\n"
                                                             "}\n");
    static const char slow[] = "{arrivals: HHOHHO, delays: {arrival: 60s}}";
    expect_verdict(JUDGE_ON(slow, path), STATUS_BROKEN, "{'rules':{'race':'broken'}}");
    expect_events(RUN_ON(slow, "run", "-", "--json", "--strategy", path),
                  "{'event':'race','line':5,'other_line':5}", 1);
    free(path);
}

static void a_crash_fails_and_leaves_nothing_ok(void **state)
{
    (void)state;
    glob_t found;
    REQUIRE(glob(SAMPLE("crash_*"), 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const struct outcome outcome = JUDGE(found.gl_pathv[i], "--arrivals", "OHH");
        assert_no_match(outcome.out, "\"ok\"");
        assert_string_equal(outcome.err, "");
        expect_verdict(outcome, STATUS_BROKEN, "{'rules':{'crash':'broken'}}");
    }
    globfree(&found);
    expect_verdict(JUDGE(SAMPLE("crash_exit"), "--free", "--arrivals", "HHO"), STATUS_BROKEN,
                   "{'rules':{'crash':'broken','progress':'unchecked'}}");
}

static void a_set_up_that_dies_or_hangs_is_a_crash(void **state)
{
    const char *const texts[] = {
        PREAMBLE PLAIN_HYDROGEN "H2O *h2oCreate(void) { abort(); }\n",
        PREAMBLE PLAIN_HYDROGEN "H2O w; H2O *h2oCreate(void) { sem_wait(&w.never); return &w; }\n",
    };
    for (size_t i = 0; i < ARRAY_LEN(texts); i++) {
        char *path = write_solution(state, texts[i]);
        expect_events(RUN("run", "--json", "--strategy", path, "--arrivals", "HHO"),
                      "{'event':'crash'}", 1);
        free(path);
    }
}

static void a_set_up_may_join_a_thread_for_its_result(void **state)
{
    char *path = write_solution(state, PREAMBLE PLAIN_HYDROGEN
                                "H2O w;\n"
                                "void *work(void *unused) { w.n++; return &w; }\n"
                                "H2O *h2oCreate(void) {\n"
                                "    pthread_t id; void *result = NULL;\n"
                                "    w.n++;\n"
                                "    pthread_create(&id, NULL, work, NULL);\n"
                                "    pthread_join(id, &result);\n"
                                "    assert(result == &w && w.n == 2);\n"
                                "    return result;\n"
                                "}\n");
    expect_verdict(JUDGE(path, "--arrivals", "HHO"), STATUS_PASS,
                   "{'molecules':1,'rules':{'race':'ok'}}");
    expect_verdict(JUDGE(path, "--arrivals", "HHO", "--free"), STATUS_PASS, "{'molecules':1}");
    free(path);
}

/* The hydrogens hold the lock nearly always, and in step with the oxygen's tries. */
static void a_narrow_way_out_is_not_taken_for_a_hang(void **state)
{
    char *path = write_solution(state, "pthread_mutex_t m; volatile int go, noise;\n"
                                       "void hydrogen(void) {\n"
                                       "    for (int done = 0; !done;) {\n"
                                       "        pthread_mutex_lock(&m);\n"
                                       "        for (int i = 0; i < 9; i++) done = go;\n"
                                       "        pthread_mutex_unlock(&m);\n"
                                       "    }\n"
                                       "    releaseHydrogen();\n"
                                       "}\n"
                                       "void oxygen(void) {\n"
                                       "    while (pthread_mutex_trylock(&m))\n"
                                       "        for (int i = 0; i < 10; i++) (void)noise;\n"
                                       "    go = 1;\n"
                                       "    pthread_mutex_unlock(&m);\n"
                                       "    releaseOxygen();\n"
                                       "}\n");
    const char *const seeds[] = { "1", "2", "3" };
    for (size_t i = 0; i < ARRAY_LEN(seeds); i++)
        expect_verdict(JUDGE(path, "--arrivals", "HHO", "--seed", seeds[i]), STATUS_PASS,
                       "{'molecules':1,'rules':{'progress':'ok'}}");
    free(path);
}

static void pollers_come_to_rest_and_never_stop_the_clock(void **state)
{
    (void)state;
    static const char passes[] = "{'molecules':2,'leftover':{'H':1},"
                                 "'rules':{'spin':'broken','progress':'ok','race':'ok'}}";
    expect_verdict(JUDGE(SAMPLE("warn_polling"), "--arrivals", "HHHHHOO"), STATUS_PASS, passes);
    expect_verdict(JUDGE_ON("{arrivals: HHHHHOO, delays: {step: 0}}", SAMPLE("warn_polling")),
                   STATUS_PASS, passes);
    expect_verdict(JUDGE_ON("{arrivals: [{atoms: H, repeat: 66}, {atoms: O, repeat: 2}],"
                            " delays: {arrival: 0}, wakeup: lifo}",
                            SAMPLE("warn_polling")),
                   STATUS_PASS, "{'molecules':2,'leftover':{'H':62}}");
}

static void a_loop_with_no_way_out_breaks_progress(void **state)
{
    char *path = write_solution(state, PREAMBLE PLAIN_SET_UP
                                "void hydrogen(H2O *w) { while (!w->n) {} releaseHydrogen(); }\n");
    expect_verdict(JUDGE(path, "--arrivals", "HHO"), STATUS_BROKEN,
                   "{'rules':{'progress':'broken','spin':'broken','crash':'ok'}}");
    free(path);
}

static void a_loop_that_never_repeats_is_inconclusive(void **state)
{
    char *path =
        write_solution(state, PREAMBLE PLAIN_SET_UP "void hydrogen(H2O *w) { for (;;) w->n++; }\n");
    const struct outcome outcome = JUDGE(path, "--arrivals", "H");
    assert_matches(outcome.err, "never repeat.* line 4");
    expect_verdict(outcome, STATUS_INCONCLUSIVE,
                   "{'rules':{'progress':'unchecked','spin':'unchecked'}}");
    free(path);
}

static void what_a_search_saves_replays_to_the_same_failure(void **state)
{
    static const struct {
        const char *path, *verdict;
    } cases[] = {
        { SAMPLE("bug_unlocked_counter"), "{'rules':{'race':'broken'}}" },
        { SAMPLE("crash_stack_overflow"), "{'rules':{'crash':'broken'}}" },
        { SAMPLE("warn_polling"), "{'rules':{'spin':'broken'}}" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *saved = test_format("%s/%zu.yaml", (const char *)*state, i);
        expect_verdict(RUN("verify", cases[i].path, "--molecules", "2", "--require", "spin",
                           "--json", "--save", saved),
                       STATUS_BROKEN, cases[i].verdict);
        expect_verdict(JUDGE(cases[i].path, saved), STATUS_BROKEN, cases[i].verdict);
        free(saved);
    }
}

static void a_function_with_a_cold_path_runs_free(void **state)
{
    char *path = write_solution(state, PREAMBLE PLAIN_SET_UP
                                "__attribute__((cold)) void complain(void) { puts(\"?\"); }\n"
                                "void hydrogen(H2O *w) { if (w->n) complain();\n"
                                "    releaseHydrogen(); }\n");
    expect_verdict(JUDGE(path, "--arrivals", "HHO", "--free"), STATUS_PASS, "{'molecules':1}");
    free(path);
}

static void a_foreign_unlock_is_one_warning(void **state)
{
    (void)state;
    const struct outcome outcome = RUN("run", "--json", "--strategy", SAMPLE("warn_foreign_unlock"),
                                       "--arrivals", "HHOHHOHHO");
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "\"warnings\":\\[\"line [0-9]+: a mutex is unlocked[^\"]*\"\\]");
    expect_events(outcome, "{'event':'warning'}", 1);
}

static void a_timed_wait_times_out_under_a_recursive_mutex(void **state)
{
    char *path = write_solution(
        state, "pthread_mutex_t m = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; pthread_cond_t c;\n"
               "void hydrogen(void) { releaseHydrogen(); }\n"
               "void oxygen(void) {\n"
               "    struct timespec past = { 0 };\n"
               "    pthread_mutex_lock(&m); pthread_mutex_lock(&m);\n"
               "    assert(pthread_cond_timedwait(&c, &m, &past) == ETIMEDOUT);\n"
               "    pthread_mutex_unlock(&m); pthread_mutex_unlock(&m);\n"
               "    releaseOxygen();\n"
               "}\n");
    expect_verdict(JUDGE(path, "--arrivals", "HHO"), STATUS_PASS, "{'molecules':1}");
    expect_verdict(JUDGE(path, "--arrivals", "HHO", "--free"), STATUS_PASS, "{'molecules':1}");
    free(path);
}

static void a_release_inside_a_release_is_no_crash(void **state)
{
    static const char hangs[] = "{'molecules':1,'rules':{'crash':'ok','progress':'broken'}}";
    char *path = write_solution(
        state, "sem_t go; int calls;\n"
               "void releaseOxygen(void) {}\n"
               "void releaseHydrogen(void) { if (calls++) releaseOxygen(); }\n"
               "void hydrogen(void) { sem_wait(&go); releaseHydrogen(); releaseHydrogen(); }\n"
               "void oxygen(void) { sem_post(&go); }\n");
    expect_verdict(JUDGE(path, "--arrivals", "HHO"), STATUS_BROKEN, hangs);
    expect_verdict(JUDGE(path, "--arrivals", "HHO", "--free"), STATUS_BROKEN, hangs);
    free(path);
}

static void a_file_that_does_not_compile_is_an_error(void **state)
{
    char *path = write_solution(state, PREAMBLE "void hydrogen(H2O *w) { not C }\n");
    const struct outcome outcome = JUDGE(path, "--arrivals", "HHO");
    assert_matches(outcome.err, "mine\\.c:3:");
    expect_verdict(outcome, STATUS_USAGE, "{'result':'error'}");
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_solutions_pass_with_no_false_race),
        cmocka_unit_test(a_free_run_leaves_races_unchecked),
        SCRATCH_TEST(a_race_is_found_though_the_accesses_are_far_apart),
        cmocka_unit_test(a_crash_fails_and_leaves_nothing_ok),
        SCRATCH_TEST(a_set_up_that_dies_or_hangs_is_a_crash),
        SCRATCH_TEST(a_set_up_may_join_a_thread_for_its_result),
        SCRATCH_TEST(a_narrow_way_out_is_not_taken_for_a_hang),
        cmocka_unit_test(pollers_come_to_rest_and_never_stop_the_clock),
        SCRATCH_TEST(a_loop_with_no_way_out_breaks_progress),
        SCRATCH_TEST(a_loop_that_never_repeats_is_inconclusive),
        SCRATCH_TEST(what_a_search_saves_replays_to_the_same_failure),
        cmocka_unit_test(a_foreign_unlock_is_one_warning),
        SCRATCH_TEST(a_timed_wait_times_out_under_a_recursive_mutex),
        SCRATCH_TEST(a_function_with_a_cold_path_runs_free),
        SCRATCH_TEST(a_release_inside_a_release_is_no_crash),
        SCRATCH_TEST(a_file_that_does_not_compile_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
