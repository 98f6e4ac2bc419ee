#include "engine/checker/variants.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    WORD = sizeof(uintptr_t),
    UNITS_IN_WORD = WORD / sizeof(stack_unit),
    MAX_VARIANTS = 8192, /* of one class: a counter that nothing reads would make them for ever */
    MAX_MENTIONS = 64,
    ASK_EVERY = 256,
};

struct stack_class {
    struct site *site;
    uintptr_t *stacks; /* one after another, as in an outline */
    size_t count, capacity;
};

struct witness {
    size_t origin;
    struct choice choice;
    uint32_t slot, class;
    size_t checked;          /* how many variants */
    const struct site *then; /* where the move leaves the thread... */
    size_t live_then;        /* ...and how much was live there at that check */
};

static size_t words_in(const struct site *site)
{
    return site->units / UNITS_IN_WORD;
}

static bool is_live(const struct variants *variants, const struct site *site, size_t unit)
{
    return liveness_is_live(&variants->snapshots->exec->checker->liveness, site, unit);
}

static void mark_most_varied_live(struct variants *variants, const struct stack_class *class)
{
    struct site *site = class->site;
    size_t best = 0, most = 0;
    for (size_t unit = 0; unit < site->units; unit++) {
        struct table values = { .keys = NULL };
        for (size_t i = 0; i < class->count; i++)
            table_number(&values,
                         key_of_word(((const stack_unit *)class->stacks)[i * site->units + unit]));
        if (values.count > most) {
            most = values.count;
            best = unit;
        }
        table_clear(&values);
    }
    liveness_mark_live(site, best);
    variants->refuted = true;
}

/* Returns the number of its class. */
static uint32_t add_variant(struct variants *variants, const struct outline *outline)
{
    const uint32_t number = table_number(&variants->shapes, outline->shape);
    variants->classes = memory_reserve(variants->classes, &variants->class_capacity, number + 1U,
                                       sizeof *variants->classes);
    struct stack_class *class = &variants->classes[number];
    class->site = outline->site;
    const size_t words = words_in(class->site), known = variants->stacks.count;
    struct key key = key_of(outline->stack, words * WORD);
    key.high += number;
    if (class->count == MAX_VARIANTS || table_number(&variants->stacks, key) < known)
        return number;
    class->stacks =
        memory_reserve(class->stacks, &class->capacity, (class->count + 1) * words, WORD);
    memcpy(class->stacks + class->count++ * words, outline->stack, words * WORD);
    variants->bytes += words * WORD;
    if (class->count == MAX_VARIANTS)
        mark_most_varied_live(variants, class);
    return number;
}

/* A thread's class, with whom it points at. */
static struct key class_of(struct snapshots *snapshots, size_t slot)
{
    const struct outline outline = snapshots_outline(snapshots, PIECE_FIRST_COROUTINE + slot);
    struct key class = outline.shape;
    class.low +=
        key_of(outline.references, outline.reference_count * sizeof *outline.references).low;
    return class;
}

enum outcome variants_move(struct variants *variants, struct choice choice)
{
    struct execution *exec = variants->snapshots->exec;
    if (choice.kind != CHOICE_SPURIOUS || !exec->liveness || exec->search->mode != SEARCH_REDUCED ||
        !exec->machine->threads.slots[choice.who]->host.atomic.weak)
        return execution_move(exec, choice);
    const uint16_t failed = exec->aux.failed_swaps;
    const struct key before = class_of(variants->snapshots, choice.who);
    const enum outcome outcome = execution_move(exec, choice);
    if (outcome == OUTCOME_MOVED && exec->only_looked &&
        key_same(before, class_of(variants->snapshots, choice.who)))
        exec->aux.failed_swaps = failed;
    return outcome;
}

/* Numbers slots in order of first mention, so that a move is the same whichever threads make it. */
struct mentions {
    int slots[MAX_MENTIONS];
    size_t count;
};

