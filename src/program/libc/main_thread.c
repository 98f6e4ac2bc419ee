#include "program/libc/main_thread.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/libc/bonds.h"
#include "program/libc/heap.h"
#include "program/libc/main_arguments.h"
#include "program/libc/named_semaphores.h"

enum { MOST_CALLS = 1000, MOST_POLLS = 400, MOST_ARGC = 8 };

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

/* Nothing else has run yet, so to put back the globals undoes all that matters. */
static void try_next_input(void)
{
    struct main_thread *main_thread = loaded.main;
    if (!main_thread->reads || main_thread->has_helper || !loaded.plan.first_globals ||
        main_thread->input + 1U == ARRAY_LEN(inputs))
        return;
    memcpy(loaded.plan.globals, loaded.plan.first_globals, loaded.plan.globals_size);
    memset(main_thread->noted, 0, sizeof main_thread->noted);
    main_thread->reads = main_thread->calls = main_thread->joinable = 0;
    loaded.named->first = NULL;
    main_thread->input++;
    run_main(NULL);
}

static _Noreturn void hand_over(void)
{
    struct main_thread *main_thread = loaded.main;
    if (!has_both_kinds()) {
        try_next_input();
        fault_limit("does not start both kinds of atom in main(), with any input that was tried; "
                    "name a set-up function with --setup");
    }
    if (loaded.bonds->count && main_thread->noted[HYDROGEN] == 1 && !main_thread->draws)
        fault_limit("starts only one hydrogen thread, but a search needs a thread to be one atom; "
                    "`h2oviz check --match` can judge what it prints");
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

static bool stops_before(enum main_call call)
{
    const unsigned *noted = loaded.main->noted;
    const bool both = has_both_kinds();
    if (call == MAIN_STARTS || call == MAIN_SLEEPS)
        loaded.main->slept = call == MAIN_SLEEPS;
    const bool cleans_up = call == MAIN_POSTS && both && loaded.main->slept && loaded.bonds->count;
    const bool rejects_input = call == MAIN_ABORTS && loaded.main->reads && !both;
    loaded.main->started_all = call == MAIN_ENDS;
    loaded.main->polls = 0;
    return call == MAIN_ENDS || rejects_input || cleans_up || (call == MAIN_WAITS && both) ||
           ++loaded.main->calls > MOST_CALLS ||
           (noted[HYDROGEN] == MOST_NOTED && noted[OXYGEN] >= MOST_NOTED / 2);
}

void main_thread_before(enum main_call call)
{
    if (main_thread_is_caller() && stops_before(call))
        hand_over();
}

void main_thread_before_condition(void *mutex, int line)
{
    if (!main_thread_is_caller() || !stops_before(MAIN_WAITS))
        return;
    host_call(OP_UNLOCK, mutex, NULL, 0, NULL, line);
    hand_over();
}

void main_thread_before_poll(void)
{
    if (has_both_kinds() && ++loaded.main->polls > MOST_POLLS)
        hand_over();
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
    if (claim == CLAIM_JOINED && loaded.main->joinable == 0)
        shim_fault(line, "joins a thread that is detached");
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

struct own_atoms main_thread_own_atoms(void)
{
    const struct main_thread *main_thread = loaded.main;
    if (!main_thread || main_thread->host)
        return (struct own_atoms){ 0 };
    const unsigned hydrogen = main_thread->noted[HYDROGEN], oxygen = main_thread->noted[OXYGEN];
    return (struct own_atoms){
        .molecules = (int)(hydrogen / 2 < oxygen ? hydrogen / 2 : oxygen),
        .known = has_both_kinds(),
        .exact = main_thread->started_all && hydrogen < MOST_NOTED && hydrogen == 2 * oxygen,
    };
}
