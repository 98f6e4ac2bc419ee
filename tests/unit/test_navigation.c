/* Moving through a course by key, with no screen and a stopped clock. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "support/recording.h"
#include "support/scratch.h"
#include "ui/tui/keys.h"
#include "ui/tui/lecture.h"
#include "ui/tui/panels/completion.h"

#define PAGE_DOWN SPECIAL(KEY_NPAGE)
#define PAGE_UP SPECIAL(KEY_PPAGE)

static const char two_notes[] = "arrivals: HHO\n"
                                "notes: [{when: H2 arrive, note: First}, {when: rest, note: Last}]";

static int64_t stopped_clock(void)
{
    return 0;
}

static struct app *open_course(struct course *course)
{
    struct error error;
    struct app *app = memory_new(1, sizeof *app);
    assert_non_null(course);
    app->session =
        session_open(recording_scenario("arrivals: []"), &(struct session_options){ 0 }, &error);
    app->player = (struct player){ .session = app->session, .clock = stopped_clock, .speed = 1 };
    app->course = course;
    app->progress = progress_open(NULL);
    app->start_paused = true;
    if (!lecture_open(app, 0, &error))
        test_fail("%s", error.text);
    return app;
}

static struct app *open_folder(const char *folder)
{
    struct error error;
    return open_course(course_of_folder(folder, &error));
}

static void close_app(struct app *app)
{
    panel_close(&app->panel);
    challenge_end(app);
    session_close(app->session);
    progress_close(app->progress);
    course_free((struct course *)app->course);
    free(app);
}

/* ...and let the run get to wherever the key sends it. */
static void press(struct app *app, int key)
{
    struct error error;
    app_key(app, key);
    if (!player_finish(&app->player, &error))
        test_fail("%s", error.text);
    lecture_record(app);
}

static const char *note_on_show(const struct app *app)
{
    const struct scene_status *status = scene_status(session_scene(app->session));
    return status->note && status->note_step == status->step ? status->note : "";
}

static void page_down_alone_gives_the_bundled_course(void **state)
{
    (void)state;
    struct app *app = open_course(course_bundled());
    for (int lesson = 0; lesson < app->course->count - app->course->challenges; lesson++) {
        assert_int_equal(lecture_lesson(app), lesson);
        bool notes_ahead = true;
        for (int presses = 0; lecture_lesson(app) == lesson && !*app->view.message.text;
             presses++) {
            assert_true(presses < 40);
            notes_ahead = session_has_notes_ahead(app->session);
            press(app, PAGE_DOWN);
        }
        const struct course_lesson *left = &app->course->lessons[lesson];
        struct error error;
        struct scenario *scenario = course_load(app->course, lesson, &error);
        /* A sandbox's later notes wait for atoms that the user adds. */
        if (!lecture_finished(app, lesson) || (notes_ahead && scenario->batch_count))
            test_fail("%s was left before its end", left->origin);
        scenario_free(scenario);
    }
    /* Paging through the challenges wins none of them. */
    for (int i = 0; i < app->course->challenges; i++) {
        const int challenge = lecture_lesson(app);
        assert_true(session_is_challenge(app->session));
        press(app, PAGE_DOWN);
        assert_false(lecture_finished(app, challenge));
    }
    assert_matches(app->view.message.text, "last lesson");
    close_app(app);
}

static void the_page_keys_go_from_note_to_note_and_across_lessons(void **state)
{
    static const struct {
        int key, lesson;
        const char *note;
    } pages[] = {
        { PAGE_DOWN, 0, "First" },
        { PAGE_DOWN, 0, "Last" },
        { PAGE_DOWN, 1, "" },
        { PAGE_DOWN, 1, "First" },
        { PAGE_UP, 1, "" },
        { PAGE_UP, 0, "Last" },
        { PAGE_UP, 0, "First" },
        { PAGE_UP, 0, "" },
        { PAGE_UP, 0, "" },
        { PAGE_DOWN, 0, "First" },
        { ']', 1, "" },
        { ']', 1, "" },
        { '[', 0, "" },
        { '\n', 0, "First" },
        { '\n', 0, "Last" },
        { 'n', 0, "Last" },
        { '\n', 1, "" },
        { '[', 0, "" },
        { 'r', 0, "" },
    };
    scratch_write(*state, "1.yaml", two_notes);
    scratch_write(*state, "2.yaml", two_notes);
    struct app *app = open_folder(*state);
    for (size_t i = 0; i < ARRAY_LEN(pages); i++) {
        press(app, pages[i].key);
        assert_int_equal(lecture_lesson(app), pages[i].lesson);
        assert_string_equal(note_on_show(app), pages[i].note);
    }
    assert_true(lecture_finished(app, 0));
    assert_false(lecture_finished(app, 1));

    /* The steps between notes take time, and a second press only hurries them. */
    struct error error;
    app_key(app, PAGE_DOWN);
    assert_true(player_advance(&app->player, &error));
    assert_int_equal(session_status(app->session).step, 1);
    assert_true(player_delay(&app->player) >= 300 * MILLISECOND);
    press(app, PAGE_DOWN);
    assert_string_equal(note_on_show(app), "First");
    close_app(app);
}

