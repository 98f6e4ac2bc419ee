/* h2oviz verify [FILE.c|FOLDER...] */
#include <inttypes.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/report/failure.h"
#include "cli/report/feedback.h"
#include "cli/report/proof.h"
#include "cli/submissions.h"
#include "engine/verify/verification.h"

enum { PROGRESS_AFTER = 500 * MILLISECOND, LOGGED_PROGRESS_EVERY = 5 * SECOND };

struct subject {
    const char *name;
    struct verify_request request;
    struct solution *solution;
    char *diagnostics; /* the compiler's, or NULL */
    struct verification *verification;
    struct proof not_started; /* reported if `verification` is NULL; `stop` says why */
};

struct grading {
    const struct arguments *arguments;
    struct subject *subjects;
    char **feedback_names; /* for each subject; NULL unless --save names a folder */
    int pages;             /* of feedback written */
    int count, started, reported, width;
    bool json, quiet, files;
    const atomic_bool *interrupted;
    int64_t next_progress;
    bool progress_shown;
    enum status status;
};

static bool parse_request(const struct arguments *arguments, struct verify_request *request,
                          struct error *error)
{
    const char *const *options = arguments->options;
    uint64_t molecules = 0;
    if (options[OPTION_MOLECULES] &&
        !number_parse(options[OPTION_MOLECULES], 1, INT32_MAX, &molecules, error))
        return error_prefix(error, "--molecules: ");
    *request = (struct verify_request){
        .molecules = (int)molecules,
        .own_arrivals = options[OPTION_ARRIVALS] != NULL,
        .closing = options[OPTION_CLOSE] != NULL,
    };
    if (options[OPTION_TIMEOUT] &&
        !duration_parse(options[OPTION_TIMEOUT], &request->timeout, error))
        return error_prefix(error, "--timeout: ");
    if (options[OPTION_TIMEOUT] && request->timeout == 0)
        return error_set(error, "--timeout: the time must be more than 0");
    if (molecules && request->own_arrivals)
        return error_set(error, "--arrivals and --molecules each say what to search; give one");
    if (arguments->operand_count && options[OPTION_STRATEGY])
        return error_set(error, "give files or --strategy, not both");
    const bool folder = feedback_wanted(options[OPTION_SAVE]);
    if (arguments->operand_count > 1 && options[OPTION_SAVE] && !folder)
        return error_set(error, "--save FILE.yaml writes one failure, so it takes one file; for "
                                "several, give --save FOLDER/ with its slash");
    if (folder && !arguments->operand_count)
        return error_set(error, "--save FOLDER/ writes feedback on files; name the files");
    return !folder || file_make_folder(options[OPTION_SAVE], ACCESSPERMS, error);
}

static void clear_progress(struct grading *grading)
{
    if (grading->progress_shown)
        fputs("\r\033[K", stderr);
    grading->progress_shown = false;
}

static void show_progress(struct grading *grading, const struct subject *subject)
{
    const struct proof *proof = verification_proof(subject->verification);
    const bool terminal = isatty(STDERR_FILENO);
    if (grading->quiet || proof->finished || clock_now() < grading->next_progress)
        return;
    clear_progress(grading);
    if (grading->count > 1)
        fprintf(stderr, "%d of %d files done; ", grading->reported, grading->count);
    fprintf(stderr, "searching size %d: %" PRIu64 " states%s", proof->searching, proof->states,
            terminal ? " (Ctrl-C stops)" : "\n");
    grading->progress_shown = terminal;
    grading->next_progress = clock_now() + (terminal ? 0 : LOGGED_PROGRESS_EVERY);
}

static void start(struct grading *grading, struct subject *subject)
{
    struct error *error = &subject->not_started.stop;
    clear_progress(grading);
    if (*grading->interrupted) {
        error_limit(error, "interrupted before it began");
        return;
    }
    if (grading->arguments->operand_count && file_is_folder(subject->name)) {
        error_set(error, "%s: is a folder with no C, C++, Python or Java file", subject->name);
        return;
    }
    if (grading->files) {
        subject->solution = solution_prepare(subject->name, &subject->request.scenario->shape,
                                             SOLUTION_INSTRUMENTED, &subject->diagnostics, error);
        /* They would break up the table, and the file's page has them. */
        if (subject->diagnostics && !(grading->feedback_names && grading->count > 1))
            text_print(stderr, subject->diagnostics);
        subject->request.solution = subject->solution;
    }
    if (subject->solution || !grading->files)
        subject->verification = verification_start(&subject->request, error);
}

