/* What the signals that end or stop this program do to the processes that it has started. Those are
 * in process groups of their own, which the terminal does not signal. */
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* From now on SIGTSTP stops the tracked groups too, and SIGINT, SIGTERM, SIGHUP and SIGQUIT wait
 * for the cleaners before they end the program. A signal that was ignored stays so. */
void signals_start(void);

/* For a command that ends with what it has so far: SIGINT and SIGTERM now only set the flag that
 * this returns. One more Ctrl-C, half a second or more later, ends the program. */
atomic_bool *signals_catch_interrupt(void);

/* Set and read that flag. Safe in a signal handler. */
void signals_interrupt(void);
bool signals_interrupted(void);

/* In a forked child, whose parent decides when it ends: ignore the four signals above, and give the
 * rest their default actions. */
void signals_leave_to_parent(void);

/* A process and the group that it leads. Forget it before it is reaped. */
void signals_track_group(pid_t leader);
void signals_forget_group(pid_t leader);

/* The socket to a cleaner: a process that tidies up and exits when it reads the end of the file. */
void signals_track_cleaner(int socket);
void signals_forget_cleaner(int socket);

/* For a handler of SIGTSTP in place of the usual one. It is installed with the first, and calls the
 * second with a function that stops this process. The tracked groups and clock_now() stand still
 * until that returns. */
void signals_catch_stop(void (*handler)(int));
void signals_stop_with(void (*stop)(int));

#endif
