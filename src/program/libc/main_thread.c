#include "program/libc/main_thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/libc/bonds.h"
#include "program/libc/heap.h"
#include "program/libc/main_arguments.h"
#include "program/libc/named_semaphores.h"

enum {
    MOST_CALLS = 1000,
    MOST_POLLS = 400,
    MOST_EARLY_POLLS = 2000,
    MOST_ARGC = 8,
    MOST_LINES = 8
};

#define ATOMS "HHOHHOHHOHHO"

/* What main() reads first, and after that. It may insist on whole molecules, or on few. */
static const char inputs[][2][sizeof ATOMS] = {
    { "12", "12" }, { "24", "12" }, { "12", "24" },   { "8", "4" },
    { "4", "8" },   { "4", "4" },   { ATOMS, ATOMS },
};

static void *run_main(void *unused);

static bool has_both_kinds(void)
{
    return loaded.main->noted[HYDROGEN] && loaded.main->noted[OXYGEN];
}

static bool has_read(void)
{
    return loaded.main->reads || loaded.main->characters;
}

/* Nothing else has run yet, so to put back the globals undoes all that matters. */
static void try_next_input(void)
{
    struct main_thread *main_thread = loaded.main;
    if (!has_read() || main_thread->has_helper || !loaded.plan.first_globals ||
        main_thread->input + 1U == ARRAY_LEN(inputs))
        return;
    memcpy(loaded.plan.globals, loaded.plan.first_globals, loaded.plan.globals_size);
    memset(main_thread->noted, 0, sizeof main_thread->noted);
    main_thread->reads = main_thread->calls = main_thread->joinable = 0;
    loaded.named->first = NULL;
    main_thread->characters = main_thread->polls = 0;
    main_thread->joins = main_thread->returned = false;
    main_thread->input++;
    run_main(NULL);
}

static _Noreturn void refuse_crash(void)
{
    fault_raise(FAULT_LIMIT, 0, "%s, but on input that was made up for main()", loaded.main->crash);
}

static _Noreturn void hand_over(void)
{
    struct main_thread *main_thread = loaded.main;
    if (!has_both_kinds()) {
        try_next_input();
        if (*main_thread->crash)
            refuse_crash();
        if (main_thread->calls > MOST_CALLS)
            fault_limit("goes on too long in main(), or waits there for an atom, before it has "
                        "started both kinds; name a set-up function with --setup");
        fault_limit("does not start both kinds of atom in main(), with any input that was tried; "
                    "name a set-up function with --setup");
    }
    if (loaded.bonds->count && main_thread->noted[HYDROGEN] == 1 && !main_thread->draws)
        fault_limit("starts only one hydrogen thread, but a search needs a thread to be one atom; "
                    "`h2oviz check --match` can judge what it prints");
    if (main_thread->accesses.locks_held > 0 && !main_thread->started_all && !main_thread->returned)
        fault_limit("holds a lock in main() where that is stopped to let the atoms arrive; name a "
                    "set-up function with --setup");
    main_accesses_stop();
    main_arguments_prepare();
    main_thread->host = NULL;
    host_call(OP_SEM_POST, &main_thread->set_up, NULL, 0, NULL, 0);
    main_accesses_repeat();
    for (;;)
        host_call(OP_SEM_WAIT, &main_thread->never, NULL, 0, NULL, 0);
}

static const char *next_input(void)
{
    return inputs[loaded.main->input][loaded.main->reads++ > 0];
}

long main_thread_read_number(void)
{
    return strtol(next_input(), NULL, 10);
}

const char *main_thread_read_word(void)
{
    next_input();
    return ATOMS;
}

const char *main_thread_read_line(void)
{
    return loaded.main->reads < MOST_LINES ? next_input() : NULL;
}

int main_thread_read_character(void)
{
    const char *typed = loaded.main->input ? inputs[loaded.main->input][0] : ATOMS;
    const size_t length = strlen(typed), at = loaded.main->characters++ % (length + 2);
    return at < length ? typed[at] : at == length ? '\n' : EOF;
}

