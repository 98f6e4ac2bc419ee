#include "engine/run/note_index.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/table.h"

/* The notes that wait for one moment form a list. A link is a note's index plus one; 0 ends it. */
struct note_index {
    const struct timed_note *notes;
    struct map first; /* by moment_key() */
    size_t *next;     /* by note */
    size_t waiting, waiting_before_arrival;
    size_t *due;
    size_t due_count;
    bool sorted; /* `due` is in descending order */
};

struct note_index *note_index_new(const struct scenario *scenario)
{
    struct note_index *index = memory_new(1, sizeof *index);
    index->notes = scenario->notes;
    index->waiting = scenario->note_count;
    index->next = memory_new(scenario->note_count, sizeof *index->next);
    index->due = memory_new(scenario->note_count, sizeof *index->due);
    for (size_t i = 0; i < scenario->note_count; i++) {
        index->next[i] = map_put(&index->first, moment_key(&scenario->notes[i].when), i + 1);
        index->waiting_before_arrival += scenario->notes[i].when.kind == MOMENT_BEFORE;
    }
    return index;
}

void note_index_free(struct note_index *index)
{
    map_clear(&index->first);
    free(index->next);
    free(index->due);
    free(index);
}

static void reach(struct note_index *index, uint64_t key)
{
    if (!index->waiting || !map_get(&index->first, key))
        return;
    for (size_t link = map_put(&index->first, key, 0); link; link = index->next[link - 1]) {
        index->due[index->due_count++] = link - 1;
        index->waiting--;
        index->waiting_before_arrival -= index->notes[link - 1].when.kind == MOMENT_BEFORE;
    }
    index->sorted = false;
}

void note_index_reach(struct note_index *index, const struct note_moment *moment)
{
    reach(index, moment_key(moment));
}

void note_index_observe(struct note_index *index, const struct event *event)
{
    uint64_t keys[MOMENTS_AN_EVENT];
    for (int i = index->waiting ? moments_reached(event, keys) : 0; i-- > 0;)
        reach(index, keys[i]);
}

bool note_index_awaits_arrival(const struct note_index *index)
{
    return index->waiting_before_arrival;
}

static int descending(const void *left, const void *right)
{
    const size_t *a = left, *b = right;
    return (*a < *b) - (*a > *b);
}

bool note_index_take(struct note_index *index, size_t *note)
{
    if (!index->due_count)
        return false;
    if (!index->sorted)
        qsort(index->due, index->due_count, sizeof *index->due, descending);
    index->sorted = true;
    *note = index->due[--index->due_count];
    return true;
}
