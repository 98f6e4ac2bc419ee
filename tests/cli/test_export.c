/* h2oviz export, with no terminal and no UTF-8 locale. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/scratch.h"

static struct outcome run_export(const char *folder, const char *name, const char *const *arguments)
{
    char *path = test_format("%s/%s", folder, name);
    const char **all = test_join(LIST("export", "-o", path), arguments, NULL);
    const struct outcome outcome = command_run((struct command){
        .arguments = all, .environment = LIST("TERM=", "LC_ALL=C", "COLUMNS=20", "LINES=5") });
    free((void *)all);
    free(path);
    return outcome;
}

static char *exported(const char *folder, const char *name, const char *const *arguments)
{
    const struct outcome outcome = run_export(folder, name, arguments);
    assert_status(outcome, STATUS_PASS);
    outcome_free(outcome);
    return scratch_read(folder, name);
}

static void a_slide_marks_what_went_wrong(void **state)
{
    char *svg = exported(*state, "a.SVG", LIST("early-reset"));
    assert_matches(svg, ">fail<");
    assert_matches(svg, ">#1 OOH ✗ malformed<");
    assert_matches(svg, "fill=\"url\\(#overlap\\)\"");
    assert_matches(svg, "✗ boundary<");
    free(svg);

    svg = exported(*state, "a.SVG", LIST("--arrivals", "HHHO", "--strategy", "worker"));
    assert_matches(svg, ">pass<");
    assert_matches(svg, ">T1<");
    assert_matches(svg, ">left over<");
    assert_no_match(svg, "url\\(#overlap\\)");
    free(svg);
}

static void text_stays_text(void **state)
{
    scratch_write(*state, "in.yaml",
                  "{name: \"<b> & \\e\\uFFFF\", labels: {group: <i>}, arrivals: HHO, "
                  "delays: {arrival: 0, step: 0, bond: 0}}");
    char *path = test_format("%s/in.yaml", (char *)*state);
    char *svg = exported(*state, "a.svg", LIST(path));
    assert_matches(svg, "<title>&lt;b&gt; &amp; \\?\\?</title>");
    assert_no_match(svg, "<[bi]>");
    free(svg);
    free(path);
}

static void a_users_file_and_free_threads_export_too(void **state)
{
    char *svg = exported(
        *state, "a.svg",
        LIST("--arrivals", "HHO", "--strategy", "tests/solutions/crash_assert.c", "--repeat", "3"));
    assert_matches(svg, "crash_assert\\.c");
    assert_matches(svg, "✗ crash<");
    free(svg);

    scratch_write(*state, "in.yaml", "{arrivals: HHOH, delays: {arrival: 1, step: 0, bond: 1}}");
    char *path = test_format("%s/in.yaml", (char *)*state);
    svg = exported(*state, "a.svg", LIST(path, "--free"));
    assert_matches(svg, ">1 molecule in this run<");
    free(svg);
    free(path);
}

/* Returns its length in seconds, and the longest that any picture stands. */
static double check_cast(char *cast, double *longest)
{
    char *rest = NULL;
    json_t *header = json_loads(strtok_r(cast, "\n", &rest), 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(header, "version")), 2);
    assert_int_equal(json_integer_value(json_object_get(header, "width")), 80);
    json_decref(header);
    double last = *longest = 0;
    for (const char *line; (line = strtok_r(NULL, "\n", &rest));) {
        json_t *event = json_loads(line, 0, NULL);
        double when = -1;
        const char *kind = "", *bytes = "";
        assert_int_equal(json_unpack(event, "[Fss!]", &when, &kind, &bytes), 0);
        assert_string_equal(kind, "o");
        assert_true(when >= last);
        *longest = when - last > *longest ? when - last : *longest;
        last = when;
        json_decref(event);
    }
    free(cast);
    return last;
}

static void a_recording_dwells_and_keeps_to_its_speed(void **state)
{
    double longest;
    char *cast = exported(*state, "a.cast", LIST("overlap"));
    assert_matches(cast, "╭");
    const double usual = check_cast(cast, &longest);
    assert_true(longest > 8); /* no step of this lesson takes over 3 s */

    cast = exported(*state, "a.cast", LIST("overlap", "--speed", "4", "--ascii"));
    assert_no_match(cast, "[^ -~\n]");
    assert_float_equal(check_cast(cast, &longest), usual / 4, 0.01);
}

static void a_handout_has_a_frame_per_arrival(void **state)
{
    char *text = exported(*state, "a.txt", LIST("--arrivals", "HHO", "--ascii"));
    assert_matches(text, "^After arrival 1 of 3$");
    assert_matches(text, "^After arrival 3 of 3$");
    assert_matches(text, "^. Arrivals HHO .{65}$");
    assert_no_match(text, "[^ -~\n]");
    assert_true(strstr(text, "H2 arrives") > strstr(text, "After arrival 2"));
    assert_true(strstr(text, "made 1") > strstr(text, "After arrival 3"));
    free(text);
}