/* Of several files, the most severe status is the exit status. */
static void merge_status(struct grading *grading, enum status status)
{
    static const int severity[] = {
        [STATUS_PASS] = 0, [STATUS_INCONCLUSIVE] = 1, [STATUS_BROKEN] = 2, [STATUS_USAGE] = 3
    };
    if (severity[status] > severity[grading->status])
        grading->status = status;
}

static void save(struct grading *grading, const struct subject *subject,
                 const struct scenario *failure, const char *path)
{
    struct error error;
    fflush(stdout);
    if (!failure) {
        fputs("No rule broke, so nothing was saved.\n", stderr);
    } else if (!scenario_save(failure, path, FILE_REPLACE, &error)) {
        merge_status(grading, command_fail(&error));
    } else if (!grading->json && !grading->quiet) {
        char *saved = text_for_shell(path), *source = text_for_shell(subject->name);
        error_set(&error, "Saved. To watch it: h2oviz %s%s%s\n", saved,
                  grading->files ? " --strategy " : "", grading->files ? source : "");
        text_print(stdout, error.text);
        free(source);
        free(saved);
    }
}

static void write_feedback(struct grading *grading, const struct subject *subject,
                           const struct subject_report *found, const struct scenario *failure)
{
    const struct feedback feedback = {
        .folder = grading->arguments->options[OPTION_SAVE],
        .name = grading->feedback_names[subject - grading->subjects],
        .report = found,
        .failure = found->verdict->result == RESULT_FAIL ? failure : NULL,
        .diagnostics = subject->diagnostics,
    };
    struct error error;
    if (feedback_write(&feedback, &error))
        grading->pages++;
    else
        merge_status(grading, command_fail(&error));
}

static void finish_feedback(struct grading *grading)
{
    if (grading->pages && !grading->json && !grading->quiet) {
        printf("Wrote %d page%s of feedback, and each failure, in ", grading->pages,
               grading->pages == 1 ? "" : "s");
        text_print(stdout, grading->arguments->options[OPTION_SAVE]);
        putchar('\n');
    }
    for (int i = 0; grading->feedback_names && i < grading->count; i++)
        free(grading->feedback_names[i]);
    free((void *)grading->feedback_names);
}

static void report(struct grading *grading, const struct subject *subject)
{
    const struct verdict unasked = { .result = subject->not_started.stop.kind == ERROR_LIMIT
                                                   ? RESULT_INCONCLUSIVE
                                                   : RESULT_ERROR };
    const struct verification *verification = subject->verification;
    const struct subject_report found = {
        subject->name, &subject->request,
        verification ? verification_proof(verification) : &subject->not_started,
        verification ? verification_verdict(verification) : &unasked, verification
    };
    const bool error = found.verdict->result == RESULT_ERROR;
    struct scenario *failure =
        found.proof->broken ? verification_failure(verification, found.proof->reported) : NULL;
    clear_progress(grading);
    merge_status(grading, command_status(found.verdict->result));
    if (error && (grading->count == 1 || grading->json))
        command_fail(&found.proof->stop);

    if (grading->json) {
        report_proof_json(&found);
    } else if (grading->count > 1) {
        report_table_row(&found, grading->width);
    } else if (!error) {
        if (failure && !grading->quiet)
            report_failure(&found, failure);
        report_proof(&found);
    }
    const char *path = grading->arguments->options[OPTION_SAVE];
    if (grading->feedback_names)
        write_feedback(grading, subject, &found, failure);
    else if (path && !error)
        save(grading, subject, failure, path);
    fflush(stdout);
    scenario_free(failure);
}

static bool is_running(const struct subject *subject)
{
    return subject->verification && !verification_proof(subject->verification)->finished;
}

