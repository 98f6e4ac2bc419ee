#include "ui/session/lockstep.h"

#include "base/memory.h"
#include "engine/run/arrivals.h"

enum { MOST_SET_UP_STEPS = 10000 };

static const struct scene_status *status_of(const struct recording *recording)
{
    return scene_status(recording->history->live->scene);
}

static rule_set failures(const struct recording *recording)
{
    const struct verdict *verdict =
        validator_verdict(scene_validator(recording->history->live->scene));
    return verdict_broken(verdict) & verdict->required;
}

/* Whether the first run has nothing left to do, and the second has. */
static bool second_lags(const struct recording *first, const struct recording *second)
{
    return first->run_status.due == NEVER && second->run_status.due != NEVER;
}

static void add_round(struct lockstep *lockstep, uint64_t number, const struct round *before)
{
    const struct recording *runs[2] = { *lockstep->runs[0], *lockstep->runs[1] };
    struct round round = { .micros = before->micros, .stop = lockstep->owed };
    for (int side = 0; side < 2; side++) {
        round.steps[side] = runs[side]->history->last;
        if (status_of(runs[side])->micros > round.micros)
            round.micros = status_of(runs[side])->micros;
        const enum stop stop = recording_stop_at(runs[side], round.steps[side]);
        if ((number == 0 || round.steps[side] != before->steps[side]) && stop > round.stop)
            round.stop = stop;
    }

    /* Progress is judged at rest, and a closing note speaks of how both ended. So neither stops the
     * runs while the second is still catching up. */
    const bool lags = second_lags(runs[0], runs[1]) && status_of(runs[0])->at_rest;
    const rule_set differences = failures(runs[0]) ^ failures(runs[1]);
    round.parted = differences & ~(lags ? RULE_BIT(RULE_PROGRESS) : 0);
    lockstep->owed = lags ? round.stop : STOP_NONE;
    if (round.parted && !before->parted)
        round.stop = STOP_PAUSE;
    else if (lags)
        round.stop = STOP_NONE;

    lockstep->rounds[number % REWIND_STEPS] = round;
    lockstep->cursor = lockstep->last = number;
    if (number - lockstep->first == REWIND_STEPS)
        lockstep->first++;
}

struct lockstep *lockstep_new(struct recording **first, struct recording **second)
{
    struct lockstep *lockstep = memory_new(1, sizeof *lockstep);
    lockstep->runs[0] = first;
    lockstep->runs[1] = second;
    add_round(lockstep, 0, &(struct round){ .stop = STOP_NONE });
    return lockstep;
}

const struct round *lockstep_round(const struct lockstep *lockstep, uint64_t round)
{
    return &lockstep->rounds[round % REWIND_STEPS];
}

void lockstep_seek(struct lockstep *lockstep, uint64_t round)
{
    lockstep->cursor = round;
    for (int side = 0; side < 2; side++)
        history_seek((*lockstep->runs[side])->history,
                     lockstep_round(lockstep, round)->steps[side]);
}

uint64_t lockstep_round_of(const struct lockstep *lockstep, uint64_t step)
{
    uint64_t low = lockstep->first, high = lockstep->last;
    while (low < high) {
        const uint64_t middle = high - (high - low) / 2;
        if (lockstep_round(lockstep, middle)->steps[0] > step)
            high = middle - 1;
        else
            low = middle;
    }
    return low;
}

/* Whether the second run's next thread has no namesake that can move in the first. */
static bool has_own_step(const struct recording *first, const struct recording *second)
{
    const struct actor ready = second->run_status.ready;
    if (!ready.number)
        return false;
    const struct scene_thread *namesake = scene_namesake(first->history->live->scene, ready);
    return !namesake || namesake->asleep || namesake->left;
}

static size_t atoms_present(const struct recording *recording)
{
    const struct scene *scene = recording->history->live->scene;
    size_t count = 0;
    for (int element = 0; element < scene_molecule(scene)->elements; element++)
        for (enum atom_place place = 0; place < PLACE_COUNT; place++)
            count += scene_atoms(scene, element, place, NULL, 0);
    return count;
}

/* A slower design would otherwise collect the atoms of an endless run without limit. */
static bool second_is_swamped(const struct recording *first, const struct recording *second)
{
    return second->run_status.ready.number &&
           atoms_present(second) >= atoms_present(first) + POPULATION_CAP;
}

static bool second_goes_alone(const struct recording *first, const struct recording *second)
{
    const int64_t due = first->run_status.due, own = second->run_status.ready_due;
    /* On a tie the first goes first, unless its clock stands still and would starve the second. */
    return second_lags(first, second) || second_is_swamped(first, second) ||
           (has_own_step(first, second) &&
            (own < due || (own == due && due == status_of(first)->micros)));
}

