#include "program/loader/locals.h"

#include <dwarf.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/guards.h"
#include "program/libc/frames.h"
#include "program/libc/heap.h"

enum { LARGEST_FRAME = 1 << 20 };

/* Called for each local and parameter of a frame, until it returns true. */
typedef bool local_visitor(void *context, Dwarf_Die *local, const char *address);

static bool only_operation(Dwarf_Die *die, unsigned name, Dwarf_Op *operation)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    if (dwarf_getlocation(dwarf_attr(die, name, &attribute), &operations, &count) || count != 1)
        return false;
    *operation = *operations;
    return true;
}

static bool visit_scope(Dwarf_Die *scope, const char *base, local_visitor *visit, void *context)
{
    Dwarf_Die die;
    Dwarf_Op location;
    FOR_EACH_CHILD (die, scope) {
        if (dwarf_tag(&die) == DW_TAG_lexical_block && visit_scope(&die, base, visit, context))
            return true;
        if (dwarf_diename(&die) && only_operation(&die, DW_AT_location, &location) &&
            location.atom == DW_OP_fbreg && visit(context, &die, base + (ptrdiff_t)location.number))
            return true;
    }
    return false;
}

/* clang counts offsets from the frame pointer. gcc counts them from the caller's stack pointer,
 * which on x86-64 is two words above that. */
static bool visit_frame(const struct solution *solution, const struct origin *frame,
                        local_visitor *visit, void *context)
{
    Dwarf_Die function;
    Dwarf_Op base;
    return debug_info_function(&solution->debug,
                               solution->image.code.start + (uintptr_t)frame->value, &function) &&
           only_operation(&function, DW_AT_frame_base, &base) &&
           visit_scope(&function,
                       frame->address +
                           (base.atom == DW_OP_call_frame_cfa ? 2 * sizeof(void *) : 0),
                       visit, context);
}

struct listing {
    struct local_variable *locals;
    size_t count, capacity;
    struct span code;
    const char *frame;
    const char *last_name; /* in this function; else NULL */
};

/* flow/guards.c declares a gap just before its variable, and a mark just after. The
 * padding after a variable is part of its gap. */
static void relate(struct local_variable *before, const char *before_name,
                   const struct local_variable *local, const char *name)
{
    enum { MOST_PADDING = 15 };
    if (text_starts_with(name, GUARD_MARK) && strcmp(name + strlen(GUARD_MARK), before_name) == 0)
        before->mark = local->offset;
    const size_t padding = (size_t)(before->offset - local->offset) - local->size;
    if (padding <= MOST_PADDING && text_starts_with(before_name, GUARD_GAP)) {
        before->offset -= (ptrdiff_t)padding;
        before->size += padding;
    }
}

static bool list_local(void *context, Dwarf_Die *local, const char *address)
{
    struct listing *listing = context;
    Dwarf_Die type;
    Dwarf_Word size = 0;
    if (!debug_info_type(local, &type) || dwarf_aggregate_size(&type, &size) != 0)
        return false;
    listing->locals = memory_reserve(listing->locals, &listing->capacity, listing->count + 2,
                                     sizeof *listing->locals);
    const int tag = debug_info_bare_type(local, &type);
    const bool composite = tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
                           tag == DW_TAG_class_type || size > sizeof(void *);
    const char *name = dwarf_diename(local);
    const bool added = text_starts_with(name, GUARD_PREFIX);
    struct local_variable *listed = &listing->locals[listing->count++];
    *listed = (struct local_variable){ listing->code, address - listing->frame, size,
                                       .composite = composite && !added, .gap = added };
    if (listing->last_name)
        relate(listed - 1, listing->last_name, listed, name);
    listing->last_name = name;
    return false;
}

struct local_variable *locals_list(const struct solution *solution)
{
    struct listing listing = { memory_new(1, sizeof *listing.locals), .capacity = 1 };
    const struct span code = solution->image.code;
    /* Any address serves as the frame, since only distances from it are kept. */
    listing.frame = (const char *)&listing;
    for (size_t i = 0; i < solution->debug.functions.count; i++) {
        const struct span span = solution->debug.functions.items[i].span;
        if (solution->library && solution->library[span.start - code.start])
            continue;
        listing.code = (struct span){ span.start - code.start, span.end - code.start };
        listing.last_name = NULL;
        visit_frame(solution,
                    &(struct origin){ .address = listing.frame, .value = (int)listing.code.start },
                    list_local, &listing);
    }
    return listing.locals;
}

struct lookup {
    const char *wanted;
    struct variable_name name;
};

static bool name_local(void *context, Dwarf_Die *local, const char *address)
{
    struct lookup *lookup = context;
    if (text_starts_with(dwarf_diename(local), GUARD_PREFIX))
        return false;
    lookup->name = variables_name_in(local, address, lookup->wanted);
    return lookup->name.text[0] != '\0';
}

