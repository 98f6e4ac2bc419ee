#include "ui/workbench/workbench.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/memory.h"
#include "base/text.h"
#include "strategies/catalog.h"
#include "ui/course/exercises.h"

/* An editor may take several calls to save, and the file is missing or cut short between them. */
enum { SETTLING_TIME = 40 * MILLISECOND };

static const char sample_arrivals[] = "HHHOOHOHH";

static void replace_text(char **field, const char *text)
{
    char *copy = memory_string(text);
    free(*field);
    *field = copy;
}

static void forget_verdict(struct workbench *bench, enum workbench_state state)
{
    verification_free(bench->verification);
    bench->verification = NULL;
    rejection_clear(&bench->rejection);
    bench->state = state;
    bench->outdated = true;
}

/* True if they differ from what was last read. */
static bool read_sources(struct workbench *bench)
{
    struct sources fresh = { .count = 0 };
    watch_clear(&bench->watch);
    for (int i = 0; i < USERS_FILES; i++)
        if (bench->paths[i])
            sources_add(&fresh, bench->paths[i], &bench->watch);
    const bool changed = !sources_same(&fresh, &bench->sources);
    sources_clear(&bench->sources);
    bench->sources = fresh;
    if (changed)
        forget_verdict(bench, WORKBENCH_CHANGED);
    return changed;
}

/* A pipe can be read only once, so what came through one is never compiled again. */
static void name_files_of_session(struct workbench *bench)
{
    const struct session_options files = session_files(bench->session);
    const struct solution *const solutions[USERS_FILES] = { files.solution, files.compared };
    bool piped = false;
    for (int i = 0; i < USERS_FILES; i++) {
        const char *path = solutions[i] ? solution_path(solutions[i]) : NULL;
        piped |= path && access(path, F_OK) == 0 && !file_is_regular(path);
    }
    for (int i = 0; i < USERS_FILES; i++)
        replace_text(&bench->paths[i], solutions[i] && !piped ? solution_path(solutions[i]) : NULL);
}

static char *read_scenario_file(const struct workbench *bench)
{
    const char *origin = session_scenario(bench->session)->origin;
    size_t size;
    struct error ignored;
    return file_is_regular(origin) ? file_read(origin, MAX_SCENARIO_SIZE, &size, &ignored) : NULL;
}

struct workbench *workbench_open(struct session *session, const struct workbench_options *options)
{
    struct workbench *bench = memory_new(1, sizeof *bench);
    *bench = (struct workbench){ session, *options, .loads = session_loads(session) };
    bench->scenario_text = read_scenario_file(bench);
    name_files_of_session(bench);
    read_sources(bench);
    bench->state = WORKBENCH_CURRENT;
    if (options->path)
        workbench_put(bench, options->path);
    return bench;
}

void workbench_close(struct workbench *bench)
{
    if (bench->compilation) {
        struct compiled_files unwanted = compilation_finish(bench->compilation);
        compiled_files_free(&unwanted);
    }
    forget_verdict(bench, WORKBENCH_CURRENT);
    watch_close(&bench->watch);
    sources_clear(&bench->sources);
    scenario_free(bench->sample);
    for (int i = 0; i < USERS_FILES; i++)
        free(bench->paths[i]);
    free(bench->scenario_text);
    free(bench);
}

void workbench_put(struct workbench *bench, const char *path)
{
    forget_verdict(bench, WORKBENCH_CHANGED);
    replace_text(&bench->paths[OWN_FILE], path);
    replace_text(&bench->paths[COMPARED_FILE], NULL);
    replace_text(&bench->scenario_text, NULL);
    struct overrides overrides = bench->options.overrides;
    if (!bench->options.path || strcmp(bench->options.path, bench->paths[OWN_FILE]) != 0)
        overrides = (struct overrides){ .arrivals = NULL };
    overrides.strategy = STRATEGY_EXTERNAL;
    overrides.arrivals = overrides.arrivals ? overrides.arrivals : sample_arrivals;
    const struct strategy_names known = catalog_names();
    struct error checked_by_caller;
    scenario_free(bench->sample);
    bench->sample =
        memory_checked(scenario_load(NULL, &overrides, known.names, &checked_by_caller));
    read_sources(bench);
    bench->due = 0;
}

const char *workbench_path(const struct workbench *bench)
{
    return bench->sample ? bench->paths[OWN_FILE] : NULL;
}

void workbench_follow(struct workbench *bench)
{
    if (bench->loads == session_loads(bench->session))
        return;
    bench->loads = session_loads(bench->session);
    bench->outdated = true;
    bench->options = (struct workbench_options){ .path = NULL };
    free(bench->scenario_text);
    bench->scenario_text = read_scenario_file(bench);
    if (!bench->sample)
        return;
    forget_verdict(bench, bench->verification ? WORKBENCH_CURRENT : WORKBENCH_CHANGED);
    scenario_free(bench->sample);
    bench->sample = NULL;
    name_files_of_session(bench);
    read_sources(bench);
}

