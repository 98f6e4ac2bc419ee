#include "ui/tui/app.h"

#include "base/memory.h"
#include "ui/tui/keys.h"
#include "ui/tui/lecture.h"
#include "ui/tui/side_by_side.h"
#include "ui/tui/verdict_page.h"

void app_say(struct app *app, enum hue hue, const char *format, ...)
{
    FORMAT_ARGUMENTS(app->view.message.text, format);
    app->view.message_hue = hue;
}

void app_begin_run(struct app *app, bool playing)
{
    panel_close(&app->panel);
    app->view =
        (struct view){ .timeline = app->view.timeline, .reading.size = app->view.reading.size };
    app->second_view = (struct view){ 0 };
    app->reviewing = false;
    if (app->repair.bench)
        workbench_follow(app->repair.bench);
    player_reset(&app->player, playing && session_stop(app->session) != STOP_PAUSE);
    challenge_begin(app);
}

/* Side by side, a closing note is out of sight until the second run rests too. */
static bool shows_pages(const struct app *app)
{
    return !session_second(app->session) || session_stop(app->session) != STOP_NONE;
}

void app_draw(struct app *app, const struct canvas *screen, int64_t now)
{
    struct frame frame =
        view_frame(app->session, player_playback(&app->player), app->player.speed, now);
    const int lesson = lecture_lesson(app);
    if (lesson != NO_LESSON)
        frame.lesson = lecture_place(app, lesson);
    frame.board = challenge_update(app);
    if (frame.board && !frame.board->won_at && frame.scenario->hint_count) {
        frame_hide_names(&frame);
        frame.source.strategy = "challenge";
    }
    /* The failure on the bench is one thing to mend. A pass lists what else was seen. */
    if (app->repair.bench && workbench_path(app->repair.bench))
        frame.unremarked = RULE_BIT(RULE_QUORUM) & ~frame.scenario->require;
    frame.notes_ahead = lecture_has_notes_ahead(app);
    const struct canvas below = verdict_band_below(screen, app);
    const bool fits = verdict_page_draw(screen, app) ||
                      side_by_side_draw(&app->view, &app->second_view, &frame, &below);
    verdict_band_draw(screen, app);
    if (fits && app->panel.kind)
        app->panel.kind->draw(screen, app);
    if (app->player.playing && shows_pages(app) && view_has_more_to_read(&app->view, frame.scene))
        player_reset(&app->player, false);
}

void app_moved_back(struct app *app)
{
    player_reset(&app->player, false);
    app->view.read_before = 0;
    reading_ask_again(&app->view.reading, session_scene(app->session));
    if (session_at_rewind_limit(app->session))
        app_say(app, HUE_ACCENT,
                "Only the last " REWIND_STEPS_TEXT " steps can be rewound. Press r to restart.");
}

static void seek(struct app *app, uint64_t step)
{
    session_seek(app->session, step);
    app_moved_back(app);
}

static bool step_once(struct app *app, bool forward, struct error *error)
{
    if (!forward) {
        session_step_back(app->session);
        app_moved_back(app);
        return true;
    }
    const enum step_result result = session_step(app->session, REQUEST_CLOCK, error);
    player_reset(&app->player, false);
    return result != STEPPED_FAILED;
}

static bool next_arrival(struct app *app, struct error *error)
{
    const struct session_status before = session_status(app->session);
    if (!player_next_arrival(&app->player, error))
        return false;
    if (!before.free && session_status(app->session).step == before.step &&
        session_due(app->session) == NEVER)
        app_say(app, HUE_ACCENT, "No more arrivals. Press %sr to restart or l for a lesson.",
                before.shut_down ? "" : "an atom's key to add one, ");
    return true;
}

/* The end of what is recorded; from there, the end of the run. */
static void jump(struct app *app, bool forward)
{
    const struct session_status status = session_status(app->session);
    if (forward && status.step == status.last_step)
        player_begin(&app->player, GOAL_END);
    else
        seek(app, forward ? status.last_step : status.first_step);
}

/* After an added atom or a shutdown, run the threads until they rest, even while paused. */
static bool run_threads_to_rest(struct app *app)
{
    if (app->player.playing)
        player_reset(&app->player, true);
    else
        player_begin(&app->player, GOAL_THREADS);
    return true;
}