static void no_lesson_traps_page_down(void **state)
{
    static const char *const lessons[] = {
        "arrivals: []",
        "{arrivals: [], notes: [{when: H1 arrive, note: Never}]}",
        "arrivals: [{atoms: HHO, repeat: forever}]",
        "{arrivals: [{atoms: HHO, repeat: forever}], notes: [{when: rest, note: Never}]}",
        "arrivals: [{atoms: HHO, repeat: 1000000}]",
        "{arrivals: H, notes: [{when: cancel, note: Only at shutdown}]}",
        "{arrivals: HHHHOO, strategy: lost-wakeup, compare: eager}",
    };
    scratch_write(*state, "2.yaml", two_notes);
    for (size_t i = 0; i < ARRAY_LEN(lessons); i++) {
        scratch_write(*state, "1.yaml", lessons[i]);
        struct app *app = open_folder(*state);
        for (int presses = 0; lecture_lesson(app) == 0; presses++) {
            /* Under load one press may be too short to finish a long stretch. */
            assert_true(presses < 30);
            press(app, PAGE_DOWN);
        }
        assert_true(lecture_finished(app, 0));
        close_app(app);
    }
}

static void only_a_lesson_that_was_seen_through_is_ticked(void **state)
{
    for (const char *const *name = LIST("1.yaml", "2.yaml", "3.yaml"); *name; name++)
        scratch_write(*state, *name, "arrivals: [H, {atoms: HO, note: Late}]");
    struct app *app = open_folder(*state);
    for (const char *key = "nx]]"; *key; key++)
        press(app, *key);
    press(app, PAGE_UP);
    assert_int_equal(lecture_lesson(app), 1);
    assert_true(session_is_still(app->session));
    assert_false(lecture_finished(app, 0) || lecture_finished(app, 1));

    press(app, ']');
    for (int i = 0; i < 2; i++)
        press(app, PAGE_DOWN);
    assert_true(lecture_finished(app, 2));
    press(app, 'l');
    assert_int_equal(app->panel.cursor, 0);
    close_app(app);
}

static void a_folder_is_read_in_natural_order(void **state)
{
    struct error error;
    for (const char *const *name =
             LIST(".hidden.yaml", ".#2.yaml", "#2.yaml#", "2.yaml~", "2.yaml.bak", "notes.txt");
         *name; name++)
        scratch_write(*state, *name, two_notes);
    char *inner = test_format("%s/3.yaml", (char *)*state);
    REQUIRE(mkdir(inner, S_IRWXU) == 0);
    free(inner);
    assert_null(course_of_folder(*state, &error));
    assert_matches(error.text, "has no scenarios");

    const char *const *order = LIST("2.yaml", "2-more.yml", "09.YAML", "010.yaml", "a.yaml",
                                    "B.yaml", "week9.yaml", "Week10.yaml");
    int count = 0;
    for (; order[count]; count++)
        scratch_write(*state, order[count], two_notes);
    struct course *course = course_of_folder(*state, &error);
    assert_int_equal(course->count, count);
    for (int i = 0; i < count; i++)
        assert_string_equal(basename(course->lessons[i].path), order[i]);
    course_free(course);
}

static void a_bad_file_is_named_and_passed(void **state)
{
    scratch_write(*state, "1.yaml", two_notes);
    scratch_write(*state, "2.yaml", "\narivals: HHO");
    scratch_write(*state, "3.yaml", two_notes);
    scratch_write(*state, "4.yaml", "{arrivals: HHO, schedule: H2}");
    struct app *app = open_folder(*state);
    press(app, ']');
    assert_int_equal(lecture_lesson(app), 2);
    assert_matches(app->view.message.text, "Skipped .*2.yaml:2:1: .*arivals");
    press(app, ']');
    assert_int_equal(lecture_lesson(app), 2);
    assert_matches(app->view.message.text, "4.yaml: .*impossible");
    press(app, 'l');
    assert_matches(app->panel.failure.text, "2.yaml:2:1: ");
    close_app(app);
}

static void tab_completes_as_far_as_names_agree(void **state)
{
    static const char *const cases[][3] = {
        { "~/w", "~/week", "week1.yaml  week2.yml  weekly/" },
        { "~/week1", "~/week1.yaml", "" },
        { " ~/weekl", " ~/weekly/", "" },
        { "~/caf", "~/caf", "cafè.yaml  café.yaml" },
        { "~/no", "~/no", "No folder or scenario begins like that." },
        { "~/missing/", "~/missing/", "No folder or scenario begins like that." },
        { "third-hy", "third-hydrogen", "" },
    };
    for (const char *const *name =
             LIST("week1.yaml", "week1.yaml~", "week2.yml", "notes.txt", "café.yaml", "cafè.yaml");
         *name; name++)
        scratch_write(*state, *name, "");
    char *inner = test_format("%s/weekly", (char *)*state);
    REQUIRE(mkdir(inner, S_IRWXU) == 0 && setenv("HOME", *state, 1) == 0);
    free(inner);
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char typed[64] = "";
        text_append(typed, sizeof typed, "%s", cases[i][0]);
        char *listed = completion_extend(typed, sizeof typed, true);
        assert_string_equal(typed, cases[i][1]);
        assert_string_equal(listed ? listed : "", cases[i][2]);
        free(listed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(page_down_alone_gives_the_bundled_course),
        SCRATCH_TEST(the_page_keys_go_from_note_to_note_and_across_lessons),
        SCRATCH_TEST(no_lesson_traps_page_down),
        SCRATCH_TEST(only_a_lesson_that_was_seen_through_is_ticked),
        SCRATCH_TEST(a_folder_is_read_in_natural_order),
        SCRATCH_TEST(a_bad_file_is_named_and_passed),
        SCRATCH_TEST(tab_completes_as_far_as_names_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
