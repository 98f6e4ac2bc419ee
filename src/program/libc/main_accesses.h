/* What main() reads and writes while atoms that it has started would be running. Here they arrive
 * only once it has set up, so it announces those accesses again, beside them, and a race is found
 * as any other. An atom waits for the accesses that came before its own start.
 *
 * Only an access that is surely unordered is kept, so any call that may order it drops it. A
 * critical section that only reads orders nothing. One that only counts, as the one before it did,
 * is repeated with its lock. */
#ifndef PROGRAM_LIBC_MAIN_ACCESSES_H
#define PROGRAM_LIBC_MAIN_ACCESSES_H

#include "program/libc/shim.h"

enum { MOST_LATE_ACCESSES = 32 };

struct late_access {
    void *address;
    void *lock; /* that it was made under, or NULL; only the first can have one */
    uint32_t size;
    int line;
    atomic_int repeated;    /* as the state of a pthread_once() */
    uint8_t started[ROLES]; /* how many atoms came before it */
    bool writes;
    uint8_t flags; /* there is no padding, since states are compared by their bytes */
};

struct critical_section {
    struct late_access write; /* with no address if there is none */
    int64_t does_more;        /* a flag, as wide as its padding would be */
};

struct main_accesses {
    struct late_access items[MOST_LATE_ACCESSES]; /* in the order in which they were made */
    unsigned count;
    int locks_held;
    struct critical_section section;
    const void *last_written; /* by the latest section that wrote or did more */
    const void *stack_top;
    const struct host_type *own_type; /* of main()'s host, which has `watching` meanwhile */
    struct host_type watching;
};

/* These are for main()'s thread, in this order. */
void main_accesses_watch(const void *stack_top);
void main_accesses_stop(void);
void main_accesses_repeat(void);

/* Keep, as a write, a call that would destroy a primitive or free a block. */
void main_accesses_destroys(void *object, size_t size, int line);

/* The write of the atom's id is left out: it would only lengthen every schedule. A lock that is
 * held now may hold the atom back. */
void main_accesses_note_start(const void *id);

/* Whether this write is one that main() has announced again. */
bool main_accesses_has(const struct call *write);

/* For an atom, when `turn` others of its kind have arrived before it. */
void main_accesses_await(enum role role, unsigned turn);

/* Whether an access that was kept may race with the first atom of this kind over its argument. A
 * read counts only if each atom has a block of its own, which it may free. */
bool main_accesses_use_first_argument(enum role role);

#endif
