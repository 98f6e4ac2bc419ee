/* Detaching threads, and the rule that only one caller may collect a thread. */
#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

/* Every host of a run points to one `struct problem`, as a solution's own memory never does. */
UNSANITIZED static bool is_host(const struct host *host)
{
    return (uintptr_t)host > NULL_PAGE && host->problem == host_current()->problem;
}

/* A claim is no step. Two that conflict do so in either order, so a search need not try both. */
void shim_claim_thread(void *id, enum thread_claim claim, int line)
{
    /* On the machine an id is the thread's host, except for the atoms that main() starts. */
    if (!loaded.instrumented || loaded.version_1)
        return;
    if ((uintptr_t)id == ATOM_ID) {
        main_thread_claim_atom(claim, line);
        return;
    }
    if (!is_host(id))
        shim_fault(line, claim == CLAIM_JOINED ? "joins something that is not a thread's id"
                                               : "detaches something that is not a thread's id");
    struct host *host = id;
    if (host->claim == CLAIM_JOINED && claim == CLAIM_JOINED)
        shim_fault(line, "joins a thread a second time");
    if (host->claim != CLAIM_NONE && host->claim != claim)
        shim_fault(line, claim == CLAIM_JOINED ? "joins a thread that is detached"
                                               : "detaches a thread that is also joined");
    host->claim = (uint8_t)claim;
}

static int detach(void *id)
{
    shim_claim_thread((uintptr_t)id == PRINTED_SELF ? host_current() : id, CLAIM_DETACHED, CALLER);
    return 0;
}

const struct shim detach_shims[] = {
    SHIM("pthread_detach thrd_detach", detach),
    { 0 },
};
