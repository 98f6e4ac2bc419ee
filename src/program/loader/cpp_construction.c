#include "program/loader/cpp_construction.h"

/* Whether the bracket holds more than an object that is made in some other place. */
static bool holds_arguments(const struct cpp_class *class, int bracket)
{
    const int end = class->names.words[bracket].partner;
    return at_is(class, bracket, "( {") && end > bracket + 1 &&
           !spans(class, bracket, end, class->lists[TYPES]);
}

static bool is_initialized(const struct cpp_class *class, int variable)
{
    int at = variable + 1;
    while (at_is(class, at, "["))
        at = word_after(&class->names, at);
    if (!at_is(class, at, "="))
        return holds_arguments(class, at);
    int end = at;
    while (end < class->names.end && !at_is(class, end, "; , )"))
        end = word_after(&class->names, end);
    return at_is(class, at + 1, "{") ? holds_arguments(class, at + 1)
                                     : !spans(class, at, end, class->lists[TYPES]);
}

/* At a mention of the class: whether an object of it is made with arguments. */
static bool constructs(const struct cpp_class *class, int type, const struct cpp_item *item)
{
    if (holds_arguments(class, type + 1) ||
        (at_is(class, type - 2, "make_unique make_shared make_optional") &&
         holds_arguments(class, type + 2)))
        return true;
    if (at_is(class, type + 1, "["))
        return holds_arguments(class, word_after(&class->names, type + 1));
    int variable = cpp_class_variable(class, type);
    if (!variable || spans(class, type, variable, "* &") ||
        at_is(class, type - 2, "unique_ptr shared_ptr weak_ptr") ||
        (item->kind == ITEM_FUNCTION && class->names.words[variable].use == NAME_DECLARED))
        return false;
    const bool is_parameter = at_is(class, word_enclosing(&class->names, variable), "(");
    for (int at = variable; at < item->end && !is_parameter && !at_is(class, at, ";");
         at = word_after(&class->names, at))
        if ((at == variable || at_is(class, at - 1, ",")) && is_initialized(class, at))
            return true;
    /* As a member, in a constructor's list. */
    for (int at = item->start; at < item->end && item->kind == ITEM_CLASS; at++)
        if (is_same(class->names.words[at].token, class->names.words[variable].token) &&
            at_is(class, at - 1, ": ,") && holds_arguments(class, at + 1))
            return true;
    return false;
}

static bool derives(const struct cpp_class *class, int type, const struct cpp_item *item)
{
    return item->kind == ITEM_CLASS && type > item->owner && !spans(class, item->start, type, "{");
}

int cpp_construction_find(const struct cpp_class *class)
{
    for (int i = 0; i < class->names.item_count; i++) {
        const struct cpp_item *item = &class->names.items[i];
        for (int at = item->start; at < item->end && !class->marks[i].is_own; at++) {
            const bool is_result = item->kind == ITEM_FUNCTION && at_is(class, at + 1, "{");
            if (is_in(class, at, TYPES) && !(is_result && !word_enclosing(&class->names, at)) &&
                (derives(class, at, item) || constructs(class, at, item)))
                return at;
            if (is_in(class, at, OBJECTS) && at_is(class, at + 2, "emplace emplace_back") &&
                holds_arguments(class, at + 3))
                return at;
        }
    }
    return 0;
}
