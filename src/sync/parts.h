/* The named pieces of a running solution, so that events can say "gate[H]" and not an address. */
#ifndef SYNC_PARTS_H
#define SYNC_PARTS_H

#include "sync/program.h"

struct part {
    const void *address;
    enum part_role role;
    int element;
    int initial; /* a semaphore's count, a lock's 1, a barrier's size */
    int shown;   /* a counter's value as last reported */
    char name[40];
};

struct parts {
    int count;
    struct part items[MAX_PARTS];
};

void parts_list(struct parts *parts, const struct program *program, const struct water *water,
                const struct molecule *molecule);

/* NO_PART if the address is not one. */
int parts_find(const struct parts *parts, const void *address);

/* Note what the object at this address, if it is a part, was set up with. */
void parts_prepare(struct parts *parts, enum object_kind kind, const void *address, int value);

/* Emit EVENT_PART and EVENT_VALUE for each. */
void parts_declare(struct parts *parts, struct sink sink);

/* Emit EVENT_VALUE for the object at this address, if it is a part. */
void parts_show(const struct parts *parts, const void *address, int value, struct actor thread,
                struct sink sink);

/* Emit EVENT_VALUE for each counter that `thread` has changed. Reads the solution's memory. */
void parts_report(struct parts *parts, struct actor thread, struct sink sink);

/* An event about this call, with its part and name filled in. */
struct event parts_event(const struct parts *parts, enum event_kind kind, struct actor thread,
                         const struct call *call);

#endif