static uint64_t mention(struct mentions *mentions, int slot)
{
    for (size_t i = 0; i < mentions->count; i++)
        if (mentions->slots[i] == slot)
            return i;
    if (mentions->count == MAX_MENTIONS)
        return MAX_MENTIONS + (uint64_t)slot;
    mentions->slots[mentions->count] = slot;
    return mentions->count++;
}

static uint64_t *append_piece(uint64_t *end, const struct piece *piece, struct mentions *mentions)
{
    *end++ = piece->shape.low;
    *end++ = piece->shape.high;
    for (size_t i = 0; i < piece->reference_count; i++)
        *end++ = mention(mentions, piece->references[i]);
    return end;
}

static struct key key_of_move(struct variants *variants, size_t slot, const struct piece *before,
                              const struct piece *after)
{
    const struct execution *exec = variants->snapshots->exec;
    const size_t most = exec->inputs.count + before->reference_count + after->reference_count + 4;
    variants->words =
        memory_reserve(variants->words, &variants->word_capacity, most, sizeof *variants->words);
    struct mentions mentions;
    mentions.count = 0;
    mention(&mentions, 0);
    mention(&mentions, (int)slot);
    uint64_t *end = append_piece(variants->words, before, &mentions);
    for (size_t i = 0; i < exec->inputs.count; i++) {
        const struct input input = exec->inputs.items[i];
        if (input.slot != slot)
            continue;
        const int owner = coroutines_owner(exec->coroutines, input.word);
        *end++ = owner < 0 ? input.word
                           : input.word + (mention(&mentions, owner) - (uint64_t)owner) *
                                              exec->coroutines->stride;
    }
    end = append_piece(end, after, &mentions);
    return key_of(variants->words, (size_t)(end - variants->words) * sizeof *end);
}

static void add_witness(struct variants *variants, const uint32_t *origin, struct witness witness)
{
    const size_t length = origin[0] + 1U, count = variants->moves.count;
    witness.origin = variants->origin_count;
    variants->origin_count += length;
    variants->origins = memory_reserve(variants->origins, &variants->origin_capacity,
                                       variants->origin_count, sizeof *origin);
    memcpy(variants->origins + witness.origin, origin, length * sizeof *origin);
    variants->witnesses =
        memory_reserve(variants->witnesses, &variants->witness_capacity, count, sizeof witness);
    variants->witnesses[count - 1] = witness;
}

void variants_note(struct variants *variants, const uint32_t *origin, struct choice choice,
                   enum outcome outcome)
{
    struct snapshots *snapshots = variants->snapshots;
    const struct execution *exec = snapshots->exec;
    for (size_t index = PIECE_FIRST_COROUTINE; index < snapshots->length; index++) {
        const size_t slot = index - PIECE_FIRST_COROUTINE;
        struct piece *after = snapshots->pieces[snapshots->current[index]];
        const struct piece *before =
            origin && index < origin[0] ? snapshots->pieces[origin[1 + index]] : NULL;
        if (before && after == before && !(choice.kind == CHOICE_STEP && choice.who == slot) &&
            coroutines_at(exec->coroutines, slot)->last_move != exec->coroutines->moves)
            continue;
        if (outcome == OUTCOME_MOVED && after->site && !after->class) {
            const struct outline outline = snapshots_outline(snapshots, index);
            after->class = add_variant(variants, &outline) + 1;
        }
        const size_t known = variants->moves.count;
        if (before && before->class &&
            table_number(&variants->moves, key_of_move(variants, slot, before, after)) == known)
            add_witness(variants, origin,
                        (struct witness){
                            .choice = choice, .slot = (uint32_t)slot, .class = before->class - 1 });
    }
}

/* One witness, under test. */
struct trial {
    struct variants *variants;
    struct witness *witness;
    struct site *site;
    uintptr_t *own;   /* the witness's stack, as it lies in its slot */
    uintptr_t *other; /* a variant, likewise */
    size_t *differing;
    struct key expected;
};

