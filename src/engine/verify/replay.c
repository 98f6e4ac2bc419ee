#include "engine/verify/replay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/open.h"
#include "program/api/parts.h"

/* Past its schedule, a replay needs only long enough to come to rest. If an atom bonds in that
 * time, the schedule did not lead to a hang. */
enum { REPLAY_SLACK = 100000 };

struct replayer {
    struct replay replay;
    struct run *run;
    struct validator *validator;
    enum rule rule;
    struct event failure; /* the one that broke the rule */
    uint64_t last_bond;   /* its step */
};

/* The atoms in the order in which the schedule brings them, and then the rest. */
static struct atoms arrivals_of(const struct counterexample *example)
{
    struct atoms atoms = { memory_new(MAX_SEARCH_ATOMS, 1), 0 };
    uint32_t arrived[MAX_ELEMENTS] = { 0 };
    for (size_t i = 0; i < example->trace.length; i++) {
        const struct actor actor = example->trace.moves[i].thread;
        if (actor.element != NO_ELEMENT && actor.number > arrived[actor.element]) {
            arrived[actor.element]++;
            atoms.elements[atoms.count++] = (uint8_t)actor.element;
        }
    }
    for (int e = 0; e < MAX_ELEMENTS; e++)
        for (; (int)arrived[e] < example->atoms[e]; arrived[e]++)
            atoms.elements[atoms.count++] = (uint8_t)e;
    return atoms;
}

struct scenario *replay_scenario(const struct verify_request *request,
                                 const struct counterexample *example)
{
    struct scenario *scenario = scenario_copy(request->scenario);
    scenario_forget_run(scenario);
    scenario_clear_arrivals(scenario);
    scenario->batch_count = 1;
    scenario->batches = memory_new(1, sizeof *scenario->batches);
    scenario->batches[0] = (struct batch){ arrivals_of(example), .repeat = 1, .after = USUAL_GAP };
    scenario->limit = NO_LIMIT;
    /* The schedule names the spurious wake-ups that it needs; any other might undo a hang. */
    scenario->spurious = false;
    free(scenario->schedule);
    scenario->schedule_length = example->trace.length;
    scenario->schedule =
        memory_copy(example->trace.moves, example->trace.length * sizeof(struct move));
    return scenario;
}

static void track_position(struct replay *replay, const struct event *event)
{
    if (event->kind != EVENT_NEXT && event->kind != EVENT_WAIT && event->kind != EVENT_LEAVE)
        return;
    const size_t slot = event->atom.slot;
    replay->positions = memory_reserve(replay->positions, &replay->position_capacity, slot + 1,
                                       sizeof *replay->positions);
    while (replay->slots <= slot)
        replay->positions[replay->slots++] = (struct position){ .thread = NOBODY };
    replay->positions[slot] = (struct position){
        event->kind == EVENT_LEAVE ? NOBODY : event->atom,
        event->op,
        event->line,
        event->text,
        event->kind == EVENT_WAIT,
        NOBODY,
        event->part != NO_PART && event->role == PART_LOCK,
    };
}

static void on_event(void *context, const struct event *event)
{
    struct replayer *replayer = context;
    struct replay *replay = &replayer->replay;
    replay->events = memory_reserve(replay->events, &replay->event_capacity,
                                    replay->event_count + 1, sizeof *event);
    struct event *copy = &replay->events[replay->event_count++];
    *copy = *event;
    copy->text = memory_string(event->text);
    if (event->kind == EVENT_BOND_BEGIN)
        replayer->last_bond = event->step;
    if ((validator_apply(replayer->validator, event) & RULE_BIT(replayer->rule)) &&
        !replay->confirmed) {
        replay->confirmed = true;
        replayer->failure = *copy;
    }
}

/* NULL if it has yet to arrive, or has returned. */
static const struct position *position_of(const struct replay *replay, struct actor thread)
{
    for (size_t slot = 0; thread.number && slot < replay->slots; slot++)
        if (actor_same(replay->positions[slot].thread, thread))
            return &replay->positions[slot];
    return NULL;
}