void main_thread_before_crash(const char *does, int line)
{
    if (!main_thread_is_caller() || !has_read())
        return;
    struct main_thread *main_thread = loaded.main;
    if (!*main_thread->crash)
        snprintf(main_thread->crash, sizeof main_thread->crash, "%s at line %d", does, line);
    try_next_input();
    refuse_crash();
}

static void *run_main(void *unused)
{
    (void)unused;
    char words[MOST_ARGC][sizeof ATOMS] = { "h2o" }, *argv[MOST_ARGC + 1] = { words[0] };
    const int argc = loaded.plan.argc < MOST_ARGC ? loaded.plan.argc : MOST_ARGC;
    for (int i = 1; i < argc; i++)
        argv[i] = memcpy(words[i], next_input(), sizeof words[i]);
    loaded.main->host = host_current();
    main_accesses_watch(__builtin_frame_address(0));
    ((int (*)(int, char **))loaded.plan.main)(argc, argv);
    loaded.main->returned = true;
    hand_over();
}

void main_thread_run(void)
{
    struct start_routine routine = { run_main, NULL };
    host_prepare(OBJECT_SEMAPHORE, &loaded.main->set_up, 0);
    host_prepare(OBJECT_SEMAPHORE, &loaded.main->never, 0);
    host_call(OP_THREAD_CREATE, &routine, NULL, 0, NULL, 0);
    host_call(OP_SEM_WAIT, &loaded.main->set_up, NULL, 0, NULL, 0);
}

/* No atom runs yet, so main() would wait for ever. */
static _Noreturn void refuse_early_wait(int line)
{
    fault_raise(FAULT_LIMIT, line,
                "waits in main() at line %d for an atom, before it has started both kinds. No atom "
                "runs until then; name a set-up function with --setup",
                line);
}

static void count_call(enum main_call call)
{
    struct main_thread *main_thread = loaded.main;
    if (call == MAIN_STARTS || call == MAIN_SLEEPS)
        main_thread->slept = call == MAIN_SLEEPS;
    main_thread->started_all = call == MAIN_ENDS;
    if (call != MAIN_SLEEPS || has_both_kinds())
        main_thread->polls = 0;
    main_thread->calls++;
}

static bool stops_before(enum main_call call)
{
    const struct main_thread *main_thread = loaded.main;
    const unsigned *noted = main_thread->noted;
    if (call == MAIN_ENDS || main_thread->calls > MOST_CALLS)
        return true;
    if (!has_both_kinds())
        return call == MAIN_ABORTS && has_read();
    if (call == MAIN_WAITS)
        return true;
    return !main_thread->accesses.locks_held &&
           (call == MAIN_READS ||
            (call == MAIN_POSTS && main_thread->slept && loaded.bonds->count &&
             noted[HYDROGEN] > 1) ||
            (noted[HYDROGEN] == MOST_NOTED && noted[OXYGEN] >= MOST_NOTED / 2));
}

void main_thread_before(enum main_call call)
{
    if (!main_thread_is_caller())
        return;
    count_call(call);
    if (stops_before(call))
        hand_over();
}

void main_thread_before_wait(enum op op, void *object, void *mutex, int line)
{
    if (!main_thread_is_caller())
        return;
    count_call(MAIN_WAITS);
    /* A semaphore may only limit how many atoms run at once. */
    int permits = 0;
    if (op == OP_SEM_WAIT && main_thread_has_atom() &&
        (!has_both_kinds() || loaded.main->noted[HYDROGEN] == 1))
        host_call(OP_SEM_GETVALUE, object, &permits, 0, NULL, line);
    if (permits > 0 && loaded.main->calls <= MOST_CALLS)
        return;
    if (stops_before(MAIN_WAITS)) {
        if (op == OP_COND_WAIT)
            host_call(OP_UNLOCK, mutex, NULL, 0, NULL, line);
        hand_over();
    }
    if (main_thread_has_atom())
        refuse_early_wait(line);
}

