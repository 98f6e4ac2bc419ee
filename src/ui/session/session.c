#include "ui/session/session.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/open.h"
#include "engine/verify/verification.h"
#include "model/scenario/lessons.h"
#include "strategies/catalog.h"
#include "ui/session/recording.h"

struct session {
    bool free;
    const struct solution *solution;
    struct scenario *scenario;
    struct recording *recording;
    struct session_source source;
};

/* Replay the schedule off screen, so that an impossible step is refused before anything is shown.
 */
static bool check_schedule(struct run_setup setup, struct error *error)
{
    const size_t steps = setup.scenario->schedule_length;
    setup.sink = SINK_NOWHERE;
    return steps == 0 || setup.free || run_replay(&setup, steps, NULL, error);
}

static void clear(struct session *session)
{
    recording_close(session->recording);
    scenario_free(session->scenario);
    free((char *)session->source.text);
}

static const char *file_name(const struct session *session)
{
    return basename(solution_path(session->solution));
}

static struct session_source source_of(const struct session *session)
{
    if (session->recording->setup.solution)
        return (struct session_source){ file_name(session), file_name(session),
                                        memory_string(solution_source(session->solution)) };
    const struct strategy *strategy = catalog_find(session->scenario->strategy);
    return (struct session_source){ strategy->name, strategy->file, catalog_source(strategy) };
}

/* Takes the scenario. On failure the session is as it was. */
static bool start(struct session *session, struct scenario *scenario, struct error *error)
{
    if (!scenario)
        return false;
    const bool external = strcmp(scenario->strategy, STRATEGY_EXTERNAL) == 0;
    const struct run_setup setup = { .scenario = scenario,
                                     .solution = external ? session->solution : NULL,
                                     .free = session->free,
                                     .real_time = true };
    struct recording *recording =
        check_schedule(setup, error) ? recording_start(&setup, error) : NULL;
    if (!recording) {
        scenario_free(scenario);
        return false;
    }
    clear(session);
    session->scenario = scenario;
    session->recording = recording;
    session->source = source_of(session);
    return true;
}

struct session *session_open(struct scenario *scenario, const struct session_options *options,
                             struct error *error)
{
    struct session *session = memory_new(1, sizeof *session);
    session->free = options->free;
    session->solution = options->solution;
    if (start(session, scenario, error))
        return session;
    free(session);
    return NULL;
}

void session_close(struct session *session)
{
    clear(session);
    free(session);
}

const struct scene *session_scene(const struct session *session)
{
    return history_at_cursor(session->recording->history)->scene;
}

const struct timeline *session_timeline(const struct session *session)
{
    return &history_at_cursor(session->recording->history)->timeline;
}

const struct scenario *session_scenario(const struct session *session)
{
    return session->scenario;
}

struct session_source session_source(const struct session *session)
{
    return session->source;
}

struct session_status session_status(const struct session *session)
{
    const struct history *history = session->recording->history;
    const struct scene_status *scene = scene_status(history_at_cursor(history)->scene);
    uint64_t arrivals = 0;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        arrivals += scene->arrived[element];
    return (struct session_status){
        .step = history->cursor,
        .first_step = history->first,
        .last_step = history->last,
        .micros = scene->micros,
        .arrivals = arrivals,
        .delays = session->recording->delays,
        .free = session->free,
        .shut_down = scene->ended,
    };
}

static bool in_past(const struct session *session)
{
    return session->recording->history->cursor < session->recording->history->last;
}

/* A recorded step's first event, which says what kind of step it was. */
static const struct event *first_event(const struct session *session, uint64_t step)
{
    static const struct event nothing = { .kind = EVENT_REST };
    size_t count;
    const struct event *events = history_step(session->recording->history, step, &count);
    return count ? events : &nothing;
}

size_t session_upcoming(const struct session *session, uint8_t *elements, size_t most)
{
    const struct session_status status = session_status(session);
    const struct run_status *run_status = &session->recording->run_status;
    size_t count = 0;
    for (uint64_t step = status.step + 1; step <= status.last_step && count < most; step++)
        if (first_event(session, step)->kind == EVENT_ARRIVE)
            elements[count++] = (uint8_t)first_event(session, step)->atom.element;
    for (size_t i = 0; i < run_status->upcoming_count && count < most; i++)
        elements[count++] = run_status->upcoming[i];
    return count;
}

int64_t session_due(const struct session *session)
{
    if (in_past(session))
        return first_event(session, session->recording->history->cursor + 1)->micros;
    return session->recording->run_status.due;
}

int session_descriptor(const struct session *session)
{
    return session->recording->run->descriptor;
}

enum step_result session_step(struct session *session, enum request_kind kind, struct error *error)
{
    if (!in_past(session))
        return recording_request(session->recording, (struct request){ .kind = kind }, error);
    const uint64_t next = session->recording->history->cursor + 1;
    if (kind == REQUEST_THREADS && first_event(session, next)->kind == EVENT_ARRIVE)
        return STEPPED_NOTHING;
    session_seek(session, next);
    return STEPPED;
}

