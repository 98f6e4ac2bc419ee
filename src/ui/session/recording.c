#include "ui/session/recording.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/open.h"
#include "ui/session/rehearsal.h"

static void record(void *context, const struct event *event)
{
    struct recording *recording = context;
    if (event->kind == EVENT_ARRIVE) {
        recording->journal.arrivals++;
        recording->last_arrival = event->micros;
    }
    history_record(recording->history, event);
}

static void take_status(struct recording *recording)
{
    recording->run->get_status(recording->run, &recording->run_status);
    if (!recording->setup.scenario->goal || recording->setup.free)
        return;
    const size_t step = recording->history->last;
    recording->moves = memory_reserve(recording->moves, &recording->move_capacity, step + 1,
                                      sizeof *recording->moves);
    recording->possible = memory_reserve(recording->possible, &recording->possible_capacity,
                                         step + 1, sizeof *recording->possible);
    recording->possible[step] = recording->run_status.possible;
    if (step)
        recording->moves[step - 1] = recording->run_status.last;
}

struct recording *recording_start(const struct run_setup *setup, struct error *error)
{
    struct recording *recording = memory_new(1, sizeof *recording);
    recording->setup = *setup;
    recording->setup.sink = (struct sink){ record, recording };
    recording->delays = setup->scenario->delays;
    struct scene *scene = scene_for_run(setup);
    rehearse(scene, setup);
    recording->history = history_new(scene);
    recording->run = run_open(&recording->setup, error);
    if (!recording->run) {
        recording_close(recording);
        return NULL;
    }
    take_status(recording);
    return recording;
}

void recording_close(struct recording *recording)
{
    if (!recording)
        return;
    if (recording->run)
        recording->run->close(recording->run);
    history_free(recording->history);
    free(recording->journal.entries);
    free(recording->moves);
    free(recording->possible);
    free(recording);
}

enum step_result recording_request(struct recording *recording, struct request request,
                                   struct error *error)
{
    const uint64_t earlier = recording->journal.arrivals;
    const int64_t previous = recording->last_arrival;
    history_follow(recording->history);
    const enum step_result stepped = recording->run->handle(recording->run, &request, error);
    take_status(recording);
    if (request.kind == REQUEST_DELAYS)
        recording->delays = request.delays;
    if (stepped == STEPPED || request.kind == REQUEST_DELAYS)
        journal_add(
            &recording->journal,
            (struct journal_entry){ request, 1, earlier, recording->last_arrival - previous });
    return stepped;
}

enum stop recording_stop_at(const struct recording *recording, uint64_t step)
{
    const struct scene_status *status = scene_status(recording->history->live->scene);
    if (status->broken != RULE_COUNT && status->broken_at == step)
        return STOP_PAUSE;
    size_t count;
    const struct event *events = history_step(recording->history, step, &count);
    enum stop stop = STOP_NONE;
    for (size_t i = 0; i < count && stop != STOP_PAUSE; i++)
        if (events[i].kind == EVENT_NOTE)
            stop = events[i].value ? STOP_PAUSE : STOP_NOTE;
    return stop;
}

struct recording *recording_branch(const struct recording *recording, struct error *error)
{
    struct recording *branch = recording_start(&recording->setup, error);
    struct journal_cursor cursor = { 0 };
    for (const struct request *request; branch &&
                                        branch->history->last < recording->history->cursor &&
                                        (request = journal_next(&recording->journal, &cursor));)
        if (recording_request(branch, *request, error) == STEPPED_FAILED) {
            recording_close(branch);
            return NULL;
        }
    if (branch && memcmp(&branch->delays, &recording->delays, sizeof recording->delays) != 0)
        recording_request(
            branch, (struct request){ .kind = REQUEST_DELAYS, .delays = recording->delays }, error);
    return branch;
}
