#include "engine/bench/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

enum { BUCKETS_PER_DOUBLING = 16 };

/* clock_now() is too coarse: a wait may be shorter than a microsecond. */
int64_t timing_stamp(const struct timing *timing)
{
    return atomic_load_explicit(&timing->closed, memory_order_relaxed) ? 0 : clock_nanos();
}

static int find_place(struct timing *timing, const void *object, const char *name)
{
    int place = parts_find(&timing->parts, object);
    if (place != NO_PART)
        return place;
    for (place = timing->parts.count; place < MAX_PLACES - 1; place++) {
        const char *known = timing->names[place];
        if ((!known && atomic_compare_exchange_strong(&timing->names[place], &known, name)) ||
            strcmp(known, name) == 0)
            return place;
    }
    timing->names[place] = "(others)";
    return place;
}

void timing_enter(struct timing *timing, struct stopwatch *stopwatch, const void *object,
                  const char *name)
{
    if (timing->closed)
        return;
    stopwatch->place = find_place(timing, object, name);
    stopwatch->since = clock_nanos();
}

/* The part of a blocking call that falls in the pass. Whoever takes `since` counts it, so it counts
 * once. */
static void add_blocked_time(const struct timing *timing, struct stopwatch *stopwatch, int64_t now)
{
    const int place = stopwatch->place;
    const int64_t since = atomic_exchange(&stopwatch->since, 0), opened = timing->opened;
    const int64_t from = since > opened ? since : opened;
    if (since && opened && now > from)
        stopwatch->spent[place] += now - from;
}

void timing_leave(struct timing *timing, struct stopwatch *stopwatch)
{
    const int64_t now = timing_stamp(timing);
    if (now)
        add_blocked_time(timing, stopwatch, now);
}

void timing_served(struct timing *timing, struct stopwatch *stopwatch, int64_t arrived)
{
    const int64_t now = timing_stamp(timing);
    if (!now || !timing->opened)
        return;
    timing->waits[(int)(log2((double)(now - arrived + 1)) * BUCKETS_PER_DOUBLING)]++;
    stopwatch->served = true;
}

void timing_open(struct timing *timing)
{
    timing->opened = clock_nanos();
}

static double quantile(const struct timing *timing, double fraction)
{
    uint64_t total = 0, below = 0;
    for (int i = 0; i < WAIT_BUCKETS; i++)
        total += timing->waits[i];
    int bucket = 0;
    for (; bucket < WAIT_BUCKETS - 1; bucket++) {
        below += timing->waits[bucket];
        if ((double)below >= fraction * (double)total)
            break;
    }
    return exp2((bucket + 0.5) / BUCKETS_PER_DOUBLING) / NANOS_PER_MICRO;
}

static int greater_share_first(const void *left, const void *right)
{
    const struct blocked *a = left, *b = right;
    return (a->share < b->share) - (a->share > b->share);
}

void timing_close(struct timing *timing, struct stopwatch *stopwatches, int count,
                  struct figures *figures)
{
    timing->closed = true;
    const int64_t now = clock_nanos();
    double spent[MAX_PLACES] = { 0 };
    for (int i = 0; i < count; i++) {
        add_blocked_time(timing, &stopwatches[i], now);
        figures->unserved += !stopwatches[i].served;
        for (int place = 0; place < MAX_PLACES; place++)
            spent[place] += (double)stopwatches[i].spent[place];
    }
    for (int place = 0; place < MAX_PLACES; place++) {
        if (spent[place] == 0)
            continue;
        const char *name =
            place < timing->parts.count ? timing->parts.items[place].name : timing->names[place];
        struct blocked *blocked = &figures->blocked[figures->places++];
        snprintf(blocked->name.text, sizeof blocked->name.text, "%s", name + (*name == '&'));
        blocked->share = spent[place] / count / (double)(now - timing->opened);
    }
    qsort(figures->blocked, (size_t)figures->places, sizeof *figures->blocked, greater_share_first);
    figures->median = quantile(timing, 0.5);
    figures->p99 = quantile(timing, 0.99);
}