/* A file that is not running is compiled when it is next chosen. */
static bool is_in_use(const struct workbench *bench)
{
    return bench->sample || (bench->sources.count && session_runs_file(bench->session));
}

bool workbench_lacks_run(const struct workbench *bench)
{
    return (bench->state == WORKBENCH_CHANGED || bench->state == WORKBENCH_REJECTED) &&
           is_in_use(bench);
}

static void reject(struct workbench *bench, const char *path, const struct error *error,
                   const char *diagnostics)
{
    size_t file = 0;
    while (path && file + 1 < bench->sources.count &&
           strcmp(bench->sources.files[file].path, path) != 0)
        file++;
    const struct rejection rejection =
        rejection_make(&bench->sources, file, error->text, diagnostics);
    forget_verdict(bench, WORKBENCH_REJECTED);
    bench->rejection = rejection;
}

static bool runs_free(const struct workbench *bench)
{
    return session_files(bench->session).free && !bench->sample;
}

static struct compilation *compile_for(const struct workbench *bench,
                                       const struct scenario *scenario, struct error *error)
{
    return compilation_start(bench->paths, &scenario->shape, run_build(scenario, runs_free(bench)),
                             error);
}

/* Takes the scenario and the files. A file that did not compile is also rejected. */
static bool start_compiled(struct workbench *bench, struct scenario *scenario,
                           struct compiled_files compiled, struct error *error)
{
    if (compiled.rejected != USERS_FILES) {
        *error = compiled.error;
        reject(bench, bench->paths[compiled.rejected], error, compiled.diagnostics);
        compiled_files_free(&compiled);
        scenario_free(scenario);
        return false;
    }
    free(compiled.diagnostics);
    const struct session_options files = {
        .solution = compiled.files[OWN_FILE],
        .compared = compiled.files[COMPARED_FILE],
        .free = runs_free(bench),
        .alone = session_files(bench->session).alone || bench->sample,
    };
    return session_replace(bench->session, scenario, &files, error);
}

/* The schedule of a failure, its title and its cause were all of the old source. */
static struct scenario *scenario_for_new_source(const struct workbench *bench)
{
    struct scenario *scenario =
        scenario_copy(bench->sample ? bench->sample : session_scenario(bench->session));
    if (!bench->sample)
        scenario->delays = session_status(bench->session).delays;
    if (scenario->schedule_length && strcmp(scenario->strategy, STRATEGY_EXTERNAL) == 0) {
        scenario_forget_run(scenario);
        replace_text(&scenario->name, NULL);
        replace_text(&scenario->description, NULL);
    }
    return scenario;
}

static enum workbench_news begin_compiling(struct workbench *bench)
{
    struct error error;
    struct scenario *scenario = scenario_for_new_source(bench);
    bench->compilation = compile_for(bench, scenario, &error);
    bench->outdated = false;
    scenario_free(scenario);
    if (bench->compilation)
        return NEWS_NONE;
    reject(bench, NULL, &error, NULL);
    return NEWS_OUTDATED;
}

static enum workbench_news follow_compilation(struct workbench *bench)
{
    if (!child_readable(compilation_descriptor(bench->compilation), 0))
        return NEWS_NONE;
    struct compiled_files compiled = compilation_finish(bench->compilation);
    bench->compilation = NULL;
    if (bench->outdated) {
        compiled_files_free(&compiled);
        return NEWS_NONE;
    }
    struct error error;
    forget_verdict(bench, WORKBENCH_CURRENT);
    const bool started = start_compiled(bench, scenario_for_new_source(bench), compiled, &error);
    if (started && !bench->sample)
        return NEWS_RUN;
    if (started)
        bench->verification = verification_start(
            &(struct verify_request){ bench->sample,
                                      .solution = session_files(bench->session).solution },
            &error);
    if (bench->verification)
        bench->state = WORKBENCH_SEARCHING;
    else if (bench->state != WORKBENCH_REJECTED)
        reject(bench, NULL, &error, NULL);
    return started ? NEWS_RUN : NEWS_OUTDATED;
}

/* Where the failure shows, say what to do next, and what an exercise's opening comment asks. */
static void add_advice(struct scenario *failure, enum rule broken, const char *path)
{
    const int index = exercises_find(path);
    char advice[512] = "";
    if (index >= 0)
        text_append(advice, sizeof advice, "%s ",
                    exercises_brief(exercises_at(strrchr(path, '.'), index)).text);
    text_append(advice, sizeof advice, "Press e to edit the file: each save is verified again.");
    const struct note_moment at_rest = { .kind = MOMENT_EVENT, .event = EVENT_REST },
                             at_last_move = { .kind = MOMENT_STEP,
                                              .step = failure->schedule_length };
    size_t capacity = failure->note_count;
    failure->notes =
        memory_reserve(failure->notes, &capacity, failure->note_count + 1, sizeof *failure->notes);
    failure->notes[failure->note_count++] = (struct timed_note){
        .when = broken == RULE_PROGRESS ? at_rest : at_last_move,
        .text = memory_string(advice),
        .pause = true,
    };
}

