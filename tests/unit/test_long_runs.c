/* Where a run meets the limits of a save and of rewinding, and steps that have many notes. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "strategies/catalog.h"
#include "support/scratch.h"
#include "ui/session/scene_setup.h"
#include "ui/session/session_private.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"

static struct scenario *parse(const char *yaml)
{
    struct error error;
    const struct strategy_names known = catalog_names();
    struct scenario *scenario =
        scenario_parse("test", yaml, strlen(yaml), NULL, known.names, &error);
    if (!scenario)
        test_fail("%s", error.text);
    return scenario;
}

static struct session *open_text(const char *yaml)
{
    struct error error;
    struct session *session = session_open(parse(yaml), &(struct session_options){ 0 }, &error);
    if (!session)
        test_fail("%s", error.text);
    return session;
}

static void a_run_too_long_to_save_is_refused_and_goes_on(void **state)
{
    struct error error;
    struct scenario *scenario = parse("arrivals: HHO");
    struct recording *recording =
        recording_start(&(struct run_setup){ .scenario = scenario }, &error);
    /* The schedule lacks only the room for "H1, H1". */
    const size_t size = MAX_SCENARIO_SIZE - strlen(", H1, H1");
    recording->taken =
        (struct schedule_text){ test_format("%*s", (int)size, ""), size, size, 0, 1 };
    char *path = test_format("%s/saved.yaml", (char *)*state);
    scratch_write(*state, "saved.yaml", "mine");
    for (int step = 1; step <= 4; step++) {
        assert_int_equal(recording_request(recording, (struct request){ 0 }, &error), STEPPED);
        assert_int_equal(recording_can_save(recording, &error), step < 3);
        assert_false(recording_save(recording, path, FILE_REPLACE, &error));
        assert_matches(error.text, step < 3 ? "limit of 16 MiB" : "at step 3 .* 16 MiB");
    }
    assert_null(recording->taken.text);
    char *kept = scratch_read(*state, "saved.yaml");
    assert_string_equal(kept, "mine");
    free(kept);
    free(path);
    recording_close(recording);
    scenario_free(scenario);
}

static bool allow(const struct meter *meter)
{
    assert_int_equal(meter->kind, METER_LOAD);
    return *(const bool *)meter->context;
}

static void opening_a_large_file_can_be_cancelled(void **state)
{
    char *text = test_format("name: Large\narrivals: HHO\n#%*s\n", 1 << 20, "");
    char *path = test_format("%s/large.yaml", (char *)*state);
    scratch_write(*state, "large.yaml", text);
    struct session *session = open_text("{name: Small, arrivals: HO}");
    bool allowed = false;
    session_set_meter(session, (struct meter){ .report = allow, .context = &allowed });
    struct error error;
    assert_false(session_load(session, path, &error));
    assert_matches(error.text, "cancelled");
    assert_string_equal(session_scenario(session)->name, "Small");
    allowed = true;
    assert_true(session_load(session, path, &error));
    assert_string_equal(session_scenario(session)->name, "Large");
    *text = 'x';
    scratch_write(*state, "large.yaml", text);
    assert_false(session_load(session, path, &error));
    assert_matches(error.text, "large.yaml:1:1: .*xame");
    session_close(session);
    free(path);
    free(text);
}

static int64_t stopped_clock(void)
{
    return 0;
}

static void each_key_that_meets_the_rewind_limit_states_it(void **state)
{
    (void)state;
    struct session *session = open_text("arrivals: []");
    struct app app = { .session = session,
                       .player = { .session = session, .clock = stopped_clock, .speed = 1 } };
    app_key(&app, SPECIAL(KEY_HOME));
    assert_string_equal(app.view.message.text, "");
    struct event last = event_of(EVENT_REST, NOBODY, NOBODY, 0);
    last.step = REWIND_STEPS + 7;
    history_record(session->recording->history, &last);

    static const int keys[] = { SPECIAL(KEY_HOME), SPECIAL(KEY_LEFT), SPECIAL(KEY_PPAGE), 'p' };
    for (size_t i = 0; i < ARRAY_LEN(keys); i++) {
        session_seek(session, 9);
        app_key(&app, SPECIAL(KEY_LEFT));
        assert_string_equal(app.view.message.text, "");
        for (int press = 0; press < 2; press++) {
            app_key(&app, keys[i]);
            assert_int_equal(session_status(session).step, 7);
            assert_matches(app.view.message.text, "last 100,000 steps");
        }
    }
    session_close(session);
}

