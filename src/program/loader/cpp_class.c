#include "program/loader/cpp_class.h"

#include <stdlib.h>

#include "base/memory.h"
#include "program/loader/cpp_outline.h"

static void add(struct cpp_class *class, enum list list, int at)
{
    const struct token token = class->names.words[at].token;
    if (!is_in(class, at, list))
        text_append(class->lists[list], class->list_size, "%s%.*s", *class->lists[list] ? " " : "",
                    (int)token.length, token.text);
}

static void note_class(struct cpp_class *class, struct token name)
{
    const struct cpp_names *names = &class->names;
    for (int i = 0; i < names->item_count; i++) {
        const struct cpp_item item = names->items[i];
        if (class->marks[i].is_own || !item.owner || !is_same(names->words[item.owner].token, name))
            continue;
        class->marks[i].is_own = true;
        for (int at = item.owner + 1;
             item.kind == ITEM_CLASS && !at_is(class, at, "{") && at < item.end; at++)
            note_class(class, names->words[at].token);
        for (int at = item.start; at < item.end; at++)
            if (names->words[at].use == NAME_DECLARED && !is_in(class, at, TYPES))
                add(class, MEMBERS, at);
    }
}

static void note_fields(struct cpp_class *class, struct cpp_item item)
{
    for (int at = item.start; at < item.end && item.kind == ITEM_CLASS; at++)
        if (class->names.words[at].use == NAME_DECLARED && !at_is(class, at + 1, "("))
            add(class, FIELDS, at);
}

static void note_use(struct cpp_class *class, int index)
{
    const struct cpp_names *names = &class->names;
    if (class->marks[index].is_used)
        return;
    class->marks[index].is_used = true;
    for (int at = names->items[index].start; at < names->items[index].end; at++) {
        if (names->words[at].use != NAME_OTHER ||
            (class->marks[index].is_own && is_in(class, at, MEMBERS) &&
             !at_is(class, at - 1, "::")))
            continue;
        for (int i = 0; i < names->item_count; i++) {
            const struct cpp_item item = names->items[i];
            const int declared = cpp_item_declaration(names, item, names->words[at].token);
            if (!declared)
                continue;
            const bool is_variable = declared != item.owner && item.kind != ITEM_FUNCTION;
            const bool is_function = at_is(class, declared + 1, "(") && at_is(class, at + 1, "(");
            if (is_variable && !is_function)
                add(class, GLOBALS, at);
            note_use(class, i);
        }
    }
}

int cpp_class_variable(const struct cpp_class *class, int type)
{
    int at = type + 1;
    while (at_is(class, at, "> * & const"))
        at++;
    return class->names.words[at].use != NAME_NONE ? at : 0;
}

/* Whether the function that is defined at this name returns a value, and at most takes a lock. */
static bool is_getter(const struct cpp_names *names, int name)
{
    const int body = word_after(names, name + 1);
    bool returns = false;
    if (word_is(names, name - 1, "& *") || !word_is(names, body, "{"))
        return false;
    for (int at = body; at < names->words[body].partner; at++) {
        const bool calls = word_is(names, at + 1, "( {") && names->words[at].use != NAME_NONE &&
                           !word_is(names, at, "load size") &&
                           !word_is(names, at - 1, "lock_guard unique_lock scoped_lock") &&
                           !word_is(names, at - 2, "mutex");
        if (calls || word_is(names, at, "=") || word_begins(names, at, "++") ||
            word_begins(names, at, "--"))
            return false;
        returns |= word_is(names, at, "return");
    }
    return returns;
}

static void note_names(struct cpp_class *class)
{
    const struct cpp_names *names = &class->names;
    for (int at = names->first; at < names->end; at++) {
        if (names->words[at].use == NAME_DECLARED && at_is(class, at + 1, "(") &&
            (at_is(class, word_after(names, at + 1), "const") || is_getter(names, at)))
            add(class, READERS, at);
        if (!is_in(class, at, TYPES))
            continue;
        int start = at;
        while (start > names->first && !at_is(class, start - 1, "; { } ("))
            start--;
        if (at_is(class, start, "using") && at_is(class, start + 2, "="))
            add(class, TYPES, start + 1);
        else if (cpp_class_variable(class, at))
            add(class, at_is(class, start, "typedef") ? TYPES : OBJECTS,
                cpp_class_variable(class, at));
        else if (at_is(class, start, "auto"))
            add(class, OBJECTS, start + 1 + at_is(class, start + 1, "* &"));
    }
}

struct cpp_class cpp_class_read(const char *code, const char *type, const char *const *roots)
{
    struct cpp_class class = { .names = cpp_names_of(code),
                               .roots = roots,
                               .list_size = strlen(code) + strlen(type) + 2 };
    class.marks = memory_new((size_t) class.names.item_count + 1, sizeof *class.marks);
    for (int list = 0; list < LISTS; list++)
        class.lists[list] = memory_new(class.list_size, 1);
    const char *name = cpp_outline_last_name(type);
    text_append(class.lists[TYPES], class.list_size, "%s", name);
    class.has_free_set_up = cpp_names_function(&class.names, roots[2]) >= 0;
    note_class(&class, (struct token){ name, strlen(name) });
    note_names(&class);
    for (int i = 0; i < class.names.item_count; i++)
        if (class.marks[i].is_own)
            note_use(&class, i);
        else
            note_fields(&class, class.names.items[i]);
    return class;
}

void cpp_class_free(const struct cpp_class *class)
{
    for (int list = 0; list < LISTS; list++)
        free(class->lists[list]);
    free(class->marks);
    cpp_names_free(&class->names);
}