/* The latest frame or block that holds the address, or NULL. A frame's gives `name` too. A frame
 * entered since the thread came to its call is not the one that it meant. */
static struct origin *origin_of(const struct solution *solution, const struct name_query *query,
                                struct variable_name *name)
{
    const uint64_t reached = map_get(&query->origins->reached, query->thread.slot);
    struct origin *latest = NULL;
    for (size_t i = 0; i < query->origins->addresses.count; i++) {
        struct origin *origin = &query->origins->items[i];
        struct lookup lookup = { query->address, { "" } };
        const uintptr_t offset = (uintptr_t)query->address - (uintptr_t)origin->address;
        if ((latest && origin->serial < latest->serial) ||
            (origin->kind == OBJECT_FRAME && origin->serial > reached))
            continue;
        if (origin->kind == OBJECT_MEMORY
                ? offset < (uintptr_t)origin->value
                : -offset < LARGEST_FRAME && visit_frame(solution, origin, name_local, &lookup)) {
            latest = origin;
            *name = lookup.name;
        }
    }
    return latest;
}

/* The acting thread's frame that holds the address, or NULL. While a frame is live, every call
 * made since lies below it, so it is the latest one above its own locals. */
static struct origin *own_frame(const struct name_query *query)
{
    struct origin *latest = NULL;
    for (size_t i = 0; i < query->origins->addresses.count; i++) {
        struct origin *frame = &query->origins->items[i];
        if (frame->kind == OBJECT_FRAME && actor_same(frame->owner, query->thread) &&
            (uintptr_t)frame->address - (uintptr_t)query->address < LARGEST_FRAME &&
            (!latest || frame->serial > latest->serial))
            latest = frame;
    }
    return latest;
}

/* A parameter that is passed on the stack lies in the caller's frame. Else it is a temporary, such
 * as a compound literal. */
static struct variable_name name_argument(const struct solution *solution,
                                          const struct name_query *query,
                                          const struct origin *caller)
{
    struct variable_name name = { "a temporary" };
    uint64_t latest = caller->serial;
    for (size_t i = 0; i < query->origins->addresses.count; i++) {
        const struct origin *frame = &query->origins->items[i];
        struct lookup lookup = { query->address, { "" } };
        if (frame->kind == OBJECT_FRAME && actor_same(frame->owner, query->thread) &&
            frame->serial > latest && visit_frame(solution, frame, name_local, &lookup)) {
            latest = frame->serial;
            name = lookup.name;
        }
    }
    return name;
}

UNSANITIZED static bool note_pointer(void *context, Dwarf_Die *local, const char *address)
{
    struct origin *block = context;
    Dwarf_Die type, target;
    if (debug_info_bare_type(local, &type) != DW_TAG_pointer_type ||
        !debug_info_bare_type(&type, &target) || *(const char *const *)address != block->address)
        return false;
    block->pointer = dwarf_dieoffset(local);
    return true;
}

/* A block keeps the first name that it gets. Only the acting thread's frames are read, since
 * another's stack may be gone. */
static struct variable_name name_block(const struct solution *solution,
                                       const struct name_query *query, struct origin *block)
{
    for (size_t i = 0; !block->pointer && i < query->origins->addresses.count; i++) {
        const struct origin *frame = &query->origins->items[i];
        if (frame->kind == OBJECT_FRAME && frame->owner.number &&
            actor_same(frame->owner, query->thread))
            visit_frame(solution, frame, note_pointer, block);
    }
    Dwarf_Die pointer;
    if (!block->pointer || !dwarf_offdie(solution->debug.dwarf, block->pointer, &pointer))
        return (struct variable_name){ "" };
    return variables_name_through(&pointer, block->address, (size_t)block->value, query->address);
}

struct variable_name locals_name(const struct solution *solution, const struct name_query *query,
                                 struct variable_name global)
{
    if (frames_is_dangling(query->address))
        return (struct variable_name){ "a local of a function that has returned" };
    struct variable_name name = { "" };
    struct origin *origin = own_frame(query);
    struct lookup own = { query->address, { "" } };
    if (origin && visit_frame(solution, origin, name_local, &own))
        name = own.name;
    else if (origin)
        name = name_argument(solution, query, origin);
    else
        origin = origin_of(solution, query, &name);
    if (!origin)
        return global.text[0] ? global : (struct variable_name){ "a local or heap variable" };
    /* A path from a global, such as "head->next", means another block a few steps later. */
    const bool allocated_here = origin->owner.number && actor_same(origin->owner, query->thread);
    if (origin->kind == OBJECT_MEMORY && (allocated_here || origin->pointer || !global.text[0]))
        name = name_block(solution, query, origin);
    if (!name.text[0] && global.text[0])
        return global;
    if (!name.text[0])
        name = (struct variable_name){ "heap memory" };
    if (origin->owner.number)
        text_append(name.text, sizeof name.text, " of %s",
                    actor_name(query->molecule, origin->owner).text);
    return name;
}
