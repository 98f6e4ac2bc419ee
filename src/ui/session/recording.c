#include "ui/session/recording.h"

#include <inttypes.h>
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
    recording->at_rest = event_leaves_at_rest(event, recording->at_rest);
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
    free(recording->taken.text);
    free(recording->moves);
    free(recording->possible);
    free(recording);
}

static void write_move(struct recording *recording, struct move move)
{
    if (recording->setup.free || recording->outgrown_at)
        return;
    schedule_text_add(&recording->taken, &recording->setup.scenario->molecule, &move);
    if (recording->taken.size <= MAX_SCENARIO_SIZE)
        return;
    free(recording->taken.text);
    recording->taken = (struct schedule_text){ 0 };
    recording->outgrown_at = recording->history->last;
}

enum step_result recording_request(struct recording *recording, struct request request,
                                   struct error *error)
{
    const uint64_t earlier = recording->journal.arrivals;
    const int64_t previous = recording->last_arrival;
    const bool rested = recording->at_rest;
    history_follow(recording->history);
    const enum step_result stepped = recording->run->handle(recording->run, &request, error);
    take_status(recording);
    if (request.kind == REQUEST_DELAYS)
        recording->delays = request.delays;
    if (stepped == STEPPED || request.kind == REQUEST_DELAYS)
        journal_add(
            &recording->journal,
            (struct journal_entry){ request, 1, earlier, recording->last_arrival - previous });
    if (stepped != STEPPED)
        return stepped;
    /* Added atoms are saved as ordinary arrivals, so a replay would not rest here unless told. */
    if (rested && request.kind != REQUEST_CLOSE && recording->taken.moves)
        write_move(recording, (struct move){ .kind = MOVE_REST, .micros = MOVE_UNTIMED });
    write_move(recording, recording->run_status.last);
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

static bool replay(struct recording *branch, struct request request, struct meter *meter,
                   struct error *error)
{
    const enum step_result stepped = recording_request(branch, request, error);
    return stepped == STEPPED ? meter_advance(meter, error) : stepped != STEPPED_FAILED;
}

struct recording *recording_branch(const struct recording *recording, struct meter *meter,
                                   struct error *error)
{
    struct recording *branch = recording_start(&recording->setup, error);
    struct journal_cursor cursor = { 0 };
    for (const struct request *request; branch &&
                                        branch->history->last < recording->history->cursor &&
                                        (request = journal_next(&recording->journal, &cursor));)
        if (!replay(branch, *request, meter, error)) {
            recording_close(branch);
            return NULL;
        }
    if (branch && memcmp(&branch->delays, &recording->delays, sizeof recording->delays) != 0)
        recording_request(
            branch, (struct request){ .kind = REQUEST_DELAYS, .delays = recording->delays }, error);
    return branch;
}

bool recording_can_save(const struct recording *recording, struct error *error)
{
    if (recording->setup.free)
        return error_set(error, "the kernel's schedule cannot be replayed; save a stepped run");
    return !recording->outgrown_at || error_set(error,
                                                "this run is too long to save: at step %" PRIu64
                                                " it passed the limit of %d MiB a scenario",
                                                recording->outgrown_at, SCENARIO_MIB);
}

bool recording_save(const struct recording *recording, const char *path, enum file_mode mode,
                    struct error *error)
{
    if (!recording_can_save(recording, error))
        return false;
    const struct scenario *original = recording->setup.scenario;
    struct scenario unscripted = *original;
    unscripted.schedule_length = 0;
    struct scenario *arrivals = journal_arrivals(&recording->journal, &unscripted);

    /* What is left of the original's schedule may be long, so it is borrowed and not copied. */
    struct scenario saved = *arrivals;
    saved.schedule_length = recording->run_status.scripted;
    if (saved.schedule_length)
        saved.schedule = original->schedule + original->schedule_length - saved.schedule_length;
    /* A scenario's `expect` holds only for the run that it makes with no keys pressed. */
    for (size_t i = 0; i < recording->journal.count; i++)
        saved.expect.given &= recording->journal.entries[i].request.kind == REQUEST_CLOCK;
    const bool written = scenario_save_after(&saved, &recording->taken, path, mode, error);
    scenario_free(arrivals);
    return written;
}
