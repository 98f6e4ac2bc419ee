/* h2oviz run [SCENARIO] */
#include <inttypes.h>
#include <string.h>

#include "base/signals.h"
#include "base/table.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/report/json.h"
#include "cli/report/plain.h"
#include "engine/open.h"
#include "engine/verify/doubts.h"
#include "ui/session/scene_setup.h"
#include "ui/session/session.h"

struct printer {
    struct scene *scene;
    const char *subject;
    struct event warning; /* with no text if there was none */
    bool json, quiet;
    uint64_t printed;
    struct table notes; /* the texts of those shown */
    atomic_bool *stop;
};

static void print_event(void *context, const struct event *event)
{
    struct printer *printer = context;
    scene_apply(printer->scene, event);
    if (event->kind == EVENT_WARNING)
        printer->warning = *event;
    if (event->kind == EVENT_NOTE)
        table_number(&printer->notes, key_of(event->text, strlen(event->text)));
    if (printer->quiet)
        return;
    if (printer->json)
        report_json(report_event_json(printer->scene, event));
    else
        report_narration(printer->scene, &printer->printed);
    if (ferror(stdout))
        *printer->stop = true;
}

/* `expect` describes the scenario as it is written, so any option that changes it sets it aside. */
static bool expectation_applies(const struct arguments *arguments, const struct scenario *scenario)
{
    for (int option = 0; option < OPTION_COUNT; option++)
        if (arguments->options[option] && option != OPTION_JSON && option != OPTION_QUIET)
            return false;
    return scenario->expect.given;
}

/* The first key of `expect` that the run does not match, or NULL. */
static const char *unexpected(const struct expectation *expect, const struct verdict *verdict)
{
    if (expect->has_molecules && expect->molecules != verdict->molecules)
        return "molecules";
    if (expect->has_leftover &&
        memcmp(expect->leftover, verdict->leftover, sizeof expect->leftover) != 0)
        return "leftover";
    if (expect->has_broken && expect->broken != (verdict_broken(verdict) & verdict->required))
        return "broken";
    return NULL;
}

static enum status conclude(const struct printer *printer, const struct scenario *scenario,
                            const struct verdict *verdict, bool compare)
{
    const char *difference = compare ? unexpected(&scenario->expect, verdict) : NULL;
    char warning[256] = "";
    if (printer->warning.text)
        snprintf(warning, sizeof warning, "line %d: %s", printer->warning.line,
                 printer->warning.text);
    if (printer->json) {
        json_t *object = report_verdict_json(printer->subject, &scenario->molecule, verdict);
        json_object_set_new(object, "warnings",
                            *warning ? json_pack("[s]", warning) : json_array());
        if (compare)
            json_object_set_new(object, "expected", json_boolean(!difference));
        report_json(object);
    } else {
        fputs(printer->printed ? "\n" : "", stdout);
        text_print(stdout, printer->subject);
        fputs(": ", stdout);
        report_totals(&scenario->molecule, scenario_group_label(scenario), verdict);
        putchar('\n');
        report_rules(verdict);
        if (*warning)
            printf("  %-10s %s.\n", "warning", warning);
        if (difference)
            printf("expected: false (the run differs from expect.%s)\n", difference);
        else if (compare)
            puts("expected: true");
    }
    if (compare)
        return difference ? STATUS_BROKEN : STATUS_PASS;
    return command_status(verdict->result);
}

/* On screen nothing betrays a note whose `when` is mistaken. */
static void print_missed_notes(const struct printer *printer, const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->note_count; i++) {
        const struct timed_note *note = &scenario->notes[i];
        if (table_find(&printer->notes, key_of(note->text, strlen(note->text))) < 0)
            printf("Note %zu was not shown: \"%s\" never came.\n", i + 1,
                   moment_format(&note->when, &scenario->molecule).text);
    }
}

static bool step_to_end(struct session *session, const atomic_bool *stop, struct error *error)
{
    enum step_result stepped = STEPPED;
    while (stepped == STEPPED && !*stop)
        stepped = session_step(session, REQUEST_CLOCK, error);
    return stepped == STEPPED_NOTHING || (stepped == STEPPED && error_set(error, "interrupted"));
}

