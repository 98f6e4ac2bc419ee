#include "engine/sampler/sampler.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "engine/checker/checker.h"
#include "engine/sampler/priorities.h"
#include "engine/sampler/shrink.h"

enum {
    ROUNDS = 12,        /* each has a schedule of every size */
    MOST_WORK = 600000, /* steps */
    MOST_STALLS = 2,    /* that are looked into, as each costs a replay on real threads */
};

struct sampler {
    struct checker *checker;
    const struct sampling *sampling;
    struct sample sample;
    int most; /* molecules: once a failure is known, only a smaller one is of use */
    int stalls;
    bool shrinkable; /* the failure shows in a playout, and quickly */
    uint64_t seed, work;
};

/* A random mix of allowed groups. False if it has too many atoms for a search. */
static bool draw_atoms(const struct sampler *sampler, struct counterexample *example)
{
    const struct molecule *molecule = &sampler->checker->problem->molecule;
    int total = 0;
    for (int i = 0; i < example->molecules; i++) {
        const uint64_t composition = random_draw(sampler->seed, DRAW_SHUFFLE, (uint64_t)i) %
                                     (uint64_t)molecule->compositions;
        for (int e = 0; e < molecule->elements; e++) {
            example->atoms[e] += molecule->need[composition][e];
            total += molecule->need[composition][e];
        }
    }
    return total <= MAX_SEARCH_ATOMS;
}

static void try_size(struct sampler *sampler, int molecules)
{
    const struct sampling *sampling = sampler->sampling;
    struct sample *sample = &sampler->sample;
    struct counterexample example = { .molecules = molecules, .sampled = true };
    struct search search = sampling->search;
    sampler->seed++;
    if (!draw_atoms(sampler, &example))
        return;
    memcpy(search.atoms, example.atoms, sizeof search.atoms);
    struct playout playout = priorities_run(sampler->checker, &search, sampler->seed);
    sampler->work += playout.endless ? MOST_WORK : playout.work;
    example.trace = playout.trace;
    if (playout.end == PLAYOUT_STALLED && sampler->stalls < MOST_STALLS) {
        const bool hangs = sampling->hangs(search.context, &example);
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
    const struct search *search = &sampling->search;
    struct sampler sampler = { checker, sampling, .sample.broken = RULE_COUNT,
                               .most = SAMPLED_MOLECULES };
    for (int round = 0; round < ROUNDS; round++)
        for (int size = sampling->least; size <= sampler.most && sampler.work < MOST_WORK &&
                                         search->keep_going(search->context, 0);
             size++)
            try_size(&sampler, size);
    if (sampler.shrinkable)
        shrink(checker, search, sampler.sample.broken, sampling->least, &sampler.sample.example);
    return sampler.sample;
}