int64_t lockstep_due(const struct lockstep *lockstep)
{
    const struct recording *first = *lockstep->runs[0], *second = *lockstep->runs[1];
    if (second_lags(first, second))
        return second->run_status.due;
    return second_goes_alone(first, second) ? second->run_status.ready_due : first->run_status.due;
}

static bool try_move(struct recording *recording, struct move move)
{
    struct error impossible;
    return recording_request(recording, (struct request){ REQUEST_MOVE, .move = move },
                             &impossible) == STEPPED;
}

/* A user's file may have to finish setting up first. */
static bool copy_arrival(struct recording *second, struct request request, struct error *error)
{
    const struct request set_up = { .kind = REQUEST_THREADS };
    struct error unused;
    for (int steps = 0; recording_request(second, request, error) != STEPPED; steps++)
        if (second->journal.arrivals || steps == MOST_SET_UP_STEPS ||
            recording_request(second, set_up, &unused) != STEPPED)
            return status_of(second)->ended;
    return true;
}

/* The second run copies what the first has just done. False if an atom could not arrive. */
static bool copy_step(const struct recording *first, struct recording *second,
                      struct request request, struct error *error)
{
    struct move move = first->run_status.last;
    move.micros = request.micros = status_of(first)->micros;
    if (request.kind == REQUEST_ADD)
        return copy_arrival(second, request, error);
    if (first->journal.arrivals > second->journal.arrivals)
        return copy_arrival(second, (struct request){ REQUEST_MOVE, .move = move }, error);
    if (!try_move(second, move) && move.sleeper.number) {
        move.sleeper = NOBODY;
        try_move(second, move);
    }
    return true;
}

static enum step_result step_both(struct recording *first, struct recording *second,
                                  struct request request, struct error *error)
{
    const struct request threads = { .kind = REQUEST_THREADS };
    if (request.kind == REQUEST_DELAYS) {
        recording_request(second, request, error);
        return recording_request(first, request, error);
    }
    if (request.kind <= REQUEST_THREADS && second_lags(first, second))
        return recording_request(second, request, error);
    if ((request.kind == REQUEST_CLOCK || request.kind == REQUEST_THREADS) &&
        second_goes_alone(first, second))
        return recording_request(second, threads, error);

    const enum step_result result = recording_request(first, request, error);
    if (result == STEPPED)
        return copy_step(first, second, request, error) ? STEPPED : STEPPED_FAILED;
    if (result == STEPPED_NOTHING && request.kind == REQUEST_THREADS && has_own_step(first, second))
        return recording_request(second, threads, error);
    if (result == STEPPED_FAILED && request.kind == REQUEST_THREAD &&
        scene_namesake(second->history->live->scene, request.thread) &&
        try_move(second, (struct move){ .thread = request.thread, .micros = MOVE_UNTIMED }))
        return STEPPED;
    return result;
}

/* Both runs as they stood at the cursor, with the request made of them. */
static enum step_result branch(struct lockstep *lockstep, struct request request,
                               struct meter meter, struct error *error)
{
    meter.total = (*lockstep->runs[0])->history->cursor + (*lockstep->runs[1])->history->cursor;
    struct recording *runs[2] = { recording_branch(*lockstep->runs[0], &meter, error), NULL };
    runs[1] = runs[0] ? recording_branch(*lockstep->runs[1], &meter, error) : NULL;
    const enum step_result result =
        runs[1] ? step_both(runs[0], runs[1], request, error) : STEPPED_FAILED;
    for (int side = 0; side < 2; side++) {
        recording_close(result == STEPPED_FAILED ? runs[side] : *lockstep->runs[side]);
        if (result != STEPPED_FAILED)
            *lockstep->runs[side] = runs[side];
    }
    if (result != STEPPED_FAILED) {
        lockstep->last = lockstep->cursor;
        lockstep->owed = STOP_NONE;
    }
    return result;
}

enum step_result lockstep_request(struct lockstep *lockstep, struct request request,
                                  struct meter meter, struct error *error)
{
    const enum step_result result =
        lockstep->cursor < lockstep->last
            ? branch(lockstep, request, meter, error)
            : step_both(*lockstep->runs[0], *lockstep->runs[1], request, error);
    const struct round before = *lockstep_round(lockstep, lockstep->last);
    if ((*lockstep->runs[0])->history->last != before.steps[0] ||
        (*lockstep->runs[1])->history->last != before.steps[1])
        add_round(lockstep, lockstep->last + 1, &before);
    return result;
}
