#include "ui/session/session.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/open.h"
#include "engine/solver/adviser.h"
#include "engine/verify/verification.h"
#include "model/scenario/goal.h"
#include "model/scenario/lessons.h"
#include "strategies/catalog.h"
#include "ui/session/line_diff.h"
#include "ui/session/loading.h"
#include "ui/session/session_private.h"

enum { CHECKED_STEPS = 5000 };

/* Replay the schedule off screen, so that an impossible step is refused before anything is shown.
 * A long one must open at once, so a step past the first few thousand fails when it is reached. */
static bool check_schedule(struct run_setup setup, struct error *error)
{
    const size_t length = setup.scenario->schedule_length,
                 steps = length < CHECKED_STEPS ? length : CHECKED_STEPS;
    setup.sink = SINK_NOWHERE;
    return steps == 0 || setup.free || run_replay(&setup, steps, NULL, error);
}

static void clear_run(struct session *session)
{
    recording_close(session->recording);
    solution_free(session->bundled);
    scenario_free(session->scenario);
    free((char *)session->source.text);
    free((bool *)session->source.differs);
}

static void clear(struct session *session)
{
    clear_run(session);
    if (session->second)
        clear_run(session->second);
    free(session->second);
    free(session->lockstep);
}

static const char *file_name(const struct session *session)
{
    return basename(solution_path(session->solution));
}

static struct session_source source_of(const struct session *session)
{
    const struct solution *file = session->recording->setup.solution;
    if (file)
        return (struct session_source){ basename(solution_path(file)),
                                        basename(solution_path(file)),
                                        memory_string(solution_source(file)), NULL };
    const struct strategy *strategy = catalog_find(session->scenario->strategy);
    return (struct session_source){ strategy->name, strategy->file, catalog_source(strategy),
                                    NULL };
}

static struct note_summary summary_of(const struct scenario *scenario)
{
    struct note_summary summary = { .count = scenario->note_count,
                                    .asks = scenario_asks(scenario) };
    for (size_t i = 0; i < scenario->batch_count; i++)
        summary.count += scenario->batches[i].note || scenario->batches[i].pause;
    for (size_t i = 0; i < scenario->note_count; i++) {
        summary.names_quorum |= strstr(scenario->notes[i].text, rule_names[RULE_QUORUM]) != NULL;
        summary.awaits_shutdown |= scenario->notes[i].when.event == EVENT_CANCEL;
    }
    return summary;
}

/* Fills in a session that has no run. Takes the scenario, which clear_run() frees. */
static bool begin_run(struct session *session, struct scenario *scenario, struct error *error)
{
    const bool external = strcmp(scenario->strategy, STRATEGY_EXTERNAL) == 0;
    session->scenario = scenario;
    session->notes = summary_of(scenario);
    if (scenario->bundled_file &&
        !(session->bundled = solution_compile_bundled(scenario->bundled_file,
                                                      run_build(scenario, session->free), error)))
        return false;
    const struct run_setup setup = { .scenario = scenario,
                                     .solution = session->bundled ? session->bundled
                                                 : external       ? session->solution
                                                                  : NULL,
                                     .free = session->free,
                                     .real_time = true };
    session->recording = check_schedule(setup, error) ? recording_start(&setup, error) : NULL;
    if (session->recording)
        session->source = source_of(session);
    return session->recording;
}

/* The second run has the arrivals, and takes all else from the first, spurious wake-ups included.
 */
static bool begin_second(struct session *session, const struct solution *file, struct error *error)
{
    struct scenario *scenario = scenario_copy(session->scenario);
    scenario_set_strategy(scenario, file ? STRATEGY_EXTERNAL : session->scenario->compare);
    scenario_forget_run(scenario);
    scenario->bundled_file = NULL;
    scenario->spurious = false;
    struct session *second = session->second = memory_new(1, sizeof *second);
    second->solution = file;
    if (!begin_run(second, scenario, error))
        return false;
    bool *differs[2];
    line_diff((const char *[]){ session->source.text, second->source.text }, differs);
    session->source.differs = differs[0];
    second->source.differs = differs[1];
    return true;
}

/* Takes the scenario. `beside` is a user's file to compare with, in place of the scenario's
 * `compare`, or NULL. On failure the session is as it was. */
static bool start(struct session *session, struct scenario *scenario, const struct solution *beside,
                  struct error *error)
{
    if (!scenario)
        return false;
    struct session next = { .past = session->past,
                            .meter = session->meter,
                            .free = session->free,
                            .solution = session->solution,
                            .compared = session->compared };
    const bool paired = (beside || scenario->compare) && !session->free;
    if (!begin_run(&next, scenario, error) || (paired && !begin_second(&next, beside, error))) {
        clear(&next);
        return false;
    }
    clear(session);
    *session = next;
    if (paired)
        session->lockstep = lockstep_new(&session->recording, &session->second->recording);
    return true;
}

static const struct solution *file_beside(const struct session *session)
{
    return session->second ? session->second->solution : NULL;
}

struct session *session_open(struct scenario *scenario, const struct session_options *options,
                             struct error *error)
{
    struct session *session = memory_new(1, sizeof *session);
    session->free = options->free;
    session->past.alone = options->alone;
    session->solution = options->solution;
    session->compared = options->compared;
    if (start(session, scenario, options->compared, error))
        return session;
    free(session);
    return NULL;
}

static void free_files(const struct session *session)
{
    if (!session->past.owns_files)
        return;
    solution_free((struct solution *)session->solution);
    solution_free((struct solution *)session->compared);
}

