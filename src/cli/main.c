#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "base/signals.h"
#include "cli/options.h"
#include "model/scenario/lessons.h"

static enum command_id find_command(const char *word)
{
    for (int i = COMMAND_SCREEN + 1; word && i < COMMAND_COUNT; i++)
        if (strcmp(commands[i].name, word) == 0)
            return (enum command_id)i;
    return COMMAND_SCREEN;
}

/* A first word that is no file and no lesson may be a slip for a command. */
static const char *intended_command(const char *word)
{
    struct lesson lesson;
    struct error ignored;
    if (*word == '-' || access(word, F_OK) == 0 || lesson_find(word, &lesson, &ignored))
        return NULL;
    const char *names[COMMAND_COUNT] = { NULL };
    for (int i = COMMAND_SCREEN + 1; i < COMMAND_COUNT; i++)
        names[i - 1] = commands[i].name;
    return names_nearest(names, word);
}

static enum status dispatch(int argc, char **argv)
{
    const enum command_id command = find_command(argc > 1 ? argv[1] : NULL);
    const int skipped = command != COMMAND_SCREEN;
    struct arguments arguments;
    struct error error;
    const char *intended = argc > 1 && !skipped ? intended_command(argv[1]) : NULL;
    if (intended) {
        error_set(&error, "h2oviz: unknown command \"%s\"; did you mean \"%s\"?", argv[1],
                  intended);
        return command_fail(&error);
    }
    if (!options_parse(command, argc - skipped, argv + skipped, &arguments, &error)) {
        error_prefix(&error, "h2oviz: ");
        command_fail(&error);
        fprintf(stderr, "Try `h2oviz %s%s--help`.\n", commands[command].name, skipped ? " " : "");
        return STATUS_USAGE;
    }
    if (arguments.options[OPTION_HELP])
        options_print_help(command);
    else if (arguments.options[OPTION_VERSION])
        puts("h2oviz " VERSION);
    else
        return commands[command].run(&arguments);
    return STATUS_PASS;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    /* Past `ulimit -f`, a write then fails as on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    signals_start();
    const enum status status = dispatch(argc, argv);
    /* A verdict that was not delivered is no pass. */
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "h2oviz: cannot write the output: %s\n", strerror(errno));
        return STATUS_USAGE;
    }
    return (int)status;
}
