/* h2oviz bench */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/duration.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/signals.h"
#include "cli/command.h"
#include "cli/report/bench.h"
#include "strategies/catalog.h"

enum { MAX_SIZES = 32, USUAL_TIME = 600 * MILLISECOND };

struct series {
    struct trial common;
    int sizes[MAX_SIZES], size_count;
    struct bench_row *rows; /* one for each strategy */
    int row_count;
    struct solution *solution;
    bool json, quiet;
};

/* Rounded down to whole molecules, of which there is at least one. */
static bool add_size(struct series *series, const char *word, struct error *error)
{
    uint64_t asked;
    if (!number_parse(word, 1, MAX_THREADS, &asked, error))
        return false;
    const int group = series->common.problem.molecule.size;
    const int threads = (int)asked < group ? group : (int)asked / group * group;
    for (int i = 0; i < series->size_count; i++)
        if (series->sizes[i] == threads)
            return true;
    if (series->size_count == MAX_SIZES)
        return error_set(error, "give at most %d numbers", MAX_SIZES);
    series->sizes[series->size_count++] = threads;
    return true;
}

static bool parse_sizes(struct series *series, const char *list, struct error *error)
{
    char *copy = memory_string(list), *rest = NULL;
    bool good = true;
    for (char *word = strtok_r(copy, ", ", &rest); word && good; word = strtok_r(NULL, ", ", &rest))
        good = word[0] == '0' && word[1] && series->size_count
                   ? error_set(error, "commas separate numbers, so write 3000 and not 3,000")
                   : add_size(series, word, error);
    free(copy);
    return good && (series->size_count || error_set(error, "give numbers, such as 3,30,300"));
}

static bool parse_settings(struct series *series, const char *const *options, struct error *error)
{
    const char *formula = options[OPTION_MOLECULE], *sizes = options[OPTION_THREADS];
    if (!molecule_parse(&series->common.problem.molecule, formula ? formula : "H2O", error))
        return error_prefix(error, "--molecule: ");
    if (!parse_sizes(series, sizes ? sizes : "3,30,300,3000", error))
        return error_prefix(error, "--threads: ");
    if (options[OPTION_TIME] &&
        !duration_parse(options[OPTION_TIME], &series->common.micros, error))
        return error_prefix(error, "--time: ");
    return series->common.micros > 0 || error_set(error, "--time: the time must be more than 0");
}

static void add_row(struct series *series, const char *name, const struct program *program)
{
    struct trial *trial = &series->rows[series->row_count++].trial;
    *trial = series->common;
    trial->name = name;
    trial->solution = series->solution;
    /* The catalog's h2osync sleeps on semaphores, so that the screen can show it. People link the
     * futex one. */
    trial->program = strcmp(name, "h2osync") == 0 ? NULL : program;
}

static bool choose_rows(struct series *series, const struct arguments *arguments,
                        struct error *error)
{
    const struct problem *problem = &series->common.problem;
    const struct strategy_names known = catalog_names();
    const char *name = arguments->options[OPTION_STRATEGY];
    series->rows = memory_new(ARRAY_LEN(known.names), sizeof *series->rows);
    if (command_solution_path(arguments)) {
        struct shape shape = { 0 };
        for (enum shape_part part = 0; part < SHAPE_PARTS; part++) {
            const char *text = arguments->options[OPTION_HYDROGEN + (int)part];
            if (text && !shape_set(&shape, part, text, error))
                return error_prefix(error, "%s: ", shape_options[part]);
        }
        if (solution_accepts(problem, error))
            series->solution = command_compile(name, &shape, SOLUTION_PLAIN, error);
        add_row(series, name, NULL);
        return series->solution != NULL;
    }
    const int chosen = name ? names_find(known.names, name, "strategy", error) : -1;
    if (name && chosen < 0)
        return error_prefix(error, "--strategy: ");
    for (int i = 0; known.names[i]; i++) {
        const struct strategy *strategy = catalog_at((size_t)i);
        if ((name ? i == chosen : strategy->correct) &&
            catalog_check(strategy->name, strategy->abilities, problem, error))
            add_row(series, strategy->name, strategy->program);
    }
    return series->row_count > 0;
}

static void measure(const struct series *series, struct bench_row *row, int number,
                    const atomic_bool *interrupted)
{
    const bool terminal = isatty(STDERR_FILENO);
    if (!series->quiet)
        fprintf(stderr, "measuring %d of %d: %s on %d threads%s", number,
                series->size_count * series->row_count,
                series->solution ? "your file" : row->trial.name, row->trial.threads,
                terminal ? " (Ctrl-C stops)" : "\n");
    trial_measure(&row->trial, interrupted, &row->measurement);
    if (!series->quiet && terminal)
        fputs("\r\033[K", stderr);
}

static enum status run_series(const struct series *series)
{
    const atomic_bool *interrupted = signals_catch_interrupt();
    unsigned ends = 0;
    int number = 0;
    for (int size = 0; size < series->size_count && !(ends & 1U << TRIAL_UNFINISHED); size++) {
        int done = 0;
        for (; done < series->row_count; done++) {
            struct bench_row *row = &series->rows[done];
            row->trial.threads = series->sizes[size];
            measure(series, row, ++number, interrupted);
            ends |= 1U << row->measurement.end;
            if (row->measurement.end == TRIAL_UNFINISHED)
                break;
            if (series->json)
                report_bench_json(row);
            fflush(stdout);
        }
        if (!series->json && done > 0)
            report_bench_table(series->rows, done);
        fflush(stdout);
    }
    if (!series->json && !series->quiet && ends & 1U << TRIAL_MEASURED)
        report_bench_legend();
    if (ends & 1U << TRIAL_UNFINISHED)
        fputs("Interrupted: the rest was not measured.\n", stderr);
    if (ends & 1U << TRIAL_BROKEN)
        return STATUS_BROKEN;
    return ends == 1U << TRIAL_MEASURED ? STATUS_PASS : STATUS_INCONCLUSIVE;
}

enum status command_bench(const struct arguments *arguments)
{
    struct series series = {
        .common = { .problem.leader_element = NO_ELEMENT, .micros = USUAL_TIME },
        .json = arguments->options[OPTION_JSON] != NULL,
        .quiet = arguments->options[OPTION_QUIET] != NULL,
    };
    struct error error;
    const bool ready = parse_settings(&series, arguments->options, &error) &&
                       choose_rows(&series, arguments, &error);
    const enum status status = ready ? run_series(&series) : command_fail(&error);
    solution_free(series.solution);
    free(series.rows);
    return status;
}
