#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "base/names.h"

enum {
    SCREEN = 1 << COMMAND_SCREEN,
    RUN = 1 << COMMAND_RUN,
    VERIFY = 1 << COMMAND_VERIFY,
    CHECK = 1 << COMMAND_CHECK,
    BENCH = 1 << COMMAND_BENCH,
    EXPORT = 1 << COMMAND_EXPORT,
    EXERCISES = 1 << COMMAND_EXERCISES,
    PLAYS = SCREEN | RUN | EXPORT,
    EVERY = (1 << COMMAND_COUNT) - 1,
    FIRST_CODE = 256, /* getopt's code for option 0: above every letter */
};

static const struct option_row {
    const char *name, *value;
    unsigned commands;
    const char *help;
} rows[OPTION_COUNT] = {
    [OPTION_OUTPUT] = { "output", "FILE", EXPORT,
                        "Or -o: .svg timeline, .cast video, .txt frames, .html page" },
    [OPTION_ARRIVALS] = { "arrivals", "ATOMS", PLAYS | VERIFY, "The atoms, such as OOHHHH" },
    [OPTION_REPEAT] = { "repeat", "N|forever", PLAYS, "Repeat the arrivals" },
    [OPTION_SHUFFLE] = { "shuffle", NULL, PLAYS, "Mix the arrivals, by the seed" },
    [OPTION_LIMIT] = { "limit", "N", PLAYS, "Stop after N arrivals" },
    [OPTION_MOLECULE] = { "molecule", "FORMULA", PLAYS | VERIFY | BENCH | CHECK,
                          "What to build, such as CO2, or D4,R4,D2R2" },
    [OPTION_STRATEGY] = { "strategy", "NAME|FILE.c", PLAYS | VERIFY | BENCH,
                          "One that `h2oviz list` names, or your own" },
    [OPTION_COMPARE] = { "compare", "NAME|FILE.c", SCREEN | EXPORT,
                         "A second strategy, beside the first" },
    [OPTION_HYDROGEN] = { "hydrogen", "NAME", PLAYS | VERIFY | BENCH,
                          "Your file's function for a hydrogen thread" },
    [OPTION_OXYGEN] = { "oxygen", "NAME", PLAYS | VERIFY | BENCH,
                        "Its function for an oxygen thread" },
    [OPTION_SETUP] = { "setup", "NAME", PLAYS | VERIFY | BENCH, "Its function to run first" },
    [OPTION_BOND] = { "bond", "WHERE,...", PLAYS | VERIFY | BENCH,
                      "The function or line at which an atom bonds" },
    [OPTION_BOND_ALL] = { "bond-all", "WHERE,...", PLAYS | VERIFY | BENCH,
                          "The same, if one call makes the whole molecule" },
    [OPTION_SEED] = { "seed", "N", PLAYS, "The same seed gives the same run" },
    [OPTION_WAKEUP] = { "wakeup", "random|fifo|lifo", PLAYS,
                        "Which sleeper a post or signal wakes" },
    [OPTION_SPURIOUS] = { "spurious", NULL, PLAYS | VERIFY,
                          "Condition variables may wake for no reason" },
    [OPTION_REQUIRE] = { "require", "RULE,...", PLAYS | VERIFY,
                         "Also fail on quorum, own-release, order or spin" },
    [OPTION_GOAL] = { "goal", "RULE", SCREEN, "Be the scheduler, and try to break this rule" },
    [OPTION_FREE] = { "free", NULL, PLAYS, "Use libc's primitives and let the kernel schedule" },
    [OPTION_PAUSED] = { "paused", NULL, SCREEN, "Start paused" },
    [OPTION_SPEED] = { "speed", "X", SCREEN | EXPORT, "Play X times as fast" },
    [OPTION_ASCII] = { "ascii", NULL, SCREEN | EXPORT, "Draw with ASCII only" },
    [OPTION_MOLECULES] = { "molecules", "N", VERIFY,
                           "Cover 1 to N molecules (default: 4, and samples to 20)" },
    [OPTION_TIMEOUT] = { "timeout", "TIME", VERIFY, "Give up after this long, such as 90s" },
    [OPTION_SAVE] = { "save", "FILE.yaml|FOLDER/", VERIFY,
                      "Write the shortest failure, or feedback on each file" },
    [OPTION_CLOSE] = { "close", NULL, VERIFY, "Let the strategy's own close race the arrivals" },
    [OPTION_SKIP_OTHER_LINES] = { "skip-other-lines", NULL, CHECK,
                                  "Pass over lines that are not atoms" },
    [OPTION_MATCH] = { "match", "REGEX", CHECK, "Read a log: the first ( ) of a line is its atom" },
    [OPTION_THREADS] = { "threads", "N,...", BENCH, "How many threads (default: 3,30,300,3000)" },
    [OPTION_TIME] = { "time", "TIME", BENCH, "For each measurement (default: 600ms)" },
    [OPTION_LANGUAGE] = { "language", "NAME", EXERCISES, "c (the default), cpp, python or java" },
    [OPTION_JSON] = { "json", NULL, RUN | VERIFY | BENCH | CHECK, "Write JSON Lines" },
    [OPTION_QUIET] = { "quiet", NULL, RUN | VERIFY | BENCH | CHECK, "Write only the result" },
    [OPTION_HELP] = { "help", NULL, EVERY, "Show this help" },
    [OPTION_VERSION] = { "version", NULL, EVERY, "Show the version" },
};