void session_seek(struct session *session, uint64_t step)
{
    history_seek(session->recording->history, step);
}

uint64_t session_previous_arrival(const struct session *session)
{
    const struct session_status status = session_status(session);
    for (uint64_t step = status.step; step > status.first_step; step--)
        if (first_event(session, step)->kind == EVENT_ARRIVE)
            return step - 1;
    return status.first_step;
}

/* A request that fails in the past leaves the recorded future alone. */
bool session_request(struct session *session, struct request request, struct error *error)
{
    struct recording *recording = in_past(session) && !session->free
                                      ? recording_branch(session->recording, error)
                                      : session->recording;
    if (!recording)
        return false;
    const bool done = recording_request(recording, request, error) != STEPPED_FAILED;
    if (recording != session->recording) {
        recording_close(done ? session->recording : recording);
        session->recording = done ? recording : session->recording;
    }
    return done;
}

bool session_shut_down(struct session *session, struct error *error)
{
    return scene_status(session_scene(session))->closed ||
           session_request(session, (struct request){ .kind = REQUEST_CLOSE }, error);
}

bool session_restart(struct session *session, struct error *error)
{
    struct scenario *scenario = scenario_copy(session->scenario);
    scenario->delays = session->recording->delays;
    return start(session, scenario, error);
}

bool session_switch_strategy(struct session *session, const char *name, struct error *error)
{
    struct scenario *scenario = journal_arrivals(&session->recording->journal, session->scenario);
    scenario->delays = session->recording->delays;
    const bool own = session->solution && strcmp(name, file_name(session)) == 0;
    scenario_set_strategy(scenario, own ? STRATEGY_EXTERNAL : name);
    return start(session, scenario, error);
}

static bool suits_a_file(const struct scenario *scenario)
{
    const struct problem problem = run_problem(scenario);
    struct error why_not;
    return solution_accepts(&problem, &why_not);
}

bool session_load(struct session *session, const char *source, struct error *error)
{
    if (strcmp(source, "-") == 0)
        return error_set(error, "standard input is the keyboard here; name a file or a lesson");
    const struct strategy_names known = catalog_names();
    struct scenario *scenario = scenario_load(source, NULL, known.names, error);
    if (scenario && session->recording->setup.solution && suits_a_file(scenario) &&
        strcmp(scenario->strategy, STRATEGY_EXTERNAL) != 0)
        scenario_set_strategy(scenario, STRATEGY_EXTERNAL);
    return start(session, scenario, error);
}

struct verification *session_verify(const struct session *session, struct error *error)
{
    const struct solution *solution = session->recording->setup.solution;
    if (session->solution && session->free) {
        error_set(error, "your file was compiled to run free; open it without --free to verify it");
        return NULL;
    }
    return verification_start(
        &(struct verify_request){ .scenario = session->scenario, .solution = solution }, error);
}

bool session_play(struct session *session, struct scenario *scenario, struct error *error)
{
    const bool was_free = session->free;
    session->free = false;
    const bool started = start(session, scenario, error);
    session->free = was_free && !started;
    return started;
}

int session_choice_count(const struct session *session)
{
    size_t count = 0;
    while (catalog_at(count))
        count++;
    return (int)count + (session->solution != NULL);
}

struct session_choice session_choice(const struct session *session, int index)
{
    if (session->solution && index-- == 0)
        return (struct session_choice){ .name = file_name(session),
                                        .summary = "Your own solution",
                                        .own = true,
                                        .able = suits_a_file(session->scenario) };
    const struct strategy *strategy = catalog_at((size_t)index);
    const struct problem problem = run_problem(session->scenario);
    struct error why_not;
    return (struct session_choice){
        .name = strategy->name,
        .summary = strategy->summary,
        .correct = strategy->correct,
        .able = catalog_check(strategy->name, strategy->abilities, &problem, &why_not),
    };
}

bool session_can_save(const struct session *session, struct error *error)
{
    if (session->free)
        return error_set(error, "the kernel's schedule cannot be replayed; save a stepped run");
    return true;
}

bool session_save(struct session *session, const char *path, enum file_mode mode,
                  struct error *error)
{
    if (!session_can_save(session, error))
        return false;
    const struct recording *recording = session->recording;
    struct scenario *saved = journal_scenario(&recording->journal, &recording->setup, error);
    const bool written = saved && scenario_save(saved, path, mode, error);
    scenario_free(saved);
    return written;
}

struct scenario *session_lesson(size_t index)
{
    if (index >= lesson_count())
        return NULL;
    const struct lesson lesson = lesson_at(index);
    const struct strategy_names known = catalog_names();
    struct error error;
    return scenario_parse(lesson.name, lesson.text, lesson.size, NULL, known.names, &error);
}
