/* What the interpreter must know of a function's code before it runs it. */
#include <stdlib.h>

#include "base/memory.h"
#include "program/languages/form.h"

static bool jumps(enum operation operation)
{
    return operation == DO_JUMP || operation == DO_IF || operation == DO_UNLESS;
}

static bool falls_through(enum operation operation)
{
    return operation != DO_JUMP && operation != DO_RETURN && operation != DO_THROW;
}

static bool resolve(const struct function *function, size_t *label)
{
    if (*label >= function->labels.count || !function->labels.items[*label])
        return false;
    *label = function->labels.items[*label] - 1;
    return true;
}

static bool resolve_labels(struct function *function)
{
    for (size_t i = 0; i < function->handlers.count; i++) {
        struct handler *handler = &function->handlers.items[i];
        if (!resolve(function, &handler->from) || !resolve(function, &handler->to) ||
            !resolve(function, &handler->target))
            return false;
    }
    for (size_t i = 0; i < function->code.count; i++) {
        struct instruction *instruction = &function->code.items[i];
        size_t label = (size_t)instruction->number;
        if (!jumps(instruction->operation))
            continue;
        if (!resolve(function, &label))
            return false;
        instruction->number = (int64_t)label;
    }
    return true;
}

/* `depths` holds, for each instruction reached, the depth of the stack before it plus one. */
static bool follow(struct function *function, int *depths, size_t at, int depth)
{
    for (; at < function->code.count && !depths[at]; at++) {
        const struct instruction *instruction = &function->code.items[at];
        const enum operation operation = instruction->operation;
        const bool local = operation == DO_LOAD || operation == DO_STORE || operation == DO_UNSET;
        const bool reaches = operation == DO_PICK || operation == DO_ROLL;
        depths[at] = depth + 1;
        if (depth < (reaches ? instruction->count + 1 : instruction->pops) ||
            (local && (size_t)instruction->number >= function->locals))
            return false;
        const int after = depth + instruction->pushes - instruction->pops;
        const size_t slots = function->locals + (size_t)(after > depth ? after : depth);
        if (slots > function->slots)
            function->slots = slots;
        depth = after;
        if (jumps(operation) && !follow(function, depths, (size_t)instruction->number, depth))
            return false;
        if (!falls_through(operation))
            return true;
    }
    return at < function->code.count && depths[at] == depth + 1;
}

static uint64_t live_at(const struct function *function, size_t at)
{
    return at < function->code.count ? function->code.items[at].live : 0;
}

static uint64_t live_before(const struct function *function, size_t at)
{
    const struct instruction *instruction = &function->code.items[at];
    const enum operation operation = instruction->operation;
    const uint64_t local = (uint64_t)instruction->number < 64 ? 1ULL << instruction->number : 0;
    uint64_t live = falls_through(operation) ? live_at(function, at + 1) : 0;
    if (jumps(operation))
        live |= live_at(function, (size_t)instruction->number);
    if (operation == DO_STORE)
        live &= ~local;
    if (operation == DO_LOAD || operation == DO_UNSET)
        live |= local;
    for (size_t i = 0; i < function->handlers.count; i++) {
        const struct handler *handler = &function->handlers.items[i];
        if (handler->from <= at && at < handler->to)
            live |= live_at(function, handler->target);
    }
    return live;
}

bool function_analyse(struct function *function)
{
    int *depths = memory_new(function->code.count + 1, sizeof *depths);
    bool sound = function->parameters.count <= function->locals && resolve_labels(function) &&
                 follow(function, depths, 0, 0);
    for (size_t i = 0; sound && i < function->handlers.count; i++)
        sound = follow(function, depths, function->handlers.items[i].target, 1);
    free(depths);
    for (bool changed = sound; changed;) {
        changed = false;
        for (size_t at = function->code.count; at-- > 0;) {
            const uint64_t live = live_before(function, at);
            changed |= live != function->code.items[at].live;
            function->code.items[at].live = live;
        }
    }
    return sound;
}
