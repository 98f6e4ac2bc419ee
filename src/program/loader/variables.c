#include "program/loader/variables.h"

#include <dwarf.h>
#include <pthread.h>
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
    { "pthread_rwlock_t", PART_LOCK },
    { "pthread_rwlockattr_t", NOT_SHOWN },
    { "pthread_once_t", NOT_SHOWN },
    { "once_flag", NOT_SHOWN },
    { "va_list", NOT_SHOWN },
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
    bool counters; /* which parts this pass lists: primitives go first, as the list may fill */
    const char *wanted;
    struct variable_name found;
    int found_pointers, visits;
};

/* A variable, or a member or an item of one, that a walk has come to. */
struct variable {
    const char *address;
    int pointers;          /* followed to get here */
    const char *separator; /* between this name and a member's */
    struct variable_name name;
    bool internal; /* to a class of the C++ library, and so no part */
};

static void visit(struct walk *walk, Dwarf_Die *type, const struct variable *variable);

static size_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

static bool covers(const struct walk *walk, const char *address, size_t size)
{
    return (uintptr_t)walk->wanted - (uintptr_t)address < size;
}

static void visit_leaf(struct walk *walk, const struct variable *variable, size_t size, int role)
{
    struct variable_name name = variable->name;
    if (!name.text[0])
        strcpy(name.text, "the object");
    text_clean(name.text);
    struct parts *parts = walk->parts;
    if (!parts) {
        if (covers(walk, variable->address, size) && variable->pointers < walk->found_pointers) {
            walk->found = name;
            walk->found_pointers = variable->pointers;
        }
    } else if (role != NOT_SHOWN && !variable->internal &&
               (role == PART_COUNTER) == walk->counters && parts->count < MAX_PARTS &&
               parts_find(parts, variable->address) == NO_PART) {
        struct part *part = &parts->items[parts->count++];
        *part = (struct part){ .address = variable->address,
                               .role = (enum part_role)role,
                               .element = NO_ELEMENT,
                               .spinlock = role == PART_LOCK && size == sizeof(int),
                               .rwlock = role == PART_LOCK && size == sizeof(pthread_rwlock_t) };
        snprintf(part->name, sizeof part->name, "%.*s", (int)sizeof part->name - 1, name.text);
    }
}

/* `lengths` has one for each dimension, and `size` is that of the whole. */
static void visit_array(struct walk *walk, Dwarf_Die *element, const struct variable *variable,
                        const size_t *lengths, size_t dimensions, size_t size)
{
    if (dimensions == 0) {
        visit(walk, element, variable);
        return;
    }
    const size_t stride = lengths[0] ? size / lengths[0] : 0;
    size_t first = 0, end = lengths[0] <= SMALL_ARRAY ? lengths[0] : 0;
    if (stride && covers(walk, variable->address, stride * lengths[0])) {
        first = (size_t)(walk->wanted - variable->address) / stride;
        end = first + 1;
    }
    for (size_t i = first; i < end; i++) {
        struct variable item = { variable->address + i * stride, variable->pointers, ".",
                                 variable->name, variable->internal };
        text_append(item.name.text, sizeof item.name.text, "[%zu]", i);
        visit_array(walk, element, &item, lengths + 1, dimensions - 1, stride);
    }
}

static bool number_of(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}

static void visit_declared_array(struct walk *walk, Dwarf_Die *array,
                                 const struct variable *variable)
{
    size_t lengths[4], dimensions = 0;
    Dwarf_Die range, element;
    FOR_EACH_CHILD (range, array) {
        Dwarf_Word length = 0;
        if (dimensions == ARRAY_LEN(lengths))
            return;
        if (!number_of(&range, DW_AT_count, &length) &&
            number_of(&range, DW_AT_upper_bound, &length))
            length++;
        lengths[dimensions++] = length;
    }
    if (debug_info_type(array, &element))
        visit_array(walk, &element, variable, lengths, dimensions, size_of(array));
}

static void visit_block(struct walk *walk, Dwarf_Die *pointer, struct variable variable,
                        size_t size)
{
    Dwarf_Die target;
    const size_t each = debug_info_type(pointer, &target) ? size_of(&target) : 0;
    const size_t count = each ? size / each : 0;
    if (count == 1)
        visit(walk, &target, &variable);
    else if (count)
        visit_array(walk, &target, &variable, &count, 1, count * each);
}

/* Follows only a pointer to the start of a live heap block: any other memory already has a name,
 * or may not be mapped. */
static void follow_pointer(struct walk *walk, Dwarf_Die *pointer, struct variable variable)
{
    visit_block(walk, pointer, variable, heap_size(variable.address));
}

/* Whether it is a private member of a class of the C++ library, such as the `c` of a queue. */
static bool is_internal(Dwarf_Die *record, const char *member)
{
    const char *type = dwarf_diename(record);
    return text_starts_with(member, "_M_") ||
           (type && strcmp(member, "c") == 0 &&
            text_has_word("queue stack priority_queue", type, strcspn(type, "<")) &&
            strchr(type, '<'));
}

