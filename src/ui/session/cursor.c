/* Moving through a session's run: by steps or, side by side, by rounds. */
#include "ui/session/session_private.h"

const struct scene *session_scene(const struct session *session)
{
    return history_at_cursor(session->recording->history)->scene;
}

const struct timeline *session_timeline(const struct session *session)
{
    return &history_at_cursor(session->recording->history)->timeline;
}

/* The round that is this far past the cursor. */
static const struct round *round_after(const struct session *session, uint64_t rounds)
{
    return lockstep_round(session->lockstep, session->lockstep->cursor + rounds);
}

struct session_status session_status(const struct session *session)
{
    const struct history *history = session->recording->history;
    const struct scene_status *scene = scene_status(history_at_cursor(history)->scene);
    uint64_t arrivals = 0;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        arrivals += scene->arrived[element];
    return (struct session_status){
        .step = history->cursor,
        .first_step = history->first,
        .last_step = history->last,
        .micros = session->lockstep ? round_after(session, 0)->micros : scene->micros,
        .arrivals = arrivals,
        .delays = session->recording->delays,
        .free = session->free,
        .parted = session->lockstep && round_after(session, 0)->parted,
        .shut_down = scene->ended,
    };
}

/* Where the cursor is and may go: steps, or rounds. */
struct range {
    uint64_t first, cursor, last;
};

static struct range range_of(const struct session *session)
{
    const struct history *history = session->recording->history;
    const struct lockstep *lockstep = session->lockstep;
    return lockstep ? (struct range){ lockstep->first, lockstep->cursor, lockstep->last }
                    : (struct range){ history->first, history->cursor, history->last };
}

static void move_to(struct session *session, uint64_t position)
{
    if (session->lockstep)
        lockstep_seek(session->lockstep, position);
    else
        history_seek(session->recording->history, position);
}

static enum stop stop_at(const struct session *session, uint64_t position)
{
    return session->lockstep ? lockstep_round(session->lockstep, position)->stop
                             : recording_stop_at(session->recording, position);
}

static bool in_past(const struct session *session)
{
    return range_of(session).cursor < range_of(session).last;
}

/* A recorded step's first event, which says what kind of step it was. */
static const struct event *first_event(const struct session *session, uint64_t step)
{
    static const struct event nothing = { .kind = EVENT_REST };
    size_t count;
    const struct event *events = history_step(session->recording->history, step, &count);
    return count ? events : &nothing;
}

size_t session_upcoming(const struct session *session, uint8_t *elements, size_t most)
{
    const struct session_status status = session_status(session);
    const struct run_status *run_status = &session->recording->run_status;
    size_t count = 0;
    for (uint64_t step = status.step + 1; step <= status.last_step && count < most; step++)
        if (first_event(session, step)->kind == EVENT_ARRIVE)
            elements[count++] = (uint8_t)first_event(session, step)->atom.element;
    for (size_t i = 0; i < run_status->upcoming_count && count < most; i++)
        elements[count++] = run_status->upcoming[i];
    return count;
}

int64_t session_due(const struct session *session)
{
    if (session->lockstep)
        return in_past(session) ? round_after(session, 1)->micros : lockstep_due(session->lockstep);
    if (in_past(session))
        return first_event(session, session->recording->history->cursor + 1)->micros;
    return session->recording->run_status.due;
}

int session_descriptor(const struct session *session)
{
    return session->recording->run->descriptor;
}

enum step_result session_step(struct session *session, enum request_kind kind, struct error *error)
{
    const struct request request = { .kind = kind };
    if (!in_past(session))
        return session->lockstep
                   ? lockstep_request(session->lockstep, request, session->meter, error)
                   : recording_request(session->recording, request, error);
    const uint64_t next = session->recording->history->cursor + 1;
    const bool first_steps = !session->lockstep || round_after(session, 1)->steps[0] == next;
    if (kind == REQUEST_THREADS && first_steps && first_event(session, next)->kind == EVENT_ARRIVE)
        return STEPPED_NOTHING;
    move_to(session, range_of(session).cursor + 1);
    return STEPPED;
}

void session_seek(struct session *session, uint64_t step)
{
    move_to(session, session->lockstep ? lockstep_round_of(session->lockstep, step) : step);
}

bool session_step_back(struct session *session)
{
    const struct range range = range_of(session);
    move_to(session, range.cursor - (range.cursor > range.first));
    return range.cursor > range.first;
}

bool session_at_rewind_limit(const struct session *session)
{
    const struct range range = range_of(session);
    return range.first > 0 && range.cursor == range.first;
}

enum stop session_stop(const struct session *session)
{
    return stop_at(session, range_of(session).cursor);
}

bool session_back_to_stop(struct session *session)
{
    const struct range range = range_of(session);
    if (range.cursor == range.first)
        return false;
    uint64_t position = range.cursor - 1;
    while (position > range.first && stop_at(session, position) == STOP_NONE)
        position--;
    move_to(session, position);
    return true;
}

bool session_is_still(const struct session *session)
{
    const struct scene_status *status = scene_status(session_scene(session));
    if (session->free)
        return !in_past(session) && (status->ended || (status->at_rest && !status->closed));
    return session_due(session) == NEVER;
}

bool session_has_notes_ahead(const struct session *session)
{
    const struct scene_note *shown;
    return scene_notes(session_scene(session), &shown) < session->notes.count;
}

uint64_t session_previous_arrival(const struct session *session)
{
    const struct session_status status = session_status(session);
    for (uint64_t step = status.step; step > status.first_step; step--)
        if (first_event(session, step)->kind == EVENT_ARRIVE)
            return step - 1;
    return status.first_step;
}

/* A request that fails in the past leaves the recorded future alone. */
bool session_request(struct session *session, struct request request, struct error *error)
{
    if (session->lockstep)
        return lockstep_request(session->lockstep, request, session->meter, error) !=
               STEPPED_FAILED;
    struct meter meter = session->meter;
    meter.total = session->recording->history->cursor;
    struct recording *recording = in_past(session) && !session->free
                                      ? recording_branch(session->recording, &meter, error)
                                      : session->recording;
    if (!recording)
        return false;
    const bool done = recording_request(recording, request, error) != STEPPED_FAILED;
    if (recording != session->recording) {
        recording_close(done ? session->recording : recording);
        session->recording = done ? recording : session->recording;
    }
    return done;
}

const struct move *session_moves(const struct session *session)
{
    return session->recording->moves;
}

const struct possible_moves *session_possible_moves(const struct session *session)
{
    return &session->recording->possible[session->recording->history->cursor];
}

bool session_shut_down(struct session *session, struct error *error)
{
    return scene_status(session_scene(session))->closed ||
           session_request(session, (struct request){ .kind = REQUEST_CLOSE }, error);
}