static struct coroutine *restore(const struct trial *trial)
{
    struct snapshots *snapshots = trial->variants->snapshots;
    const uint32_t *origin = trial->variants->origins + trial->witness->origin;
    snapshots_restore(snapshots, origin);
    return coroutines_at(snapshots->exec->coroutines, trial->witness->slot);
}

/* The effect of the move, when the first `count` differing units are the variant's. */
static struct key effect_with(const struct trial *trial, size_t count, enum outcome *outcome)
{
    struct snapshots *snapshots = trial->variants->snapshots;
    struct execution *exec = snapshots->exec;
    stack_unit *stack = (stack_unit *)restore(trial)->live;
    for (size_t i = 0; i < count; i++)
        stack[trial->differing[i]] = ((const stack_unit *)trial->other)[trial->differing[i]];
    snapshots->current[PIECE_FIRST_COROUTINE + trial->witness->slot] = NO_PIECE;

    exec->windows.count = 0;
    *outcome = variants_move(trial->variants, trial->witness->choice);
    exec->coroutines->endless = false;
    const struct key changes = snapshots_changes(snapshots);
    struct key effect = key_of(exec->inputs.items, exec->inputs.count * sizeof *exec->inputs.items);
    effect.low += (uint64_t)exec->broken << 8 | *outcome;
    if (*outcome == OUTCOME_MOVED)
        effect = (struct key){ effect.low + changes.low, effect.high + changes.high };
    return effect;
}

/* Put the variant's own pointers in the witness's slot, and list the dead units where they differ.
 */
static size_t list_differences(const struct trial *trial, const uintptr_t *variant)
{
    const struct coroutines *coroutines = trial->variants->snapshots->exec->coroutines;
    const stack_unit *own = (const stack_unit *)trial->own, *other = (stack_unit *)trial->other;
    size_t count = 0;
    for (size_t i = 0; i < words_in(trial->site); i++) {
        const int owner = coroutines_owner(coroutines, variant[i]);
        const uintptr_t to_own =
            ((uintptr_t)trial->witness->slot - OUTLINE_OWN) * coroutines->stride;
        trial->other[i] = owner <= 0             ? variant[i]
                          : owner == OUTLINE_OWN ? variant[i] + to_own
                                                 : trial->own[i];
        if (trial->other[i] == trial->own[i])
            continue;
        for (size_t unit = i * UNITS_IN_WORD; unit < (i + 1) * UNITS_IN_WORD; unit++)
            if (own[unit] != other[unit] &&
                !(trial->variants->refuted && is_live(trial->variants, trial->site, unit)))
                trial->differing[count++] = unit;
    }
    return count;
}

/* With none of the `count` units the effect is as expected, and with all it is not. So there is one
 * that changes it, and bisection finds it. A pointer's halves live or die together, since a pointer
 * is rewritten as a whole when threads are renamed. */
static void bisect_and_mark_live(const struct trial *trial, size_t count)
{
    const struct coroutines *coroutines = trial->variants->snapshots->exec->coroutines;
    size_t same = 0;
    for (enum outcome outcome; count - same > 1;) {
        const size_t middle = (same + count) / 2;
        *(key_same(effect_with(trial, middle, &outcome), trial->expected) ? &same : &count) =
            middle;
    }
    const size_t unit = trial->differing[same], word = unit / UNITS_IN_WORD;
    liveness_mark_live(trial->site, unit);
    if (coroutines_owner(coroutines, trial->own[word]) >= 0 ||
        coroutines_owner(coroutines, trial->other[word]) >= 0)
        for (size_t i = 0; i < UNITS_IN_WORD; i++)
            liveness_mark_live(trial->site, word * UNITS_IN_WORD + i);
    trial->variants->refuted = true;
}

