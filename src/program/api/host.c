#include "program/api/host.h"

/* Interception forces this: sem_wait() and its kin take no argument that could carry it. */
static _Thread_local struct host *current;

void host_enter(struct host *host)
{
    current = host;
}

struct host *host_current(void)
{
    return current;
}

int host_call(enum op op, void *object, void *other, intptr_t argument, const char *name, int line)
{
    struct host *host = current;
    host->call = (struct call){ op, line, object, other, name, argument };
    host->frame = __builtin_frame_address(0);
    const int result = host->type->perform(host);
    host->frame = NULL;
    host->atomic = (struct atomic_call){ 0 };
    return result;
}

void host_prepare(enum object_kind kind, void *object, int value)
{
    current->type->prepare(current, kind, object, value);
}

void host_warn(const char *text, int line)
{
    if (current->type->warn)
        current->type->warn(current, text, line);
}

struct arena *host_arena_at(const void *address)
{
    return current->type->arena_at ? current->type->arena_at(current, address) : current->arena;
}

void host_edit_threads(void *from, memory_editor *edit, void *context)
{
    if (current->type->edit_threads)
        current->type->edit_threads(current, from, edit, context);
}

const void *host_frame_below(const void *address)
{
    return current->type->frame_below ? current->type->frame_below(current, address) : NULL;
}

int host_lock_depth(const void *mutex)
{
    return current->type->lock_depth(current, mutex);
}

void host_release(struct atom *atom, int element, int line)
{
    host_call(OP_BOND_BEGIN, atom, NULL, element, NULL, line);
    host_call(OP_BOND_END, NULL, NULL, element, NULL, line);
}
