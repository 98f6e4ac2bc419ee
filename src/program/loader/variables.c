#include "program/loader/variables.h"

#include <dwarf.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/heap.h"

enum { MAX_POINTERS = 3, SMALL_ARRAY = 8, MAX_VISITS = 20000, NOT_SHOWN = -1 };

static const struct {
    const char *name;
    int role;
} library_types[] = {
    { "sem_t", PART_SEMAPHORE },
    { "pthread_mutex_t", PART_LOCK },
    { "mtx_t", PART_LOCK },
    { "pthread_spinlock_t", PART_LOCK },
    { "pthread_cond_t", PART_CONDITION },
    { "cnd_t", PART_CONDITION },
    { "pthread_barrier_t", PART_BARRIER },
    { "pthread_once_t", NOT_SHOWN },
    { "once_flag", NOT_SHOWN },
    { "pthread_attr_t", NOT_SHOWN },
    { "pthread_mutexattr_t", NOT_SHOWN },
    { "pthread_condattr_t", NOT_SHOWN },
    { "pthread_barrierattr_t", NOT_SHOWN },
};

/* A walk either lists parts or looks for one address. */
struct walk {
    const struct solution *solution;
    const char *base;
    struct parts *parts;
    bool counters; /* which parts this pass lists: primitives have first claim on the room */
    const char *wanted;
    struct variable_name found;
    int found_pointers, visits;
};

struct place {
    const char *address;
    int pointers;      /* followed to get here */
    const char *joint; /* between this name and a member's */
    struct variable_name name;
};

static void visit(struct walk *walk, Dwarf_Die *type, const struct place *place);

static size_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

static void extend(struct variable_name *name, const char *text)
{
    strncat(name->text, text, sizeof name->text - strlen(name->text) - 1);
}

static bool covers(const struct walk *walk, const char *address, size_t size)
{
    return (uintptr_t)walk->wanted - (uintptr_t)address < size;
}

static void reach(struct walk *walk, const struct place *place, size_t size, int role)
{
    struct variable_name name = place->name;
    if (!name.text[0])
        extend(&name, "the object");
    text_clean(name.text);
    struct parts *parts = walk->parts;
    if (!parts) {
        if (covers(walk, place->address, size) && place->pointers < walk->found_pointers) {
            walk->found = name;
            walk->found_pointers = place->pointers;
        }
    } else if (role != NOT_SHOWN && (role == PART_COUNTER) == walk->counters &&
               parts->count < MAX_PARTS && parts_find(parts, place->address) == NO_PART) {
        struct part *part = &parts->items[parts->count++];
        *part = (struct part){ .address = place->address,
                               .role = (enum part_role)role,
                               .element = NO_ELEMENT,
                               .initial = role == PART_LOCK };
        snprintf(part->name, sizeof part->name, "%s", name.text);
    }
}

/* `lengths` has one for each dimension, and `size` is that of the whole. */
static void visit_array(struct walk *walk, Dwarf_Die *element, const struct place *place,
                        const size_t *lengths, size_t dimensions, size_t size)
{
    if (dimensions == 0) {
        visit(walk, element, place);
        return;
    }
    const size_t stride = lengths[0] ? size / lengths[0] : 0;
    size_t first = 0, end = lengths[0] <= SMALL_ARRAY ? lengths[0] : 0;
    if (stride && covers(walk, place->address, stride * lengths[0])) {
        first = (size_t)(walk->wanted - place->address) / stride;
        end = first + 1;
    }
    for (size_t i = first; i < end; i++) {
        struct place item = { place->address + i * stride, place->pointers, ".", place->name };
        char index[24];
        snprintf(index, sizeof index, "[%zu]", i);
        extend(&item.name, index);
        visit_array(walk, element, &item, lengths + 1, dimensions - 1, stride);
    }
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}

static void visit_declared_array(struct walk *walk, Dwarf_Die *array, const struct place *place)
{
    size_t lengths[4], dimensions = 0;
    Dwarf_Die range, element;
    for (bool more = debug_first(array, &range); more; more = debug_next(&range)) {
        Dwarf_Word length = 0;
        if (dimensions == ARRAY_LEN(lengths))
            return;
        if (!number_of(&range, DW_AT_count, &length) &&
            number_of(&range, DW_AT_upper_bound, &length))
            length++;
        lengths[dimensions++] = length;
    }
    if (debug_type(array, &element))
        visit_array(walk, &element, place, lengths, dimensions, size_of(array));
}

/* Only to the start of a live block: any other memory has a name already, or may not be there. */
static void follow(struct walk *walk, Dwarf_Die *pointer, struct place place)
{
    Dwarf_Die target;
    const size_t each = debug_type(pointer, &target) ? size_of(&target) : 0;
    const size_t count = each ? heap_size(place.address) / each : 0;
    if (count == 1)
        visit(walk, &target, &place);
    else if (count)
        visit_array(walk, &target, &place, &count, 1, count * each);
}

