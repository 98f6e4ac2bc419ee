/* The picture at random sizes and steps, under every strategy and some users' files. */
#include "support/test.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/duration.h"
#include "base/random.h"
#include "cli/options.h"
#include "cli/playback.h"
#include "strategies/catalog.h"
#include "ui/export/offscreen.h"
#include "ui/tui/picture/drawing.h"

enum { WIDEST = 220, TALLEST = 30, NARROWEST = 16, MOST_STEPS = 160, MOST_ARGUMENTS = 12 };

struct subject {
    struct offscreen offscreen;
    struct session *session;
    struct picture picture;
    struct canvas canvas;
    uint64_t draws;
    int64_t now;
};

struct trial {
    const char *arguments;
    void (*check)(struct subject *subject);
};

#define EXPECT(subject, condition)                                                                 \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_showing(subject, #condition);                                                     \
    } while (0)

static struct text_line text_at(const struct subject *subject, struct rect row)
{
    wchar_t cells[WIDEST + 1] = { 0 };
    mvwinnwstr(subject->canvas.window, subject->canvas.top + row.y, subject->canvas.left + row.x,
               cells, row.width);
    return text_format("%ls", cells);
}

static void fail_showing(const struct subject *subject, const char *what)
{
    for (int y = 0; y < subject->canvas.height; y++)
        fprintf(stderr, "|%s|\n",
                text_at(subject, (struct rect){ 0, y, subject->canvas.width, 1 }).text);
    test_fail("%s at step %d, %dx%d: %s", session_source(subject->session).strategy,
              (int)session_status(subject->session).step, subject->canvas.width,
              subject->canvas.height, what);
}

static bool shows(const struct subject *subject, const char *text)
{
    for (int y = 0; y < subject->canvas.height; y++)
        if (strstr(text_at(subject, (struct rect){ 0, y, subject->canvas.width, 1 }).text, text))
            return true;
    return false;
}

static int draw_number(struct subject *subject, int least, int most)
{
    return least +
           (int)(random_draw(1, DRAW_TEST, subject->draws++) % (uint64_t)(most - least + 1));
}

static void draw_after(struct subject *subject, int64_t micros, int width, int height)
{
    const struct canvas window = canvas_of(subject->offscreen.picture, &subject->offscreen.theme);
    subject->canvas = canvas_part(&window, (struct rect){ 1, 1, width, height });
    subject->now += micros;
    const struct frame frame = view_frame(subject->session, PLAYBACK_PAUSED, 1, subject->now);
    werase(window.window);
    picture_draw(&subject->picture, &subject->canvas, &frame, NOBODY);
}

static void draw_still(struct subject *subject, int width, int height)
{
    draw_after(subject, 0, width, height);
    draw_after(subject, SECOND, width, height);
    EXPECT(subject, !picture_moving(&subject->picture));
}

static bool step(struct subject *subject)
{
    struct error error;
    return session_step(subject->session, REQUEST_CLOCK, &error) == STEPPED;
}

