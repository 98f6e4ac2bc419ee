#include "run/reporter.h"

#include <stdlib.h>

#include "base/memory.h"

struct reporter reporter_start(const struct scenario *scenario, struct sink sink)
{
    return (struct reporter){
        .scenario = scenario,
        .sink = sink,
        .cues = memory_new(scenario->cue_count, sizeof(enum cue_state)),
    };
}

void reporter_free(struct reporter *reporter)
{
    free(reporter->cues);
}

static bool triggers(const struct event *event, const struct cue *cue)
{
    if (cue->step)
        return event->step == cue->step;
    return event->kind == cue->kind && (!cue->atom.number || actor_same(cue->atom, event->atom));
}

void reporter_emit(struct reporter *reporter, const struct event *event)
{
    if (event->kind == EVENT_WARNING && reporter->warned)
        return;
    reporter->warned |= event->kind == EVENT_WARNING;
    struct event stamped = *event;
    stamped.step = reporter->step;
    stamped.micros = reporter->micros;
    for (size_t i = 0; i < reporter->scenario->cue_count; i++)
        if (reporter->cues[i] == CUE_WAITING && triggers(&stamped, &reporter->scenario->cues[i]))
            reporter->cues[i] = CUE_DUE;
    reporter->sink.emit(reporter->sink.context, &stamped);
}

static void announce(struct reporter *reporter, enum event_kind kind, const char *text, int value)
{
    reporter_emit(reporter, &(struct event){ .kind = kind,
                                             .part = NO_PART,
                                             .value = value,
                                             .thread = NOBODY,
                                             .atom = NOBODY,
                                             .text = text });
}

void reporter_announce(struct reporter *reporter, enum event_kind kind)
{
    announce(reporter, kind, NULL, 0);
}

void reporter_arrived(struct reporter *reporter, const struct arrival *arrival)
{
    const struct batch *batch = arrival->batch;
    if (arrival->first && (batch->note || batch->pause))
        announce(reporter, EVENT_NOTE, batch->note ? batch->note : "The scenario pauses here.",
                 batch->pause);
}

void reporter_end_step(struct reporter *reporter)
{
    for (size_t i = 0; i < reporter->scenario->cue_count; i++)
        if (reporter->cues[i] == CUE_DUE) {
            const struct cue *cue = &reporter->scenario->cues[i];
            reporter->cues[i] = CUE_SHOWN;
            announce(reporter, EVENT_NOTE, cue->note, cue->pause);
        }
}