static void visit_members(struct walk *walk, Dwarf_Die *record, const struct place *place)
{
    Dwarf_Die member, type;
    for (bool more = debug_first(record, &member); more; more = debug_next(&member)) {
        if (dwarf_tag(&member) != DW_TAG_member || !debug_type(&member, &type))
            continue;
        Dwarf_Word offset = 0;
        number_of(&member, DW_AT_data_member_location, &offset);
        struct place inner = *place;
        inner.address += offset;
        const char *name = dwarf_diename(&member);
        /* A library's own member, such as an atomic_flag's, goes by the name of the whole. */
        if (name && strncmp(name, "__", 2) != 0 && strcmp(name, "_Value") != 0) {
            extend(&inner.name, place->name.text[0] ? place->joint : "");
            extend(&inner.name, name);
            inner.joint = ".";
        }
        if (dwarf_hasattr(&member, DW_AT_bit_size))
            reach(walk, &inner, size_of(&type), NOT_SHOWN);
        else
            visit(walk, &type, &inner);
    }
}

static bool is_library_type(Dwarf_Die type, int *role)
{
    do {
        const char *name = dwarf_tag(&type) == DW_TAG_typedef ? dwarf_diename(&type) : NULL;
        for (size_t i = 0; name && i < ARRAY_LEN(library_types); i++)
            if (strcmp(name, library_types[i].name) == 0) {
                *role = library_types[i].role;
                return true;
            }
    } while (dwarf_tag(&type) != DW_TAG_pointer_type && dwarf_tag(&type) != DW_TAG_array_type &&
             debug_type(&type, &type));
    return false;
}

static bool is_counter(Dwarf_Die *type)
{
    Dwarf_Word encoding = DW_ATE_signed;
    number_of(type, DW_AT_encoding, &encoding);
    return size_of(type) == sizeof(int) &&
           (encoding == DW_ATE_signed || encoding == DW_ATE_unsigned);
}

UNCHECKED static const char *pointer_at(const char *address)
{
    return *(const char *const *)address;
}

static void visit(struct walk *walk, Dwarf_Die *type, const struct place *place)
{
    Dwarf_Die bare;
    int role = NOT_SHOWN;
    if (++walk->visits > MAX_VISITS || dwarf_peel_type(type, &bare) != 0)
        return;
    const int tag = dwarf_tag(&bare);
    if (is_library_type(*type, &role)) {
        reach(walk, place, size_of(&bare), role);
    } else if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type) {
        visit_members(walk, &bare, place);
    } else if (tag == DW_TAG_array_type) {
        visit_declared_array(walk, &bare, place);
    } else if (tag == DW_TAG_pointer_type) {
        reach(walk, place, sizeof(void *), NOT_SHOWN);
        if (place->pointers < MAX_POINTERS)
            follow(walk, &bare,
                   (struct place){ pointer_at(place->address), place->pointers + 1, "->",
                                   place->name });
    } else {
        reach(walk, place, size_of(&bare), is_counter(&bare) ? PART_COUNTER : NOT_SHOWN);
    }
}

/* Globals, and the statics inside functions. */
static void visit_scope(struct walk *walk, Dwarf_Die *scope)
{
    const struct image *image = &walk->solution->image;
    Dwarf_Die die, type;
    for (bool more = debug_first(scope, &die); more; more = debug_next(&die)) {
        const int tag = dwarf_tag(&die);
        Dwarf_Attribute attribute;
        Dwarf_Op *location = NULL;
        size_t steps = 0;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            visit_scope(walk, &die);
        if (tag != DW_TAG_variable || !dwarf_diename(&die) || !debug_type(&die, &type) ||
            dwarf_getlocation(dwarf_attr(&die, DW_AT_location, &attribute), &location, &steps) ||
            steps != 1 || location->atom != DW_OP_addr ||
            !span_holds(image->globals, location->number))
            continue;
        struct place place = { .address = walk->base + (location->number - image->whole.start),
                               .joint = "." };
        extend(&place.name, dwarf_diename(&die));
        visit(walk, &type, &place);
    }
}

static void visit_all(struct walk *walk, const char *object)
{
    const struct solution *solution = walk->solution;
    Dwarf_Die pointer = solution->entries.object_pointer, unit = solution->debug.unit, type;
    const struct place place = { .address = object, .joint = "." };
    const uintptr_t linked =
        (uintptr_t)object - (uintptr_t)walk->base + solution->image.whole.start;
    walk->visits = 0;
    if (solution->entries.typed_object && debug_type(&pointer, &type)) {
        if (span_holds(solution->image.globals, linked))
            visit(walk, &type, &place);
        else
            follow(walk, &pointer, place);
    }
    visit_scope(walk, &unit);
}

void variables_list(const struct solution *solution, const char *base, const void *object,
                    struct parts *parts)
{
    struct walk walk = { .solution = solution, .base = base, .parts = parts };
    visit_all(&walk, object);
    walk.counters = true;
    visit_all(&walk, object);
}

struct variable_name variables_name(const struct solution *solution, const char *base,
                                    const void *object, const void *address)
{
    struct walk walk = { .solution = solution,
                         .base = base,
                         .wanted = address,
                         .found = { "a variable on a stack or the heap" },
                         .found_pointers = MAX_POINTERS + 1 };
    visit_all(&walk, object);
    return walk.found;
}
