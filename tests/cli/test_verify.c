/* `verify` on the built-in strategies. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/lines.h"
#include "support/scratch.h"

/* The fewest molecules at which each rule breaks, or 0. From an independent model in SPIN, but
 * for turnstile and fifo, whose rows are their design, and the rows that give their reasons. */
static const char *const columns[] = { "composition", "boundary", "progress", "quorum" };
static const struct {
    const char *strategy;
    int fails_at[ARRAY_LEN(columns)];
} table[] = {
    { "barrier", { 0, 0, 0, 0 } },
    { "own-permit", { 0, 0, 0, 0 } },
    { "monitor", { 0, 0, 0, 0 } },
    { "turnstile", { 0, 0, 0, 0 } },
    { "baton", { 0, 0, 0, 0 } },
    { "fifo", { 0, 0, 0, 0 } },
    { "worker", { 0, 0, 0, 0 } },
    { "bond-first", { 0, 0, 0, 1 } },
    { "eager", { 0, 0, 0, 1 } },
    { "early-permit", { 2, 2, 0, 1 } },
    { "early-reset", { 2, 2, 0, 0 } },
    { "barrier-of-two", { 2, 2, 1, 1 } },
    { "barrier-per-element", { 2, 2, 0, 1 } },
    { "one-shot-hangs", { 0, 0, 3, 1 } },
    { "one-shot-mixes", { 3, 3, 0, 1 } },
    { "if-not-while", { 3, 0, 3, 1 } },
    { "lost-wakeup", { 0, 0, 2, 1 } },
    { "never-notifies", { 0, 0, 2, 1 } },
    { "no-gates", { 2, 2, 0, 2 } },
    { "no-sync", { 2, 2, 0, 1 } },
    /* In the rest a lone first atom bonds, which breaks quorum. One molecule's atoms can make no
     * wrong triple and no overlap, so those take two. */
    /* O O may take the first turns. Bonds never overlap, and each holder lets the next in. */
    { "one-permit", { 2, 0, 0, 1 } },
    { "one-lock", { 2, 0, 0, 1 } },
    /* Only one atom ever bonds, so its two partners are stuck. */
    { "never-posts", { 0, 0, 1, 1 } },
    /* O2 takes the permit that O1 gave back: straight after it, or while H1 still bonds. */
    { "gates-only", { 2, 2, 0, 1 } },
    /* Permits return a set at a time, after three bonds. O2 sleeps for one with the lock held. */
    { "held-lock", { 0, 0, 2, 1 } },
};

static const char *text_at(const json_t *object, const char *outer, const char *inner)
{
    const char *text = json_string_value(json_object_get(json_object_get(object, outer), inner));
    assert_non_null(text);
    return text;
}

/* The saved run breaks the same rule, for the same cause. */
static void expect_replay(const json_t *verdict, const char *path, int status)
{
    const char *rule = text_at(verdict, "failure", "rule");
    json_t *replayed = verdict_of(RUN("run", path, "--json", "--quiet"), status);
    assert_string_equal(text_at(replayed, "causes", rule), text_at(verdict, "causes", rule));
    json_decref(replayed);
}

static void every_cell_of_the_table_matches_and_each_failure_replays(void **state)
{
    char *path = test_format("%s/failure.yaml", (char *)*state);
    for (size_t row = 0; row < ARRAY_LEN(table); row++) {
        const int *cells = table[row].fails_at;
        const int status = cells[0] || cells[1] || cells[2] ? STATUS_BROKEN : STATUS_PASS;
        const struct outcome outcome = RUN("verify", "--strategy", table[row].strategy,
                                           "--molecules", "3", "--json", "--save", path);
        assert_no_match(outcome.out, "A replay ");
        json_t *verdict = verdict_of(outcome, status);
        assert_has(verdict, "{'molecules':3,'rules':{'once':'ok','spin':'ok','race':'unchecked'}}");
        for (size_t i = 0; i < ARRAY_LEN(columns); i++) {
            assert_string_equal(text_at(verdict, "rules", columns[i]), cells[i] ? "broken" : "ok");
            assert_int_equal(json_integer_value(
                                 json_object_get(json_object_get(verdict, "fails_at"), columns[i])),
                             cells[i]);
        }
        assert_string_equal(text_at(verdict, "rules", "own-release"),
                            strcmp(table[row].strategy, "worker") == 0 ? "broken" : "ok");
        if (json_object_get(verdict, "failure"))
            expect_replay(verdict, path, status);
        json_decref(verdict);
    }
    free(path);
}

static void it_deepens_to_four_and_states_its_assumptions(void **state)
{
    (void)state;
    const struct outcome outcome = RUN("verify");
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "^barrier: pass");
    assert_matches(outcome.out, "up to 4 molecules");
    assert_matches(outcome.out, "bounded size, sequential consistency, hashed states");
    outcome_free(outcome);
}

static void a_shortest_failure_is_told_in_words(void **state)
{
    (void)state;
    const struct outcome outcome = RUN("verify", "--strategy", "no-sync");
    assert_status(outcome, STATUS_BROKEN);
    assert_matches(outcome.out, "^A shortest schedule that breaks composition");
    assert_matches(outcome.out, "^ +4 +O. bonds");
    assert_no_match(outcome.out, "^ +5 ");
    outcome_free(outcome);
}

