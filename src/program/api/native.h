/* A solution's calls on libc's own primitives. */
#ifndef PROGRAM_API_NATIVE_H
#define PROGRAM_API_NATIVE_H

#include "program/api/host.h"

void native_prepare(enum object_kind kind, void *object, int value);

/* Make the host's call, if it is one on a semaphore, mutex, condition variable or barrier, or a
 * join or a yield. Any other call is the host's own business, and does nothing here. */
int native_perform(const struct host *host);

/* A semaphore's count, or 1 if a mutex is free. Nobody else may be using it. */
int native_value(enum object_kind kind, void *object);

/* Take the semaphore or mutex that the call waits for, if that needs no waiting. */
bool native_try(const struct call *call);

#endif