static struct scenario *failure_of(const struct workbench *bench)
{
    const struct verification *verification = bench->verification;
    const struct proof *proof = verification_proof(verification);
    struct scenario *failure = verification_failure(verification, proof->reported);
    /* A hang's schedule stops at its last choice, and the threads go on until they are stuck. */
    const struct replay *replay = verification_replay(verification, proof->reported);
    const size_t steps = replay->confirmed ? replay->length : failure->schedule_length;
    char name[64];
    snprintf(name, sizeof name, "%s, in %zu step%s",
             proof->shortest ? "The shortest way to fail" : "One way to fail", steps,
             steps == 1 ? "" : "s");
    replace_text(&failure->name, name);
    char description[1024];
    snprintf(
        description, sizeof description,
        "This run will fail. %s.\n\nPress Space to watch why, or → to take it a step at a time.",
        verification_verdict(verification)->findings[proof->reported].cause);
    replace_text(&failure->description, description);
    add_advice(failure, proof->reported, workbench_path(bench));
    return failure;
}

static enum workbench_news follow_search(struct workbench *bench)
{
    struct verification *verification = bench->verification;
    const struct proof *proof = verification_proof(verification);
    while (!proof->finished && child_readable(verification_descriptor(verification), 0))
        verification_update(verification);
    if (!proof->finished) {
        /* One failure is all that is shown, so the other rules need not be searched. */
        if (proof->shortest && (proof->required & RULE_BIT(proof->reported)))
            verification_interrupt(verification);
        return NEWS_NONE;
    }
    bench->state = WORKBENCH_JUDGED;
    const enum result result = verification_verdict(verification)->result;
    struct error error = proof->stop;
    if (result == RESULT_ERROR ||
        (result == RESULT_FAIL && !session_play(bench->session, failure_of(bench), &error))) {
        reject(bench, NULL, &error, NULL);
        return NEWS_OUTDATED;
    }
    return result == RESULT_FAIL ? NEWS_RUN : NEWS_NONE;
}

enum workbench_news workbench_update(struct workbench *bench, int64_t now)
{
    if (watch_take_changes(&bench->watch) && read_sources(bench)) {
        bench->due = now + SETTLING_TIME;
        return is_in_use(bench) ? NEWS_OUTDATED : NEWS_NONE;
    }
    if (bench->compilation)
        return follow_compilation(bench);
    if (workbench_delay(bench, now) == 0)
        return begin_compiling(bench);
    return bench->state == WORKBENCH_SEARCHING ? follow_search(bench) : NEWS_NONE;
}

int64_t workbench_delay(const struct workbench *bench, int64_t now)
{
    if (bench->state != WORKBENCH_CHANGED || bench->compilation || !is_in_use(bench))
        return NEVER;
    return bench->due > now ? bench->due - now : 0;
}

void workbench_descriptors(const struct workbench *bench, int descriptors[2])
{
    descriptors[0] = watch_descriptor(&bench->watch);
    descriptors[1] = bench->compilation ? compilation_descriptor(bench->compilation)
                     : bench->state == WORKBENCH_SEARCHING
                         ? verification_descriptor(bench->verification)
                         : -1;
}

enum workbench_news workbench_refresh(struct workbench *bench, bool always)
{
    read_sources(bench);
    if (!workbench_lacks_run(bench) && !(always && is_in_use(bench)))
        return NEWS_NONE;
    if (bench->state != WORKBENCH_CHANGED)
        forget_verdict(bench, WORKBENCH_CHANGED);
    bench->due = 0;
    return NEWS_OUTDATED;
}

bool workbench_reread(struct workbench *bench, bool *started, struct error *error)
{
    *started = false;
    if (!bench->scenario_text)
        return true;
    char *text = read_scenario_file(bench);
    const bool same = text && strcmp(text, bench->scenario_text) == 0;
    const struct scenario *old = session_scenario(bench->session);
    const struct strategy_names known = catalog_names();
    struct scenario *scenario =
        same ? NULL : scenario_load(old->origin, &bench->options.overrides, known.names, error);
    if (scenario) {
        session_adapt(bench->session, scenario);
        if (bench->options.keeps_compare)
            scenario_set_compare(scenario, old->compare);
        struct compilation *compilation = compile_for(bench, scenario, error);
        if (compilation)
            *started = start_compiled(bench, scenario, compilation_finish(compilation), error);
        else
            scenario_free(scenario);
    }
    if (*started)
        replace_text(&bench->scenario_text, text);
    free(text);
    return same || *started;
}