static void order_is_checked_when_required(void **state)
{
    char *path = test_format("%s/failure.yaml", (char *)*state);
    expect_verdict(RUN("verify", "--strategy", "fifo", "--molecules", "2", "--json"), STATUS_PASS,
                   "{'rules':{'order':'unchecked'}}");
    expect_verdict(
        RUN("verify", "--strategy", "fifo", "--molecules", "3", "--require", "order", "--json"),
        STATUS_PASS, "{'rules':{'order':'ok'},'bounds':{'order':3}}");
    json_t *verdict =
        verdict_of(RUN("verify", "--require", "order", "--json", "--save", path), STATUS_BROKEN);
    assert_has(verdict, "{'fails_at':{'order':3}}");
    expect_replay(verdict, path, STATUS_BROKEN);
    json_decref(verdict);
    free(path);
}

static void the_library_is_proved_with_a_close_racing(void **state)
{
    (void)state;
    expect_verdict(RUN("verify", "--strategy", "h2osync", "--close", "--require", "quorum,order",
                       "--molecules", SEARCH_BOUND("2", "1"), "--json"),
                   STATUS_PASS,
                   "{'rules':{'composition':'ok','boundary':'ok','progress':'ok','quorum':'ok','"
                   "order':'ok'}}");
}

static void it_honours_its_options(void **state)
{
    (void)state;
    expect_verdict(RUN("verify", "--strategy", "eager", "--require", "quorum", "--json"),
                   STATUS_BROKEN, "{'failure':{'rule':'quorum'}}");
    expect_verdict(RUN("verify", "--strategy", "if-not-while", "--molecules", "2", "--json"),
                   STATUS_PASS, "{'molecules':2,'spurious_tried':false}");
    assert_outcome(RUN("verify", "--strategy", "monitor"), STATUS_PASS,
                   "^Assumes: .*no spurious wake-ups");
    assert_outcome(RUN("verify", "--strategy", "monitor", "--spurious"), STATUS_PASS,
                   "hashed states\\.$");
    assert_outcome(RUN("verify", "--strategy", "barrier"), STATUS_PASS, "hashed states\\.$");
    const struct outcome spurious =
        RUN("verify", "--strategy", "if-not-while", "--molecules", "2", "--spurious", "--json");
    assert_matches(spurious.out, "[HO][0-9]~");
    expect_verdict(spurious, STATUS_BROKEN, "{'fails_at':{'composition':2}}");
    expect_verdict(RUN("verify", "--strategy", "no-gates", "--arrivals", "HHHO", "--json"),
                   STATUS_BROKEN, "{'rules':{'composition':'broken'}}");
    expect_verdict(RUN("verify", "--arrivals", "HHHHHO", "--json"), STATUS_PASS, "{'molecules':1}");
    expect_verdict(RUN("verify", "--molecule", "C2H6", "--json"), STATUS_PASS, "{'molecules':4}");
    expect_verdict(RUN("verify", "--strategy", "no-sync", "--molecule", "N2", "--json"),
                   STATUS_BROKEN, "{'rules':{'composition':'ok','boundary':'broken'}}");
    expect_verdict(RUN("verify", "--strategy", "fifo", "--molecule", "D4,R4,D2R2", "--molecules",
                       "2", "--json"),
                   STATUS_PASS, "{'molecules':2}");
    expect_verdict(RUN("verify", "--strategy", "fifo", "--close", "--molecules", "2", "--json"),
                   STATUS_PASS, "{'molecules':2}");
}

static void progress_is_judged_past_a_release_too_many(void **state)
{
    scratch_write(*state, "twice.c",
                  "void hydrogen(void) { releaseHydrogen(); releaseHydrogen(); }\nvoid "
                  "oxygen(void) { releaseOxygen(); }\n");
    char *path = test_format("%s/twice.c", (char *)*state);
    expect_verdict(RUN("verify", path, "--molecules", "1", "--json"), STATUS_BROKEN,
                   "{'molecules':1,'rules':{'once':'broken','crash':'ok','progress':'ok'}}");
    free(path);
}

static void a_bound_that_is_not_reached_is_no_pass(void **state)
{
    (void)state;
    expect_verdict(
        RUN("verify", "--strategy", "monitor", "--molecules", "40", "--timeout", "50ms", "--json"),
        STATUS_INCONCLUSIVE, "{'result':'inconclusive'}");
    expect_verdict(RUN("verify", "--timeout", "1us", "--json"), STATUS_INCONCLUSIVE,
                   "{'molecules':0,'rules':{'composition':'unchecked'}}");
}

static void bad_usage_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][5] = {
        { "--molecules", "0" },
        { "--timeout", "soon" },
        { "--molecules", "2", "--arrivals", "HHO" },
        { "--close" },
        { "--strategy", "barrier", "mine.c" },
        { "--molecule", "D4,R4" },
        { "--strategy", "no-sync", "--save", "/nonexistent/failure.yaml" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct outcome outcome =
            RUN("verify", cases[i][0], cases[i][1], cases[i][2], cases[i][3]);
        assert_status(outcome, STATUS_USAGE);
        assert_matches(outcome.err, "[a-z]");
        outcome_free(outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_cell_of_the_table_matches_and_each_failure_replays),
        cmocka_unit_test(it_deepens_to_four_and_states_its_assumptions),
        cmocka_unit_test(a_shortest_failure_is_told_in_words),
        SCRATCH_TEST(order_is_checked_when_required),
        cmocka_unit_test(the_library_is_proved_with_a_close_racing),
        cmocka_unit_test(it_honours_its_options),
        SCRATCH_TEST(progress_is_judged_past_a_release_too_many),
        cmocka_unit_test(a_bound_that_is_not_reached_is_no_pass),
        cmocka_unit_test(bad_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
