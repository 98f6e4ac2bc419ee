/* The commands, and the arguments that they share. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "model/rules/validator.h"
#include "model/scenario/scenario.h"
#include "program/loader/solution.h"

enum status { STATUS_PASS, STATUS_BROKEN, STATUS_USAGE, STATUS_INCONCLUSIVE };

enum command_id {
    COMMAND_SCREEN,
    COMMAND_RUN,
    COMMAND_VERIFY,
    COMMAND_CHECK,
    COMMAND_BENCH,
    COMMAND_EXPORT,
    COMMAND_EXERCISES,
    COMMAND_LIST,
    COMMAND_COUNT,
};

/* In the order that --help lists them. */
enum option_id {
    OPTION_OUTPUT,
    OPTION_ARRIVALS,
    OPTION_REPEAT,
    OPTION_SHUFFLE,
    OPTION_LIMIT,
    OPTION_MOLECULE,
    OPTION_STRATEGY,
    OPTION_COMPARE,
    OPTION_HYDROGEN, /* these five are in the order of enum shape_part */
    OPTION_OXYGEN,
    OPTION_SETUP,
    OPTION_BOND,
    OPTION_BOND_ALL,
    OPTION_SEED,
    OPTION_WAKEUP,
    OPTION_SPURIOUS,
    OPTION_REQUIRE,
    OPTION_GOAL,
    OPTION_FREE,
    OPTION_PAUSED,
    OPTION_SPEED,
    OPTION_ASCII,
    OPTION_MOLECULES,
    OPTION_TIMEOUT,
    OPTION_SAVE,
    OPTION_CLOSE,
    OPTION_SKIP_OTHER_LINES,
    OPTION_MATCH,
    OPTION_THREADS,
    OPTION_TIME,
    OPTION_LANGUAGE,
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

struct arguments {
    const char *options[OPTION_COUNT]; /* NULL if not given; "" for a flag */
    char **operands;
    int operand_count;
};

struct command {
    const char *name; /* "" for the screen */
    const char *operands;
    int most_operands;
    const char *summary;
    enum status (*run)(const struct arguments *arguments);
};

extern const struct command commands[COMMAND_COUNT];

enum status command_screen(const struct arguments *arguments);
enum status command_run(const struct arguments *arguments);
enum status command_verify(const struct arguments *arguments);
enum status command_check(const struct arguments *arguments);
enum status command_bench(const struct arguments *arguments);
enum status command_export(const struct arguments *arguments);
enum status command_exercises(const struct arguments *arguments);
enum status command_list(const struct arguments *arguments);

static inline enum status command_status(enum result result)
{
    static const enum status statuses[] = { [RESULT_PASS] = STATUS_PASS,
                                            [RESULT_FAIL] = STATUS_BROKEN,
                                            [RESULT_INCONCLUSIVE] = STATUS_INCONCLUSIVE,
                                            [RESULT_ERROR] = STATUS_USAGE };
    return statuses[result];
}

/* Print the error; the status is the one that its kind calls for. */
enum status command_fail(const struct error *error);

struct overrides command_overrides(const struct arguments *arguments);

/* The scenario that the operand names, if there is one, with the options applied. */
struct scenario *command_scenario(const struct arguments *arguments, struct error *error);

/* The user's file that --strategy names; NULL if it names a built-in or is not given. */
const char *command_solution_path(const struct arguments *arguments);

/* As solution_prepare(), printing the compiler's message if there is one. */
struct solution *command_compile(const char *path, const struct shape *shape,
                                 enum solution_build build, struct error *error);

#endif