/* The verdict that the screen would show for `compare`. It has no say in the exit status. */
static void print_second(const struct scenario *scenario, const struct solution *solution,
                         const atomic_bool *stop)
{
    struct error error;
    struct session *session = session_open(
        scenario_copy(scenario), &(struct session_options){ .solution = solution }, &error);
    printf("\nBeside it, %s: ", scenario->compare);
    if (session && step_to_end(session, stop, &error) && session_shut_down(session, &error) &&
        step_to_end(session, stop, &error)) {
        const struct verdict verdict = scene_verdict(session_scene(session_second(session)));
        report_totals(&scenario->molecule, scenario_group_label(scenario), &verdict);
        putchar('\n');
        report_rules(&verdict);
    } else {
        text_print(stdout, error.text);
        putchar('\n');
    }
    if (session)
        session_close(session);
}

static enum status play(const struct arguments *arguments, const struct scenario *scenario,
                        const struct solution *solution)
{
    struct printer printer = {
        .subject = solution ? solution_path(solution) : scenario->strategy,
        .json = arguments->options[OPTION_JSON] != NULL,
        .quiet = arguments->options[OPTION_QUIET] != NULL,
        .stop = signals_catch_interrupt(),
    };
    const struct run_setup setup = {
        .scenario = scenario,
        .solution = solution,
        .sink = { print_event, &printer },
        .free = arguments->options[OPTION_FREE] != NULL,
    };
    printer.scene = scene_for_run(&setup);
    scene_mute(printer.scene, printer.json || printer.quiet);

    struct error error;
    struct run *run = run_open(&setup, &error);
    const bool finished = run && run_to_end(run, printer.stop, &error);
    enum status status = finished ? STATUS_PASS : command_fail(&error);
    if (run && status != STATUS_USAGE) {
        /* An interrupt is how a stream is meant to end; it cuts any other run short. */
        const bool whole = finished && (!*printer.stop || scenario_endless(scenario));
        struct verdict verdict = scene_verdict(printer.scene);
        if (!whole && verdict.result == RESULT_PASS)
            verdict.result = RESULT_INCONCLUSIVE;
        /* A user's file that met a limit may have been about to break any rule. */
        const bool cut = solution && !finished;
        for (int rule = 0; rule < RULE_COUNT; rule++)
            if (verdict.rules[rule] == RULE_OK && (cut || (!whole && rule == RULE_PROGRESS)))
                verdict.rules[rule] = RULE_UNCHECKED;
        if (solution)
            doubts_add_unwatched(&verdict, solution);
        status = conclude(&printer, scenario, &verdict,
                          whole && expectation_applies(arguments, scenario));
        if (whole && !*printer.stop && !printer.json && !printer.quiet)
            print_missed_notes(&printer, scenario);
        if (scenario->compare && whole && !*printer.stop && !setup.free && !printer.json &&
            !printer.quiet)
            print_second(scenario, solution, printer.stop);
    }
    if (run)
        run->close(run);
    scene_free(printer.scene);
    table_clear(&printer.notes);
    return status;
}

static enum status play_file(const struct arguments *arguments, const struct scenario *scenario,
                             const char *path)
{
    struct error error;
    const enum solution_build build = run_build(scenario, arguments->options[OPTION_FREE] != NULL);
    struct solution *solution =
        scenario->bundled_file ? solution_compile_bundled(scenario->bundled_file, build, &error)
                               : command_compile(path, &scenario->shape, build, &error);
    if (!solution) {
        if (arguments->options[OPTION_JSON]) {
            json_t *object = report_verdict_json(path, &scenario->molecule,
                                                 &(struct verdict){ .result = RESULT_ERROR });
            json_object_set_new(object, "error", report_string(error.text));
            report_json(object);
        }
        return command_fail(&error);
    }
    const enum status status = play(arguments, scenario, solution);
    solution_free(solution);
    return status;
}

enum status command_run(const struct arguments *arguments)
{
    struct error error;
    if (arguments->operand_count == 0 && !arguments->options[OPTION_ARRIVALS]) {
        error_set(&error, "h2oviz: run needs a scenario or --arrivals; `h2oviz list` names the "
                          "bundled ones");
        return command_fail(&error);
    }
    struct scenario *scenario = command_scenario(arguments, &error);
    if (!scenario)
        return command_fail(&error);
    const char *path =
        scenario->bundled_file ? scenario->bundled_file->name : command_solution_path(arguments);
    const enum status status =
        path ? play_file(arguments, scenario, path) : play(arguments, scenario, NULL);
    scenario_free(scenario);
    return status;
}
