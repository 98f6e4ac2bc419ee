#include "program/languages/objects.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/api/fault.h"

/* A vector this short needs no second block, so its state does not depend on who made it grow. */
enum { VECTOR_ROOM = 12, LONGEST_VECTOR = 1 << 20, MOST_ARENAS = 256 };

struct interpreted interpreted;

struct value value_initial(unsigned flags)
{
    if (flags & FLAG_ZERO)
        return value_of(VALUE_INT, 0);
    if (flags & FLAG_FALSE)
        return value_of(VALUE_BOOL, 0);
    return value_of(flags & FLAG_NONE ? VALUE_NONE : VALUE_UNSET, 0);
}

/* An arena is a row of units. Free ones are zero, and the last is in use. */
static struct object *arena_start(struct arena *arena)
{
    return (struct object *)arena->bytes;
}

static struct object *arena_end(struct arena *arena)
{
    return (struct object *)(arena->bytes + arena->used);
}

static struct object *following(struct object *object)
{
    return object + (object->units ? object->units : 1);
}

static struct object *first_fit(struct arena *arena, size_t units)
{
    struct object *gap = arena_start(arena);
    for (struct object *at = gap; at < arena_end(arena) && at < gap + units; at = following(at))
        if (at->units)
            gap = following(at);
    const size_t end = (size_t)((unsigned char *)gap - arena->bytes) + units * sizeof *gap;
    if (end > arena->capacity)
        fault_limit("allocates more memory than a search can keep for one thread");
    if (end > arena->used)
        arena->used = end;
    return memset(gap, 0, units * sizeof *gap);
}

/* A stepped run is not hashed, and its objects last as long as its process. */
struct object *object_new(enum object_shape shape, size_t count, size_t spare)
{
    struct arena *arena = host_current()->arena;
    const size_t units = 1 + count + spare;
    struct object *object = arena ? first_fit(arena, units) : memory_new(units, sizeof *object);
    *object = (struct object){ (uint32_t)count, (uint32_t)units, .shape = (uint8_t)shape };
    return object;
}

struct object *instance_new(int type)
{
    const struct form_class *known = &interpreted.form->classes.items[type];
    struct object *instance = object_new(SHAPE_INSTANCE, known->fields.count, 0);
    instance->type = (uint16_t)type;
    for (size_t i = 0; i < known->fields.count; i++)
        instance->values[i] = value_initial(known->fields.items[i].flags);
    return instance;
}

void object_free(struct object *object)
{
    if (host_current()->arena)
        memset(object, 0, object->units * sizeof *object);
    else
        free(object);
}

static struct object *referent(struct value value)
{
    return value.kind >= VALUE_FUNCTION ? value.object : NULL;
}

static size_t values_in(const struct object *object)
{
    return object->flags & IS_SPILLED ? 1 : object->count;
}

void value_share(struct value value)
{
    struct object *object = referent(value);
    if (!object || (object->flags & IS_SHARED))
        return;
    if (object->shape == SHAPE_FRAME)
        fault_limit("keeps an iterator where other threads can reach it, which is not modelled");
    object->flags |= interpreted.world->together ? IS_SHARED | IS_COUNTED : IS_SHARED;
    interpreted.world->shared_objects += interpreted.world->together;
    for (size_t i = 0; i < values_in(object); i++)
        value_share(object->values[i]);
}

static uint64_t digest_of(uint64_t seed, struct value value)
{
    return map_key(map_key(seed, (uint64_t)value.integer),
                   (uint64_t)value.kind << 32 | (uint32_t)value.index);
}

void object_store(const struct object *owner, struct value *place, struct value value)
{
    if (!owner || (owner->flags & IS_SHARED)) {
        value_share(value);
        if (!host_current()->arena)
            interpreted.writes_digest +=
                digest_of((uintptr_t)place, value) - digest_of((uintptr_t)place, *place);
    }
    *place = value;
}

struct object *vector_new(const struct value *items, size_t count)
{
    struct object *vector =
        object_new(SHAPE_VECTOR, count, count < VECTOR_ROOM ? VECTOR_ROOM - count : 0);
    for (size_t i = 0; i < count; i++)
        vector->values[i] = items[i];
    return vector;
}

static struct object *storage_of(struct object *vector)
{
    return vector->flags & IS_SPILLED ? vector->values[0].object : vector;
}

struct value *vector_items(struct object *vector)
{
    return storage_of(vector)->values;
}

static void spill(struct object *vector)
{
    if (vector->count >= LONGEST_VECTOR)
        fault_limit("allocates more memory than a run can give it");
    struct object *larger = object_new(SHAPE_VECTOR, vector->count, vector->count);
    memcpy(larger->values, vector_items(vector), vector->count * sizeof(struct value));
    memset(vector->values, 0, (vector->units - 1) * sizeof(struct value));
    vector->flags |= IS_SPILLED;
    object_store(vector, vector->values, value_of_object(larger));
}

