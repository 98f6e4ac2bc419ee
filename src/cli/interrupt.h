#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <signal.h>

/* From now on the first SIGINT or SIGTERM sets the flag, and a second ends the program. */
volatile sig_atomic_t *interrupt_catch(void);

#endif