/* Wait for an update from any search; returns how many are still going. */
static int wait_for_updates(struct grading *grading)
{
    struct subject *subjects = grading->subjects + grading->reported;
    const size_t count = (size_t)(grading->started - grading->reported);
    struct pollfd *sockets = memory_new(count, sizeof *sockets);
    for (size_t i = 0; i < count; i++) {
        sockets[i] = (struct pollfd){ subjects[i].verification
                                          ? verification_descriptor(subjects[i].verification)
                                          : -1,
                                      POLLIN, 0 };
        if (*grading->interrupted && subjects[i].verification)
            verification_interrupt(subjects[i].verification);
    }
    int running = 0;
    poll(sockets, count, -1);
    for (size_t i = 0; i < count; i++) {
        if (sockets[i].revents)
            verification_update(subjects[i].verification);
        running += is_running(&subjects[i]);
    }
    show_progress(grading, subjects);
    free(sockets);
    return running;
}

/* Run one search on each core, and report in the order of the arguments. */
static void grade(struct grading *grading)
{
    cpu_set_t usable;
    const int cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    for (int running = 0; grading->reported < grading->count;) {
        struct subject *next = &grading->subjects[grading->reported];
        if (grading->reported < grading->started && !is_running(next)) {
            report(grading, next);
            verification_free(next->verification);
            solution_free(next->solution);
            free(next->diagnostics);
            grading->reported++;
        } else if (running < cores && grading->started < grading->count) {
            start(grading, &grading->subjects[grading->started]);
            running += is_running(&grading->subjects[grading->started++]);
        } else {
            running = wait_for_updates(grading);
        }
    }
}

static enum status verify_files(const struct arguments *arguments)
{
    struct error error;
    struct verify_request request;
    if (!parse_request(arguments, &request, &error))
        return command_fail(&error);
    struct arguments setting = *arguments;
    setting.operand_count = 0; /* the operands are solutions, not scenarios */
    if (arguments->operand_count)
        setting.options[OPTION_STRATEGY] = "FILE.c"; /* stands for each of them */
    struct scenario *scenario = command_scenario(&setting, &error);
    if (!scenario)
        return command_fail(&error);
    request.scenario = scenario;

    const char *path = command_solution_path(arguments);
    struct grading grading = {
        .arguments = arguments,
        .count = arguments->operand_count ? arguments->operand_count : 1,
        .json = arguments->options[OPTION_JSON] != NULL,
        .quiet = arguments->options[OPTION_QUIET] != NULL,
        .files = path || arguments->operand_count,
        .interrupted = signals_catch_interrupt(),
        .next_progress =
            clock_now() + (isatty(STDERR_FILENO) ? PROGRESS_AFTER : LOGGED_PROGRESS_EVERY),
        .width = (int)strlen("file"),
    };
    grading.subjects = memory_new((size_t)grading.count, sizeof *grading.subjects);
    for (int i = 0; i < grading.count; i++) {
        const char *name = arguments->operand_count ? arguments->operands[i] : path;
        grading.subjects[i].name = name = name ? name : scenario->strategy;
        grading.subjects[i].request = request;
        grading.width = (int)strlen(name) > grading.width ? (int)strlen(name) : grading.width;
    }

    if (feedback_wanted(arguments->options[OPTION_SAVE]))
        grading.feedback_names =
            feedback_names((const char *const *)arguments->operands, grading.count);
    const bool table = grading.count > 1 && !grading.json;
    if (table)
        report_table_head(grading.width);
    grade(&grading);
    bool pointers = false;
    for (int i = 0; i < grading.count; i++)
        pointers |= solution_is_compiled(grading.subjects[i].name);
    if (table && !grading.quiet)
        report_table_foot(request.scenario->spurious, pointers);
    finish_feedback(&grading);
    free(grading.subjects);
    scenario_free(scenario);
    return grading.status;
}

enum status command_verify(const struct arguments *arguments)
{
    const struct submissions files =
        submissions_list(arguments->operands, arguments->operand_count);
    struct arguments listed = *arguments;
    listed.operands = files.paths;
    listed.operand_count = (int)files.count;
    const enum status status = verify_files(&listed);
    submissions_free(&files);
    return status;
}
