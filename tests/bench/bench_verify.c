/* The search beside SPIN's, and its cost on the built-ins and on users' files. Arguments choose
 * among the parts. assets/docs/benchmarks.md has the method. Exits 1 if a figure misses its target.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "strategies/catalog.h"
#include "support/figure.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

#define SAMPLES "tests/solutions/"

enum { ROUNDS = 9, QUICK_SECONDS = 2, SLOW_SECONDS = 10 };

static const char *const compilers[] = { "gcc", "clang" };

struct cost {
    double seconds, megabytes;
    long states; /* if the command is SPIN's search */
    bool passed; /* if it is ours */
};

static struct cost measure(const char *const *command, const char *folder, const char *wanted)
{
    const struct figure_run run = figure_measure(command, folder, wanted);
    char *text = run.output;
    struct cost cost = { run.seconds, run.kilobytes / 1024, 0,
                         strstr(text, "\"result\":\"pass\"") != NULL };
    const char *stored = strstr(text, " states, stored");
    if (stored)
        cost.states = strtol(memrchr(text, '\n', (size_t)(stored - text)), NULL, 10);
    free(text);
    return cost;
}

/* `subject` is a file, or --strategy=NAME. */
static struct cost verify(const char *subject, const char *molecules, const char *results)
{
    char *wanted = test_format("\"result\":\"(%s)\",\"molecules\":%s,", results, molecules);
    const struct cost cost =
        measure(LIST(process_h2oviz(), "verify", subject, "--molecules", molecules, "--json"), NULL,
                wanted);
    free(wanted);
    return cost;
}

/* `option` may be NULL. */
static struct cost verify_with(const char *compiler, const char *path, const char *option,
                               const char *wanted)
{
    char *setting = test_format("CC=%s", compiler);
    const struct cost cost = measure(
        LIST("env", setting, process_h2oviz(), "verify", path, "--json", "--timeout=10s", option),
        NULL, wanted);
    free(setting);
    return cost;
}

struct contest {
    const char *subject, *design, *molecules;
    double target;
};

static bool beside_spin(const char *folder, const struct contest *contest)
{
    measure(LIST("sh", "-ec",
                 "spin -D$0 -DN=$1 -a h2o.pml; gcc -w -O2 -DSAFETY -o pan pan.c; echo built",
                 contest->design, contest->molecules),
            folder, "^built$");
    double ours[ROUNDS], theirs[ROUNDS];
    long states = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const struct cost pan = measure(LIST("./pan", "-E", "-n", "-w24"), folder, "errors: 0$");
        states = pan.states;
        theirs[round] = pan.seconds;
        ours[round] = verify(contest->subject, contest->molecules, "pass").seconds;
    }
    const double our = figure_median(ours, ROUNDS), their = figure_median(theirs, ROUNDS);
    char *what = test_format("%s at %s", contest->design, contest->molecules);
    const bool met =
        figure_at_least(what, their / our, contest->target, "x",
                        test_format("%.4f s against %.2f s for %ld states", our, their, states));
    free(what);
    return met;
}

static bool against_spin(void)
{
    static const struct contest contests[] = {
        { "--strategy=barrier", "BARRIER", "5", 100 },
        { "--strategy=monitor", "MONITOR", "3", 100 },
        { "--strategy=baton", "BATON", "3", 100 },
        { SAMPLES "ok_two_turnstiles.c", "TURNSTILES", "10", 1 },
        { SAMPLES "ok_ticket_monitor.c", "TICKETS", "5", 1 },
    };
    char *folder = scratch_create(), *model = scratch_read("tests/bench", "h2o.pml");
    scratch_write(folder, "h2o.pml", model);
    free(model);
    bool met = true;
    for (size_t i = 0; i < ARRAY_LEN(contests); i++)
        met &= beside_spin(folder, &contests[i]);
    scratch_remove(folder);
    return met;
}

static bool every_built_in(void)
{
    const struct strategy_names known = catalog_names();
    const char *slowest = "", *largest = "";
    struct cost worst = { 0 };
    for (const char *const *name = known.names; *name; name++) {
        char *subject = test_format("--strategy=%s", *name);
        double seconds[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            const struct cost cost = verify(subject, "4", "pass|fail");
            seconds[round] = cost.seconds;
            if (cost.megabytes > worst.megabytes) {
                worst.megabytes = cost.megabytes;
                largest = *name;
            }
        }
        free(subject);
        const double median = figure_median(seconds, ROUNDS);
        if (median > worst.seconds) {
            worst.seconds = median;
            slowest = *name;
        }
    }
    const bool quick =
        figure_at_most("slowest at 4", worst.seconds, 1, " s", test_format("%s", slowest));
    const bool small =
        figure_at_most("largest at 4", worst.megabytes, 200, " MB", test_format("%s", largest));
    return quick && small;
}

