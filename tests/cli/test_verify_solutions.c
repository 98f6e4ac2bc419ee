/* h2oviz verify on users' files. Each sample in tests/solutions has a line that gives its verdict:
 *
 *     expect: RESULT; broken: RULE, ...; ok: RULE, ...; from: N; molecules: N; says: PATTERN
 *
 * All but the result may be left out. For a pass, `broken` is every rule that breaks. `from` is the
 * fewest molecules that fail. The sample is searched to `molecules`, or else to `from`, or to 2. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/command.h"
#include "support/lines.h"
#include "support/scratch.h"

#define SAMPLE(name) ("tests/solutions/" name ".c")

enum { MOST_SAMPLES = 150 };

struct field {
    char text[100];
};

/* Empty if the sample does not give it. */
static struct field expected(const char *path, const char *key)
{
    struct field field = { "" };
    char *source = scratch_read(".", path), *label = test_format(" %s: ", key);
    char *line = strstr(source, "/* expect: ");
    if (!line)
        test_fail("%s has no expect line", path);
    *strstr(line, " */") = '\0';
    const char *value = strstr(line, label);
    if (value) {
        value += strlen(label);
        snprintf(field.text, sizeof field.text, "%.*s", (int)strcspn(value, ";"), value);
    }
    free(label);
    free(source);
    return field;
}

static long number_in(const char *path, const char *key)
{
    return strtol(expected(path, key).text, NULL, 10);
}

static long bound_of(const char *path)
{
    const long molecules = number_in(path, "molecules"), from = number_in(path, "from");
    return molecules ? molecules : from ? from : 2;
}

/* Whether its verdict needs a check that is made only on x86-64, and says that it was not made. */
static bool is_beyond_this_processor(const char *path, const json_t *verdict)
{
    const char *why = lines_text(json_object_get(verdict, "unchecked_because"), "crash");
    if (!strstr(why, "only on x86-64"))
        return false;
    if (test_matches(path, "/ok_(struct_by_value|static_local)\\."))
        return strcmp(lines_text(verdict, "result"), "fail") != 0;
    return test_matches(path, "/(bug_dead_frame|bug_unset_local|crash_unset_condition)\\.");
}

/* What the verdict gets wrong, or NULL. */
static const char *mismatch(const char *path, const json_t *verdict, const char *printed)
{
    const char *result = lines_text(verdict, "result");
    if (strcmp(lines_text(verdict, "subject"), path) != 0)
        return "subject";
    if (is_beyond_this_processor(path, verdict))
        return NULL;
    if (strcmp(result, expected(path, "expect").text) != 0)
        return "result";
    const bool passed = strcmp(result, "pass") == 0;
    const struct field broken = expected(path, "broken"), ok = expected(path, "ok");
    const char *rule;
    json_t *state, *rules = json_object_get(verdict, "rules");
    if (json_object_size(rules) == 0 && strcmp(result, "error") != 0)
        return "rules";
    json_object_foreach(rules, rule, state)
    {
        const bool is_broken = strcmp(json_string_value(state), "broken") == 0;
        if (strstr(broken.text, rule) ? !is_broken : is_broken && passed)
            return rule;
        if (strstr(ok.text, rule) && strcmp(json_string_value(state), "ok") != 0)
            return rule;
    }
    json_int_t first = 0;
    json_object_foreach(json_object_get(verdict, "fails_at"), rule, state)
    {
        const bool advisory = strstr("quorum own-release order spin", rule) != NULL;
        if (!advisory && (!first || json_integer_value(state) < first))
            first = json_integer_value(state);
    }
    if (first != number_in(path, "from"))
        return "from";
    return test_matches(printed, expected(path, "says").text) ? NULL : "says";
}

/* Grade together the samples that have this bound. Returns how many there were. */
static size_t grade(const glob_t *samples, long bound)
{
    const char *paths[MOST_SAMPLES + 1] = { NULL };
    size_t count = 0, wrong = 0;
    for (size_t i = 0; i < samples->gl_pathc; i++)
        if (bound_of(samples->gl_pathv[i]) == bound)
            paths[count++] = samples->gl_pathv[i];
    if (count == 0)
        return 0;
    char *molecules = test_format("--molecules=%ld", bound);
    const char **arguments = test_join(LIST("verify", "--json", molecules), paths, NULL);
    const struct outcome outcome = command_run((struct command){ .arguments = arguments });
    assert_null(strchr(outcome.out, '\033'));
    assert_null(strchr(outcome.err, '\033'));
    json_t *lines = lines_parse(outcome.out);
    assert_int_equal(json_array_size(lines), count);
    for (size_t i = 0; i < count; i++) {
        /* The file's name must not stand in for what the verdict says. */
        json_t *verdict = json_array_get(lines, i);
        char *printed = json_dumps(verdict, JSON_COMPACT);
        for (char *name; (name = strstr(printed, strrchr(paths[i], '/') + 1));)
            memset(name, '_', strcspn(name, "."));
        const char *fault = mismatch(paths[i], verdict, printed);
        if (fault) {
            print_error("%s differs in %s: %s\n", paths[i], fault, printed);
            wrong++;
        }
        free(printed);
    }
    json_decref(lines);
    outcome_free(outcome);
    free(arguments);
    free(molecules);
    assert_int_equal(wrong, 0);
    return count;
}

static void grade_all(const char *pattern)
{
    glob_t samples;
    REQUIRE(glob(pattern, GLOB_BRACE, NULL, &samples) == 0 && samples.gl_pathc <= MOST_SAMPLES);
    size_t graded = 0;
    for (long bound = 1; bound <= 4; bound++)
        graded += grade(&samples, bound);
    assert_int_equal(graded, samples.gl_pathc);
    globfree(&samples);
}

