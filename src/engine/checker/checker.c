#include "engine/checker/checker.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/checker/search.h"

static struct region words_around(char *start, size_t size)
{
    const size_t word = sizeof(uintptr_t), before = (uintptr_t)start % word;
    return size ? (struct region){ start - before, (before + size + word - 1) / word * word }
                : (struct region){ NULL, 0 };
}

struct checker *checker_new(const struct program *program, const struct problem *problem)
{
    struct checker *checker = memory_new(1, sizeof *checker);
    checker->program = program;
    checker->problem = problem;
    checker->reduction.hides_pointers = program->hides_pointers;
    const size_t size = (program->size / sizeof(uintptr_t) + 1) * sizeof(uintptr_t);
    checker->water = (struct region){ memory_new(1, size), size };
    checker->globals = words_around(program->globals, program->globals_size);
    checker->initial_globals = memory_copy(checker->globals.start, checker->globals.size);
    return checker;
}

struct caveats checker_caveats(const struct checker *checker)
{
    return checker->caveats;
}

void checker_free(struct checker *checker)
{
    reduction_free(&checker->reduction);
    liveness_free(&checker->liveness);
    liveness_free(&checker->stepwise_liveness);
    free(checker->water.start);
    free(checker->initial_globals);
    free(checker);
}
