#include "cli/command.h"

enum status command_check(const struct arguments *arguments)
{
    (void)arguments;
    struct error error;
    error_set(&error, "h2oviz: check is not built yet");
    return command_fail(&error);
}
