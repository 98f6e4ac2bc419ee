#include "program/api/parts.h"

#include <stdio.h>
#include <string.h>

static bool is_counter(const struct part *part)
{
    return part->role >= PART_TICKETS;
}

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
        part->initial =
            is_counter(part) || part->role == PART_CONDITION ? 0 : inspect(context, part);
    }
}

const char *parts_name(struct parts *parts, const void *address)
{
    parts->spelled = parts->program->name_of(parts->water, address);
    return parts->spelled.text;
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
            part->initial = part->shown = counter_value(part);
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
        if (is_counter(part) && part->shown != counter_value(part)) {
            part->shown = counter_value(part);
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

struct event parts_event(struct parts *parts, enum event_kind kind, struct actor thread,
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
    if (event.part != NO_PART) {
        event.role = parts->items[event.part].role;
        event.text = parts->items[event.part].name;
    } else if (call->name) {
        event.text = last_word(call->name);
    } else if (parts->program && parts->program->name_of &&
               (op_uses_primitive(call->op) || op_uses_memory(call->op))) {
        event.text = parts_name(parts, call->object);
    }
    return event;
}

struct event parts_foreign_unlock(struct actor thread, int line)
{
    return (struct event){
        .kind = EVENT_WARNING,
        .part = NO_PART,
        .line = line,
        .thread = thread,
        .atom = thread,
        .text = "a mutex is unlocked by a thread that does not hold it; "
                "glibc allows that, POSIX does not",
    };
}
