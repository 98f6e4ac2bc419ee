#include "strategies/catalog.h"

#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"

enum { ANYTHING = LEADS_ANY | LEADS_ELEMENT | FORMS_GROUPS };

/* name, file and program, correct, abilities, summary */
#define STRATEGIES(X)                                                                              \
    X("barrier", barrier, true, LEADS_ANY, "Permits, then a barrier before and after the bond")    \
    X("own-permit", own_permit, true, 0, "Permit, barrier, bond, give your own permit back")       \
    X("monitor", monitor, true, ANYTHING, "A lock and a condition hand out a group's tickets")     \
    X("turnstile", turnstile, true, 0, "Counters admit; two turnstiles keep the boundary")         \
    X("baton", baton, true, 0, "The completing atom keeps the mutex for its group")                \
    X("fifo", fifo, true, ANYTHING, "A queue per element: first come, first served")               \
    X("worker", worker, true, 0, "Callers enqueue; a background thread bonds them")                \
    X("h2osync", h2osync, true, 0, "The library: fifo with a deadline and a submit")               \
    X("bond-first", bond_first, true, 0, "Bonds first and waits afterwards")                       \
    X("eager", eager, true, 0, "A monitor that bonds under its lock, at once")                     \
    X("early-permit", early_permit, false, 0, "The permit goes back before the barrier")           \
    X("early-reset", early_reset, false, 0, "The permits are reissued before the bonds")           \
    X("barrier-of-two", barrier_of_two, false, 0, "The barrier counts two threads, not three")     \
    X("barrier-per-element", barrier_per_element, false, 0,                                        \
      "Each element has a barrier to itself")                                                      \
    X("one-shot-hangs", one_shot_hangs, false, 0, "A latch for a barrier: permits come back once") \
    X("one-shot-mixes", one_shot_mixes, false, 0, "A latch for a barrier: it stays open")          \
    X("if-not-while", if_not_while, false, 0, "A woken thread does not look again")                \
    X("lost-wakeup", lost_wakeup, false, 0, "Signal, where it takes a broadcast")                  \
    X("never-notifies", never_notifies, false, 0, "Nobody wakes the sleepers")                     \
    X("held-lock", held_lock, false, 0, "A thread sleeps with the lock held")                      \
    X("one-lock", one_lock, false, 0, "A lock alone: it counts, and nobody waits for room")        \
    X("gates-only", gates_only, false, 0, "Gates alone: a permit comes straight back")             \
    X("one-permit", one_permit, false, 0, "One semaphore: turns, in any order")                    \
    X("never-posts", never_posts, false, 0, "One semaphore, whose permit never comes back")        \
    X("no-gates", no_gates, false, 0, "A barrier alone: any three atoms will do")                  \
    X("no-sync", no_sync, false, 0, "No synchronization at all")

#define DECLARE(name, file, ...) extern const struct program strategy_##file;
STRATEGIES(DECLARE)

#define ROW(name, file, ...) { name, #file ".c", &strategy_##file, __VA_ARGS__ },
static const struct strategy strategies[] = { STRATEGIES(ROW) };

const struct strategy *catalog_at(size_t index)
{
    return index < ARRAY_LEN(strategies) ? &strategies[index] : NULL;
}

const struct strategy *catalog_find(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(strategies); i++)
        if (strcmp(strategies[i].name, name) == 0)
            return &strategies[i];
    return NULL;
}

struct strategy_names catalog_names(void)
{
    struct strategy_names list = { { NULL } };
    _Static_assert(ARRAY_LEN(strategies) < ARRAY_LEN(list.names), "room for the final NULL");
    for (size_t i = 0; i < ARRAY_LEN(strategies); i++)
        list.names[i] = strategies[i].name;
    return list;
}

bool catalog_check(const char *name, unsigned abilities, const struct problem *problem,
                   struct error *error)
{
    unsigned wanted = problem->molecule.compositions > 1 ? FORMS_GROUPS : 0;
    if (problem->has_leader)
        wanted |= problem->leader_element == NO_ELEMENT ? LEADS_ANY : LEADS_ELEMENT;
    const unsigned lacking = wanted & ~abilities;
    if (!lacking)
        return true;

    char able[256] = "";
    for (size_t i = 0; i < ARRAY_LEN(strategies); i++)
        if ((strategies[i].abilities & wanted) == wanted)
            snprintf(able + strlen(able), sizeof able - strlen(able), "%s%s", *able ? ", " : "",
                     strategies[i].name);
    const char *task = "form groups of several compositions";
    if (!(lacking & FORMS_GROUPS))
        task = lacking & LEADS_ANY ? "give a group a leader" : "choose the leader's element";
    return error_set(error, "%s cannot %s; these can: %s", name, task, able);
}

char *catalog_source(const struct strategy *strategy)
{
    const struct embedded *file = embedded_sources;
    while (strcmp(file->name, strategy->file) != 0)
        file++;
    char *text = memory_string(file->text);
    char *end = strstr(text, "STRATEGY(");
    while (end && end > text && !(end[-1] == '\n' && *end == '\n'))
        end--;
    if (end)
        *end = '\0';
    return text;
}
