/* Reading and writing fields, globals and cells, and which of those accesses are steps. */
#include <string.h>

#include "base/text.h"
#include "program/languages/interpreter.h"

/* A field, a global or a cell. */
struct variable {
    struct object *owner; /* NULL for a global */
    struct value *place;
    struct declaration declaration;
};

const char *value_type_name(struct value value)
{
    static const char *const names[] = {
        [VALUE_UNSET] = "unset",       [VALUE_NONE] = "None",     [VALUE_BOOL] = "bool",
        [VALUE_INT] = "int",           [VALUE_REAL] = "float",    [VALUE_OPAQUE] = "opaque",
        [VALUE_TEXT] = "str",          [VALUE_CLASS] = "type",    [VALUE_RELEASE] = "function",
        [VALUE_FUNCTION] = "function", [VALUE_METHOD] = "method", [VALUE_OBJECT] = "iterator",
    };
    return value_has_shape(value, SHAPE_INSTANCE) ? text_numbered(class_of(value.object)->name)
                                                  : names[value.kind];
}

static void name_object(struct object *object, int name, int levels)
{
    if (object->flags & IS_SHARED)
        return;
    if (object->shape != SHAPE_INSTANCE) {
        object->label = object->label ? object->label : name;
    } else if (levels && (class_of(object)->flags & FLAG_LIBRARY)) {
        for (size_t i = 0; i < object->count; i++)
            if (object->values[i].kind == VALUE_OBJECT)
                name_object(object->values[i].object, name, levels - 1);
    }
}

void value_name(struct value value, int name)
{
    enum { LEVELS = 3 };
    if (value.kind == VALUE_OBJECT)
        name_object(value.object, name, LEVELS);
}

static bool in_library(const struct interpreter *self)
{
    return function_of(self->frame)->flags & FLAG_LIBRARY;
}

static bool announce(struct interpreter *self, struct variable variable, enum op op)
{
    const bool atomic = variable.declaration.flags & FLAG_VOLATILE;
    const struct call access = { .op = op,
                                 .object = variable.place,
                                 .name = text_numbered(variable.declaration.name),
                                 .argument = sizeof *variable.place };
    return (in_library(self) && !atomic) || take_access(self, variable.owner, access, atomic);
}

/* A final variable that was set before others could see it never changes, so no thread can tell
 * when it is read. */
static bool may_read(struct interpreter *self, struct variable variable)
{
    const bool late = variable.owner ? variable.owner->flags & IS_LATE : interpreted.world->late;
    return ((variable.declaration.flags & FLAG_FINAL) && variable.place->kind != VALUE_UNSET &&
            !late) ||
           announce(self, variable, OP_READ);
}

static void write_variable(struct interpreter *self, struct variable variable)
{
    const struct value value = *operands(self, 1);
    if (!announce(self, variable, OP_WRITE))
        return;
    if (self->steps && (variable.declaration.flags & FLAG_FINAL)) {
        if (variable.place->kind != VALUE_UNSET)
            refuse(self, "sets %s a second time", text_numbered(variable.declaration.name));
        if (variable.owner)
            variable.owner->flags |= IS_LATE;
        else
            interpreted.world->late = true;
    }
    if (!in_library(self))
        value_name(value, variable.declaration.name);
    object_store(variable.owner, variable.place, value);
    finish(self, value);
}

static void read_variable(struct interpreter *self, struct variable variable)
{
    if (!may_read(self, variable))
        return;
    if (variable.place->kind == VALUE_UNSET)
        throw_error(self, "unset", "name '%s' is not defined",
                    text_numbered(variable.declaration.name));
    else
        finish(self, *variable.place);
}

static struct variable global_at(int global)
{
    return (struct variable){ NULL, &interpreted.world->globals[global],
                              interpreted.form->globals.items[global] };
}

static struct variable field_at(struct object *instance, int field)
{
    return (struct variable){ instance, &instance->values[field],
                              class_of(instance)->fields.items[field] };
}

void global_get(struct interpreter *self, int global)
{
    read_variable(self, global_at(global));
}

void global_set(struct interpreter *self, int global)
{
    write_variable(self, global_at(global));
}

