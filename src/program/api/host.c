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

const void *host_variable(void)
{
    return (const void *)&current;
}

int host_call(enum op op, void *object, void *other, intptr_t argument, const char *name, int line)
{
    struct host *host = current;
    host->call = (struct call){ op, line, object, other, name, argument };
    if (op != OP_READ && op != OP_WRITE)
        host->printing = 0;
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

const struct host *host_of_stack(const void *address)
{
    return current->type->of_stack ? current->type->of_stack(current, address) : NULL;
}

const char *host_name(const void *address)
{
    return current->type->name ? current->type->name(current, address) : NULL;
}

void host_learn(uintptr_t word)
{
    if (current->type->learn)
        current->type->learn(current, word);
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
