#include "ui/session/recording.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/open.h"
#include "ui/session/scene_setup.h"

static void record(void *context, const struct event *event)
{
    struct take *take = context;
    if (event->kind == EVENT_ARRIVE) {
        take->journal.arrivals++;
        take->last_arrival = event->micros;
    }
    history_record(take->history, event);
}

struct take *take_open(const struct run_setup *setup, struct error *error)
{
    struct take *take = memory_new(1, sizeof *take);
    take->setup = *setup;
    take->setup.sink = (struct sink){ record, take };
    take->delays = setup->scenario->delays;
    take->history = history_new(scene_for_run(setup));
    take->run = run_open(&take->setup, error);
    if (!take->run) {
        take_close(take);
        return NULL;
    }
    take->run->get_status(take->run, &take->run_status);
    return take;
}

void take_close(struct take *take)
{
    if (!take)
        return;
    if (take->run)
        take->run->close(take->run);
    history_free(take->history);
    free(take->journal.entries);
    free(take);
}

enum step_result take_obey(struct take *take, struct request order, struct error *error)
{
    const uint64_t earlier = take->journal.arrivals;
    const int64_t previous = take->last_arrival;
    history_follow(take->history);
    const enum step_result stepped = take->run->handle(take->run, &order, error);
    take->run->get_status(take->run, &take->run_status);
    if (order.kind == REQUEST_DELAYS)
        take->delays = order.delays;
    if (stepped == STEPPED || order.kind == REQUEST_DELAYS)
        journal_add(&take->journal,
                    (struct entry){ order, 1, earlier, take->last_arrival - previous });
    return stepped;
}

struct take *take_branch(const struct take *take, struct error *error)
{
    struct take *branch = take_open(&take->setup, error);
    const uint64_t cursor = history_cursor(take->history);
    for (size_t i = 0; branch && i < take->journal.count; i++) {
        const struct entry *entry = &take->journal.entries[i];
        for (uint64_t n = 0; n < entry->times && history_last(branch->history) < cursor; n++)
            if (take_obey(branch, entry->order, error) == STEPPED_FAILED) {
                take_close(branch);
                return NULL;
            }
    }
    if (branch && memcmp(&branch->delays, &take->delays, sizeof take->delays) != 0)
        take_obey(branch, (struct request){ .kind = REQUEST_DELAYS, .delays = take->delays },
                  error);
    return branch;
}