static bool overlap(struct rect a, struct rect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static void check_rectangles(const struct subject *subject)
{
    const struct picture *picture = &subject->picture;
    struct rect rects[MAX_TOKENS + MAX_TALLIES];
    int count = 0;
    for (int i = 0; i < picture->token_count; i++)
        rects[count++] = picture->tokens[i].rect;
    for (int i = 0; i < picture->tally_count; i++)
        rects[count++] = picture->tallies[i].rect;
    for (int i = 0; i < count; i++) {
        const struct rect rect = rects[i];
        EXPECT(subject,
               rect.x >= 0 && rect.width > 0 && rect.x + rect.width <= subject->canvas.width);
        EXPECT(subject, rect.y >= 0 && rect.y + rect.height <= subject->canvas.height);
        for (int j = 0; j < i; j++)
            EXPECT(subject, !overlap(rect, rects[j]));
    }
}

/* Judged from the thread's own call, not from where the scene says that it stands. */
static void check_token(const struct subject *subject, const struct token *token)
{
    const struct scene *scene = session_scene(subject->session);
    const struct scene_thread *thread = scene_thread(scene, token->actor);
    const struct station *station = &scene_design(scene)->stations[token->station];
    EXPECT(subject, thread);
    if (thread->asleep)
        EXPECT(subject, station->part == thread->part && station->kind != STATION_BOND);
    if (thread->op == OP_BOND_END)
        EXPECT(subject, station->kind == STATION_BOND);

    const struct rect rect = token->rect;
    const char *name =
        token->size == TOKEN_SYMBOL ? scene_molecule(scene)->symbol[token->actor.element] : NULL;
    const struct text_line label =
        text_at(subject, (struct rect){ rect.x, rect.y + rect.height / 2, rect.width, 1 });
    const bool lettered = rect.height > 3 && (strstr(label.text, "█") || strstr(label.text, "▀"));
    EXPECT(subject,
           lettered || strstr(label.text,
                              name ? name : actor_name(scene_molecule(scene), token->actor).text));
    const struct point cell = { subject->canvas.left + rect.x, subject->canvas.top + rect.y };
    EXPECT(subject, actor_same(picture_thread_at(&subject->picture, cell), token->actor));
}

static size_t live_threads(const struct scene *scene)
{
    size_t live = scene_started(scene, NULL, 0);
    for (int element = 0; element < MAX_ELEMENTS; element++)
        for (enum atom_place place = 0; place < PLACE_COUNT; place++)
            live += scene_atoms(scene, element, place, NULL, 0);
    return live;
}

static void check_everyone_is_shown_once(const struct subject *subject)
{
    const struct picture *picture = &subject->picture;
    const struct scene *scene = session_scene(subject->session);
    size_t shown = (size_t)picture->token_count, at[MAX_STATIONS] = { 0 };
    bool elsewhere = false;
    for (int i = 0; i < picture->token_count; i++) {
        check_token(subject, &picture->tokens[i]);
        at[picture->tokens[i].station]++;
        for (int j = 0; j < i; j++)
            EXPECT(subject, !actor_same(picture->tokens[i].actor, picture->tokens[j].actor));
    }
    for (int i = 0; i < picture->tally_count; i++) {
        const struct tally *tally = &picture->tallies[i];
        EXPECT(subject, strtoul(text_at(subject, tally->rect).text, NULL, 10) == tally->count);
        shown += tally->count;
        elsewhere |= tally->station == NO_STATION;
        if (tally->station != NO_STATION)
            at[tally->station] += tally->count;
    }
    EXPECT(subject, shown == live_threads(scene));
    for (int i = 0; i < scene_design(scene)->count && !elsewhere; i++)
        EXPECT(subject,
               at[i] >= scene_sleepers(scene, scene_design(scene)->stations[i].part, NULL, 0));
}

static void check_at_random_sizes(struct subject *subject)
{
    for (int steps = 0; steps < MOST_STEPS && step(subject); steps++) {
        const bool small = draw_number(subject, 0, 2) > 0;
        draw_still(subject, draw_number(subject, NARROWEST, small ? 90 : WIDEST),
                   draw_number(subject, 1, small ? 11 : TALLEST));
        check_rectangles(subject);
        check_everyone_is_shown_once(subject);
    }
}

static bool run_check_on(struct session *session, const void *how, struct error *error)
{
    const struct trial *trial = how;
    struct subject *subject = memory_new(1, sizeof *subject);
    REQUIRE(offscreen_open(&subject->offscreen, OFFSCREEN_TERM, false, error));
    REQUIRE(wresize(subject->offscreen.picture, TALLEST + 2, WIDEST + 2) == OK);
    subject->session = session;
    for (const char *at = trial->arguments; *at; at++)
        subject->draws = subject->draws * 31 + (unsigned char)*at;
    trial->check(subject);
    offscreen_close(&subject->offscreen);
    free(subject);
    return true;
}

static void try_with(void (*check)(struct subject *), const char *arguments)
{
    char *line = test_format("h2oviz %s", arguments), *words[MOST_ARGUMENTS + 1] = { 0 };
    int count = 0;
    for (char *rest = line; rest && count < MOST_ARGUMENTS; count++)
        words[count] = strsep(&rest, " ");
    struct arguments parsed;
    struct error error;
    REQUIRE(options_parse(COMMAND_SCREEN, count, words, &parsed, &error));
    assert_int_equal(playback_run(&parsed, run_check_on, &(struct trial){ arguments, check }),
                     STATUS_PASS);
    free(line);
}

static void try_every_strategy(void (*check)(struct subject *), const char *arguments)
{
    for (size_t i = 0; catalog_at(i); i++)
        try_with(
            check,
            text_format("--strategy %s --seed %zu %s", catalog_at(i)->name, i + 1, arguments).text);
}

static void every_thread_is_drawn_once_where_it_waits(void **state)
{
    (void)state;
    try_every_strategy(check_at_random_sizes, "--arrivals HHHHHHOOO --repeat 3 --shuffle");
    try_every_strategy(check_at_random_sizes, "--arrivals HHHHHHHHHHHHOOOOOO --spurious");
}

static void so_it_is_for_other_groups(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "--molecule C2H6 --arrivals HHHHHHHCCHHHHHCC",
        "--molecule CO2 --arrivals OOOCCO --strategy no-sync",
        "--molecule NaCl --arrivals NaNaClClNa --strategy turnstile",
        "--molecule C6H12O6 --arrivals CHHO --repeat 7 --strategy own-permit",
        "--molecule H60O4 --arrivals HHHHHHHHHHHHHHHO --repeat 5 --strategy bond-first",
        "--molecule HBCNOFPSK --arrivals HBCNOFPSKKK --strategy barrier-per-element",
        "--molecule HBCNOFPSK --arrivals HBCNOFPSKKK --strategy fifo",
        "--molecule He2 --arrivals HeHeHe --strategy eager",
        "river-crossing",
        "shared-ride",
        "roller-coaster",
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        try_with(check_at_random_sizes, cases[i]);
}

static void and_for_users_files(void **state)
{
    (void)state;
    static const char *const files[] = { "ok_stack_nodes",      "ok_worker",
                                         "ok_trylock",          "ok_timed_waits",
                                         "warn_foreign_unlock", "warn_releases_all" };
    for (size_t i = 0; i < ARRAY_LEN(files); i++)
        try_with(
            check_at_random_sizes,
            text_format("--arrivals HHHOOHHHO --strategy tests/solutions/%s.c", files[i]).text);
}

static void check_design_stands(struct subject *subject)
{
    const struct design first = *scene_design(session_scene(subject->session));
    struct plan planned;
    REQUIRE(plan_fit(&planned, session_scene(subject->session), 78, 9));
    while (step(subject)) {
        const struct scene *scene = session_scene(subject->session);
        const struct design *design = scene_design(scene);
        draw_still(subject, 78, 9);
        EXPECT(subject, design->count == first.count);
        struct plan plan;
        EXPECT(subject, plan_fit(&plan, scene, 78, 9) && plan.size == planned.size);
        EXPECT(subject, plan.rows == planned.rows && plan.has_footer == planned.has_footer);
        for (int i = 0; i < plan.column_count; i++)
            EXPECT(subject, memcmp(plan.columns[i].widths, planned.columns[i].widths,
                                   sizeof plan.columns[i].widths) == 0);
        for (int i = 0; i < first.count; i++)
            EXPECT(subject, design->stations[i].column == first.stations[i].column);
        if (live_threads(scene) == 1 && subject->picture.tokens[0].station != BOND_STATION)
            EXPECT(subject, subject->picture.tokens[0].rect.height == 3);
    }
}

static void stations_keep_their_places_from_the_first_frame(void **state)
{
    (void)state;
    try_every_strategy(check_design_stands, "--arrivals OHHHOOHHH");
    try_every_strategy(check_design_stands, "--arrivals HHHHHHOOO --shuffle --spurious");
}

static void check_only_what_it_has(struct subject *subject)
{
    const struct scene *scene = session_scene(subject->session);
    bool has[PART_COUNTER + 1] = { false };
    for (int i = 0; i < scene_part_count(scene); i++)
        has[scene_part(scene, i)->role] = true;
    draw_still(subject, 158, 11);
    EXPECT(subject, (shows(subject, "barrier") || shows(subject, " of ")) == has[PART_BARRIER]);
    EXPECT(subject, shows(subject, "permit") == (has[PART_GATE] || has[PART_SEMAPHORE]));
    EXPECT(subject, shows(subject, "free") == has[PART_LOCK]);
    EXPECT(subject, shows(subject, "asleep on") == has[PART_CONDITION]);
}

static void nothing_is_drawn_that_the_design_lacks(void **state)
{
    (void)state;
    try_every_strategy(check_only_what_it_has, "--arrivals H");
}

/* The first post wakes H3 or O2, so both a permit and a wake-up fly. */
static void check_flights(struct subject *subject)
{
    const struct effects *effects;
    do {
        draw_still(subject, 78, 9);
        REQUIRE(step(subject));
        effects = scene_effects(session_scene(subject->session));
    } while (effects->posted == NO_STATION);
    draw_after(subject, 0, 78, 9);
    draw_after(subject, INT64_C(200) * MILLISECOND, 78, 9);
    EXPECT(subject, picture_moving(&subject->picture) && shows(subject, "wake"));
    EXPECT(subject, motion_flights_to(&subject->picture.motion, effects->posted) == 1);
    EXPECT(subject, !shows(subject, "1 permit"));
    draw_after(subject, SECOND, 78, 9);
    EXPECT(subject, !picture_moving(&subject->picture) && !shows(subject, "wake "));
    EXPECT(subject, shows(subject, "1 permit") && shows(subject, "woken"));
}

static void a_post_sends_the_permit_back_and_a_wake_up_to_the_sleeper(void **state)
{
    (void)state;
    try_with(check_flights, "--strategy own-permit --arrivals HHHOO");
}

int main(void)
{
    REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_is_drawn_once_where_it_waits),
        cmocka_unit_test(so_it_is_for_other_groups),
        cmocka_unit_test(and_for_users_files),
        cmocka_unit_test(stations_keep_their_places_from_the_first_frame),
        cmocka_unit_test(nothing_is_drawn_that_the_design_lacks),
        cmocka_unit_test(a_post_sends_the_permit_back_and_a_wake_up_to_the_sleeper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
