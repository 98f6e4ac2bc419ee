/* Waits and overtakes. An atom has been overtaken by every atom of its element in a full group,
 * less those that arrived before it; and those are all earlier arrivals but the ones still in the
 * backlog. So one binary search answers, and a release need not visit the atoms that it passes.
 * A cancelled atom stays in the backlog, as it never joins a group. */
#include <string.h>

#include "base/memory.h"
#include "ui/scene/state.h"

/* How many in the backlog arrived before this one. */
static size_t backlog_rank(const struct backlog *backlog, uint32_t number)
{
    size_t low = backlog->start;
    size_t high = backlog->end;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (backlog->numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low - backlog->start;
}

/* Closes the gap from the nearer end, so that first-in and last-in service move nothing. */
static void backlog_remove(struct backlog *backlog, uint32_t number)
{
    size_t count = backlog->end - backlog->start;
    size_t rank = backlog_rank(backlog, number);
    if (rank == count || backlog->numbers[backlog->start + rank] != number)
        return;
    uint32_t *first = backlog->numbers + backlog->start;
    if (rank < count / 2) {
        memmove(first + 1, first, rank * sizeof *first);
        backlog->start++;
    } else {
        memmove(first + rank, first + rank + 1, (count - rank - 1) * sizeof *first);
        backlog->end--;
    }
    backlog->grouped++;
}

void fairness_arrive(struct scene *scene, struct actor atom)
{
    struct backlog *backlog = &scene->backlogs[atom.element];
    size_t count = backlog->end - backlog->start;
    if (backlog->start > count) {
        memmove(backlog->numbers, backlog->numbers + backlog->start,
                count * sizeof *backlog->numbers);
        backlog->start = 0;
        backlog->end = count;
    }
    backlog->numbers = memory_reserve(backlog->numbers, &backlog->capacity, backlog->end + 1,
                                      sizeof *backlog->numbers);
    backlog->numbers[backlog->end++] = atom.number;
}

void fairness_group_full(struct scene *scene, const struct group *group)
{
    for (int i = 0; i < group->count; i++)
        backlog_remove(&scene->backlogs[group->members[i].element], group->members[i].number);
}

static struct scene_fairness fairness_so_far(const struct scene *scene, const struct slot *slot)
{
    struct actor atom = slot->thread.actor;
    const struct backlog *backlog = &scene->backlogs[atom.element];
    uint64_t earlier_grouped = atom.number - 1 - backlog_rank(backlog, atom.number);
    return (struct scene_fairness){
        .waited = scene->status.micros - slot->thread.arrived,
        .overtaken = backlog->grouped - earlier_grouped,
    };
}

static void record_raise(struct scene_record *record, struct actor atom, int64_t amount)
{
    if (amount > record->amount)
        *record = (struct scene_record){ atom, amount };
}

void fairness_finish(struct scene *scene, struct slot *slot)
{
    struct actor atom = slot->thread.actor;
    if (slot->thread.place < PLACE_BONDING)
        slot->fairness = fairness_so_far(scene, slot);
    scene->last_served = atom;
    scene->last_fairness = slot->fairness;
    record_raise(&scene->longest_wait, atom, slot->fairness.waited);
    record_raise(&scene->most_overtaken, atom, (int64_t)slot->fairness.overtaken);
}

struct scene_fairness scene_fairness(const struct scene *scene, struct actor atom)
{
    const struct slot *slot = atom.element == NO_ELEMENT ? NULL : slot_find(scene, atom);
    if (slot)
        return slot->thread.place < PLACE_BONDING ? fairness_so_far(scene, slot) : slot->fairness;
    return actor_same(atom, scene->last_served) ? scene->last_fairness
                                                : (struct scene_fairness){ 0 };
}

/* Of the atoms that still wait, each element's oldest has fared worst on both counts. */
static struct scene_record worst(const struct scene *scene, struct scene_record record,
                                 bool overtakes)
{
    for (int element = 0; element < MAX_ELEMENTS; element++) {
        const struct slot *oldest = slot_linked(scene, scene->unreleased[element].first);
        if (!oldest)
            continue;
        struct scene_fairness fairness = fairness_so_far(scene, oldest);
        record_raise(&record, oldest->thread.actor,
                     overtakes ? (int64_t)fairness.overtaken : fairness.waited);
    }
    return record;
}

struct scene_record scene_longest_wait(const struct scene *scene)
{
    return worst(scene, scene->longest_wait, false);
}

struct scene_record scene_most_overtaken(const struct scene *scene)
{
    return worst(scene, scene->most_overtaken, true);
}