static void visit_members(struct walk *walk, Dwarf_Die *record, const struct variable *variable)
{
    Dwarf_Die member, type;
    bool has_bit_fields = false;
    FOR_EACH_CHILD (member, record) {
        const int tag = dwarf_tag(&member);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            dwarf_hasattr(&member, DW_AT_declaration) || !debug_info_type(&member, &type))
            continue;
        if (dwarf_hasattr(&member, DW_AT_bit_size)) {
            has_bit_fields = true;
            continue;
        }
        Dwarf_Word offset = 0;
        number_of(&member, DW_AT_data_member_location, &offset);
        struct variable inner = *variable;
        inner.address += offset;
        const char *name = dwarf_diename(&member);
        /* A library's own member, such as an atomic_flag's, goes by the name of the whole. */
        const bool internal = name && is_internal(record, name);
        inner.internal |= internal;
        if (name && !internal && strncmp(name, "__", 2) != 0 && strcmp(name, "_Value") != 0) {
            text_append(inner.name.text, sizeof inner.name.text, "%s%s",
                        variable->name.text[0] ? variable->separator : "", name);
            inner.separator = ".";
        }
        visit(walk, &type, &inner);
    }
    /* Bit-fields share bytes, so an address cannot tell which is meant. They have what is left. */
    struct variable rest = { variable->address, variable->pointers, .name = { "the bit-fields" } };
    if (variable->name.text[0])
        text_append(rest.name.text, sizeof rest.name.text, " in %s", variable->name.text);
    if (has_bit_fields)
        visit_leaf(walk, &rest, size_of(record), NOT_SHOWN);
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
             debug_info_type(&type, &type));
    return false;
}

static bool is_counter(Dwarf_Die *type)
{
    Dwarf_Word encoding = DW_ATE_signed;
    number_of(type, DW_AT_encoding, &encoding);
    return size_of(type) == sizeof(int) &&
           (encoding == DW_ATE_signed || encoding == DW_ATE_unsigned);
}

UNSANITIZED static const char *pointer_at(const char *address)
{
    return *(const char *const *)address;
}

static void visit(struct walk *walk, Dwarf_Die *type, const struct variable *variable)
{
    Dwarf_Die bare;
    int role = NOT_SHOWN;
    if (++walk->visits > MAX_VISITS || dwarf_peel_type(type, &bare) != 0)
        return;
    const int tag = dwarf_tag(&bare);
    if (is_library_type(*type, &role)) {
        visit_leaf(walk, variable, size_of(&bare), role);
    } else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
               tag == DW_TAG_union_type) {
        visit_members(walk, &bare, variable);
    } else if (tag == DW_TAG_array_type) {
        visit_declared_array(walk, &bare, variable);
    } else if (tag == DW_TAG_pointer_type) {
        visit_leaf(walk, variable, sizeof(void *), NOT_SHOWN);
        if (variable->pointers < MAX_POINTERS)
            follow_pointer(walk, &bare,
                           (struct variable){ pointer_at(variable->address), variable->pointers + 1,
                                              "->", variable->name, false });
    } else {
        visit_leaf(walk, variable, size_of(&bare), is_counter(&bare) ? PART_COUNTER : NOT_SHOWN);
    }
}

static void visit_globals(struct walk *walk)
{
    const struct debug_entries *globals = &walk->solution->debug.variables;
    for (size_t i = 0; i < globals->count; i++) {
        Dwarf_Die die = globals->items[i].die, type;
        if (!dwarf_diename(&die) || !debug_info_type(&die, &type))
            continue;
        const uintptr_t offset = globals->items[i].span.start - walk->solution->image.whole.start;
        struct variable variable = { .address = walk->base + offset, .separator = "." };
        snprintf(variable.name.text, sizeof variable.name.text, "%s", dwarf_diename(&die));
        visit(walk, &type, &variable);
    }
}

static void visit_all(struct walk *walk, const char *object)
{
    const struct solution *solution = walk->solution;
    Dwarf_Die pointer = solution->entries.object_pointer, type;
    const struct variable variable = { .address = object, .separator = "." };
    const uintptr_t linked =
        (uintptr_t)object - (uintptr_t)walk->base + solution->image.whole.start;
    walk->visits = 0;
    if (solution->entries.typed_object && debug_info_type(&pointer, &type)) {
        if (span_holds(solution->image.globals, linked))
            visit(walk, &type, &variable);
        else
            follow_pointer(walk, &pointer, variable);
    }
    visit_globals(walk);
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
    struct walk walk = {
        .solution = solution, .base = base, .wanted = address, .found_pointers = MAX_POINTERS + 1
    };
    visit_all(&walk, object);
    return walk.found;
}

const char *variables_function(const struct solution *solution, size_t offset)
{
    Dwarf_Die function;
    if ((solution->library && solution->library[offset]) ||
        !debug_info_function(&solution->debug, solution->image.code.start + offset, &function))
        return NULL;
    const char *name = dwarf_diename(&function);
    /* The compiler names a lambda's function _FUN or __invoke. */
    return name && *name != '_' ? name : NULL;
}

/* No pointer is followed from it, so no memory is read. */
static struct variable local_at(Dwarf_Die *local, const char *address, const char *separator)
{
    struct variable variable = { address, MAX_POINTERS, separator, { "" }, false };
    snprintf(variable.name.text, sizeof variable.name.text, "%s", dwarf_diename(local));
    return variable;
}

struct variable_name variables_name_in(Dwarf_Die *local, const char *address, const char *wanted)
{
    struct walk walk = { .wanted = wanted, .found_pointers = MAX_POINTERS + 1 };
    const struct variable variable = local_at(local, address, ".");
    Dwarf_Die type;
    if (debug_info_type(local, &type))
        visit(&walk, &type, &variable);
    return walk.found;
}

struct variable_name variables_name_through(Dwarf_Die *pointer, const char *block, size_t size,
                                            const char *wanted)
{
    struct walk walk = { .wanted = wanted, .found_pointers = MAX_POINTERS + 1 };
    Dwarf_Die type;
    debug_info_bare_type(pointer, &type);
    visit_block(&walk, &type, local_at(pointer, block, "->"), size);
    return walk.found;
}
