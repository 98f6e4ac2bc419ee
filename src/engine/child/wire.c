#include "engine/child/wire.h"

#include <string.h>
#include <unistd.h>

#include "base/child.h"
#include "base/memory.h"

static void append(struct wire *wire, const void *data, size_t size)
{
    if (wire->used == wire->complete)
        wire->used += sizeof(struct wire_header);
    wire->buffer = memory_reserve(wire->buffer, &wire->capacity, wire->used + size, 1);
    if (size)
        memcpy(wire->buffer + wire->used, data, size);
    wire->used += size;
}

void wire_emit(void *wire, const struct event *event)
{
    const struct wire_event head = { *event, event->text ? strlen(event->text) + 1 : 0 };
    append(wire, &head, sizeof head);
    append(wire, event->text, head.text_size);
}

void wire_end_message(struct wire *wire, enum step_result stepped,
                      const struct run_status *run_status, const struct error *error)
{
    if (stepped == STEPPED_FAILED)
        wire->used = wire->complete;
    append(wire, error, stepped == STEPPED_FAILED ? sizeof *error : 0);
    const struct wire_header head = { wire->used - wire->complete - sizeof head, stepped,
                                      *run_status };
    memcpy(wire->buffer + wire->complete, &head, sizeof head);
    wire->complete = wire->used;
}

void wire_flush(struct wire *wire)
{
    if (wire->complete == 0)
        return;
    if (!child_send(wire->socket, wire->buffer, wire->complete))
        _exit(0);
    wire->used -= wire->complete;
    memmove(wire->buffer, wire->buffer + wire->complete, wire->used);
    wire->complete = 0;
}