static void notes_of_one_step_show_in_the_order_written(void **state)
{
    (void)state;
    struct session *session = open_text(
        "{arrivals: HHO, notes: [{when: H1 arrive, note: b}, {when: 1, note: c}, {when: arrive, "
        "note: d}, {when: before H1, note: a}, {when: 1, note: e}, {when: O2 wait, note: never}]}");
    struct error error;
    while (session_step(session, REQUEST_CLOCK, &error) == STEPPED)
        continue;
    const struct scene_note *notes;
    assert_int_equal(scene_notes(session_scene(session), &notes), 5);
    for (int i = 0; i < 5; i++) {
        assert_int_equal(*notes[i].text, 'a' + i);
        assert_int_equal(notes[i].step, i > 0);
    }
    assert_true(session_has_notes_ahead(session));
    session_close(session);
}

static void say(struct scene *scene, const char *text)
{
    struct event event = event_of(EVENT_NOTE, NOBODY, NOBODY, 0);
    event.text = text;
    scene_apply(scene, &event);
}

static void copies_of_a_scene_keep_their_own_notes(void **state)
{
    (void)state;
    static const char *const texts[] = { "both", "first", "second" };
    struct scenario *scenario = parse("arrivals: []");
    struct scene *scenes[2] = { scene_for_run(&(struct run_setup){ .scenario = scenario }) };
    scenes[1] = scene_copy(scenes[0]);
    for (int i = 0; i < 2; i++) {
        say(scenes[i], texts[0]);
        say(scenes[i], texts[1 + i]);
    }
    for (int i = 0; i < 2; i++) {
        const struct scene_note *notes;
        assert_int_equal(scene_notes(scenes[i], &notes), 2);
        assert_ptr_equal(notes[0].text, texts[0]);
        assert_ptr_equal(notes[1].text, texts[1 + i]);
        scene_free(scenes[i]);
    }
    scenario_free(scenario);
}

static void a_bookmark_finds_the_page_that_a_whole_layout_does(void **state)
{
    (void)state;
    struct session *session = open_text(
        "{arrivals: HHO, notes: [&short {when: start, note: One.}, &long {when: start, note: This "
        "one takes a good many rows of a narrow page.}, &ask {when: start, ask: Which of them is "
        "it, choices: [a, b, c], answer: 2, note: For a reason.}, *short, *ask, *long, *long]}");
    const struct scene *scene = session_scene(session);
    struct reading reading = { .size = { 14, 2 } };
    int bookmarked = 0;
    for (uint64_t i = 0; i < 2000; i++) {
        const uint64_t draw = random_draw(1, DRAW_TEST, i);
        if (draw % 40 == 0)
            reading.size = (struct point){ 14 + (int)(draw >> 8 & 15), 2 + (int)(draw >> 16 & 3) };
        else
            reading_turn(&reading, scene, draw >> 8 & 1);
        const struct reading plain = { .size = reading.size, .page = reading.page };
        const struct reading_page page = reading_place(&reading, scene),
                                  wanted = reading_place(&plain, scene);
        assert_int_equal(page.number, wanted.number);
        assert_int_equal(page.count, wanted.count);
        assert_ptr_equal(page.note.text, wanted.note.text);
        assert_ptr_equal(page.question, wanted.question);
        assert_int_equal(page.first_row, wanted.first_row);
        bookmarked += reading.bookmark.text != NULL;
    }
    assert_true(bookmarked > 1000);
    session_close(session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_run_too_long_to_save_is_refused_and_goes_on),
        SCRATCH_TEST(opening_a_large_file_can_be_cancelled),
        cmocka_unit_test(each_key_that_meets_the_rewind_limit_states_it),
        cmocka_unit_test(notes_of_one_step_show_in_the_order_written),
        cmocka_unit_test(copies_of_a_scene_keep_their_own_notes),
        cmocka_unit_test(a_bookmark_finds_the_page_that_a_whole_layout_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
