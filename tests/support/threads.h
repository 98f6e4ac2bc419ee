/* What the kernel says of a process's threads. */
#ifndef SUPPORT_THREADS_H
#define SUPPORT_THREADS_H

#include <sys/types.h>

/* The file /proc/PID/task/TID/NAME of every thread, joined, for the caller to free. */
char *threads_read(pid_t process, const char *name);

/* Of all its threads so far. */
long threads_context_switches(pid_t process);

#endif
