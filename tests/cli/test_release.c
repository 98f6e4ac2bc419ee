/* What worked with the release still does. tests/release/README.md describes the fixtures. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/lines.h"
#include "support/process.h"
#include "support/scratch.h"

static const char fixtures[] = "tests/release";

static bool is_one_of(const char *key, const char *const *keys)
{
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys != NULL;
}

/* Whether the released value of `key` may change, so long as its type does not. */
static bool may_vary(const json_t *released, const char *key)
{
    if (strcmp(key, "text") == 0) /* a note's is the scenario's own */
        return strcmp(lines_text(released, "event"), "note") != 0;
    if (strcmp(key, "object") == 0) /* what has no name is described */
        return strchr(lines_text(released, key), ' ') != NULL;
    return is_one_of(
        key, LIST("causes", "warnings", "error", "reason", "stopped", "states", "schedule"));
}

static bool same_type(const json_t *released, const json_t *now)
{
    return now && (json_typeof(released) == json_typeof(now) ||
                   (json_is_boolean(released) && json_is_boolean(now)));
}

/* An array whose length may vary has items like the released first one. */
static bool keeps_types(json_t *released, const json_t *now)
{
    const char *key;
    json_t *value;
    if (!same_type(released, now))
        return false;
    json_object_foreach(released, key, value)
    {
        if (!keeps_types(value, json_object_get(now, key)))
            return false;
    }
    for (size_t i = 0; json_array_size(released) > 0 && i < json_array_size(now); i++)
        if (!keeps_types(json_array_get(released, 0), json_array_get(now, i)))
            return false;
    return true;
}

/* Whether an added member would be a different result, not a new key. */
static bool has_fixed_size(const json_t *released, const char *key)
{
    if (strcmp(key, "schedule") == 0)
        return json_is_true(json_object_get(released, "shortest"));
    return is_one_of(key, LIST("leftover", "causes", "fails_at", "warnings"));
}

static size_t size_of(const json_t *value)
{
    return json_is_array(value) ? json_array_size(value) : json_object_size(value);
}

/* The first released key that `now` has lost or changed, or NULL. */
static const char *changed_key(json_t *released, const json_t *now, bool measured)
{
    const char *key;
    json_t *was;
    json_object_foreach(released, key, was)
    {
        const json_t *is = json_object_get(now, key);
        if (!same_type(was, is) || (has_fixed_size(released, key) && size_of(was) != size_of(is)))
            return key;
        if (may_vary(released, key) || (measured && !json_is_string(was))) {
            if (!keeps_types(was, is))
                return key;
        } else if (json_is_object(was) ? changed_key(was, is, false) != NULL
                                       : !json_equal(was, is)) {
            return key;
        }
    }
    return NULL;
}

static json_t *read_lines(const char *name)
{
    char *text = scratch_read(fixtures, name);
    json_t *lines = lines_parse(text);
    free(text);
    return lines;
}

/* The one wrong result among the fixtures: the release compiled this file without the second read
 * of its counter, and so missed that `boundary` breaks. */
static void correct(json_t *released)
{
    if (strcmp(lines_text(released, "subject"), "solutions/bug_unlocked_counter.c") != 0 ||
        !json_object_get(released, "fails_at"))
        return;
    json_object_set_new(json_object_get(released, "rules"), "boundary", json_string("broken"));
    json_object_set_new(json_object_get(released, "causes"), "boundary", json_string(""));
    json_object_set_new(json_object_get(released, "fails_at"), "boundary", json_integer(2));
}

static void check_output(const char *name, const char *printed, bool measured)
{
    json_t *released = read_lines(name), *now = lines_parse(printed);
    for (size_t i = 0; i < json_array_size(released) && i < json_array_size(now); i++) {
        json_t *was = json_array_get(released, i), *is = json_array_get(now, i);
        correct(was);
        const char *key = changed_key(was, is, measured);
        if (key)
            test_fail("%s/%s:%zu: \"%s\" has changed\nwas %s\nnow %s", fixtures, name, i + 1, key,
                      json_dumps(was, JSON_COMPACT), json_dumps(is, JSON_COMPACT));
    }
    if (json_array_size(now) != json_array_size(released))
        test_fail("%s/%s has %zu lines, but %zu were printed", fixtures, name,
                  json_array_size(released), json_array_size(now));
    json_decref(released);
    json_decref(now);
}

