#include "program/loader/not_checked.h"

#include "base/text.h"
#include "program/loader/assembly.h"
#include "program/loader/solution_private.h"

#define UNGUARDED                                                                                  \
    "a pointer that walks from one local into the next, and a local that is left from an earlier " \
    "turn of a loop"

static const char *unwatched_faults(const struct solution *solution)
{
    if (solution_is_partly_watched(solution) && solution->compiled.cpp)
        return "races on a long double, a vector, a bit-field, a __builtin_memset or a plain "
               "struct that is passed by value, since some such accesses are seen only on x86-64";
    if (solution_is_partly_watched(solution))
        return "races on a long double, a vector, a bit-field or a __builtin_memset, since some "
               "such accesses are seen only on x86-64";
    if (solution->compiled.cpp)
        return "a local whose block has ended, " UNGUARDED ", since these are seen only in C";
    if (solution->compiled.unguarded)
        return UNGUARDED ", since some syntax here was not understood";
    return NULL;
}

static void add(struct solution *solution, const char *faults)
{
    text_append(solution->not_checked, sizeof solution->not_checked, "%s%s",
                *solution->not_checked ? "; and " : "", faults);
}

void not_checked_list(struct solution *solution)
{
    const char *unwatched = unwatched_faults(solution);
    if (unwatched)
        add(solution, unwatched);
    if (solution->open_array) {
        add(solution, "an index past an array of one element");
        text_append(solution->not_checked, sizeof solution->not_checked,
                    ", since %.40s[1] ends a struct and so may stand for any length",
                    solution->open_array);
    }
    if (solution->flow.compares_self)
        add(solution, "a thread that is given the id of one that has ended");
    if (image_imports(&solution->image, "pthread_attr_setstacksize"))
        add(solution, "a thread that outgrows the stack size that it is given");
    if (image_imports(&solution->image, "close"))
        add(solution, "a write to a descriptor that has been closed");
    if (solution->flow.shuffles)
        add(solution, "a fault at an index that main() draws, since few are tried");
    if (solution->flow.sizes_vary)
        add(solution,
            "an overrun by the text of another time, id or random number, since one is tried");
    if (solution->runs_main)
        add(solution, "what main() does once it waits for the atoms, and some races between "
                      "main() and the atoms, since they arrive only then");
    else if (assembly_defines(&solution->compiled, "main"))
        add(solution, "main(), since it is not run");
}
