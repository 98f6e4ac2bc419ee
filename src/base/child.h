/* Work done in a forked copy of this program, which may crash or hang without harm to it. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

struct child {
    pid_t pid;
    int socket;      /* to the other side */
    int held_stderr; /* what a silent child writes there under AddressSanitizer; otherwise -1 */
};

enum child_stderr { CHILD_KEEPS_STDERR, CHILD_SILENT };

/* The child has no terminal, input or output, takes no notice of Ctrl-C or SIGTERM, stops and dies
 * with its parent, and exits when `work` returns. */
bool child_start(struct child *child, void (*work)(int socket, void *context), void *context,
                 enum child_stderr messages, struct error *error);

/* Close the socket and reap the child, killing it first unless it is known to be exiting.
 * Returns its wait status. If a sanitizer ended a silent child, this prints the report. */
int child_reap(struct child *child, bool exiting);

struct child_ending {
    char text[48];
};

/* A wait status in words: a signal's name, "out of memory" or "exit status 1". */
struct child_ending child_ending(int status);

/* What all its threads have used, in microseconds; 0 if that cannot be known. */
int64_t child_processor_time(const struct child *child);

/* All of it, or false: the other side has gone. */
bool child_send(int socket, const void *data, size_t size);
bool child_receive(int socket, void *data, size_t size);

/* Whether a descriptor becomes readable within this many microseconds. A signal cuts it short. */
bool child_readable(int descriptor, int64_t timeout);

#endif
