/* How much memory a search may take. */
#ifndef ENGINE_VERIFY_MEMORY_BUDGET_H
#define ENGINE_VERIFY_MEMORY_BUDGET_H

#include <stddef.h>

#include "base/error.h"

struct memory_budget {
    const char *root; /* as for container_memory() */
    size_t bytes;
    char reason[64]; /* to follow the figure in a message; empty unless a container sets it */
};

struct memory_budget memory_budget(const char *root);

/* False, with an ERROR_LIMIT, if other processes leave the container too full for this one to
 * grow. They may be searches too. */
bool memory_budget_has_room(const struct memory_budget *budget, struct error *error);

#endif