void vector_insert(struct object *vector, size_t index, struct value value)
{
    if (vector->count + 1 == storage_of(vector)->units)
        spill(vector);
    struct value *items = vector_items(vector);
    for (size_t i = vector->count; i > index; i--)
        object_store(vector, &items[i], items[i - 1]);
    object_store(vector, &items[index], value);
    storage_of(vector)->count = ++vector->count;
}

struct value vector_remove(struct object *vector, size_t index)
{
    struct value *items = vector_items(vector);
    const struct value removed = items[index];
    storage_of(vector)->count = --vector->count;
    for (size_t i = index; i < vector->count; i++)
        object_store(vector, &items[i], items[i + 1]);
    object_store(vector, &items[vector->count], value_of(VALUE_UNSET, 0));
    if ((vector->flags & IS_SPILLED) && vector->count < vector->units) {
        vector->flags &= (uint8_t)~IS_SPILLED;
        memcpy(vector->values, items, vector->count * sizeof *items);
    }
    return removed;
}

/* `kept` are the flags of objects that are neither followed nor erased. */
static void mark(struct object *object, unsigned kept)
{
    if (!object || (object->flags & (IS_MARKED | kept)))
        return;
    object->flags |= IS_MARKED;
    for (size_t i = 0; i < values_in(object); i++)
        mark(referent(object->values[i]), kept);
}

static void mark_roots(struct arena *arena, unsigned kept)
{
    for (struct object *at = arena_start(arena); at < arena_end(arena); at = following(at))
        if (at->flags & IS_ROOT)
            mark(at, kept);
}

static void sweep(struct arena *arena, unsigned kept)
{
    const struct object *last = arena_start(arena);
    for (struct object *at = arena_start(arena), *next; at < arena_end(arena); at = next) {
        next = following(at);
        if (at->flags & (IS_MARKED | kept)) {
            at->flags &= (uint8_t)~IS_MARKED;
            last = next;
        } else if (at->units) {
            interpreted.world->shared_objects -= (at->flags & IS_COUNTED) != 0;
            memset(at, 0, at->units * sizeof *at);
        }
    }
    arena->used = (size_t)((const unsigned char *)last - arena->bytes);
}

struct arenas {
    struct arena *items[MOST_ARENAS];
    size_t count;
};

static bool note_arena(void *context, void *start, size_t size)
{
    (void)size;
    struct arenas *arenas = context;
    struct arena *arena = host_arena_at(start);
    if (arena && start == arena->bytes && arenas->count < MOST_ARENAS)
        arenas->items[arenas->count++] = arena;
    return false;
}

/* False in a crowd, where the host shows no other thread's arena. */
__attribute__((noinline)) static bool collect_everywhere(void)
{
    struct arenas arenas;
    arenas.count = 0;
    host_edit_threads(&arenas, note_arena, &arenas);
    if (arenas.count < 2)
        return false;
    mark(referent(interpreted.world->root), 0);
    for (size_t i = 0; i < interpreted.form->globals.count; i++)
        mark(referent(interpreted.world->globals[i]), 0);
    for (size_t i = 0; i < arenas.count; i++)
        mark_roots(arenas.items[i], 0);
    for (size_t i = 0; i < arenas.count; i++)
        sweep(arenas.items[i], 0);
    return true;
}

/* Most programs share only what set-up made, and then a thread need look at its own arena alone. */
void objects_collect(void)
{
    struct arena *own = host_current()->arena;
    if (!own || (interpreted.world->shared_objects && collect_everywhere()))
        return;
    mark_roots(own, IS_SHARED);
    sweep(own, IS_SHARED);
}

static uint64_t digest_marking(struct object *object)
{
    object->flags |= IS_MARKED;
    uint64_t digest = map_key(object->type, object->count);
    for (size_t i = 0; i < values_in(object); i++) {
        struct value value = object->values[i];
        struct object *inner = referent(value);
        if (inner && !(inner->flags & IS_SHARED))
            value.integer = inner->flags & IS_MARKED ? 0 : (int64_t)digest_marking(inner);
        digest = digest_of(digest, value);
    }
    return digest;
}

static void unmark(struct object *object)
{
    if (!object || !(object->flags & IS_MARKED))
        return;
    object->flags &= (uint8_t)~IS_MARKED;
    for (size_t i = 0; i < values_in(object); i++)
        unmark(referent(object->values[i]));
}

uint64_t objects_digest(struct object *start)
{
    const uint64_t digest = digest_marking(start);
    unmark(start);
    return digest;
}
