/* Which parts of a waiting thread's stack may be read again. The rest is left out of a state's
 * hash. A unit of a stack is taken to be dead at a site (a pending call, at one depth) until
 * variants.c shows that it matters there. */
#ifndef ENGINE_CHECKER_LIVENESS_H
#define ENGINE_CHECKER_LIVENESS_H

#include "base/table.h"
#include "engine/checker/coroutines.h"

typedef uint32_t __attribute__((may_alias)) stack_unit;

struct site {
    size_t units, live_count;
    bool live[]; /* from the lowest address up */
};

struct liveness {
    struct table numbers;
    struct site **sites;
    size_t capacity;
    /* By distance from a stack's top: another thread or the machine uses it, so it is live at every
     * site. */
    bool *exposed;
    size_t exposed_capacity;
};

/* Where the coroutine waits. The site lasts as long as `liveness`. */
struct site *liveness_site(struct liveness *liveness, const struct coroutine *coroutine);

static inline bool liveness_is_live(const struct liveness *liveness, const struct site *site,
                                    size_t unit)
{
    const size_t distance = site->units - 1 - unit;
    return site->live[unit] ||
           (distance < liveness->exposed_capacity && liveness->exposed[distance]);
}

void liveness_mark_live(struct site *site, size_t unit);

/* Expose what the thread's pending call shares of any stack. True if some of that is new. */
bool liveness_expose(struct liveness *liveness, const struct coroutines *coroutines,
                     const struct thread *thread);

/* Whether this address, on the coroutine's stack, is exposed. */
bool liveness_is_exposed(const struct liveness *liveness, const struct coroutine *coroutine,
                         uintptr_t address);

void liveness_free(struct liveness *liveness);

#endif
