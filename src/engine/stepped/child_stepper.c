#include "engine/stepped/child_stepper.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "engine/child/wire.h"
#include "engine/stepped/stepper.h"

struct server {
    struct wire wire;
    struct crash_record *crash_record;
};

static void emit(void *context, const struct event *event)
{
    struct server *server = context;
    struct crash_record *crash_record = server->crash_record;
    wire_emit(&server->wire, event);
    const char *events = server->wire.buffer + sizeof(struct wire_header);
    const size_t size = server->wire.used - sizeof(struct wire_header);
    if (size <= sizeof crash_record->events) {
        memcpy(crash_record->events + crash_record->told, events + crash_record->told,
               size - crash_record->told);
        crash_record->told = size;
    }
    if (event->kind == EVENT_ARRIVE ||
        (event->kind == EVENT_NEXT && actor_same(event->thread, crash_record->thread))) {
        crash_record->thread = event->thread;
        crash_record->line = event->line;
    }
    atomic_fetch_add_explicit(&crash_record->beats, 1, memory_order_relaxed);
}

void child_stepper_main(const struct child_setup *child_setup)
{
    struct server server = { .wire = { .socket = child_setup->socket },
                             .crash_record = child_setup->crash_record };
    struct run_setup setup = *child_setup->setup;
    setup.sink = (struct sink){ emit, &server };

    struct error error;
    struct run *run = stepper_open(&setup, child_setup->program, child_setup->crash_record, &error);
    for (enum step_result stepped = run ? STEPPED : STEPPED_FAILED;;) {
        struct run_status run_status = { .due = NEVER };
        if (run)
            run->get_status(run, &run_status);
        wire_end_message(&server.wire, stepped, &run_status, &error);
        server.crash_record->told = 0;
        wire_flush(&server.wire);
        struct request request;
        if (!run || !child_receive(child_setup->socket, &request, sizeof request))
            break;
        stepped = run->handle(run, &request, &error);
    }
    free(server.wire.buffer);
}
