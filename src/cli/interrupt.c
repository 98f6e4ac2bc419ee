/* Ctrl-C, for the commands that end with what they have so far. */
#include "cli/command.h"

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

volatile sig_atomic_t *interrupt_catch(void)
{
    const struct sigaction once = { .sa_handler = note_interrupt,
                                    .sa_flags = (int)(SA_RESETHAND | SA_RESTART) };
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    return &interrupted;
}
