/* A file's own main() as its set-up. It runs on a thread of its own, and the atoms that it starts
 * are only noted. Once it would wait for them it sleeps for ever, so that its locals stay alive,
 * and the real atoms arrive with the arguments that it gave. */
#ifndef PROGRAM_LIBC_MAIN_THREAD_H
#define PROGRAM_LIBC_MAIN_THREAD_H

#include <semaphore.h>
#include <stdatomic.h>

#include "program/api/program.h"
#include "program/libc/heap.h"
#include "program/libc/main_accesses.h"

enum { MOST_NOTED = 48 }; /* atoms of each kind */

/* Shared state, so it lives in `struct water`. */
struct main_thread {
    sem_t set_up, never;
    const struct host *host; /* its own, until it sleeps */
    void *arguments[ROLES][MOST_NOTED];
    unsigned noted[ROLES];
    atomic_uint arrived[ROLES], taken[ROLES];
    void *models[ROLES]; /* of the arguments that are copied: see main_arguments.c */
    unsigned calls, polls, draws, reads, characters, joinable;
    uint8_t input;   /* which it is being given: one that starts no atoms is followed by the next */
    bool has_helper; /* it has started a thread that is no atom */
    bool started_all;                /* it stopped to join or to exit */
    bool joins, returned;            /* it stopped to join an atom, or at its end */
    bool has_labels, copies_records; /* see main_arguments.h */
    bool shares_arguments[ROLES];    /* main() may race with the first atoms over their arguments */
    bool slept;                      /* since it last started an atom */
    char crash[120];                 /* the first that some input led to */
    struct main_accesses accesses;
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

/* These are for main() alone. */
static inline bool main_thread_has_atom(void)
{
    return loaded.main->noted[HYDROGEN] || loaded.main->noted[OXYGEN];
}

/* Standard input. A word or a character is of atoms; a line, without its end, may be either.
 * The lines end with NULL. */
long main_thread_read_number(void);
const char *main_thread_read_word(void);
const char *main_thread_read_line(void);
int main_thread_read_character(void);

/* For any thread. What main() does with that input is not held against it. */
void main_thread_before_crash(const char *does, int line);

/* True if `body` is an atom's function, and so has been noted and must not be started. */
bool main_thread_starts(procedure body, void *argument);

/* Before a call that starts an atom, sleeps for a time, posts, reads input, destroys what atoms
 * use, ends or joins a thread, or aborts. A post after a sleep is taken for clean-up: it lets the
 * leftover atoms go. */
enum main_call {
    MAIN_STARTS,
    MAIN_SLEEPS,
    MAIN_POSTS,
    MAIN_READS,
    MAIN_WAITS,
    MAIN_ENDS,
    MAIN_ABORTS
};
void main_thread_before(enum main_call call);

/* As MAIN_WAITS, for a semaphore, a barrier or a condition variable. If main() stops at the last,
 * it gives up the mutex as the wait would. */
void main_thread_before_wait(enum op op, void *object, void *mutex, int line);

/* For main() alone, before a step that only looks, while it holds no lock. Many in a row are a wait
 * for the atoms. */
void main_thread_before_poll(int line);

/* In place of a call that is not modelled. main() stops there if it has slept while atoms run. */
_Noreturn void main_thread_clean_up(int line);

/* Before a free. True if the block must stay, since the atoms that main() has started have yet to
 * run; the free is then repeated beside them. After a sleep, main() is cleaning up, and stops. */
bool main_thread_keeps(void *block, int line);

/* The id that main() is given for every atom: neither null nor any host's address. */
enum { ATOM_ID = NULL_PAGE };

/* Before a join or a detach of that id. A join is known to be wrong only if all are detached. */
void main_thread_claim_atom(enum thread_claim claim, int line);

/* For any thread. No atom arrives while main() sets up, so no bond then can be judged. */
void main_thread_before_bond(void);

#endif
