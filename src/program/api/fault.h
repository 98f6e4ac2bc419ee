/* How a user's solution dies: it writes a report, and raises SIGABRT. A search's signal handler, or
 * the parent of a run, reads the report. A hardware fault leaves it empty. */
#ifndef PROGRAM_API_FAULT_H
#define PROGRAM_API_FAULT_H

#include <stdbool.h>

struct fault_report {
    char text[160]; /* completes "The solution ...": "fails an assertion at line 12: n > 0" */
    int line;
    bool limit; /* it met a limit of ours, so this is no verdict on it */
};

#define FAULT_ENDLESS_LOOP "loops for ever, touching nothing shared"

/* A warning that also leaves `progress` unproved. */
#define WARNING_BARRIER_RENEWED                                                                    \
    "a barrier is initialized again without pthread_barrier_destroy, so a thread that has not "    \
    "yet left it may never wake"

/* Until this is called, reports are lost. `report` may be in memory shared with another process. */
void fault_listen(struct fault_report *report);

_Noreturn void fault_raise(int line, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void fault_limit(const char *text);

enum death_cause {
    DEATH_CRASH, /* the solution's fault; `text` completes "The solution ..." */
    DEATH_LIMIT, /* it met a limit of ours; `text` completes the same */
    DEATH_OTHER, /* nothing blames a solution; `text` names the signal, or is `plain_exit` */
};

struct death {
    enum death_cause cause;
    const char *text; /* lasts as long as the report */
};

/* Why a child process ended without answering, given its wait() status. `report` is NULL unless a
 * signal in that child would be the solution's fault. */
struct death fault_diagnose(const struct fault_report *report, int status, const char *plain_exit);

/* The text for a signal that came without a report. */
const char *fault_of_signal(int number);

#endif
