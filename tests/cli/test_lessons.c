/* The lessons show what they say that they show. Their endings are in test_scenarios.c. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/lines.h"
#include "support/recording.h"
#include "support/scratch.h"

enum { NOTE_COLUMNS = 76, NOTE_LINES = 2 };

struct lesson {
    const char *path;
    char *text;
    json_t *lines;
};

struct course {
    glob_t files;
    struct lesson *lessons;
    size_t count;
};

static json_t *play(const char *text)
{
    struct outcome outcome = RUN_ON(text, "run", "-", "--json");
    assert_status(outcome, STATUS_PASS);
    json_t *lines = lines_parse(outcome.out);
    outcome_free(outcome);
    return lines;
}

static int play_the_course(void **state)
{
    struct course *course = memory_new(1, sizeof *course);
    assert_int_equal(glob("scenarios/*.yaml", 0, NULL, &course->files), 0);
    course->count = course->files.gl_pathc;
    course->lessons = memory_new(course->count, sizeof *course->lessons);
    *state = course;
    for (size_t i = 0; i < course->count; i++) {
        struct lesson *lesson = &course->lessons[i];
        lesson->path = course->files.gl_pathv[i];
        lesson->text = scratch_read(".", lesson->path);
        lesson->lines = play(lesson->text);
    }
    return 0;
}

static int free_the_course(void **state)
{
    struct course *course = *state;
    for (size_t i = 0; i < course->count; i++) {
        free(course->lessons[i].text);
        json_decref(course->lessons[i].lines);
    }
    globfree(&course->files);
    free(course->lessons);
    free(course);
    return 0;
}

static bool is_named(const struct lesson *lesson, const char *name)
{
    char *pattern = test_format("/[0-9]+-%s\\.yaml$", name);
    const bool named = test_matches(lesson->path, pattern);
    free(pattern);
    return named;
}

static const json_t *lines_of(const struct course *course, const char *name)
{
    for (size_t i = 0; i < course->count; i++)
        if (is_named(&course->lessons[i], name))
            return course->lessons[i].lines;
    test_fail("there is no lesson called %s", name);
}

static bool says(const json_t *line, const char *key, const char *text)
{
    return strcmp(lines_text(line, key), text) == 0;
}

static const json_t *find_event(const json_t *lines, const char *event, const char *atom)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (says(line, "event", event) && says(line, "atom", atom))
            return line;
    }
    test_fail("%s has no %s event", atom, event);
}

static bool has_lesson(const struct course *course, const char *strategy, const char *result)
{
    for (size_t i = 0; i < course->count; i++) {
        const json_t *verdict = lines_verdict(course->lessons[i].lines);
        if (says(verdict, "subject", strategy) && says(verdict, "result", result))
            return true;
    }
    return false;
}

static void every_strategy_has_a_lesson_and_a_broken_one_fails_in_it(void **state)
{
    struct outcome list = RUN("list");
    char *rest = strstr(list.out, "\nStrategies");
    size_t broken = 0;

    assert_non_null(rest);
    strtok_r(rest, "\n", &rest);
    for (char *line; (line = strtok_r(NULL, "\n", &rest)) && line[0] == ' ';) {
        const bool flawed = strstr(line, "Broken.") != NULL;
        const char *strategy = strtok_r(line, " ", &line);
        if (!has_lesson(*state, strategy, flawed ? "fail" : "pass"))
            test_fail("no lesson shows %s %s", strategy, flawed ? "failing" : "passing");
        broken += flawed;
    }
    assert_int_equal(broken, 16);
    outcome_free(list);
}

static void every_note_is_shown(void **state)
{
    const struct course *course = *state;
    for (size_t i = 0; i < course->count; i++) {
        const struct lesson *lesson = &course->lessons[i];
        size_t written = 0;
        for (const char *at = lesson->text; (at = strstr(at, " note:")); at++)
            written++;
        const size_t shown = lines_count(lesson->lines, "{'event':'note'}");
        if (written == 0 || shown != written)
            test_fail("%s shows %zu of its %zu notes", lesson->path, shown, written);
    }
}

static bool fits_the_pane(const char *note)
{
    for (int line = 1; line < NOTE_LINES && strlen(note) > NOTE_COLUMNS; line++) {
        const char *space = memrchr(note, ' ', NOTE_COLUMNS + 1);
        if (space)
            note = space + 1;
    }
    return strlen(note) <= NOTE_COLUMNS;
}

static void every_note_fits_two_lines(void **state)
{
    const struct course *course = *state;
    for (size_t i = 0; i < course->count; i++)
        for (size_t k = 0; k < json_array_size(course->lessons[i].lines); k++) {
            const json_t *line = json_array_get(course->lessons[i].lines, k);
            if (says(line, "event", "note") && !fits_the_pane(lines_text(line, "text")))
                test_fail("%s: too long: %s", course->lessons[i].path, lines_text(line, "text"));
        }
}

static void every_lesson_opens_on_a_note_waits_at_each_and_ends_on_one_sentence(void **state)
{
    const struct course *course = *state;
    for (size_t i = 0; i < course->count; i++) {
        const struct lesson *lesson = &course->lessons[i];
        print_message("%s\n", lesson->path);
        struct scenario *scenario = recording_scenario(lesson->text);
        for (size_t k = 0; k < scenario->note_count; k++)
            assert_true(scenario->notes[k].pause);
        for (size_t k = 0; k < scenario->batch_count; k++)
            assert_null(scenario->batches[k].note);
        assert_true(lines_count(lesson->lines, "{'event':'note','step':0}") > 0);

        /* They come in the order written, and the last at the lesson's last step. */
        size_t shown = 0;
        json_int_t noted = 0, moved = 0;
        for (size_t k = 0; k < json_array_size(lesson->lines); k++) {
            const json_t *line = json_array_get(lesson->lines, k);
            const json_int_t step = json_integer_value(json_object_get(line, "step"));
            if (says(line, "event", "note")) {
                assert_string_equal(lines_text(line, "text"), scenario->notes[shown++].text);
                noted = step;
            } else if (says(line, "event", "rest")) {
                moved = step;
            }
        }
        assert_int_equal(noted, moved);
        assert_matches(scenario->notes[shown - 1].text, "^[^.?]{20,75}\\.$");
        scenario_free(scenario);
    }
}

