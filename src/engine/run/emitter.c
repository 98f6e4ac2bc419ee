#include "engine/run/emitter.h"

#include "engine/run/note_index.h"

struct emitter emitter_start(const struct scenario *scenario, struct sink sink)
{
    return (struct emitter){
        .scenario = scenario,
        .sink = sink,
        .notes = note_index_new(scenario),
    };
}

void emitter_free(struct emitter *emitter)
{
    note_index_free(emitter->notes);
}

void emitter_emit(struct emitter *emitter, const struct event *event)
{
    if (event->kind == EVENT_WARNING && emitter->warned)
        return;
    emitter->warned |= event->kind == EVENT_WARNING;
    struct event stamped = *event;
    stamped.step = emitter->step;
    stamped.micros = emitter->micros;
    note_index_observe(emitter->notes, &stamped);
    emitter->sink.emit(emitter->sink.context, &stamped);
}

static void announce(struct emitter *emitter, enum event_kind kind, const char *text, int value)
{
    struct event event = event_of(kind, NOBODY, NOBODY, 0);
    event.text = text;
    event.value = value;
    emitter_emit(emitter, &event);
}

void emitter_announce(struct emitter *emitter, enum event_kind kind)
{
    announce(emitter, kind, NULL, 0);
}

void emitter_arrived(struct emitter *emitter, const struct arrival *arrival)
{
    const struct batch *batch = arrival->batch;
    if (arrival->first && (batch->note || batch->pause))
        announce(emitter, EVENT_NOTE, batch->note ? batch->note : "The scenario pauses here.",
                 batch->pause);
}

bool emitter_wants_foresight(const struct emitter *emitter)
{
    return note_index_awaits_arrival(emitter->notes);
}

void emitter_foresee(struct emitter *emitter, struct actor atom)
{
    note_index_reach(emitter->notes, &(struct note_moment){ .kind = MOMENT_BEFORE, .atom = atom });
}

void emitter_end_step(struct emitter *emitter)
{
    /* A step may have no event, as when a strategy has nothing to set up. */
    note_index_reach(emitter->notes,
                     &(struct note_moment){ .kind = MOMENT_STEP, .step = emitter->step });
    for (size_t i; note_index_take(emitter->notes, &i);) {
        const struct timed_note *note = &emitter->scenario->notes[i];
        announce(emitter, EVENT_NOTE, note->text,
                 note->question.ask ? NOTE_ASKS + (int)i : note->pause);
    }
}
