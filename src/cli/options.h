/* One table of options drives the parser and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

/* argv[0] is skipped. */
bool options_parse(enum command_id command, int argc, char **argv, struct arguments *arguments,
                   struct error *error);

void options_print_help(enum command_id command);

#endif
