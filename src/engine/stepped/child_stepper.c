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
    const char *events = server->wire.buffer + sizeof(struct dispatch);
    const size_t size = server->wire.used - sizeof(struct dispatch);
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

void served_steps(const struct service *service)
{
    struct server server = { .wire = { .socket = service->socket },
                             .crash_record = service->crash_record };
    struct run_setup setup = *service->setup;
    setup.sink = (struct sink){ emit, &server };

    struct error error;
    struct run *run = stepper_open(&setup, service->program, service->crash_record, &error);
    for (enum step_result stepped = run ? STEPPED : STEPPED_FAILED;;) {
        struct run_status run_status = { .due = NEVER };
        if (run)
            run->look(run, &run_status);
        wire_dispatch(&server.wire, stepped, &run_status, &error);
        server.crash_record->told = 0;
        wire_flush(&server.wire);
        struct order order;
        if (!run || !child_receive(service->socket, &order, sizeof order))
            break;
        stepped = run->obey(run, &order, &error);
    }
    free(server.wire.buffer);
}
