#include "cli/command.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "strategies/catalog.h"

const struct command commands[COMMAND_COUNT] = {
    [COMMAND_SCREEN] = { "", "[SCENARIO|FOLDER|FILE.c]", 1,
                         "Watch the threads; with no scenario, pick a lesson", command_screen },
    [COMMAND_RUN] = { "run", "[SCENARIO]", 1,
                      "The same run with no screen: narration, then the verdict", command_run },
    [COMMAND_VERIFY] = { "verify", "[FILE.c|FOLDER...]", INT_MAX,
                         "Try every interleaving of --strategy, or of each file", command_verify },
    [COMMAND_CHECK] = { "check", "[FILE]", 1, "Judge what any program printed, such as HHOHHO",
                        command_check },
    [COMMAND_BENCH] = { "bench", "", 0, "Throughput and contention on free-running threads",
                        command_bench },
    [COMMAND_EXPORT] = { "export", "[SCENARIO] -o FILE", 1,
                         "Write a run as a timeline, a recording or text frames", command_export },
    [COMMAND_EXERCISES] = { "exercises", "FOLDER", 1, "Write files that fail, for you to repair",
                            command_exercises },
    [COMMAND_LIST] = { "list", "", 0, "The bundled lessons, challenges and strategies",
                       command_list },
};

enum status command_fail(const struct error *error)
{
    fflush(stdout);
    text_print(stderr, error->text);
    fputc('\n', stderr);
    return error->kind == ERROR_LIMIT ? STATUS_INCONCLUSIVE : STATUS_USAGE;
}

struct overrides command_overrides(const struct arguments *arguments)
{
    const char *const *options = arguments->options;
    return (struct overrides){
        .arrivals = options[OPTION_ARRIVALS],
        .repeat = options[OPTION_REPEAT],
        .limit = options[OPTION_LIMIT],
        .molecule = options[OPTION_MOLECULE],
        .seed = options[OPTION_SEED],
        .wakeup = options[OPTION_WAKEUP],
        .require = options[OPTION_REQUIRE],
        .goal = options[OPTION_GOAL],
        .strategy = command_solution_path(arguments) ? STRATEGY_EXTERNAL : options[OPTION_STRATEGY],
        .shape = { options[OPTION_HYDROGEN], options[OPTION_OXYGEN], options[OPTION_SETUP],
                   options[OPTION_BOND], options[OPTION_BOND_ALL] },
        .shuffle = options[OPTION_SHUFFLE] != NULL,
        .spurious = options[OPTION_SPURIOUS] != NULL,
    };
}

struct scenario *command_scenario(const struct arguments *arguments, struct error *error)
{
    const struct overrides overrides = command_overrides(arguments);
    const struct strategy_names known = catalog_names();
    return scenario_load(arguments->operand_count ? arguments->operands[0] : NULL, &overrides,
                         known.names, error);
}

const char *command_solution_path(const struct arguments *arguments)
{
    const char *name = arguments->options[OPTION_STRATEGY];
    return name && strpbrk(name, "./") ? name : NULL;
}

struct solution *command_compile(const char *path, const struct shape *shape,
                                 enum solution_build build, struct error *error)
{
    char *diagnostics = NULL;
    struct solution *solution = solution_prepare(path, shape, build, &diagnostics, error);
    if (diagnostics)
        text_print(stderr, diagnostics);
    free(diagnostics);
    return solution;
}