void main_thread_before_poll(int line)
{
    loaded.main->polls += main_thread_has_atom();
    if (has_both_kinds() && loaded.main->polls > MOST_POLLS)
        hand_over();
    if (loaded.main->polls > MOST_EARLY_POLLS)
        refuse_early_wait(line);
}

void main_thread_clean_up(int line)
{
    if (loaded.main->slept)
        main_thread_before(MAIN_WAITS);
    fault_raise(FAULT_LIMIT, line,
                "makes a call at line %d that is not modelled, while its atoms may be running",
                line);
}

bool main_thread_keeps(void *block, int line)
{
    if (!main_thread_is_caller() || !has_both_kinds() || !heap_size(block))
        return false;
    if (loaded.main->slept)
        main_thread_before(MAIN_WAITS);
    main_accesses_destroys(block, heap_size(block), line);
    return true;
}

void main_thread_claim_atom(enum thread_claim claim, int line)
{
    if (!main_thread_is_caller())
        return;
    loaded.main->joinable -= claim == CLAIM_DETACHED;
    loaded.main->joins = claim == CLAIM_JOINED;
    if (claim == CLAIM_JOINED && loaded.main->joinable == 0)
        shim_fault(line, "joins a thread that is detached");
    if (claim != CLAIM_JOINED || has_both_kinds() || has_read())
        return;
    fault_raise(FAULT_LIMIT, line,
                "joins an atom at line %d before it has started both kinds, so no molecule can "
                "form; start all the threads, and then join them",
                line);
}

void main_thread_before_bond(void)
{
    if (loaded.main && loaded.main->host)
        fault_raise(FAULT_WRONG_SHAPE, 0,
                    "releases an atom outside the threads that main() starts with an atom's own "
                    "function; name a set-up function with --setup");
}

bool main_thread_starts(procedure body, void *argument)
{
    const bool hydrogen = body == loaded.plan.atoms[HYDROGEN];
    if (!loaded.main || (!hydrogen && body != loaded.plan.atoms[OXYGEN])) {
        if (main_thread_is_caller())
            loaded.main->has_helper = true;
        return false;
    }
    if (!main_thread_is_caller())
        fault_limit("starts atoms from a thread other than main(); name a set-up function with "
                    "--setup");
    const enum role role = hydrogen ? HYDROGEN : OXYGEN;
    if (loaded.main->noted[role] < MOST_NOTED)
        loaded.main->arguments[role][loaded.main->noted[role]++] = argument;
    loaded.main->joinable++;
    main_thread_before(MAIN_STARTS);
    return true;
}

/* Its counts are its own only if it read none, and all were noted. */
static void find_mistake(struct own_atoms *own)
{
    const struct main_thread *main_thread = loaded.main;
    const unsigned hydrogen = main_thread->noted[HYDROGEN], oxygen = main_thread->noted[OXYGEN];
    if (main_thread->joins && hydrogen != 2 * oxygen && !has_read() && hydrogen < MOST_NOTED &&
        oxygen < MOST_NOTED)
        snprintf(own->mistake, sizeof own->mistake,
                 "main() %s %u H and %u O when it first joins; to join a leftover atom would hang",
                 main_thread->draws ? "can have" : "has", hydrogen, oxygen);
    else if (main_thread->returned && !main_thread->slept && !loaded.plan.has_exit_handlers)
        snprintf(own->mistake, sizeof own->mistake,
                 "main() returns without waiting for its atoms, and that ends them; join them");
}

struct own_atoms main_thread_own_atoms(void)
{
    const struct main_thread *main_thread = loaded.main;
    if (!main_thread || main_thread->host)
        return (struct own_atoms){ 0 };
    const unsigned hydrogen = main_thread->noted[HYDROGEN], oxygen = main_thread->noted[OXYGEN];
    struct own_atoms own = {
        .molecules = (int)(hydrogen / 2 < oxygen ? hydrogen / 2 : oxygen),
        .known = has_both_kinds(),
        .exact = main_thread->started_all && hydrogen < MOST_NOTED && hydrogen == 2 * oxygen,
    };
    find_mistake(&own);
    return own;
}