static void track_events_from(struct replay *replay, size_t first)
{
    for (size_t i = first; i < replay->event_count; i++)
        track_position(replay, &replay->events[i]);
}

static bool step(struct replayer *replayer, struct request request)
{
    struct replay *replay = &replayer->replay;
    struct run *run = replayer->run;
    const size_t first = replay->event_count, count = replay->length + 1;
    struct error error;
    const enum step_result result = run->handle(run, &request, &error);
    replay->gave_up = result == STEPPED_FAILED && error.kind == ERROR_LIMIT;
    if (result != STEPPED)
        return false;
    struct run_status status = { .due = NEVER };
    run->get_status(run, &status);
    const struct position *before = position_of(replay, status.last.thread);
    replay->moves =
        memory_reserve(replay->moves, &replay->move_capacity, count, sizeof *replay->moves);
    replay->calls =
        memory_reserve(replay->calls, &replay->call_capacity, count, sizeof *replay->calls);
    replay->moves[replay->length] = status.last;
    struct position *call = &replay->calls[replay->length++];
    *call = before ? *before : (struct position){ .thread = NOBODY };
    track_events_from(replay, first);
    const struct position *after = position_of(replay, status.last.thread);
    if (!call->thread.number && after)
        call->line = after->line;
    return true;
}

static bool takes_lock(enum op op)
{
    return op == OP_LOCK || op == OP_TRYLOCK || op == OP_RELOCK;
}

static void find_holders(struct replay *replay)
{
    for (size_t slot = 0; slot < replay->slots; slot++) {
        struct position *position = &replay->positions[slot];
        for (size_t i = 0; takes_lock(position->op) && i < replay->event_count; i++) {
            const struct event *event = &replay->events[i];
            if (event->kind == EVENT_CALL && takes_lock(event->op) && event->value != EBUSY &&
                event->text && position->object && strcmp(event->text, position->object) == 0)
                position->holder = event->thread;
        }
    }
}

/* The other thread may have made its access already. */
static void make_racing_accesses(struct replayer *replayer)
{
    const struct event race = replayer->failure;
    const struct position *other = position_of(&replayer->replay, race.atom);
    const struct position *own = position_of(&replayer->replay, race.thread);
    const bool pending = other && other->line == race.value;
    replayer->replay.on_primitive =
        (own && op_uses_primitive(own->op)) || (pending && op_uses_primitive(other->op));
    if (pending && !other->asleep)
        step(replayer, (struct request){ .kind = REQUEST_THREAD, .thread = race.atom });
    step(replayer, (struct request){ .kind = REQUEST_THREAD, .thread = race.thread });
}

struct replay replay_run(const struct verify_request *request, const struct counterexample *example,
                         enum rule rule)
{
    struct scenario *scenario = replay_scenario(request, example);
    struct replayer replayer = { .rule = rule };
    struct replay *replay = &replayer.replay;
    const struct run_setup setup = { .scenario = scenario,
                                     .solution = request->solution,
                                     .sink = { on_event, &replayer } };
    const struct rules_config rules = run_rules(&setup);
    struct error ignored;
    replayer.validator = validator_new(&rules, scenario_group_label(scenario));
    replayer.run = run_open(&setup, &ignored);
    if (replayer.run) {
        track_events_from(replay, 0);
        while (!replay->confirmed && replay->length < example->trace.length + REPLAY_SLACK &&
               replayer.last_bond <= example->trace.length)
            if (!step(&replayer, (struct request){ .kind = REQUEST_CLOCK }))
                break;
        if (replay->confirmed && rule == RULE_RACE)
            make_racing_accesses(&replayer);
        find_holders(replay);
        replayer.run->close(replayer.run);
    }
    replay->finding = validator_verdict(replayer.validator)->findings[rule];
    validator_free(replayer.validator);
    scenario_free(scenario);
    return *replay;
}

void replay_free(struct replay *replay)
{
    for (size_t i = 0; i < replay->event_count; i++)
        free((char *)replay->events[i].text);
    free(replay->events);
    free(replay->moves);
    free(replay->calls);
    free(replay->positions);
}
