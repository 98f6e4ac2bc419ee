#include "engine/checker/swaps.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/api/stack_shadow.h"

enum { ASK_EVERY = 256 };

struct word_value {
    uint64_t word; /* its place in reduction.swapped */
    uint64_t value;
};

/* A read that was joined to its swap: the snapshots before each, and who made them. */
struct attempt {
    uint32_t *before_read, *before_swap;
    uint16_t slot;
    int word, line;
    size_t checked; /* how many of `values` */
};

static struct execution *execution_of(const struct swaps *swaps)
{
    return swaps->variants->snapshots->exec;
}

static bool is_in_use(const struct execution *exec)
{
    return exec->search->mode == SEARCH_REDUCED && exec->reduction->swapped_count &&
           !exec->aux.setting_up;
}

UNSANITIZED static uint64_t value_of(const struct execution *exec, const struct swapped_word *word)
{
    const unsigned char *bytes = reduction_address(exec->coroutines, word->location);
    uint64_t value = 0;
    for (size_t i = word->size; i-- > 0;)
        value = value << 8 | bytes[i];
    return value;
}

UNSANITIZED static void set_value(const struct execution *exec, const struct swapped_word *word,
                                  uint64_t value)
{
    unsigned char *bytes = reduction_address(exec->coroutines, word->location);
    for (size_t i = 0; i < word->size; i++, value >>= 8)
        bytes[i] = (unsigned char)value;
}

void swaps_note_state(struct swaps *swaps)
{
    const struct execution *exec = execution_of(swaps);
    for (int i = 0; is_in_use(exec) && i < exec->reduction->swapped_count; i++) {
        struct swapped_word *word = &exec->reduction->swapped[i];
        if (word->names_threads)
            continue;
        const struct word_value seen = { (uint64_t)i, value_of(exec, word) };
        if (coroutines_owner(exec->coroutines, (uintptr_t)seen.value) > 0)
            exec->reduction->refuted = word->names_threads = true;
        const uint32_t number = table_number(&swaps->seen, key_of(&seen, sizeof seen));
        swaps->values =
            memory_reserve(swaps->values, &swaps->value_capacity, number + 1U, sizeof seen);
        swaps->values[number] = seen;
    }
}

/* Whether the last move did nothing that another thread could tell, given the word's old value. */
static bool only_looked(const struct execution *exec, enum outcome outcome, int word, uint64_t old)
{
    return outcome == OUTCOME_MOVED && exec->only_looked && !exec->broken &&
           value_of(exec, &exec->reduction->swapped[word]) == old;
}

/* A thread whose locals others can reach may end their scope on the way, which is no step. What a
 * pthread_once() routine sets up counts as constant, but may differ from run to run. */
static bool may_join(const struct execution *exec, const struct thread *thread, int word)
{
    struct reduction *reduction = exec->reduction;
    const bool lends =
        coroutines_at(exec->coroutines, thread->actor.slot)->published || reduction->hides_pointers;
    return machine_would_swap(thread) && !(lends && exec->liveness->exposed_capacity) &&
           !reduction->sets_up_once &&
           reduction_swapped_word(reduction, exec->coroutines, thread) == word &&
           table_find(&reduction->lone_swaps, key_of_word((uint64_t)thread->host.call.line)) < 0 &&
           reduction_observe(reduction, exec->coroutines, thread) == RACE_FREE;
}

static void add_attempt(struct swaps *swaps, const uint32_t *origin, struct attempt attempt)
{
    const struct snapshots *snapshots = swaps->variants->snapshots;
    const struct piece *thread =
        snapshots->pieces[origin[1 + PIECE_FIRST_COROUTINE + attempt.slot]];
    const struct key parts[] = {
        thread->shape,
        key_of(thread->references, thread->reference_count * sizeof *thread->references),
        { value_of(snapshots->exec, &snapshots->exec->reduction->swapped[attempt.word]), 0 },
    };
    const size_t known = swaps->joined.count, size = (origin[0] + 1U) * sizeof *origin;
    if (table_number(&swaps->joined, key_of(parts, sizeof parts)) < known)
        return;
    attempt.before_read = memory_copy(origin, size);
    attempt.before_swap = snapshots_copy(snapshots);
    swaps->attempts =
        memory_reserve(swaps->attempts, &swaps->attempt_capacity, known + 1, sizeof attempt);
    swaps->attempts[known] = attempt;
    swaps->bytes += sizeof attempt + 2 * size;
}

enum outcome swaps_move(struct swaps *swaps, const uint32_t **origin, struct choice *choice)
{
    struct snapshots *snapshots = swaps->variants->snapshots;
    struct execution *exec = snapshots->exec;
    const struct thread *thread = is_in_use(exec) && choice->kind == CHOICE_STEP
                                      ? exec->machine->threads.slots[choice->who]
                                      : NULL;
    const int word =
        thread ? reduction_swapped_word(exec->reduction, exec->coroutines, thread) : -1;
    const uint64_t old = word < 0 ? 0 : value_of(exec, &exec->reduction->swapped[word]);
    enum outcome outcome = variants_move(swaps->variants, *choice);
    snapshots_capture(snapshots);
    if (word < 0 || !only_looked(exec, outcome, word, old) || !may_join(exec, thread, word))
        return outcome;