static bool most_correct_files(const char *compiler)
{
    glob_t files;
    REQUIRE(glob(SAMPLES "{ok,warn}_*.c", GLOB_BRACE, NULL, &files) == 0);
    double *seconds = memory_new(files.gl_pathc, sizeof *seconds);
    size_t quick = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const struct cost cost = verify_with(compiler, files.gl_pathv[i], "--molecules=4",
                                             "\"result\":\"(pass|inconclusive)\"");
        seconds[i] = cost.seconds;
        if (cost.passed && cost.seconds <= QUICK_SECONDS)
            quick++;
        else
            printf("  %s: %s in %.1f s\n", files.gl_pathv[i], cost.passed ? "proved" : "not proved",
                   cost.seconds);
    }
    const bool met = figure_at_least("proved at 4 in 2 s",
                                     100.0 * (double)quick / (double)files.gl_pathc, 90, "%",
                                     test_format("%zu of %zu; median %.2f s", quick, files.gl_pathc,
                                                 figure_median(seconds, files.gl_pathc)));
    free(seconds);
    globfree(&files);
    return met;
}

static bool hard_files(const char *compiler)
{
    static const char *const names[] = { "warn_exchange_loop", "ok_queue_of_stack_nodes",
                                         "ok_queue_of_heap_nodes", "ok_stack_nodes",
                                         "ok_heap_nodes" };
    bool met = true;
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        char *path = test_format(SAMPLES "%s.c", names[i]);
        const struct cost cost =
            verify_with(compiler, path, "--molecules=3", "\"result\":\"(pass|inconclusive)\"");
        met &= figure_at_most("proved at 3", cost.seconds, SLOW_SECONDS, " s", path) && cost.passed;
    }
    return met;
}

/* A search of one molecule costs little more than compiling, so what the default takes beyond it is
 * the time to find the failure and to tell it. */
static bool broken_files(const char *compiler)
{
    static const char lapped[] = SAMPLES "bug_two_turnstiles_lapped.c";
    const bool met = figure_at_most(
        "failed at 3",
        verify_with(compiler, lapped, NULL, "\"result\":\"fail\".*\"schedule\"").seconds,
        QUICK_SECONDS, " s", test_format("%s", lapped));
    glob_t files;
    REQUIRE(glob(SAMPLES "bug_*.c", 0, NULL, &files) == 0);
    const char *slowest = "";
    double worst = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        const double seconds = verify_with(compiler, path, NULL, "\"result\":\"fail\"").seconds -
                               verify_with(compiler, path, "--molecules=1", "\"result\"").seconds;
        if (seconds > worst) {
            worst = seconds;
            slowest = path;
        }
    }
    const bool prompt =
        figure_at_most("found and told", worst, 1, " s",
                       test_format("%s, the slowest of %zu", slowest, files.gl_pathc));
    globfree(&files);
    return met && prompt;
}

static bool is_chosen(char *const *chosen, const char *part)
{
    bool found = !*chosen;
    for (; *chosen; chosen++)
        found |= strcmp(*chosen, part) == 0;
    return found;
}

int main(int count, char **arguments)
{
    static const char *const parts[] = { "spin", "built-ins", "correct", "hard", "broken" };
    static bool (*const on_files[])(const char *) = { most_correct_files, hard_files,
                                                      broken_files };
    enum { FIRST_ON_FILES = ARRAY_LEN(parts) - ARRAY_LEN(on_files) };
    char *const *chosen = arguments + 1;
    int known = 0;
    for (size_t i = 0; i < ARRAY_LEN(parts); i++)
        known += is_chosen(chosen, parts[i]);
    if (known < count - 1) {
        fputs("the parts are spin, built-ins, correct, hard and broken\n", stderr);
        return EXIT_FAILURE;
    }
    bool met = !is_chosen(chosen, parts[0]) || against_spin();
    met &= !is_chosen(chosen, parts[1]) || every_built_in();
    for (size_t i = 0; i < ARRAY_LEN(on_files); i++)
        for (size_t c = 0; c < ARRAY_LEN(compilers) && is_chosen(chosen, parts[FIRST_ON_FILES + i]);
             c++) {
            printf("%s files, with %s\n", parts[FIRST_ON_FILES + i], compilers[c]);
            met &= on_files[i](compilers[c]);
        }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
