#include "engine/sampler/sampler.h"

#include <stdlib.h>

#include "base/random.h"
#include "engine/checker/checker.h"
#include "engine/sampler/priorities.h"
#include "engine/sampler/shrink.h"

enum {
    ROUNDS = 20,        /* each has a schedule of every size */
    MOST_WORK = 300000, /* steps */
    MOST_STALLS = 2,    /* that are looked into, as each costs a replay on real threads */
};

struct sampler {
    struct playouts *playouts;
    const struct molecule *molecule;
    const struct sampling *sampling;
    struct sample sample;
    int most; /* molecules: once a failure is known, only a smaller one is of use */
    int stalls;
    bool shrinkable; /* the failure shows in a playout, and quickly */
    uint64_t seed, work;
};

/* A random mix of allowed groups. */
static void draw_atoms(const struct sampler *sampler, struct counterexample *example)
{
    const struct molecule *molecule = sampler->molecule;
    for (int i = 0; i < example->molecules; i++) {
        const uint64_t drawn = random_draw(sampler->seed, DRAW_SHUFFLE, (uint64_t)i);
        for (int e = 0; e < molecule->elements; e++)
            example->atoms[e] += molecule->need[drawn % (uint64_t)molecule->compositions][e];
    }
}

static void try_size(struct sampler *sampler, int molecules)
{
    const struct sampling *sampling = sampler->sampling;
    struct sample *sample = &sampler->sample;
    struct counterexample example = { .molecules = molecules, .sampled = true };
    sampler->seed++;
    draw_atoms(sampler, &example);
    struct playout playout = priorities_run(sampler->playouts, example.atoms, sampler->seed);
    sampler->work += playout.endless ? MOST_WORK : playout.work;
    example.trace = playout.trace;
    if (playout.end == PLAYOUT_STALLED && sampler->stalls < MOST_STALLS) {
        const bool hangs = sampling->hangs(sampling->search.context, &example);
        playout.broken = hangs ? RULE_BIT(RULE_PROGRESS) : 0;
        sampler->stalls++;
    }
    if (playout.broken || playout.end == PLAYOUT_COMPLETE) {
        sample->schedules++;
        sample->molecules = molecules > sample->molecules ? molecules : sample->molecules;
    }
    if (!playout.broken) {
        free(example.trace.moves);
        return;
    }
    free(sample->example.trace.moves);
    sample->example = example;
    sample->broken = (enum rule)__builtin_ctz(playout.broken);
    sampler->shrinkable = playout.end == PLAYOUT_BROKEN && !playout.endless;
    sampler->most = molecules - 1;
}

struct sample sampler_run(struct checker *checker, const struct sampling *sampling)
{
    const struct molecule *molecule = &checker->problem->molecule;
    const int fits = MAX_SEARCH_ATOMS / molecule->size;
    struct sampler sampler = { .molecule = molecule,
                               .sampling = sampling,
                               .sample.broken = RULE_COUNT,
                               .most = fits < sampling->most ? fits : sampling->most };
    struct search search = sampling->search;
    for (int e = 0; e < molecule->elements; e++) /* every group has the same size */
        search.atoms[e] = sampler.most * molecule->need[0][e];
    sampler.playouts = playouts_new(checker, &search);
    if (!sampler.playouts)
        return sampler.sample;
    for (int round = 0; round < ROUNDS; round++)
        for (int size = sampling->least; size <= sampler.most && sampler.work < MOST_WORK &&
                                         search.keep_going(search.context, 0);
             size++)
            try_size(&sampler, size);
    playouts_free(sampler.playouts);
    if (sampler.shrinkable)
        shrink(checker, &search, sampler.sample.broken, sampling->least, &sampler.sample.example);
    return sampler.sample;
}
