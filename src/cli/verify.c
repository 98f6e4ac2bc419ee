#include "cli/command.h"

enum status command_verify(const struct arguments *arguments)
{
    (void)arguments;
    struct error error;
    error_set(&error, "h2oviz: verify is not built yet");
    return command_fail(&error);
}
