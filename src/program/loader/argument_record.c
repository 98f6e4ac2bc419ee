/* The layout of the struct that main() passes to each atom. The argument is a `void *`, so its type
 * is known by its members: it is the one struct that has all those that the file uses on it. */
#include <dwarf.h>
#include <string.h>

#include "base/text.h"
#include "program/loader/whole_program.h"

static bool is_among(Dwarf_Die *member, const char *names)
{
    const char *name = dwarf_diename(member);
    return name && text_has_word(names, name, strlen(name));
}

static bool has_members(Dwarf_Die *type, const struct flow_members *members)
{
    int count = 0;
    Dwarf_Die member;
    FOR_EACH_CHILD (member, type)
        count += is_among(&member, members->used);
    return count == members->count;
}

/* A library call may read a primitive or another struct through its address, which is no use of its
 * value. So only a number, a pointer or an array of them can be a label. */
static bool is_scalars(Dwarf_Die *member)
{
    Dwarf_Die type;
    int tag = debug_info_bare_type(member, &type);
    if (tag == DW_TAG_array_type) {
        Dwarf_Die array = type;
        tag = debug_info_bare_type(&array, &type);
    }
    return tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type || tag == DW_TAG_pointer_type;
}

static bool add_member(struct argument_record *record, Dwarf_Die *member, const char *labels)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset, size;
    Dwarf_Die type;
    if (dwarf_hasattr(member, DW_AT_bit_size) || !debug_info_type(member, &type) ||
        dwarf_formudata(dwarf_attr(member, DW_AT_data_member_location, &attribute), &offset) != 0 ||
        dwarf_aggregate_size(&type, &size) != 0 || !size || offset + size > record->size)
        return false;
    memset(record->steers + offset, !(is_among(member, labels) && is_scalars(member)), size);
    return true;
}

struct argument_record whole_program_record(const struct solution *solution)
{
    const struct flow_members *members = &solution->flow.members;
    const struct argument_record none = { 0 };
    Dwarf_Die unit = solution->debug.unit, child, type;
    int candidates = 0;
    FOR_EACH_CHILD (child, &unit)
        if (members->count && dwarf_tag(&child) == DW_TAG_structure_type &&
            has_members(&child, members) && ++candidates == 1)
            type = child;
    if (candidates != 1)
        return none;
    struct argument_record record = { .size = (size_t)dwarf_bytesize(&type) };
    if (record.size > sizeof record.steers)
        return none;
    FOR_EACH_CHILD (child, &type)
        if (dwarf_tag(&child) == DW_TAG_member && !add_member(&record, &child, members->labels))
            return none;
    return record;
}
