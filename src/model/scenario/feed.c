#include "model/scenario/feed.h"

#include "base/random.h"

enum { STREAM_WINDOW = 48 };

struct feed feed_start(const struct scenario *scenario)
{
    return (struct feed){ .scenario = scenario };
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
static int draw(struct feed *feed, const struct batch *batch)
{
    const uint64_t rounds = rounds_mixed(batch);
    const uint64_t window = rounds * batch->atoms.count;
    const uint64_t drawn = feed->position % window;
    if (!drawn)
        for (size_t i = 0; i < batch->atoms.count; i++)
            feed->undrawn[batch->atoms.elements[i]] += rounds;

    uint64_t pick =
        random_draw(feed->scenario->seed, DRAW_SHUFFLE, feed->delivered) % (window - drawn);
    int element = 0;
    while (pick >= feed->undrawn[element])
        pick -= feed->undrawn[element++];
    feed->undrawn[element]--;
    return element;
}

bool feed_next(struct feed *feed, struct arrival *arrival)
{
    const struct scenario *scenario = feed->scenario;
    while (feed->batch < scenario->batch_count &&
           finished(&scenario->batches[feed->batch], feed->position)) {
        feed->batch++;
        feed->position = 0;
    }
    if (feed->batch >= scenario->batch_count || feed->delivered >= scenario->limit)
        return false;

    const struct batch *batch = &scenario->batches[feed->batch];
    *arrival = (struct arrival){
        .element = batch->shuffle ? draw(feed, batch)
                                  : batch->atoms.elements[feed->position % batch->atoms.count],
        .batch = batch,
        .first = feed->position == 0,
    };
    feed->position++;
    feed->delivered++;
    return true;
}