void session_close(struct session *session)
{
    clear(session);
    free_files(session);
    free(session);
}

const struct scenario *session_scenario(const struct session *session)
{
    return session->scenario;
}

void session_set_meter(struct session *session, struct meter meter)
{
    session->meter = meter;
}

struct note_summary session_notes(const struct session *session)
{
    return session->notes;
}

struct session_source session_source(const struct session *session)
{
    return session->source;
}

const struct session *session_second(const struct session *session)
{
    return session->second;
}

bool session_restart(struct session *session, struct error *error)
{
    struct scenario *scenario = scenario_copy(session->scenario);
    scenario->delays = session->recording->delays;
    return start(session, scenario, file_beside(session), error);
}

/* The scenario with the present delays, and the atoms that were added by key as arrivals. */
static struct scenario *same_arrivals(const struct session *session)
{
    struct scenario *scenario = journal_arrivals(&session->recording->journal, session->scenario);
    scenario->delays = session->recording->delays;
    return scenario;
}

static bool is_own_file(const struct session *session, const char *name)
{
    return session->solution && strcmp(name, file_name(session)) == 0;
}

bool session_switch_strategy(struct session *session, const char *name, struct error *error)
{
    struct scenario *scenario = same_arrivals(session);
    scenario_set_strategy(scenario, is_own_file(session, name) ? STRATEGY_EXTERNAL : name);
    scenario_set_compare(scenario, session->scenario->compare);
    return start(session, scenario, file_beside(session), error);
}

const char *session_compared_path(const struct session *session)
{
    return session->compared ? solution_path(session->compared) : NULL;
}

bool session_can_compare(const struct session *session, struct error *error)
{
    return !session->free ||
           error_set(error, "the kernel cannot step two runs together; compare without --free");
}

bool session_compare(struct session *session, const char *name, struct error *error)
{
    const struct solution *file = NULL;
    if (name && session->compared && strcmp(name, session_compared_path(session)) == 0)
        file = session->compared;
    else if (name && is_own_file(session, name))
        file = session->solution;
    else if (name && strcmp(name, session->scenario->strategy) == 0)
        return error_set(error, "%s is the first strategy; choose a second", name);
    struct scenario *scenario = same_arrivals(session);
    scenario_set_compare(scenario, file ? NULL : name);
    return start(session, scenario, file, error);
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
    return session_take(session, loading_run(source, session->meter, error), error);
}

static bool runs_users_file(const struct session *session)
{
    return session->recording->setup.solution && !session->bundled;
}

void session_adapt(const struct session *session, struct scenario *scenario)
{
    if (!scenario->goal && runs_users_file(session) && !session->past.alone &&
        suits_a_file(scenario) && strcmp(scenario->strategy, STRATEGY_EXTERNAL) != 0)
        scenario_set_strategy(scenario, STRATEGY_EXTERNAL);
}

bool session_take(struct session *session, struct scenario *scenario, struct error *error)
{
    if (scenario)
        session_adapt(session, scenario);
    const bool started = start(session, scenario, NULL, error);
    session->past.loads += started;
    return started;
}

uint64_t session_loads(const struct session *session)
{
    return session->past.loads;
}

struct session_options session_files(const struct session *session)
{
    return (struct session_options){ .solution = session->solution,
                                     .compared = session->compared,
                                     .free = session->free,
                                     .alone = session->past.alone };
}

bool session_runs_file(const struct session *session)
{
    return runs_users_file(session) || file_beside(session);
}

bool session_replace(struct session *session, struct scenario *scenario,
                     const struct session_options *files, struct error *error)
{
    const struct solution *beside = file_beside(session);
    if (!files->solution && !files->compared)
        return start(session, scenario, beside, error);
    if (beside)
        beside = beside == session->compared ? files->compared : files->solution;
    const struct session old = *session;
    session->solution = files->solution;
    session->compared = files->compared;
    session->free = files->free;
    session->past = (struct session_past){ old.past.loads, files->alone, .owns_files = true };
    const bool started = start(session, scenario, beside, error);
    free_files(started ? &old : session);
    if (!started)
        *session = old;
    return started;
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

bool session_is_challenge(const struct session *session)
{
    return session->scenario->goal && !session->scenario->schedule_length && !session->free &&
           !session->second;
}

struct adviser *session_adviser(const struct session *session)
{
    return adviser_start(session->scenario, session->recording->setup.solution);
}

bool session_set_goal(struct session *session, enum rule rule, struct error *error)
{
    if (session->free)
        return error_set(error, "the kernel is the scheduler here; start again without --free");
    struct scenario *scenario = same_arrivals(session);
    if (scenario->schedule_length || rule == RULE_COUNT)
        goal_clear(scenario);
    if (rule != RULE_COUNT && !goal_set(scenario, rule, error)) {
        scenario_free(scenario);
        return false;
    }
    const bool started = start(session, scenario, NULL, error);
    session->past.loads += started;
    return started;
}

bool session_play(struct session *session, struct scenario *scenario, struct error *error)
{
    const bool was_free = session->free;
    session->free = false;
    const bool started = start(session, scenario, file_beside(session), error);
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
    return recording_can_save(session->recording, error);
}

bool session_save(struct session *session, const char *path, enum file_mode mode,
                  struct error *error)
{
    return recording_save(session->recording, path, mode, error);
}

struct scenario *session_lesson(size_t index)
{
    if (index >= lesson_count() + challenge_count())
        return NULL;
    const struct lesson lesson = lesson_at(index);
    const struct strategy_names known = catalog_names();
    struct error error;
    return scenario_of_lesson(&lesson, NULL, known.names, &error);
}
