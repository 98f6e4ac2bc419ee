#include "engine/sampler/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/checker/checker.h"
#include "engine/sampler/playout.h"

enum { MOST_WORK = 200000, MOLECULE_ATTEMPTS = 24 };

struct shrinker {
    struct playouts *playouts;
    const struct molecule *molecule;
    struct counterexample *best;
    uint64_t work, draws;
};

/* A schedule that is followed as far as it can be: a move that is not possible is skipped. */
struct script {
    const struct trace *trace;
    size_t next;
    size_t spare; /* moves that may be added, to bring a hang to rest */
};

static bool makes(const struct execution *exec, struct choice choice, const struct move *move)
{
    const struct actor thread = move->thread;
    if (choice.kind == CHOICE_CLOSE)
        return move->kind == MOVE_CLOSE;
    if (move->kind != (choice.kind == CHOICE_SPURIOUS ? MOVE_SPURIOUS : MOVE_STEP))
        return false;
    if (choice.kind == CHOICE_ARRIVE)
        return thread.element == choice.who && thread.number == exec->named[choice.who + 1] + 1;
    return actor_same(exec->names[choice.who], thread);
}

static const struct choice *follow(void *context, const struct execution *exec,
                                   const struct choice_list *list)
{
    struct script *script = context;
    const struct choice *found = NULL, *end = list->choices + list->count;
    while (!found && script->next < script->trace->length) {
        const struct move *move = &script->trace->moves[script->next++];
        for (const struct choice *choice = list->choices; choice < end; choice++)
            if (makes(exec, *choice, move) &&
                (!found || actor_same(exec->names[choice->sleeper], move->sleeper)))
                found = choice;
    }
    for (const struct choice *choice = list->choices; !found && script->spare; choice++)
        if (choice_is_due(*choice)) {
            script->spare--;
            found = choice;
        }
    return found;
}

static struct counterexample copy_of(const struct counterexample *example)
{
    struct counterexample copy = *example;
    copy.trace.moves = memory_copy(copy.trace.moves, copy.trace.length * sizeof(struct move));
    return copy;
}

static bool has_time(const struct shrinker *shrinker)
{
    return shrinker->work < MOST_WORK;
}

/* Frees the candidate. True if it led to a better example. */
static bool attempt(struct shrinker *shrinker, struct counterexample candidate)
{
    struct counterexample *best = shrinker->best;
    struct script script = { &candidate.trace, .spare = best->trace.length };
    struct playout playout = playout_run(shrinker->playouts, candidate.atoms, follow, &script);
    shrinker->work += playout.endless ? MOST_WORK : playout.work;
    free(candidate.trace.moves);
    const bool better =
        playout.end == PLAYOUT_BROKEN &&
        (candidate.molecules < best->molecules || playout.trace.length < best->trace.length);
    if (better) {
        free(best->trace.moves);
        best->trace = playout.trace;
        best->molecules = candidate.molecules;
        memcpy(best->atoms, candidate.atoms, sizeof best->atoms);
    } else {
        free(playout.trace.moves);
    }
    return better;
}

static void renumber(struct actor *actor, struct actor removed)
{
    if (actor->element == removed.element && actor->number > removed.number)
        actor->number--;
}

static void remove_atom(struct trace *trace, struct actor atom)
{
    size_t kept = 0;
    for (size_t i = 0; i < trace->length; i++) {
        struct move move = trace->moves[i];
        if (actor_same(move.thread, atom))
            continue;
        renumber(&move.thread, atom);
        renumber(&move.sleeper, atom);
        trace->moves[kept++] = move;
    }
    trace->length = kept;
}

/* The first attempts take the last atoms to arrive, then the first, then any. */
static bool without_a_molecule(struct shrinker *shrinker, int attempts)
{
    const struct molecule *molecule = shrinker->molecule;
    if (molecule->compositions > 1) /* what is left of a mix might not be whole groups */
        return false;
    struct counterexample candidate = copy_of(shrinker->best);
    candidate.molecules--;
    for (int e = 0; e < molecule->elements; e++)
        for (int i = 0; i < molecule->need[0][e]; i++) {
            const uint32_t count = (uint32_t)candidate.atoms[e]--;
            const uint32_t any = (uint32_t)random_draw(0, DRAW_SHUFFLE, shrinker->draws++) % count;
            const uint32_t number = attempts == 0 ? count : attempts == 1 ? 1 : any + 1;
            remove_atom(&candidate.trace, (struct actor){ .number = number, .element = (int8_t)e });
        }
    return attempt(shrinker, candidate);
}

/* An atom that is taken out of the schedule stays among those that may arrive. */
static void drop_atoms(struct shrinker *shrinker)
{
    for (int e = 0; e < MAX_ELEMENTS; e++)
        for (int number = shrinker->best->atoms[e]; number > 0 && has_time(shrinker); number--) {
            struct counterexample candidate = copy_of(shrinker->best);
            remove_atom(&candidate.trace,
                        (struct actor){ .number = (uint32_t)number, .element = (int8_t)e });
            attempt(shrinker, candidate);
        }
}

/* Delta debugging: runs of moves, from half of the schedule down to one. */
static void drop_moves(struct shrinker *shrinker)
{
    const struct trace *best = &shrinker->best->trace;
    for (size_t run = best->length / 2; run > 0; run /= 2)
        for (size_t at = 0; at + run <= best->length && has_time(shrinker);) {
            struct counterexample candidate = copy_of(shrinker->best);
            struct move *moves = candidate.trace.moves;
            candidate.trace.length -= run;
            memmove(moves + at, moves + at + run, (candidate.trace.length - at) * sizeof *moves);
            if (!attempt(shrinker, candidate))
                at += run;
        }
}

void shrink(struct checker *checker, const struct search *search, enum rule rule, int least,
            struct counterexample *example)
{
    struct search one_rule = *search;
    one_rule.wanted = RULE_BIT(rule);
    memcpy(one_rule.atoms, example->atoms, sizeof one_rule.atoms);
    struct shrinker shrinker = { playouts_new(checker, &one_rule), &checker->problem->molecule,
                                 .best = example };
    if (!shrinker.playouts)
        return;
    for (size_t before = SIZE_MAX; example->trace.length < before && has_time(&shrinker);) {
        before = example->trace.length;
        for (int attempts = 0;
             attempts < MOLECULE_ATTEMPTS && example->molecules > least && has_time(&shrinker);)
            attempts = without_a_molecule(&shrinker, attempts) ? 0 : attempts + 1;
        drop_atoms(&shrinker);
        drop_moves(&shrinker);
    }
    playouts_free(shrinker.playouts);
}