static bool add_atom(struct app *app, int element, struct error *error)
{
    const struct molecule *molecule = &session_scenario(app->session)->molecule;
    if (element < 0 || element >= molecule->elements) {
        char keys[MAX_ELEMENTS * 16] = "";
        for (int i = 0, used = 0; i < molecule->elements; i++)
            used += snprintf(keys + used, sizeof keys - (size_t)used, "%s%d adds %s", i ? ", " : "",
                             i + 1, molecule->symbol[i]);
        app_say(app, HUE_ACCENT, "No such element here: %s.", keys);
        return true;
    }
    return player_finish(&app->player, error) &&
           session_request(
               app->session,
               (struct request){ REQUEST_ADD, .element = element, .micros = app->player.playhead },
               error) &&
           run_threads_to_rest(app);
}

/* While a question or its answer shows, a digit adds no atom. */
static bool press_digit(struct app *app, int digit, struct error *error)
{
    if (!player_finish(&app->player, error))
        return false;
    const struct scene *scene = session_scene(app->session);
    const struct reading_page page = view_page(&app->view, scene);
    if (!page.question || !shows_pages(app))
        return add_atom(app, digit - 1, error);
    if (!page.question_rows)
        return true;
    if (digit <= page.question->choice_count)
        reading_answer(&app->view.reading, scene, digit);
    else if (page.question->choice_count)
        app_say(app, HUE_WARNING, "The choices are 1 to %d.", page.question->choice_count);
    return true;
}

static void change_speed(struct player *player, bool faster)
{
    static const double speeds[] = { 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64, 256 };
    for (size_t i = 0; i < ARRAY_LEN(speeds); i++) {
        const double speed = speeds[faster ? i : ARRAY_LEN(speeds) - 1 - i];
        if (faster ? speed > player->speed : speed < player->speed) {
            player->speed = speed;
            return;
        }
    }
}

static void pick_thread(struct app *app, bool forward)
{
    const struct scene *scene = session_scene(app->session);
    const struct actor first = scene_next_thread(scene, app->view.picked);
    const struct actor stop = scene_thread(scene, app->view.picked) ? app->view.picked : first;
    struct actor picked = first;
    for (int i = 0; !forward && picked.number && i < MAX_THREADS; i++) {
        const struct actor next = scene_next_thread(scene, picked);
        if (actor_same(next, stop))
            break;
        picked = next;
    }
    app->view.picked = picked;
    app->view.code_held = false;
    player_reset(&app->player, false);
    if (!picked.number)
        app_say(app, HUE_ACCENT, "There is no thread to pick.");
}

static bool step_picked(struct app *app, struct error *error)
{
    if (!app->view.picked.number) {
        app_say(app, HUE_ACCENT, "Pick a thread with Tab first.");
        return true;
    }
    const bool stepped = session_request(
        app->session, (struct request){ REQUEST_THREAD, .thread = app->view.picked }, error);
    player_reset(&app->player, false);
    return stepped;
}

static void dismiss(struct app *app, bool had_message)
{
    if (had_message)
        return;
    if (app->view.picked.number)
        app->view.picked = (struct actor){ 0 };
    else if (app->view.enlarged)
        app->view.enlarged = PANE_NONE;
    else if (app->view.timeline)
        app->view.timeline = false;
    else
        app->view.read_before = session_status(app->session).step + 1;
}

static bool restart(struct app *app, struct error *error)
{
    if (!session_restart(app->session, error))
        return false;
    app_begin_run(app, app->player.playing);
    return true;
}