static bool accepts(enum command_id command, int option)
{
    return rows[option].commands & (1U << command);
}

static const char *space_before(const char *word)
{
    return *word ? " " : "";
}

static bool refuse_unknown(const char *word, struct error *error)
{
    if (optopt >= FIRST_CODE)
        return error_set(error, "--%s takes no value", rows[optopt - FIRST_CODE].name);
    if (optopt)
        return error_set(error, "unknown option \"-%c\"", optopt);

    char spelled[OPTION_COUNT][32], typed[64];
    const char *known[OPTION_COUNT + 1] = { NULL };
    for (int i = 0; i < OPTION_COUNT; i++) {
        snprintf(spelled[i], sizeof spelled[i], "--%s", rows[i].name);
        known[i] = spelled[i];
    }
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
    const int found = names_find(known, typed, "option", error);
    if (found >= 0)
        error_set(error, "unknown option \"%s\"; did you mean \"%s\"?", typed, known[found]);
    return false;
}

static bool refuse_misplaced(int option, struct error *error)
{
    int home = 0;
    while (!accepts((enum command_id)home, option))
        home++;
    return error_set(error, "--%s is not for this command; it goes with `h2oviz%s%s`",
                     rows[option].name, space_before(commands[home].name), commands[home].name);
}

bool options_parse(enum command_id command, int argc, char **argv, struct arguments *arguments,
                   struct error *error)
{
    struct option table[OPTION_COUNT + 1] = { { NULL, 0, NULL, 0 } };
    for (int i = 0; i < OPTION_COUNT; i++)
        table[i] = (struct option){ rows[i].name, rows[i].value ? required_argument : no_argument,
                                    NULL, FIRST_CODE + i };

    *arguments = (struct arguments){ .operand_count = 0 };
    optind = 0; /* makes getopt forget any earlier call */
    for (int code; (code = getopt_long(argc, argv, ":ho:", table, NULL)) != -1;) {
        if (code == '?')
            return refuse_unknown(argv[optind - 1], error);
        if (code == ':')
            return error_set(error, "%s needs a value", argv[optind - 1]);
        const int option = code == 'h'   ? OPTION_HELP
                           : code == 'o' ? OPTION_OUTPUT
                                         : code - FIRST_CODE;
        if (!accepts(command, option))
            return refuse_misplaced(option, error);
        arguments->options[option] = optarg ? optarg : "";
    }
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    const int most = commands[command].most_operands;
    if (arguments->operand_count > most)
        return error_set(error, "unexpected argument \"%s\"%s", arguments->operands[most],
                         arguments->options[OPTION_ARRIVALS]
                             ? "; put quotes round arrivals that have spaces"
                             : "");
    return true;
}

static void print_usage(const struct command *command)
{
    printf("h2oviz%s%s [OPTION...]%s%s\n", space_before(command->name), command->name,
           space_before(command->operands), command->operands);
}

void options_print_help(enum command_id command)
{
    fputs("Usage: ", stdout);
    print_usage(&commands[command]);
    printf("%s.\n", commands[command].summary);
    if (command == COMMAND_SCREEN) {
        puts("\nOther commands, each with its own --help:");
        for (int i = COMMAND_SCREEN + 1; i < COMMAND_COUNT; i++)
            printf("  h2oviz %-9s %s\n", commands[i].name, commands[i].summary);
    }
    if (strstr(commands[command].operands, "SCENARIO"))
        puts("\nSCENARIO is a YAML file, - for standard input, or the name of a lesson.\n"
             "Options override what it says.");
    if (command == COMMAND_SCREEN)
        puts("A FOLDER of scenarios is a course of your own.\n"
             "A FILE.c is verified, and its failure shown, again each time that you save it.");

    if (command != COMMAND_CHECK && command != COMMAND_EXERCISES)
        puts("In place of a FILE.c you may give C++ (.cpp), Python (.py) or Java (.java).");

    puts("\nOptions:");
    for (int i = 0; i < OPTION_COUNT; i++)
        if (accepts(command, i)) {
            char left[48];
            snprintf(left, sizeof left, "--%s %s", rows[i].name,
                     rows[i].value ? rows[i].value : "");
            printf("  %-26s %s\n", left, rows[i].help);
        }
    if (command == COMMAND_SCREEN || command == COMMAND_EXPORT)
        puts("\nExit status: 0 whatever the verdict, 2 bad usage or input,\n"
             "3 a limit was reached.");
    else if (command != COMMAND_LIST && command != COMMAND_EXERCISES)
        puts("\nExit status: 0 pass, 1 a required rule is broken, 2 bad usage or input,\n"
             "3 inconclusive (a limit was reached).");
}
