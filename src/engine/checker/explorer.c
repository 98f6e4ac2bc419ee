#include "engine/checker/explorer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/checker/search.h"

static struct region words_around(char *start, size_t size)
{
    const size_t word = sizeof(uintptr_t), before = (uintptr_t)start % word;
    return size ? (struct region){ start - before, (before + size + word - 1) / word * word }
                : (struct region){ NULL, 0 };
}

struct explorer *explorer_new(const struct program *program, const struct problem *problem)
{
    struct explorer *explorer = memory_new(1, sizeof *explorer);
    explorer->program = program;
    explorer->problem = problem;
    const size_t size = (program->size / sizeof(uintptr_t) + 1) * sizeof(uintptr_t);
    explorer->water = (struct region){ memory_new(1, size), size };
    explorer->globals = words_around(program->globals, program->globals_size);
    explorer->first_globals = memory_copy(explorer->globals.start, explorer->globals.size);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    reduction_free(&explorer->reduction);
    free(explorer->water.start);
    free(explorer->first_globals);
    free(explorer);
}