static void every_sample_gets_its_verdict(void **state)
{
    (void)state;
    grade_all(SAMPLE("*"));
}

static void every_cpp_sample_gets_its_verdict(void **state)
{
    (void)state;
    grade_all(SEARCH_BOUND("tests/solutions/cpp/*", "tests/solutions/cpp/*_{queues,worker}.*"));
}

static void a_saved_failure_replays(void **state)
{
    static const char *const cases[][2] = {
        { SAMPLE("bug_spare_permit"), "composition" }, { SAMPLE("bug_no_predicate"), "progress" },
        { SAMPLE("bug_unlocked_counter"), "race" },    { SAMPLE("crash_assert"), "crash" },
        { "assets/template.c", "composition" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *saved = test_format("%s/%zu.yaml", (char *)*state, i);
        char *broken = test_format("broken +%s", cases[i][1]);
        assert_outcome(RUN("verify", cases[i][0], "--molecules", "2", "--save", saved),
                       STATUS_BROKEN, cases[i][1]);
        assert_outcome(RUN("run", saved, "--strategy", cases[i][0], "--quiet"), STATUS_BROKEN,
                       broken);
        assert_outcome(RUN("run", saved), STATUS_USAGE, "--strategy");
        free(broken);
        free(saved);
    }
}

static void a_bad_file_does_not_stop_the_rest(void **state)
{
    scratch_write(*state, "typo.c", "\nvoid hydrogen(void *obj) { misspelt = 1; }\n");
    char *typo = test_format("%s/typo.c", (char *)*state);
    assert_outcome(RUN("verify", typo), STATUS_USAGE, "typo\\.c:2:[0-9]+: error: .*misspelt");
    const struct outcome outcome =
        RUN("verify", "--json", "--molecules=2", SAMPLE("bug_empty"), typo, SAMPLE("ok_barrier"));
    assert_status(outcome, STATUS_USAGE);
    json_t *lines = lines_parse(outcome.out);
    assert_has(json_array_get(lines, 0), "{'result':'fail'}");
    assert_has(json_array_get(lines, 1), "{'result':'error'}");
    assert_has(json_array_get(lines, 2), "{'result':'pass'}");
    json_decref(lines);
    outcome_free(outcome);
    free(typo);
}

static void joining_a_wild_id_is_the_files_crash(void **state)
{
    scratch_write(*state, "wild.c",
                  "void hydrogen(void) { releaseHydrogen(); }\n"
                  "void oxygen(void) { pthread_join(123456, NULL); releaseOxygen(); }\n");
    assert_outcome(
        command_run((struct command){ .arguments = LIST("verify", "wild.c"), .folder = *state }),
        STATUS_BROKEN, "segmentation fault");
}

/* Each spin ends at the call where it began, among the padding that another call has left. */
static void dead_values_in_a_spin_add_no_states(void **state)
{
    scratch_write(*state, "spins.c",
                  "atomic_int h, o, done;\n"
                  "void await(int molecule) { int spins = 0;\n"
                  "  while (done / 3 != molecule) if (spins < 2) spins++; else sched_yield(); }\n"
                  "void hydrogen(void) { await(h++ / 2); releaseHydrogen(); done++; }\n"
                  "void oxygen(void) { await(o++); releaseOxygen(); done++; }\n");
    assert_outcome(command_run((struct command){
                       .arguments = LIST("verify", "--molecules=2", "spins.c"), .folder = *state }),
                   STATUS_PASS, "\\(1?[0-9]{3} states\\)");
}

static void the_gravest_result_sets_the_status(void **state)
{
    (void)state;
    const char *good = SAMPLE("ok_monitor"), *bad = SAMPLE("bug_no_predicate");
    assert_outcome(RUN("verify", "--molecules=1", good, SAMPLE("ok_barrier")), STATUS_PASS, "pass");
    assert_outcome(RUN("verify", "--molecules=1", bad, good), STATUS_BROKEN, "pass");
    assert_outcome(RUN("verify", "--molecules=20", "--timeout=1ms", good, good),
                   STATUS_INCONCLUSIVE, "inconclusive");
    assert_outcome(RUN("verify", "--molecules=20", "--timeout=2s", good, bad), STATUS_BROKEN,
                   "inconclusive");
}

static void a_name_is_not_given_to_a_shell(void **state)
{
    const char *name = "Ann's \"h2o\" $(touch made) `touch made`; (1).c";
    char *source = scratch_read(".", SAMPLE("ok_barrier"));
    char *made = test_format("%s/made", (char *)*state);
    scratch_write(*state, name, source);
    assert_outcome(command_run((struct command){ .arguments = LIST("verify", "--molecules=1", name),
                                                 .folder = *state }),
                   STATUS_PASS, "Ann's \"h2o\" \\$\\(touch made\\)");
    assert_int_not_equal(access(made, F_OK), 0);
    free(made);
    free(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_gets_its_verdict),
        cmocka_unit_test(every_cpp_sample_gets_its_verdict),
        SCRATCH_TEST(a_saved_failure_replays),
        SCRATCH_TEST(a_bad_file_does_not_stop_the_rest),
        SCRATCH_TEST(joining_a_wild_id_is_the_files_crash),
        SCRATCH_TEST(dead_values_in_a_spin_add_no_states),
        cmocka_unit_test(the_gravest_result_sets_the_status),
        SCRATCH_TEST(a_name_is_not_given_to_a_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