    variants_note(swaps->variants, *origin, *choice, outcome);
    add_attempt(
        swaps, *origin,
        (struct attempt){ .slot = choice->who, .word = word, .line = thread->host.call.line });
    swaps->between = memory_reserve(swaps->between, &swaps->between_capacity, snapshots->length + 1,
                                    sizeof *swaps->between);
    snapshots_save(snapshots, swaps->between);
    *origin = swaps->between;
    choice->joined = true;
    outcome = variants_move(swaps->variants, *choice);
    snapshots_capture(snapshots);
    return outcome;
}

/* One attempt, with its word changed to one value. */
struct trial {
    struct variants *variants;
    const struct attempt *attempt;
    uint64_t value;
    uint32_t *before_read, *after_read; /* the second is NULL if that move did more than look */
};

static uint32_t *with_value(const struct trial *trial, const uint32_t *saved)
{
    struct snapshots *snapshots = trial->variants->snapshots;
    snapshots_restore(snapshots, saved);
    set_value(snapshots->exec, &snapshots->exec->reduction->swapped[trial->attempt->word],
              trial->value);
    snapshots_capture(snapshots);
    return snapshots_copy(snapshots);
}

/* Whether the move only looks. No run may reach it, so it leaves no warning or caveat. */
static bool try_move(const struct trial *trial, const uint32_t *from, enum choice_kind kind)
{
    struct snapshots *snapshots = trial->variants->snapshots;
    struct execution *exec = snapshots->exec;
    const struct choice choice = { (uint8_t)kind, .who = trial->attempt->slot, .sleeper = -1 };
    snapshots_restore(snapshots, from);
    const struct caveats caveats = exec->checker->caveats;
    const char *warning = exec->warning;
    const int warning_line = exec->warning_line;
    const uint16_t failed_swaps = exec->aux.failed_swaps;
    exec->windows.count = 0;
    const enum outcome outcome = execution_move(exec, choice);
    exec->coroutines->endless = false;
    exec->checker->caveats = caveats;
    exec->warning = warning;
    exec->warning_line = warning_line;
    exec->aux.failed_swaps = failed_swaps;
    snapshots_capture(snapshots);
    if (outcome != OUTCOME_RESTART)
        variants_note(trial->variants, from, choice, outcome);
    return only_looked(exec, outcome, trial->attempt->word, trial->value);
}

static bool is_now(const struct trial *trial, const uint32_t *saved)
{
    return saved && snapshots_match_class(trial->variants->snapshots, saved,
                                          PIECE_FIRST_COROUTINE + trial->attempt->slot);
}

static bool leads_back(const struct trial *trial, const uint32_t *from, enum choice_kind kind)
{
    return try_move(trial, from, kind) &&
           (is_now(trial, trial->before_read) || is_now(trial, trial->after_read));
}

static bool holds_with(struct variants *variants, const struct attempt *attempt, uint64_t value)
{
    struct trial trial = { variants, attempt, value, NULL, NULL };
    trial.before_read = with_value(&trial, attempt->before_read);
    if (try_move(&trial, trial.before_read, CHOICE_STEP))
        trial.after_read = snapshots_copy(variants->snapshots);
    uint32_t *before_swap = with_value(&trial, attempt->before_swap);
    const bool fresh = is_now(&trial, trial.after_read);
    const bool weak =
        machine_can_fail(variants->snapshots->exec->machine->threads.slots[attempt->slot]);
    const bool holds = (fresh || leads_back(&trial, before_swap, CHOICE_STEP)) &&
                       (!weak || leads_back(&trial, before_swap, CHOICE_SPURIOUS));
    free(trial.before_read);
    free(trial.after_read);
    free(before_swap);
    return holds;
}

enum variants_result swaps_check(struct swaps *swaps, uint64_t states)
{
    const struct execution *exec = execution_of(swaps);
    const struct search *search = exec->search;
    struct reduction *reduction = exec->reduction;
    size_t tried = 0;
    for (size_t i = 0; i < swaps->joined.count; i++) {
        struct attempt *attempt = &swaps->attempts[i];
        while (attempt->checked < swaps->seen.count) {
            const struct word_value seen = swaps->values[attempt->checked++];
            if (seen.word != (uint64_t)attempt->word)
                continue;
            if (!holds_with(swaps->variants, attempt, seen.value) && !reduction->refuted) {
                table_number(&reduction->lone_swaps, key_of_word((uint64_t)attempt->line));
                reduction->refuted = true;
            }
            if (reduction->refuted)
                return VARIANTS_DIFFER;
            if (++tried % ASK_EVERY == 0 && search->keep_going &&
                !search->keep_going(search->context, states))
                return VARIANTS_STOPPED;
        }
    }
    return VARIANTS_AGREE;
}

size_t swaps_bytes(const struct swaps *swaps)
{
    return swaps->bytes + table_bytes(&swaps->seen) + table_bytes(&swaps->joined) +
           swaps->value_capacity * sizeof *swaps->values;
}

void swaps_free(struct swaps *swaps)
{
    for (size_t i = 0; i < swaps->joined.count; i++) {
        free(swaps->attempts[i].before_read);
        free(swaps->attempts[i].before_swap);
    }
    table_clear(&swaps->seen);
    table_clear(&swaps->joined);
    free(swaps->values);
    free(swaps->attempts);
    free(swaps->between);
}
