#include "sync/parts.h"

#include <stdio.h>
#include <string.h>

static bool is_counter(const struct part *part)
{
    return part->role >= PART_TICKETS;
}

void parts_list(struct parts *parts, const struct program *program, const struct water *water,
                const struct molecule *molecule)
{
    parts->count = 0;
    for (const struct member *member = program->members; member && member->name; member++) {
        const int copies = member->stride ? molecule->elements : 1;
        for (int e = 0; e < copies && parts->count < MAX_PARTS; e++) {
            struct part *part = &parts->items[parts->count++];
            *part = (struct part){
                .address = (const char *)water + member->offset + (size_t)e * member->stride,
                .role = member->role,
                .element = member->stride ? e : NO_ELEMENT,
                .initial = member->role == PART_LOCK,
            };
            if (member->stride)
                snprintf(part->name, sizeof part->name, "%s[%s]", member->name,
                         molecule->symbol[e]);
            else
                snprintf(part->name, sizeof part->name, "%s", member->name);
        }
    }
}

int parts_find(const struct parts *parts, const void *address)
{
    for (int i = 0; i < parts->count; i++)
        if (parts->items[i].address == address)
            return i;
    return NO_PART;
}

void parts_prepare(struct parts *parts, enum object_kind kind, const void *address, int value)
{
    const int part = parts_find(parts, address);
    if (part != NO_PART && kind != OBJECT_MUTEX && kind != OBJECT_MEMORY)
        parts->items[part].initial = value;
}

static void emit_value(struct sink sink, struct actor thread, const struct part *part, int index,
                       int value)
{
    sink.emit(sink.context, &(struct event){ .kind = EVENT_VALUE,
                                             .role = part->role,
                                             .part = index,
                                             .value = value,
                                             .thread = thread,
                                             .atom = thread,
                                             .text = part->name });
}

void parts_declare(struct parts *parts, struct sink sink)
{
    for (int i = 0; i < parts->count; i++) {
        struct part *part = &parts->items[i];
        if (is_counter(part))
            part->initial = part->shown = *(const int *)part->address;
        sink.emit(sink.context, &(struct event){ .kind = EVENT_PART,
                                                 .role = part->role,
                                                 .part = i,
                                                 .value = part->initial,
                                                 .thread = NOBODY,
                                                 .atom = { .element = (int8_t)part->element },
                                                 .text = part->name });
        emit_value(sink, NOBODY, part, i, part->role == PART_BARRIER ? 0 : part->initial);
    }
}

void parts_show(const struct parts *parts, const void *address, int value, struct actor thread,
                struct sink sink)
{
    const int index = parts_find(parts, address);
    if (index != NO_PART)
        emit_value(sink, thread, &parts->items[index], index, value);
}

void parts_report(struct parts *parts, struct actor thread, struct sink sink)
{
    for (int i = 0; i < parts->count; i++) {
        struct part *part = &parts->items[i];
        if (is_counter(part) && part->shown != *(const int *)part->address) {
            part->shown = *(const int *)part->address;
            emit_value(sink, thread, part, i, part->shown);
        }
    }
}

/* "&next->turn" is "turn". */
static const char *last_word(const char *expression)
{
    const char *word = expression;
    for (const char *at = expression; at && *at; at++)
        if (strchr("&>.", *at))
            word = at + 1;
    return word;
}

struct event parts_event(const struct parts *parts, enum event_kind kind, struct actor thread,
                         const struct call *call)
{
    struct event event = {
        .kind = kind,
        .op = call->op,
        .part = parts_find(parts, call->object),
        .line = call->line,
        .thread = thread,
        .atom = thread,
    };
    if (event.part == NO_PART) {
        event.text = last_word(call->name);
    } else {
        event.role = parts->items[event.part].role;
        event.text = parts->items[event.part].name;
    }
    return event;
}
