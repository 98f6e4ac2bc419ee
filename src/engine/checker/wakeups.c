#include "engine/checker/wakeups.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum trial_result { TRIAL_FUTILE, TRIAL_BLOCKED, TRIAL_PROCEEDS };

static bool is_in_use(const struct execution *exec)
{
    return exec->search->mode == SEARCH_REDUCED && !exec->reduction->wakes_all &&
           !exec->search->spurious && !(exec->config.checked & RULE_BIT(RULE_ORDER));
}

static const struct thread *thread_in(const struct piece *piece)
{
    return (const struct thread *)(piece->bytes + piece->sizes[0] - THREAD_STATE_SIZE);
}

static uint32_t *copy_current(struct wakeups *wakeups)
{
    const struct snapshots *snapshots = wakeups->variants->snapshots;
    wakeups->snapshot = memory_reserve(wakeups->snapshot, &wakeups->snapshot_capacity,
                                       snapshots->length + 1, sizeof *wakeups->snapshot);
    snapshots_save(snapshots, wakeups->snapshot);
    return wakeups->snapshot;
}

/* To be futile, the move must change nothing, wake nobody, and need no window. */
static enum trial_result wake_on_trial(struct wakeups *wakeups, const uint32_t *from, size_t index)
{
    struct snapshots *snapshots = wakeups->variants->snapshots;
    struct execution *exec = snapshots->exec;
    const struct choice choice = { .kind = CHOICE_RECHECK,
                                   .who = (uint16_t)(index - PIECE_FIRST_COROUTINE) };
    const size_t accesses = exec->windows.count;
    snapshots_restore(snapshots, from);
    const enum outcome outcome = execution_move(exec, choice);
    /* Dead values are checked by where a move leads; otherwise only a futile one is of use. */
    if (exec->liveness)
        snapshots_capture(snapshots);
    const bool captured = exec->liveness || snapshots_capture_only(snapshots, index);
    exec->coroutines->endless = false;
    if (exec->liveness && outcome != OUTCOME_RESTART)
        variants_note(wakeups->variants, from, choice, outcome);
    const bool futile = captured && outcome == OUTCOME_MOVED && !exec->broken && !exec->broadcast &&
                        exec->windows.count == accesses &&
                        snapshots_match_class(snapshots, from, index);
    exec->windows.count = accesses;
    return futile ? TRIAL_FUTILE : outcome == OUTCOME_REDUNDANT ? TRIAL_BLOCKED : TRIAL_PROCEEDS;
}

/* The result is remembered if the sleeper can reach no other thread's memory. */
static enum trial_result result_of(struct wakeups *wakeups, const uint32_t *from, size_t index)
{
    struct piece *const *pieces = wakeups->variants->snapshots->pieces;
    const uint32_t memory = from[1 + PIECE_MEMORY], set_up = from[1 + PIECE_FIRST_COROUTINE];
    const struct piece *sleeper = pieces[from[1 + index]];
    if (pieces[memory]->reference_count || pieces[set_up]->reference_count ||
        sleeper->reference_count)
        return wake_on_trial(wakeups, from, index);
    struct key key = sleeper->shape;
    key.low += key_of_word((uint64_t)memory << 32 | set_up).low + memory;
    key.high += (uint64_t)memory << 32 | set_up;
    const size_t known = wakeups->trials.count;
    const uint32_t number = table_number(&wakeups->trials, key);
    if (number == known) {
        wakeups->results = memory_reserve(wakeups->results, &wakeups->capacity, known + 1, 1);
        wakeups->results[number] = (uint8_t)wake_on_trial(wakeups, from, index);
    }
    return (enum trial_result)wakeups->results[number];
}

/* Whether all that happened to the thread is that it was woken from a condition. */
static bool was_only_woken(const struct piece *before, const struct piece *after)
{
    if (!machine_awaits_signal(thread_in(before)) || thread_in(after)->host.call.op != OP_RELOCK ||
        memcmp(before->sizes, after->sizes, sizeof before->sizes) != 0)
        return false;
    struct thread woken;
    memcpy(&woken, thread_in(before), THREAD_STATE_SIZE);
    woken.host.call = thread_in(after)->host.call;
    woken.leaving = thread_in(after)->leaving;
    woken.wait_object = NULL;
    woken.state = THREAD_READY;
    const size_t end = before->sizes[0], rest = before->sizes[1] + before->sizes[2];
    return memcmp(before->bytes, after->bytes, end - THREAD_STATE_SIZE) == 0 &&
           memcmp(&woken, thread_in(after), THREAD_STATE_SIZE) == 0 &&
           memcmp(before->bytes + end, after->bytes + end, rest) == 0;
}

void wakeups_undo_futile(struct wakeups *wakeups, const uint32_t *origin)
{
    struct snapshots *snapshots = wakeups->variants->snapshots;
    if (!is_in_use(snapshots->exec))
        return;
    uint32_t *result = NULL;
    for (size_t index = PIECE_FIRST_COROUTINE; index < origin[0]; index++) {
        const uint32_t before = origin[1 + index];
        const uint32_t woken = result ? result[1 + index] : snapshots->current[index];
        struct piece *piece = snapshots->pieces[woken];
        if (!piece->asleep && before != woken && was_only_woken(snapshots->pieces[before], piece))
            piece->asleep = before + 1;
        if (!piece->asleep)
            continue;
        result = result ? result : copy_current(wakeups);
        result[1 + index] = piece->asleep - 1;
        if (result_of(wakeups, result, index) == TRIAL_FUTILE)
            snapshots->exec->reduction->left_asleep = true;
        else
            result[1 + index] = woken;
    }
    if (result)
        snapshots_restore(snapshots, result);
}

bool wakeups_are_futile(struct wakeups *wakeups, bool afresh)
{
    struct snapshots *snapshots = wakeups->variants->snapshots;
    if (!is_in_use(snapshots->exec))
        return true;
    const uint32_t *state = copy_current(wakeups);
    bool futile = true;
    for (size_t index = PIECE_FIRST_COROUTINE; futile && index < state[0]; index++)
        if ((afresh || !snapshots->twin[index - PIECE_FIRST_COROUTINE]) &&
            machine_awaits_signal(thread_in(snapshots->pieces[state[1 + index]])))
            futile = (afresh ? wake_on_trial : result_of)(wakeups, state, index) != TRIAL_PROCEEDS;
    snapshots_restore(snapshots, state);
    return futile;
}

void wakeups_free(struct wakeups *wakeups)
{
    table_clear(&wakeups->trials);
    free(wakeups->results);
    free(wakeups->snapshot);
}