static char *expand(const char *argument, const char *scratch)
{
    const char *mark = strstr(argument, "SCRATCH");
    if (!mark)
        return test_format("%s", argument);
    return test_format("%.*s%s%s", (int)(mark - argument), argument, scratch,
                       mark + strlen("SCRATCH"));
}

static void replay(const json_t *released, const char *scratch)
{
    const json_t *words = json_object_get(released, "arguments");
    char *arguments[32] = { NULL };
    assert_true(json_array_size(words) < sizeof arguments / sizeof *arguments);
    for (size_t i = 0; i < json_array_size(words); i++)
        arguments[i] = expand(json_string_value(json_array_get(words, i)), scratch);

    const struct outcome outcome =
        command_run((struct command){ .arguments = (const char *const *)arguments,
                                      .input = lines_text(released, "input"),
                                      .folder = fixtures });
    if (outcome.status != json_integer_value(json_object_get(released, "status")))
        test_fail("%s\nnow exits %d:\n%s", json_dumps(released, JSON_COMPACT), outcome.status,
                  outcome.err);
    if (*lines_text(released, "output"))
        check_output(lines_text(released, "output"), outcome.out,
                     json_is_true(json_object_get(released, "measured")));
    if (*lines_text(released, "writes")) {
        char *written = scratch_read(scratch, lines_text(released, "writes"));
        assert_matches(written, ".");
        free(written);
    }
    outcome_free(outcome);
    for (char **argument = arguments; *argument; argument++)
        free(*argument);
}

static void replay_cases(bool compiled, const char *scratch)
{
    json_t *cases = read_lines("cases.jsonl");
    size_t replayed = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *released = json_array_get(cases, i);
        if (json_is_true(json_object_get(released, "compiled")) == compiled) {
            replay(released, scratch);
            replayed++;
        }
    }
    assert_true(replayed > 0);
    json_decref(cases);
}

static int status_of(const char *const *command)
{
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0)
        process_become(command, NULL, fixtures);
    return process_wait(child);
}

static void commands_give_the_released_results(void **state)
{
    replay_cases(false, *state);
}

static void files_take_the_released_steps_under_the_same_compiler(void **state)
{
    if (status_of(LIST("sh", "-c",
                       "echo \"$(cc --version | head -n 1) $(cc -dumpmachine)\" | "
                       "cmp -s - compiler.txt")) != 0)
        skip();
    replay_cases(true, *state);
}

/* Each name is in `listed`, and `run` takes it after `option`. */
static void check_names(const json_t *names, const char *option, const char *listed)
{
    assert_true(json_array_size(names) > 0);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        char *pattern = test_format("^ *%s( |$)", name);
        assert_matches(listed, pattern);
        free(pattern);

        const struct outcome outcome =
            RUN("run", "--quiet", "--molecule=H2O", "--arrivals=HHO", option, name);
        if (outcome.status != STATUS_BROKEN)
            assert_status(outcome, STATUS_PASS);
        outcome_free(outcome);
    }
}

static void lessons_and_strategies_keep_their_names(void **state)
{
    (void)state;
    json_t *names = json_load_file("tests/release/names.json", 0, NULL);
    const struct outcome list = RUN("list");
    assert_status(list, STATUS_PASS);
    check_names(json_object_get(names, "lessons"), "--", list.out);
    check_names(json_object_get(names, "strategies"), "--strategy", list.out);
    outcome_free(list);
    json_decref(names);
}

/* The Makefile links the client, since it knows the flags that the library was built with. */
static void a_client_of_the_released_header_works(void **state)
{
    (void)state;
    const char *h2oviz = process_h2oviz();
    char *client = test_format("%.*s/release-client", (int)(strrchr(h2oviz, '/') - h2oviz), h2oviz);
    assert_int_equal(status_of(LIST(client)), 0);
    free(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(commands_give_the_released_results),
        SCRATCH_TEST(files_take_the_released_steps_under_the_same_compiler),
        cmocka_unit_test(lessons_and_strategies_keep_their_names),
        cmocka_unit_test(a_client_of_the_released_header_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
