/* A file's own main() as its set-up. It runs on a thread of its own, and the atoms that it starts
 * are only noted. Once it would wait for them it sleeps for ever, so that its locals stay alive,
 * and the real atoms arrive with the arguments that it gave. */
#ifndef PROGRAM_LIBC_MAIN_THREAD_H
#define PROGRAM_LIBC_MAIN_THREAD_H

#include <semaphore.h>
#include <stdatomic.h>

#include "program/api/program.h"
#include "program/libc/shim.h"

enum { MOST_NOTED = 48 }; /* atoms of each kind */

/* Shared state, so it lives in `struct water`. */
struct main_thread {
    sem_t set_up, never;
    const struct host *host; /* its own, until it sleeps */
    void *arguments[ROLES][MOST_NOTED];
    unsigned noted[ROLES];
    atomic_uint taken[ROLES];
    unsigned calls, draws, reads;
    uint8_t input;   /* which it is being given: one that starts no atoms is followed by the next */
    bool has_helper; /* it has started a thread that is no atom */
    bool started_all;    /* it stopped to join or to exit */
    bool copies_records; /* see main_arguments.h */
    bool slept;          /* since it last started an atom */
};

/* Run main() as far as it sets up. */
void main_thread_run(void);

/* Not `known` unless the program is in a state after its set-up. */
struct own_atoms main_thread_own_atoms(void);

/* The rest are for shims. They do nothing unless this is true. */
static inline bool main_thread_is_caller(void)
{
    return loaded.main && loaded.main->host == host_current();
}

/* Standard input, for main() alone. A word is a string of atoms. */
long main_thread_read_number(void);
const char *main_thread_read_word(void);

/* True if `body` is an atom's function, and so has been noted and must not be started. */
bool main_thread_starts(procedure body, void *argument);

/* Before a call that starts an atom, sleeps for a time, posts, waits for others, ends or joins a
 * thread, or aborts. A post after a sleep is taken for clean-up: it lets the leftover atoms go. */
enum main_call { MAIN_STARTS, MAIN_SLEEPS, MAIN_POSTS, MAIN_WAITS, MAIN_ENDS, MAIN_ABORTS };
void main_thread_before(enum main_call call);

#endif
