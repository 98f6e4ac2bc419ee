/* The child's end of a stepped run of a user's file. */
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "engine/child/wire.h"
#include "engine/stepped/stepper.h"

struct sender {
    struct wire wire;
    struct crash_record *crash_record;
};

static void emit(void *context, const struct event *event)
{
    struct sender *sender = context;
    struct crash_record *crash_record = sender->crash_record;
    wire_emit(&sender->wire, event);
    const char *events = sender->wire.buffer + sizeof(struct wire_header);
    const size_t size = sender->wire.used - sizeof(struct wire_header);
    if (size <= sizeof crash_record->events) {
        memcpy(crash_record->events + crash_record->events_size, events + crash_record->events_size,
               size - crash_record->events_size);
        crash_record->events_size = size;
    }
    if (event->kind == EVENT_ARRIVE ||
        (event->kind == EVENT_NEXT && actor_same(event->thread, crash_record->thread))) {
        crash_record->thread = event->thread;
        crash_record->line = event->line;
    }
    atomic_fetch_add_explicit(&crash_record->event_count, 1, memory_order_relaxed);
}

void child_stepper_main(const struct child_context *context)
{
    struct sender sender = { .wire = { .socket = context->socket },
                             .crash_record = context->crash_record };
    struct run_setup setup = *context->setup;
    setup.sink = (struct sink){ emit, &sender };

    struct error error;
    struct run *run = stepper_open(&setup, context->program, context->crash_record, &error);
    for (enum step_result stepped = run ? STEPPED : STEPPED_FAILED;;) {
        struct run_status run_status = { .due = NEVER };
        if (run)
            run->get_status(run, &run_status);
        wire_end_message(&sender.wire, stepped, &run_status, &error);
        sender.crash_record->events_size = 0;
        wire_flush(&sender.wire);
        struct request request;
        if (!run || !child_receive(context->socket, &request, sizeof request))
            break;
        stepped = run->handle(run, &request, &error);
    }
    free(sender.wire.buffer);
}
