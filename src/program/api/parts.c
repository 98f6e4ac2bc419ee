#include "program/api/parts.h"

#include <stdio.h>
#include <string.h>

/* A user's counter may have any type of this size. */
static int counter_value(const struct part *part)
{
    int value;
    memcpy(&value, part->address, sizeof value);
    return value;
}

void parts_list(struct parts *parts, const struct program *program, const struct water *water,
                const struct molecule *molecule)
{
    parts->count = 0;
    parts->program = program;
    parts->water = water;
    parts->molecule = molecule;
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

void parts_add_variables(struct parts *parts,
                         int (*inspect)(void *context, const struct part *part), void *context)
{
    if (!parts->program->list_variables)
        return;
    parts->program->list_variables(parts->water, parts);
    for (int i = 0; i < parts->count; i++) {
        struct part *part = &parts->items[i];
        if (part->spinlock)
            memcpy(&part->initial, part->address, sizeof part->initial);
        else if (part->rwlock)
            part->initial = 1;
        else
            part->initial = role_is_counter(part->role) || part->role == PART_CONDITION
                                ? 0
                                : inspect(context, part);
    }
}

const char *parts_name(struct parts *parts, const void *address, struct actor thread)
{
    parts->spelled = parts->program->name_of(
        parts->water, &(struct name_query){ address, thread, &parts->origins, parts->molecule });
    return parts->spelled.text;
}

static void emit_part(const struct parts *parts, int index, struct event event, int value,
                      struct sink sink)
{
    event.part = index;
    event.role = parts->items[index].role;
    event.text = parts->items[index].name;
    event.value = value;
    sink.emit(sink.context, &event);
}

void parts_declare(struct parts *parts, struct sink sink)
{
    for (int i = 0; i < parts->count; i++) {
        struct part *part = &parts->items[i];
        const struct actor element = { .element = (int8_t)part->element };
        if (role_is_counter(part->role))
            part->initial = part->shown = counter_value(part);
        emit_part(parts, i, event_of(EVENT_PART, NOBODY, element, 0), part->initial, sink);
        emit_part(parts, i, event_of(EVENT_VALUE, NOBODY, NOBODY, 0),
                  part->role == PART_BARRIER ? 0 : part->initial, sink);
    }
}

void parts_show(const struct parts *parts, const void *address, int value, struct actor thread,
                struct sink sink)
{
    const int index = parts_find(parts, address);
    if (index != NO_PART)
        emit_part(parts, index, event_of(EVENT_VALUE, thread, thread, 0), value, sink);
}

void parts_report(struct parts *parts, struct actor thread, struct sink sink)
{
    for (int i = 0; i < parts->count; i++) {
        struct part *part = &parts->items[i];
        if (role_is_counter(part->role) && part->shown != counter_value(part)) {
            part->shown = counter_value(part);
            emit_part(parts, i, event_of(EVENT_VALUE, thread, thread, 0), part->shown, sink);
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

struct event parts_event(struct parts *parts, enum event_kind kind, struct actor thread,
                         const struct call *call)
{
    struct event event = event_of(kind, thread, thread, call->line);
    event.op = call->op;
    event.frees = call_retires(call) && !call_destroys(call);
    event.more_permits = call_permits(call) - 1;
    if (kind == EVENT_NEXT && parts->origins.serial)
        map_put(&parts->origins.reached, thread.slot, parts->origins.serial);
    event.part = parts_find(parts, call->object);
    if (event.part != NO_PART) {
        event.role = parts->items[event.part].role;
        event.text = parts->items[event.part].name;
    } else if (call->name) {
        event.text = last_word(call->name);
    } else if (parts->program && parts->program->name_of &&
               (op_uses_primitive(call->op) || op_uses_memory(call->op))) {
        event.text = parts_name(parts, call->object, thread);
    }
    return event;
}

struct event parts_foreign_unlock(struct actor thread, int line)
{
    return event_warning(thread, line,
                         "a mutex is unlocked by a thread that does not hold it; "
                         "glibc allows that, POSIX does not");
}

struct event parts_second_mutex(struct actor thread, int line)
{
    return event_warning(thread, line,
                         "a condition variable is waited on with two mutexes at "
                         "once, which POSIX leaves undefined");
}
