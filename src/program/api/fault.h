/* How a user's solution dies: it writes a report, and raises SIGABRT. A search's signal handler, or
 * the parent of a run, reads the report. A hardware fault leaves it empty. */
#ifndef PROGRAM_API_FAULT_H
#define PROGRAM_API_FAULT_H

#include <stdbool.h>

enum fault_kind {
    FAULT_CRASH,
    FAULT_OVERRUN,     /* a crash at the end of an array, which may be sized for fewer atoms */
    FAULT_LIMIT,       /* it met a limit of ours, so this is no verdict on it */
    FAULT_WRONG_SHAPE, /* a limit too: its atoms or bonds are not where they were taken to be */
};

struct fault_report {
    char text[160]; /* completes "The solution ...": "fails an assertion at line 12: n > 0" */
    int line;
    enum fault_kind kind;
};

static inline bool fault_is_limit(enum fault_kind kind)
{
    return kind == FAULT_LIMIT || kind == FAULT_WRONG_SHAPE;
}

#define FAULT_ENDLESS_LOOP "loops for ever, touching nothing shared"

/* Until this is called, reports are lost. `report` may be in memory shared with another process. */
void fault_listen(struct fault_report *report);

_Noreturn void fault_raise(enum fault_kind kind, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void fault_limit(const char *text);

enum death_cause {
    DEATH_CRASH, /* the solution's fault; `text` completes "The solution ..." */
    DEATH_LIMIT, /* it met a limit of ours; `text` completes the same */
    DEATH_OTHER, /* nothing blames a solution; `text` is NULL, and child_ending() has the words */
};

struct death {
    enum death_cause cause;
    const char *text; /* lasts as long as the report */
};

/* Why a child process ended without answering, given its wait() status. `report` is NULL unless a
 * signal in that child would be the solution's fault. */
struct death fault_diagnose(const struct fault_report *report, int status);

/* The text for a signal that came without a report. */
const char *fault_of_signal(int number);

#endif