void cell_get(struct interpreter *self, int name)
{
    struct object *cell = operands(self, 1)->object;
    read_variable(self, (struct variable){ cell, cell->values, { name, 0 } });
}

void cell_set(struct interpreter *self, int name)
{
    struct object *cell = operands(self, 2)->object;
    write_variable(self, (struct variable){ cell, cell->values, { name, 0 } });
}

static void throw_missing(struct interpreter *self, struct value owner, int name)
{
    throw_error(self, "attribute", "'%s' object has no attribute '%s'", value_type_name(owner),
                text_numbered(name));
}

/* NULL unless it is a class or an instance. */
static const struct form_class *type_of(struct value owner)
{
    if (owner.kind == VALUE_CLASS)
        return &interpreted.form->classes.items[owner.index];
    return value_has_shape(owner, SHAPE_INSTANCE) ? class_of(owner.object) : NULL;
}

const struct class_member *member_find(struct interpreter *self, struct value owner, int name)
{
    const struct form_class *type = type_of(owner);
    const struct class_member *member = type ? form_member(type, name) : NULL;
    if (member ? member->field == ABSENT && member->global == ABSENT && member->function == ABSENT
               : !type && owner.kind != VALUE_NONE)
        refuse(self, "uses %s.%s", value_type_name(owner), text_numbered(name));
    if (!member)
        throw_missing(self, owner, name);
    return member;
}

static void get_method(struct interpreter *self, struct value owner,
                       const struct class_member *member)
{
    const struct value bound = { .object = owner.object, VALUE_METHOD, member->function };
    if (owner.kind == VALUE_CLASS || (member->flags & FLAG_STATIC))
        finish(self, value_indexed(VALUE_FUNCTION, member->function));
    else if (member->flags & FLAG_GETTER)
        call_value(self, bound, (struct arguments_given){ 0 }, 1);
    else
        finish(self, bound);
}

/* Of an opaque thread. */
static bool is_printed(const char *attribute)
{
    return text_has_word("name ident", attribute, strlen(attribute));
}

void member_get(struct interpreter *self, int name)
{
    struct value *owner = operands(self, 1);
    if (owner->kind == VALUE_OPAQUE && !in_library(self) && is_printed(text_numbered(name))) {
        finish(self, *owner);
        return;
    }
    const struct class_member *member = member_find(self, *owner, name);
    if (!member)
        return;
    if (member->field != ABSENT && owner->kind == VALUE_OBJECT) {
        const struct variable field = field_at(owner->object, member->field);
        if (!may_read(self, field))
            return;
        if (field.place->kind != VALUE_UNSET) {
            finish(self, *field.place);
            return;
        }
        if (member->global != ABSENT) {
            /* To read the class's variable is a step of its own, so start again on the class. */
            *owner = value_indexed(VALUE_CLASS, owner->object->type);
            self->steps = 0;
            return;
        }
    }
    if (member->global != ABSENT)
        global_get(self, member->global);
    else if (member->function != ABSENT)
        get_method(self, *owner, member);
    else
        throw_missing(self, *owner, name);
}

/* A subclass would get a variable of its own, for which it has no place. */
static bool is_inherited(const struct form_class *type, const struct class_member *member)
{
    for (size_t i = 0; i < type->supertypes.count; i++) {
        const struct class_member *above =
            form_member(&interpreted.form->classes.items[type->supertypes.items[i]], member->name);
        if (above && above->global == member->global)
            return true;
    }
    return false;
}

void member_set(struct interpreter *self, int name)
{
    const struct value owner = *operands(self, 2);
    const struct form_class *type = type_of(owner);
    const struct class_member *member = type ? form_member(type, name) : NULL;
    if (owner.kind == VALUE_NONE)
        throw_missing(self, owner, name);
    else if (member && owner.kind == VALUE_OBJECT && member->field != ABSENT &&
             !(member->flags & FLAG_GETTER))
        write_variable(self, field_at(owner.object, member->field));
    else if (member && owner.kind == VALUE_CLASS && member->global != ABSENT &&
             !is_inherited(type, member))
        global_set(self, member->global);
    else
        refuse(self, "sets %s.%s", type ? text_numbered(type->name) : value_type_name(owner),
               text_numbered(name));
}
