#include "program/libc/stack_arrays.h"

#include "program/api/host.h"
#include "program/api/stack_shadow.h"
#include "program/libc/transfer.h"

enum { PAGE = 4096, LARGEST_ALIGNMENT = 64, LARGEST_GROWTH = 1 << 30 };

static size_t room_for(size_t size)
{
    const size_t room = sizeof(struct stack_shadow) + size;
    return (room + LARGEST_ALIGNMENT - 1) / LARGEST_ALIGNMENT * LARGEST_ALIGNMENT;
}

/* An array of variable length needs a shadow, and so do the arguments that will be pushed below
 * it. gcc takes the array's address from the new stack pointer, so those go above the array. clang
 * has worked the address out already, so they go below. */
UNSANITIZED void stack_arrays_plan(char *old, size_t size, bool sets, size_t pushes)
{
    struct stack_move *move = &transfer_state.move;
    const bool shrinks = -size < LARGEST_GROWTH;
    const size_t room = shrinks ? 0 : room_for(size) + room_for(pushes);
    /* Each page in turn, so that an overflow meets the stack's guard page and does not skip it. */
    for (size_t depth = 0; !shrinks && (depth < size || depth < size + room); depth += PAGE)
        (void)*(volatile char *)(old - depth);
    *move = (struct stack_move){ .pointer = old - size - room, .size = shrinks ? 0 : size };
    move->array = sets ? old - size : move->pointer;
    move->room = sets ? move->pointer : old - room;
    /* Once the stack has shrunk, the next call may overwrite these shadows' links. */
    struct host *host = host_current();
    while (host->shadows && (char *)host->shadows < move->pointer)
        host->shadows = stack_shadow_outer(host->shadows);
}

UNSANITIZED static void link_shadow(char *header, const char *start, size_t size)
{
    struct host *host = host_current();
    struct stack_shadow *shadow = (struct stack_shadow *)header;
    shadow->outer = (uint32_t)((char *)host->shadows - header);
    shadow->start = (int32_t)(start - header);
    shadow->size = (uint32_t)size;
    host->shadows = shadow;
}

UNSANITIZED void stack_arrays_link(size_t pushes)
{
    const struct stack_move move = transfer_state.move;
    if (!move.size)
        return;
    unset_fill(move.room, room_for(pushes) + room_for(move.size));
    link_shadow(move.room + room_for(pushes), move.array, move.size);
    unset_renew(move.array, move.size);
    link_shadow(move.room, move.pointer - pushes, pushes);
    unset_clear(move.pointer - pushes, pushes);
}

UNSANITIZED void stack_arrays_trim(const void *array, size_t size)
{
    struct stack_shadow *shadow = size ? stack_shadow_find(host_current()->shadows, array) : NULL;
    if (!shadow)
        return;
    shadow->start += (int32_t)stack_shadow_index(shadow, array);
    shadow->size = (uint32_t)size;
}
