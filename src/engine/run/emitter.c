#include "engine/run/emitter.h"

#include <stdlib.h>

#include "base/memory.h"

struct emitter emitter_start(const struct scenario *scenario, struct sink sink)
{
    return (struct emitter){
        .scenario = scenario,
        .sink = sink,
        .notes = memory_new(scenario->note_count, sizeof(enum note_state)),
    };
}

void emitter_free(struct emitter *emitter)
{
    free(emitter->notes);
}

void emitter_emit(struct emitter *emitter, const struct event *event)
{
    if (event->kind == EVENT_WARNING && emitter->warned)
        return;
    emitter->warned |= event->kind == EVENT_WARNING;
    struct event stamped = *event;
    stamped.step = emitter->step;
    stamped.micros = emitter->micros;
    for (size_t i = 0; i < emitter->scenario->note_count; i++)
        if (emitter->notes[i] == NOTE_WAITING &&
            moment_reached(&emitter->scenario->notes[i].when, &stamped))
            emitter->notes[i] = NOTE_DUE;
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

static bool waits_for(const struct emitter *emitter, size_t note, enum moment_kind kind)
{
    return emitter->notes[note] == NOTE_WAITING && emitter->scenario->notes[note].when.kind == kind;
}

bool emitter_wants_foresight(const struct emitter *emitter)
{
    for (size_t i = 0; i < emitter->scenario->note_count; i++)
        if (waits_for(emitter, i, MOMENT_BEFORE))
            return true;
    return false;
}

void emitter_foresee(struct emitter *emitter, struct actor atom)
{
    for (size_t i = 0; i < emitter->scenario->note_count; i++)
        if (waits_for(emitter, i, MOMENT_BEFORE) &&
            actor_same(emitter->scenario->notes[i].when.atom, atom))
            emitter->notes[i] = NOTE_DUE;
}

void emitter_end_step(struct emitter *emitter)
{
    for (size_t i = 0; i < emitter->scenario->note_count; i++)
        /* A step may have no event, as when a strategy has nothing to set up. */
        if (emitter->notes[i] == NOTE_DUE ||
            (waits_for(emitter, i, MOMENT_STEP) &&
             emitter->scenario->notes[i].when.step == emitter->step)) {
            const struct timed_note *note = &emitter->scenario->notes[i];
            emitter->notes[i] = NOTE_SHOWN;
            announce(emitter, EVENT_NOTE, note->text,
                     note->question.ask ? NOTE_ASKS + (int)i : note->pause);
        }
}
