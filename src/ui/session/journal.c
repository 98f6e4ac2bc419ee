#include "ui/session/journal.h"

#include <stdlib.h>

#include "base/memory.h"
#include "model/scenario/arrival_cursor.h"

void journal_add(struct journal *journal, struct journal_entry entry)
{
    struct journal_entry *last = journal->count ? &journal->entries[journal->count - 1] : NULL;
    if (last && entry.request.kind <= REQUEST_THREADS && last->request.kind == entry.request.kind) {
        last->times += entry.times;
        return;
    }
    journal->entries =
        memory_reserve(journal->entries, &journal->capacity, journal->count + 1, sizeof entry);
    journal->entries[journal->count++] = entry;
}

const struct request *journal_next(const struct journal *journal, struct journal_cursor *cursor)
{
    if (cursor->entry < journal->count && cursor->done == journal->entries[cursor->entry].times)
        *cursor = (struct journal_cursor){ cursor->entry + 1, 0 };
    cursor->done++;
    return cursor->entry < journal->count ? &journal->entries[cursor->entry].request : NULL;
}

/* A scenario's batches, being rebuilt atom by atom. */
struct rewrite {
    struct batch *batches;
    size_t count, capacity;
    size_t atom_capacity;
    const struct batch *source; /* of the last batch, if more atoms may join it */
};

static struct batch *add_batch(struct rewrite *out, const struct batch *like, bool opening)
{
    out->batches = memory_reserve(out->batches, &out->capacity, out->count + 1, sizeof *like);
    out->batches[out->count] = (struct batch){
        .repeat = 1,
        .after = opening ? like->after : USUAL_GAP,
        .note = opening ? memory_string(like->note) : NULL,
        .pause = opening && like->pause,
    };
    out->atom_capacity = 0;
    out->source = NULL;
    return &out->batches[out->count++];
}

static void add_atom(struct rewrite *out, const struct arrival *arrival)
{
    if (arrival->first || !out->source || out->source != arrival->batch)
        add_batch(out, arrival->batch, arrival->first);
    out->source = arrival->batch;
    struct atoms *atoms = &out->batches[out->count - 1].atoms;
    atoms->elements = memory_reserve(atoms->elements, &out->atom_capacity, atoms->count + 1, 1);
    atoms->elements[atoms->count++] = (uint8_t)arrival->element;
}

/* Whether what is left of the cursor's batch is whole rounds, with no shuffle under way. */
static bool between_rounds(const struct arrival_cursor *cursor)
{
    for (int e = 0; e < MAX_ELEMENTS; e++)
        if (cursor->undrawn[e])
            return false;
    return cursor->position == 0 ||
           cursor->position % cursor->scenario->batches[cursor->batch].atoms.count == 0;
}

/* Added atoms shift the draws of later shuffles, so the `fed` that have come are written out. */
static void add_remainder(struct rewrite *out, struct arrival_cursor *cursor, uint64_t arrived)
{
    const struct scenario *scenario = cursor->scenario;
    for (struct arrival arrival; (cursor->delivered < arrived || !between_rounds(cursor)) &&
                                 arrival_cursor_next(cursor, &arrival);)
        add_atom(out, &arrival);
    for (size_t i = cursor->batch; i < scenario->batch_count; i++) {
        const struct batch *batch = &scenario->batches[i];
        const uint64_t done =
            i == cursor->batch && cursor->position ? cursor->position / batch->atoms.count : 0;
        if (done == batch->repeat || batch->atoms.count == 0)
            continue;
        struct batch *copy = add_batch(out, batch, done == 0);
        copy->atoms.elements = memory_copy(batch->atoms.elements, batch->atoms.count);
        copy->atoms.count = batch->atoms.count;
        copy->repeat = batch->repeat == REPEAT_FOREVER ? REPEAT_FOREVER : batch->repeat - done;
        copy->shuffle = batch->shuffle;
    }
}

struct scenario *journal_arrivals(const struct journal *journal, const struct scenario *scenario)
{
    struct scenario *copy = scenario_copy(scenario);
    struct rewrite out = { .batches = NULL };
    struct arrival_cursor cursor = arrival_cursor_start(scenario);
    uint64_t added = 0;
    for (size_t i = 0; i < journal->count; i++) {
        const struct journal_entry *entry = &journal->entries[i];
        if (entry->request.kind != REQUEST_ADD)
            continue;
        for (struct arrival arrival;
             cursor.delivered + added < entry->earlier && arrival_cursor_next(&cursor, &arrival);)
            add_atom(&out, &arrival);
        const struct batch alone = { .after = entry->gap };
        add_atom(&out, &(struct arrival){ entry->request.element, &alone, true });
        out.source = NULL;
        added++;
    }
    if (added == 0)
        return copy;

    add_remainder(&out, &cursor, journal->arrivals - added);
    scenario_clear_arrivals(copy);
    copy->batches = out.batches;
    copy->batch_count = out.count;
    if (copy->limit != NO_LIMIT)
        copy->limit += added;
    return copy;
}
