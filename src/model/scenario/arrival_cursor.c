#include "model/scenario/arrival_cursor.h"

#include "base/random.h"

enum { STREAM_WINDOW = 48 };

struct arrival_cursor arrival_cursor_start(const struct scenario *scenario)
{
    return (struct arrival_cursor){ .scenario = scenario };
}

static bool finished(const struct batch *batch, uint64_t position)
{
    return !batch->atoms.count ||
           (batch->repeat != REPEAT_FOREVER && position / batch->atoms.count >= batch->repeat);
}

/* A shuffle mixes whole rounds, so that each window of a stream is as balanced as the batch. */
static uint64_t rounds_mixed(const struct batch *batch)
{
    if (batch->repeat != REPEAT_FOREVER)
        return batch->repeat;
    return batch->atoms.count < STREAM_WINDOW ? STREAM_WINDOW / batch->atoms.count : 1;
}

/* Drawing without replacement from the counts is a uniform shuffle that stores no list. */
static int draw(struct arrival_cursor *cursor, const struct batch *batch)
{
    const uint64_t rounds = rounds_mixed(batch);
    const uint64_t window = rounds * batch->atoms.count;
    const uint64_t drawn = cursor->position % window;
    if (!drawn)
        for (size_t i = 0; i < batch->atoms.count; i++)
            cursor->undrawn[batch->atoms.elements[i]] += rounds;

    uint64_t pick =
        random_draw(cursor->scenario->seed, DRAW_SHUFFLE, cursor->delivered) % (window - drawn);
    int element = 0;
    while (pick >= cursor->undrawn[element])
        pick -= cursor->undrawn[element++];
    cursor->undrawn[element]--;
    return element;
}

bool arrival_cursor_next(struct arrival_cursor *cursor, struct arrival *arrival)
{
    const struct scenario *scenario = cursor->scenario;
    while (cursor->batch < scenario->batch_count &&
           finished(&scenario->batches[cursor->batch], cursor->position)) {
        cursor->batch++;
        cursor->position = 0;
    }
    if (cursor->batch >= scenario->batch_count || cursor->delivered >= scenario->limit)
        return false;

    const struct batch *batch = &scenario->batches[cursor->batch];
    *arrival = (struct arrival){
        .element = batch->shuffle ? draw(cursor, batch)
                                  : batch->atoms.elements[cursor->position % batch->atoms.count],
        .batch = batch,
        .first = cursor->position == 0,
    };
    cursor->position++;
    cursor->delivered++;
    return true;
}