static void a_handout_keeps_its_answers_for_the_key(void **state)
{
    scratch_write(*state, "in.yaml",
                  "arrivals: HHO\nnotes:\n"
                  "  - {when: start, ask: First?, choices: [Ada, Béa], answer: 2, note: Alpha}\n"
                  "  - {when: start, note: Plain}\n"
                  "  - {when: H1 wait, ask: Second?, note: Bravo}\n");
    char *path = test_format("%s/in.yaml", (char *)*state);
    char *text = exported(*state, "a.txt", LIST(path, "--ascii"));
    char *key = strstr(text, "\f\nAnswer key\n");
    assert_non_null(key);
    assert_string_equal(key, "\f\nAnswer key\n\n"
                             "1.   First?\n     The answer is [2] Bea\n     Alpha\n\n"
                             "2.   Second?\n     Bravo\n");
    *key = '\0';
    assert_matches(text, "\\[1\\] Ada +\\[2\\] Bea(.|\n)*^Question 1: (.|\n)*Plain");
    assert_matches(text, "Second\\?(.|\n)*^Question 2: ");
    assert_no_match(text, "Alpha|Bravo|answer is|\\(Bea\\)|Question 3");
    free(text);
    free(path);
}

static void every_format_keeps_every_note(void **state)
{
    char *yaml = test_format("arrivals: [{atoms: HHO, note: Alpha}, {atoms: H}]\n"
                             "delays: {arrival: 0, step: 0, bond: 0}\n"
                             "notes:\n"
                             "  - {when: H1 wait, note: Bravo, pause: true}\n"
                             "  - {when: H1 wait, note: CHARLIE}\n"
                             "  - {when: 1, note: 0123456789}\n"
                             "  - {when: bond-begin, note: '%0700d Delta'}\n"
                             "  - {when: H3 cancel, note: Echo}\n",
                             0);
    scratch_write(*state, "in.yaml", yaml);
    char *path = test_format("%s/in.yaml", (char *)*state);
    for (const char *const *name = LIST("a.txt", "a.cast", "a.svg", "a.html"); *name; name++) {
        char *text = exported(*state, *name, LIST(path, "--speed", "256"));
        for (const char *const *word =
                 LIST("Alpha", "Bravo", "CHARLIE", "0123456789", "Delta", "Echo");
             *word; word++)
            assert_matches(text, *word);
        free(text);
    }
    free(path);
    free(yaml);
}

static void no_export_names_a_key_of_the_screen(void **state)
{
    scratch_write(*state, "in.yaml",
                  "description: Press h to begin.\n"
                  "arrivals: HHO\n"
                  "notes:\n"
                  "  - {when: start, note: Press t.}\n"
                  "  - {when: 1, note: 'Before. Press . or ? to go, at 0.5 s. Pressure after.'}\n");
    char *path = test_format("%s/in.yaml", (char *)*state);
    for (const char *const *name = LIST("a.txt", "a.html", "a.svg"); *name; name++) {
        char *file = exported(*state, *name, LIST(path));
        assert_matches(file, "Before\\. Pressure after\\.");
        assert_no_match(file, "Press [ht.]");
        free(file);
    }
    free(path);
}

static void a_challenge_by_path_has_its_c_file(void **state)
{
    char *handout = exported(*state, "a.txt", LIST("scenarios/challenges/19-textbook.yaml"));
    assert_matches(handout, "textbook\\.c");
    free(handout);
}

static void refusals_leave_the_old_file(void **state)
{
    const struct {
        const char *name, *repeat, *speed;
        int status;
        const char *message;
    } cases[] = {
        { "a.png", "1", "1", STATUS_USAGE, "\\.svg.*\\.cast.*\\.txt" },
        { "a.svg", "forever", "1", STATUS_USAGE, "never ends.*--limit" },
        { "a.svg", "43", "1", STATUS_INCONCLUSIVE, "128 threads" },
        { "a.txt", "167", "1", STATUS_INCONCLUSIVE, "500 arrivals" },
        { "a.cast", "9", "0.01", STATUS_INCONCLUSIVE, "30 minutes" },
        { "a.cast", "1000000", "1", STATUS_INCONCLUSIVE, "20,000 steps" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        scratch_write(*state, cases[i].name, "old");
        const struct outcome outcome = run_export(
            *state, cases[i].name,
            LIST("--arrivals", "HHO", "--repeat", cases[i].repeat, "--speed", cases[i].speed));
        assert_status(outcome, cases[i].status);
        assert_matches(outcome.err, cases[i].message);
        outcome_free(outcome);
        char *kept = scratch_read(*state, cases[i].name);
        assert_string_equal(kept, "old");
        free(kept);
    }
    free(exported(*state, "a.svg",
                  LIST("--arrivals", "HHO", "--repeat", "forever", "--limit", "6")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_slide_marks_what_went_wrong),
        SCRATCH_TEST(text_stays_text),
        SCRATCH_TEST(a_users_file_and_free_threads_export_too),
        SCRATCH_TEST(a_recording_dwells_and_keeps_to_its_speed),
        SCRATCH_TEST(a_handout_has_a_frame_per_arrival),
        SCRATCH_TEST(a_handout_keeps_its_answers_for_the_key),
        SCRATCH_TEST(every_format_keeps_every_note),
        SCRATCH_TEST(no_export_names_a_key_of_the_screen),
        SCRATCH_TEST(a_challenge_by_path_has_its_c_file),
        SCRATCH_TEST(refusals_leave_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
