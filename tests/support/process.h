/* Child processes that inherit nothing from whoever runs the tests but PATH. */
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include <sys/types.h>

/* A wait that takes this long fails the test. No test passes by reaching it. */
enum { DEADLINE_MS = 90000 };

/* As in a shell, a process that a signal killed has the status SIGNALLED + its number. */
enum { SIGNALLED = 128 };

/* The h2oviz that was built in the same variant as this test. */
const char *process_h2oviz(void);

/* In a forked child: become `command`, in a UTF-8 locale. `environment` adds NAME=VALUE settings;
 * it and `folder` may be NULL. */
_Noreturn void process_become(const char *const *command, const char *const *environment,
                              const char *folder);

/* Monotonic seconds. */
double process_clock(void);

/* Its status, once it has ended. */
int process_wait(pid_t child);

/* Fails if what a process wrote to standard error holds a sanitizer's report. */
void process_check_errors(const char *errors);

#endif
