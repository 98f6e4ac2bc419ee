/* Every bundled scenario ends as its `expect` says, and `expect` can fail. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/lines.h"
#include "support/scratch.h"

/* scenarios/01-third-hydrogen.yaml is bundled as third-hydrogen. */
static char *lesson_name(const char *path)
{
    const char *name = strrchr(path, '/') + 1;

    name += strspn(name, "0123456789");
    name += *name == '-';
    return test_format("%.*s", (int)(strrchr(name, '.') - name), name);
}

static void assert_expected(struct outcome outcome, bool expected)
{
    assert_status(outcome, expected ? STATUS_PASS : STATUS_BROKEN);
    json_t *lines = lines_parse(outcome.out);
    assert_has(lines_verdict(lines), expected ? "{'expected':true}" : "{'expected':false}");
    json_decref(lines);
    outcome_free(outcome);
}

static void each_lesson(void (*check)(const char *path, const char *name))
{
    glob_t files;

    assert_int_equal(glob("scenarios/*.yaml", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *name = lesson_name(files.gl_pathv[i]);

        print_message("%s\n", name);
        check(files.gl_pathv[i], name);
        free(name);
    }
    globfree(&files);
}

static void check_ending(const char *path, const char *name)
{
    char *text = scratch_read(".", path);

    if (test_matches(text, "^expect:"))
        assert_expected(RUN("run", name, "--json", "--quiet"), true);
    else /* only a scenario that does not end may leave it out */
        assert_matches(text, "repeat: *forever|^arrivals: *\\[\\]");
    free(text);
}

static void every_lesson_ends_as_it_expects(void **state)
{
    (void)state;
    each_lesson(check_ending);
}

static void check_bundled_copy(const char *path, const char *name)
{
    struct outcome from_file = RUN("run", path, "--limit", "12");
    struct outcome bundled = command_run(
        (struct command){ .arguments = LIST("run", name, "--limit", "12"), .folder = "/" });

    assert_in_range(bundled.status, STATUS_PASS, STATUS_BROKEN);
    assert_status(from_file, bundled.status);
    assert_string_equal(bundled.out, from_file.out);
    outcome_free(from_file);
    outcome_free(bundled);
}

static void every_lesson_runs_from_any_folder_as_its_file_does(void **state)
{
    (void)state;
    each_lesson(check_bundled_copy);
}

static void check_listed(const char *path, const char *name)
{
    struct outcome list = RUN("list");
    char *line = test_format("^ *%s +[^ ]", name);

    (void)path;
    assert_status(list, STATUS_PASS);
    assert_matches(list.out, line);
    free(line);
    outcome_free(list);
}

static void every_lesson_is_listed_with_a_description(void **state)
{
    (void)state;
    each_lesson(check_listed);
}

static void each_key_of_expect_is_compared(void **state)
{
    static const struct {
        const char *scenario;
        bool expected;
    } cases[] = {
        { "{arrivals: HHHO, expect: {molecules: 1, leftover: H, broken: []}}", true },
        { "{arrivals: HHHO, expect: {molecules: 1}}", true },
        { "{arrivals: HHHO, expect: {molecules: 0}}", false },
        { "{arrivals: HHHO, expect: {molecules: 2}}", false },
        { "{arrivals: HHHO, expect: {leftover: O}}", false },
        { "{arrivals: HHHO, expect: {leftover: HH}}", false },
        { "{arrivals: HHHO, expect: {leftover: ''}}", false },
        { "{arrivals: HHHO, expect: {broken: [composition]}}", false },
        { "{arrivals: HHH, strategy: no-gates, expect: {broken: [composition, quorum]}, "
          "require: [quorum]}",
          true },
        { "{arrivals: HHH, strategy: no-gates, expect: {broken: [composition]}}", true },
        { "{arrivals: HHH, strategy: no-gates, expect: {broken: []}}", false },
        { "{arrivals: HHH, strategy: no-gates, expect: {broken: [once]}}", false },
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        print_message("%s\n", cases[i].scenario);
        assert_expected(RUN_ON(cases[i].scenario, "run", "-", "--json"), cases[i].expected);
    }
}

static void an_option_that_changes_the_run_sets_expect_aside(void **state)
{
    struct outcome outcome =
        RUN_ON("{arrivals: HHO, expect: {molecules: 7}}", "run", "-", "--json", "--seed", "2");
    json_t *lines = lines_parse(outcome.out);

    (void)state;
    assert_status(outcome, STATUS_PASS);
    assert_null(json_object_get(lines_verdict(lines), "expected"));
    json_decref(lines);
    outcome_free(outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lesson_ends_as_it_expects),
        cmocka_unit_test(every_lesson_runs_from_any_folder_as_its_file_does),
        cmocka_unit_test(every_lesson_is_listed_with_a_description),
        cmocka_unit_test(each_key_of_expect_is_compared),
        cmocka_unit_test(an_option_that_changes_the_run_sets_expect_aside),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