static void a_released_lesson_opens_by_its_old_file_name(void **state)
{
    (void)state;
    glob_t files;
    assert_int_equal(glob("tests/release/scenarios/[0-9]*.yaml", 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 38);
    for (size_t i = 0; i < files.gl_pathc; i++)
        expect_verdict(RUN("run", strrchr(files.gl_pathv[i], '/') + 1, "--json", "--quiet"),
                       STATUS_PASS, "{'expected':true}");
    globfree(&files);
}

/* Puts two more digits in front of each time that follows `key`. Frees `text`. */
static char *lengthen(char *text, const char *key)
{
    size_t done = 0;
    for (const char *at; (at = strstr(text + done, key));) {
        done = (size_t)(at - text) + strlen(key);
        char *longer = test_format("%.*s99%s", (int)done, text, text + done);
        free(text);
        text = longer;
    }
    return text;
}

/* Long gaps let the threads come to rest between arrivals, as the `n` key does. */
static char *with_long_gaps(const char *text)
{
    const char *delays = test_matches(text, "^delays:") ? "" : "delays: {arrival: 1s}\n";
    return lengthen(lengthen(test_format("%s%s", text, delays), "arrival: "), "after: ");
}

static void assert_same_steps(const char *path, const json_t *played, const json_t *stepped)
{
    for (size_t i = 0; i < json_array_size(played); i++) {
        const json_t *a = json_array_get(played, i), *b = json_array_get(stepped, i);
        if (!says(b, "event", lines_text(a, "event")) || !says(b, "atom", lines_text(a, "atom")))
            test_fail("%s takes another course at event %zu", path, i + 1);
    }
}

static void a_lesson_is_the_same_one_arrival_at_a_time(void **state)
{
    const struct course *course = *state;
    for (size_t i = 0; i < course->count; i++) {
        const struct lesson *lesson = &course->lessons[i];
        char *text = with_long_gaps(lesson->text);
        json_t *stepped = play(text);
        if (!is_named(lesson, "crowd")) /* whose point is that arrivals outrun the threads */
            assert_same_steps(lesson->path, lesson->lines, stepped);
        json_decref(stepped);
        free(text);
    }
}

static void the_atom_that_starves_under_lifo_is_served_by_fifo(void **state)
{
    const json_t *starved = find_event(lines_of(*state, "starvation"), "cancel", "H3");
    const json_t *fair = lines_of(*state, "first-come");

    assert_has(starved, "{'overtaken':18}");
    assert_in_range(json_integer_value(json_object_get(starved, "waited_ms")), 21500, 22500);
    assert_in_range(
        json_integer_value(json_object_get(find_event(fair, "bond-begin", "H3"), "waited_ms")), 1,
        5000);
    assert_int_equal(lines_count(fair, "{'event':'bond-begin','overtaken':0}"), 30);
    assert_has(lines_verdict(fair), "{'rules':{'order':'ok'}}");
}

static void shutdown_finishes_the_molecule_that_has_begun_and_no_other(void **state)
{
    const json_t *lines = lines_of(*state, "shutdown");

    assert_int_equal(lines_count(lines, "{'event':'arrive'}"), 6);
    assert_int_equal(lines_count(lines, "{'event':'bond-end'}"), 3);
    for (const char *const *atom = LIST("H3", "H4", "O2"); *atom; atom++)
        find_event(lines, "cancel", *atom);
}

static void the_sibling_problems_lead_once_a_group(void **state)
{
    static const struct {
        const char *name;
        int size;
    } siblings[] = { { "shared-ride", 4 }, { "river-crossing", 4 }, { "roller-coaster", 5 } };

    for (size_t i = 0; i < ARRAY_LEN(siblings); i++) {
        const json_t *lines = lines_of(*state, siblings[i].name);
        int begun = 0, ended = 0, led = 0;
        for (size_t k = 0; k < json_array_size(lines); k++) {
            const json_t *line = json_array_get(lines, k);
            begun += says(line, "event", "bond-begin");
            ended += says(line, "event", "bond-end");
            if (says(line, "event", "lead")) {
                led++;
                assert_int_equal(begun, led * siblings[i].size);
                assert_int_equal(ended, begun);
            }
        }
        assert_int_equal(led, 2);
        assert_has(lines_verdict(lines), "{'molecules':2,'rules':{'leader':'ok'}}");
    }
    assert_int_equal(
        lines_count(lines_of(*state, "roller-coaster"), "{'event':'lead','element':'C'}"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_has_a_lesson_and_a_broken_one_fails_in_it),
        cmocka_unit_test(every_note_is_shown),
        cmocka_unit_test(every_note_fits_two_lines),
        cmocka_unit_test(every_lesson_opens_on_a_note_waits_at_each_and_ends_on_one_sentence),
        cmocka_unit_test(a_released_lesson_opens_by_its_old_file_name),
        cmocka_unit_test(a_lesson_is_the_same_one_arrival_at_a_time),
        cmocka_unit_test(the_atom_that_starves_under_lifo_is_served_by_fifo),
        cmocka_unit_test(shutdown_finishes_the_molecule_that_has_begun_and_no_other),
        cmocka_unit_test(the_sibling_problems_lead_once_a_group),
    };

    return cmocka_run_group_tests(tests, play_the_course, free_the_course);
}
