#include "ui/tui/lecture.h"

/* An endless lesson has been seen once it has run this many steps and shown every note. */
enum { ENDLESS_LESSON_STEPS = 100 };

/* The screen waits while a lesson is run to its end, so a long one is opened part way. */
enum { MOST_PAGES = 200, MOST_REVIEWED_STEPS = 5000 };

int lecture_lesson(const struct app *app)
{
    return app->course ? course_find(app->course, session_scenario(app->session)) : NO_LESSON;
}

struct lesson_place lecture_place(const struct app *app, int lesson)
{
    const int lessons = app->course->count - app->course->challenges;
    return lesson < lessons
               ? (struct lesson_place){ lesson + 1, lessons }
               : (struct lesson_place){ lesson - lessons + 1, app->course->challenges };
}

bool lecture_finished(const struct app *app, int lesson)
{
    const char *key = app->course->lessons[lesson].key;
    return progress_finished(app->progress, PROGRESS_LESSON, key) ||
           progress_finished(app->progress, PROGRESS_CHALLENGE, key);
}

bool lecture_open(struct app *app, int lesson, struct error *error)
{
    if (!session_take(app->session, course_load(app->course, lesson, error), error))
        return false;
    app_begin_run(app, !app->start_paused);
    return true;
}

/* Whether the lesson has notes that only a shutdown brings. */
static bool needs_shutdown(const struct session *session)
{
    return session_notes(session).awaits_shutdown && !scene_status(session_scene(session))->closed;
}

static bool is_at_end(const struct app *app)
{
    return app->player.gave_up || (session_is_still(app->session) && !needs_shutdown(app->session));
}

bool lecture_has_notes_ahead(const struct app *app)
{
    return lecture_lesson(app) != NO_LESSON && !is_at_end(app) &&
           session_has_notes_ahead(app->session);
}

bool lecture_is_over(const struct app *app)
{
    return lecture_lesson(app) != NO_LESSON && is_at_end(app);
}

/* A run that was shut down before its last note was cut short. */
static bool has_been_seen(const struct app *app)
{
    const struct session *session = app->session;
    if (is_at_end(app))
        return !scene_status(session_scene(session))->closed || !session_has_notes_ahead(session);
    return scenario_endless(session_scenario(session)) &&
           session_status(session).step >= ENDLESS_LESSON_STEPS &&
           !session_has_notes_ahead(session);
}

void lecture_record(struct app *app)
{
    const int lesson = lecture_lesson(app);
    if (lesson != NO_LESSON && !app->reviewing && !lecture_finished(app, lesson) &&
        !session_scenario(app->session)->goal &&
        lesson < app->course->count - app->course->challenges && has_been_seen(app))
        progress_finish(app->progress, PROGRESS_LESSON, app->course->lessons[lesson].key, 0);
}

static int first_unfinished(const struct app *app)
{
    for (int lesson = 0; lesson < app->course->count; lesson++)
        if (!lecture_finished(app, lesson))
            return lesson;
    return 0;
}

bool lecture_turn(struct app *app, bool forward, struct error *error)
{
    if (!app->course)
        return error_set(error, "there is no course");
    const int present = lecture_lesson(app), direction = forward || present == NO_LESSON ? 1 : -1;
    const int wanted = present == NO_LESSON ? first_unfinished(app) : present + direction;
    if (wanted < 0 || wanted == app->course->count) {
        app_say(app, HUE_ACCENT, "This is the %s lesson. Press l to list them all.",
                forward ? "last" : "first");
        return true;
    }
    if (lecture_open(app, wanted, error))
        return true;
    struct error later;
    for (int next = wanted + direction; next >= 0 && next < app->course->count; next += direction)
        if (lecture_open(app, next, &later)) {
            app_say(app, HUE_WARNING, "Skipped %s", error->text);
            return true;
        }
    return false;
}

/* Set off for the next note of this lesson. A free run goes at the kernel's pace. */
static bool next_note(struct app *app, struct error *error)
{
    if (session_is_still(app->session) && !session_shut_down(app->session, error))
        return false;
    if (session_status(app->session).free)
        player_reset(&app->player, true);
    else if (session_is_still(app->session))
        player_reset(&app->player, false);
    else
        player_next_note(&app->player);
    return true;
}

static bool page_forward(struct app *app, struct error *error)
{
    const bool free_and_endless = session_status(app->session).free && app->player.playing &&
                                  scenario_endless(session_scenario(app->session));
    if (!is_at_end(app) && !free_and_endless)
        return next_note(app, error);
    /* Outside a course there is nothing to go on to, but from the empty sandbox. */
    if (lecture_lesson(app) != NO_LESSON || !session_status(app->session).arrivals)
        return lecture_turn(app, true, error);
    if (!session_is_still(app->session))
        return next_note(app, error);
    app_say(app, HUE_ACCENT, "That is all of this run. Press r to restart or %s.",
            session_runs_file(app->session) ? "e to edit your file" : "l for a lesson");
    return true;
}

/* As slides do, going back from a lesson's start shows the end of the one before. */
static bool page_back(struct app *app, struct error *error)
{
    const int present = lecture_lesson(app);
    if (session_back_to_stop(app->session) || present == NO_LESSON ||
        session_at_rewind_limit(app->session)) {
        app_moved_back(app);
        app->reviewing = false;
        return true;
    }
    if (!lecture_turn(app, false, error))
        return false;
    if (lecture_lesson(app) == present || session_status(app->session).free ||
        session_is_challenge(app->session))
        return true;
    app->reviewing = true;
    player_reset(&app->player, false);
    for (int page = 0; page < MOST_PAGES && !is_at_end(app) &&
                       session_status(app->session).step < MOST_REVIEWED_STEPS;
         page++)
        if (!next_note(app, error) || !player_finish(&app->player, error))
            return false;
    return true;
}

bool lecture_page(struct app *app, bool forward, struct error *error)
{
    return forward ? page_forward(app, error) : page_back(app, error);
}