static bool perform(struct app *app, struct key_match match, bool had_message, struct error *error)
{
    static const struct panel_kind *const panels[] = {
        [ACTION_DELAYS] = &delays_panel,   [ACTION_STRATEGIES] = &strategies_panel,
        [ACTION_LESSONS] = &lessons_panel, [ACTION_VERIFY] = &verify_panel,
        [ACTION_HELP] = &help_panel,       [ACTION_GOAL] = &goals_panel,
    };
    const bool forward = match.which % 2;
    switch (match.action) {
    case ACTION_PLAY:
        player_toggle(&app->player);
        break;
    case ACTION_NEXT_ARRIVAL:
        /* Enter is the key that a note names, so in a lesson it goes at the notes' pace, and on to
         * the next. */
        if (match.which && (lecture_has_notes_ahead(app) || lecture_is_over(app)))
            return lecture_page(app, true, error);
        return next_arrival(app, error);
    case ACTION_PREVIOUS_ARRIVAL:
        seek(app, session_previous_arrival(app->session));
        break;
    case ACTION_PAGE:
        return lecture_page(app, forward, error);
    case ACTION_LESSON:
        return lecture_turn(app, forward, error);
    case ACTION_COMPARE:
        if (!session_can_compare(app->session, error))
            return false;
        panel_open(app, &compare_panel);
        break;
    case ACTION_STEP:
        return step_once(app, forward, error);
    case ACTION_JUMP:
        jump(app, forward);
        break;
    case ACTION_ADD_SYMBOL:
        return add_atom(
            app, molecule_element(&session_scenario(app->session)->molecule, forward ? "O" : "H"),
            error);
    case ACTION_ADD_NTH:
        return press_digit(app, match.which + 1, error);
    case ACTION_SPEED:
        change_speed(&app->player, forward);
        break;
    case ACTION_PICK_THREAD:
        pick_thread(app, forward);
        break;
    case ACTION_STEP_THREAD:
        return step_picked(app, error);
    case ACTION_SCROLL:
        view_scroll(&app->view, app->view.enlarged, forward ? 1 : -1);
        break;
    case ACTION_ENLARGE:
        view_enlarge_next(&app->view);
        break;
    case ACTION_HINT:
        app_say(app, HUE_ACCENT, "Hints are for challenges. Press g to make one of this run.");
        break;
    case ACTION_RESTART:
        return restart(app, error);
    case ACTION_TIMELINE:
        app->view.timeline = !app->view.timeline || app->view.enlarged;
        app->view.enlarged = PANE_NONE;
        break;
    case ACTION_SHUT_DOWN:
        return session_shut_down(app->session, error) && run_threads_to_rest(app);
    case ACTION_SAVE:
        if (!session_can_save(app->session, error))
            return false;
        panel_open(app, &save_panel);
        break;
    case ACTION_DISMISS:
        dismiss(app, had_message);
        break;
    case ACTION_QUIT:
        app->quit = true;
        break;
    default:
        if (match.action < ARRAY_LEN(panels) && panels[match.action])
            panel_open(app, panels[match.action]);
    }
    return true;
}

/* Keys typed ahead act on the state that the earlier ones lead to, however fast they come. */
static bool waits_for_goal(enum action action)
{
    return action == ACTION_STEP || action == ACTION_PREVIOUS_ARRIVAL || action == ACTION_JUMP ||
           action == ACTION_NEXT_ARRIVAL || action == ACTION_PICK_THREAD ||
           action == ACTION_SHUT_DOWN || action == ACTION_SAVE;
}

/* The keys that move the run first go through the pages of this step's notes. */
static bool turn_page(struct app *app, struct key_match match)
{
    const bool on = match.action == ACTION_PLAY || match.action == ACTION_NEXT_ARRIVAL;
    const bool either_way = match.action == ACTION_STEP || match.action == ACTION_PAGE;
    if (!on && !either_way && match.action != ACTION_PREVIOUS_ARRIVAL)
        return false;
    return shows_pages(app) && view_turn_page(&app->view, session_scene(app->session),
                                              on || (either_way && match.which % 2));
}

void app_key(struct app *app, int key)
{
    lecture_record(app);
    if ((app->panel.kind && panel_key(app, key)) || challenge_key(app, key))
        return;
    const struct key_match match = keys_lookup(key);
    const bool had_message = *app->view.message.text;
    *app->view.message.text = '\0';
    if (repair_key(app, match))
        return;
    struct error error;
    /* A key that would go on only hurries to the note ahead, so that none is passed unread. */
    const bool hurries =
        app->player.goal == GOAL_NOTE &&
        (match.action == ACTION_NEXT_ARRIVAL || (match.action == ACTION_PAGE && match.which % 2));
    if (((hurries || waits_for_goal(match.action)) && !player_finish(&app->player, &error)) ||
        !(hurries || turn_page(app, match) || perform(app, match, had_message, &error)))
        app_say(app, HUE_BAD, "%s", error.text);
}
