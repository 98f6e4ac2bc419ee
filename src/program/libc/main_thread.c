#include "program/libc/main_thread.h"

#include <string.h>

#include "program/libc/bonds.h"
#include "program/libc/main_arguments.h"

enum { MOST_CALLS = 1000, MOST_ARGC = 8 };

static _Noreturn void hand_over(void)
{
    struct main_thread *main_thread = loaded.main;
    if (!main_thread->noted[HYDROGEN] || !main_thread->noted[OXYGEN])
        fault_limit("does not start both kinds of atom in main(), given 12 for each number that it "
                    "asks for; name a set-up function with --setup");
    if (loaded.bonds->count && main_thread->noted[HYDROGEN] == 1 && !main_thread->draws)
        fault_limit("starts only one hydrogen thread, but a search needs a thread to be one atom; "
                    "`h2oviz check --match` can judge what it prints");
    main_thread->copies_records = main_arguments_can_copy();
    main_thread->host = NULL;
    host_call(OP_SEM_POST, &main_thread->set_up, NULL, 0, NULL, 0);
    for (;;)
        host_call(OP_SEM_WAIT, &main_thread->never, NULL, 0, NULL, 0);
}

static void *run_main(void *unused)
{
    (void)unused;
    char name[] = "h2o", number[] = "12";
    _Static_assert(MAIN_ARGUMENT == 12, "spelled out here and in hand_over()");
    char *argv[MOST_ARGC + 1] = { name };
    const int argc = loaded.plan.argc < MOST_ARGC ? loaded.plan.argc : MOST_ARGC;
    for (int i = 1; i < argc; i++)
        argv[i] = number;
    loaded.main->host = host_current();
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

void main_thread_before(enum main_call call)
{
    if (!main_thread_is_caller())
        return;
    const unsigned *noted = loaded.main->noted;
    const bool both = noted[HYDROGEN] && noted[OXYGEN];
    if (call == MAIN_STARTS || call == MAIN_SLEEPS)
        loaded.main->slept = call == MAIN_SLEEPS;
    const bool cleans_up = call == MAIN_POSTS && both && loaded.main->slept && loaded.bonds->count;
    if (call == MAIN_ENDS || cleans_up || (call == MAIN_WAITS && both) ||
        ++loaded.main->calls > MOST_CALLS ||
        (noted[HYDROGEN] == MOST_NOTED && noted[OXYGEN] >= MOST_NOTED / 2))
        hand_over();
}

bool main_thread_starts(procedure body, void *argument)
{
    const bool hydrogen = body == loaded.plan.atoms[HYDROGEN];
    if (!loaded.main || (!hydrogen && body != loaded.plan.atoms[OXYGEN]))
        return false;
    if (!main_thread_is_caller())
        fault_limit("starts atoms from a thread other than main(); name a set-up function with "
                    "--setup");
    const enum role role = hydrogen ? HYDROGEN : OXYGEN;
    if (loaded.main->noted[role] < MOST_NOTED)
        loaded.main->arguments[role][loaded.main->noted[role]++] = argument;
    main_thread_before(MAIN_STARTS);
    return true;
}
