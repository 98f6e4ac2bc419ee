#include "engine/verify/memory_budget.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/container.h"

static const size_t MOST = (size_t)2 << 30;

/* Arrays grow by doubling, so two thirds are left for the new one beside the old. */
struct memory_budget memory_budget(const char *root)
{
    size_t room = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur < room)
        room = addresses.rlim_cur;
    struct memory_budget budget = { root, room / 3 < MOST ? room / 3 : MOST, "" };
    const size_t limit = container_memory(root).limit;
    if (limit / 3 < budget.bytes) {
        budget.bytes = limit / 3;
        snprintf(budget.reason, sizeof budget.reason, ", a third of the container's %zu MB",
                 limit >> 20);
    }
    return budget;
}

/* The next doubling needs at most what this process already holds. */
bool memory_budget_has_room(const struct memory_budget *budget, struct error *error)
{
    const struct container_memory container = container_memory(budget->root);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const size_t held = (size_t)usage.ru_maxrss << 10;
    return container.spare >= (held < budget->bytes ? held : budget->bytes) ||
           error_limit(error, "the container has nearly reached its memory limit of %zu MB",
                       container.limit >> 20);
}