static void try_variant(struct trial *trial, size_t number)
{
    struct variants *variants = trial->variants;
    const size_t index = PIECE_FIRST_COROUTINE + trial->witness->slot;
    for (;;) {
        const struct stack_class *class = &variants->classes[trial->witness->class];
        const size_t count =
            list_differences(trial, class->stacks + number * words_in(class->site));
        enum outcome outcome;
        if (count == 0)
            return;
        if (!key_same(effect_with(trial, count, &outcome), trial->expected)) {
            bisect_and_mark_live(trial, count);
            /* The move may end at this same site, and then its effect has that unit too. */
            trial->expected = effect_with(trial, 0, &outcome);
            continue;
        }
        if (outcome == OUTCOME_MOVED && trial->witness->then && !variants->refuted) {
            const struct outline outline = snapshots_outline(variants->snapshots, index);
            add_variant(variants, &outline);
        }
        return;
    }
}

static void try_witness(struct variants *variants, struct witness *witness)
{
    struct site *site = variants->classes[witness->class].site;
    struct trial trial = {
        .variants = variants,
        .witness = witness,
        .site = site,
        .other = memory_new(words_in(site), WORD),
        .differing = memory_new(site->units, sizeof *trial.differing),
    };
    trial.own = memory_copy(restore(&trial)->live, words_in(site) * WORD);
    enum outcome outcome;
    trial.expected = effect_with(&trial, 0, &outcome);
    witness->then =
        snapshots_outline(variants->snapshots, PIECE_FIRST_COROUTINE + witness->slot).site;
    witness->live_then = witness->then ? witness->then->live_count : 0;
    while (witness->checked < variants->classes[witness->class].count &&
           (!witness->then || witness->then->live_count == witness->live_then))
        try_variant(&trial, witness->checked++);
    free(trial.own);
    free(trial.other);
    free(trial.differing);
}

/* Liveness flows backwards: once more is live where a move ends, its variants may differ. So after
 * a refutation the passes go on, and spare the search many restarts. */
static bool is_due(const struct variants *variants, struct witness *witness)
{
    if (witness->then && witness->then->live_count != witness->live_then)
        witness->checked = 0;
    const size_t count = variants->classes[witness->class].count;
    return count > 1 && witness->checked < count;
}

enum variants_result variants_check(struct variants *variants, uint64_t states)
{
    struct execution *exec = variants->snapshots->exec;
    const struct search *search = exec->search;
    bool stopped = false;
    size_t tried = 0;
    exec->reduction->frozen = true;
    for (bool any = true; any && !stopped;) {
        any = false;
        const size_t count = variants->moves.count;
        for (size_t i = 0; i < count && !stopped; i++) {
            struct witness *witness = &variants->witnesses[variants->refuted ? count - 1 - i : i];
            if (!is_due(variants, witness))
                continue;
            try_witness(variants, witness);
            any = true;
            stopped = ++tried % ASK_EVERY == 0 && search->keep_going &&
                      !search->keep_going(search->context, states);
        }
    }
    exec->reduction->frozen = false;
    return stopped ? VARIANTS_STOPPED : variants->refuted ? VARIANTS_DIFFER : VARIANTS_AGREE;
}

size_t variants_bytes(const struct variants *variants)
{
    return variants->bytes + table_bytes(&variants->shapes) + table_bytes(&variants->stacks) +
           table_bytes(&variants->moves) + variants->class_capacity * sizeof *variants->classes +
           variants->witness_capacity * sizeof *variants->witnesses +
           variants->origin_capacity * sizeof *variants->origins;
}

void variants_free(struct variants *variants)
{
    for (size_t i = 0; i < variants->shapes.count; i++)
        free(variants->classes[i].stacks);
    table_clear(&variants->shapes);
    table_clear(&variants->stacks);
    table_clear(&variants->moves);
    free(variants->classes);
    free(variants->witnesses);
    free(variants->origins);
    free(variants->words);
}
