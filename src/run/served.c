#include "run/served.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "run/stepper.h"
#include "run/wire.h"

struct server {
    struct wire wire;
    struct vigil *vigil;
};

static void emit(void *context, const struct event *event)
{
    struct server *server = context;
    struct vigil *vigil = server->vigil;
    wire_emit(&server->wire, event);
    const char *events = server->wire.buffer + sizeof(struct dispatch);
    const size_t size = server->wire.used - sizeof(struct dispatch);
    if (size <= sizeof vigil->events) {
        memcpy(vigil->events + vigil->told, events + vigil->told, size - vigil->told);
        vigil->told = size;
    }
    if (event->kind == EVENT_ARRIVE ||
        (event->kind == EVENT_NEXT && actor_same(event->thread, vigil->thread))) {
        vigil->thread = event->thread;
        vigil->line = event->line;
    }
    atomic_fetch_add_explicit(&vigil->beats, 1, memory_order_relaxed);
}

void served_steps(const struct service *service)
{
    struct server server = { .wire = { .socket = service->socket }, .vigil = service->vigil };
    struct run_setup setup = *service->setup;
    setup.sink = (struct sink){ emit, &server };

    struct error error;
    struct run *run = stepper_open(&setup, service->program, service->vigil, &error);
    for (enum stepped stepped = run ? STEPPED : STEPPED_FAILED;;) {
        struct outlook outlook = { .due = NEVER };
        if (run)
            run->look(run, &outlook);
        wire_dispatch(&server.wire, stepped, &outlook, &error);
        server.vigil->told = 0;
        wire_flush(&server.wire);
        struct order order;
        if (!run || !child_receive(service->socket, &order, sizeof order))
            break;
        stepped = run->obey(run, &order, &error);
    }
    free(server.wire.buffer);
}
