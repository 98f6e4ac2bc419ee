/* The natives on types, vectors and calls. */
#include "program/languages/natives.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static void refuse_opaque(const struct interpreter *self, struct value value)
{
    if (value.kind == VALUE_OPAQUE)
        refuse(self, "depends on a time, a random number, a thread's id or a formatted text");
}

bool value_is_true(const struct interpreter *self, struct value value)
{
    refuse_opaque(self, value);
    if (value.kind == VALUE_REAL)
        return value.real != 0;
    if (value.kind == VALUE_TEXT)
        return *text_numbered(value.index);
    return value.kind > VALUE_INT || value.integer;
}

int64_t value_integer(const struct interpreter *self, struct value value)
{
    refuse_opaque(self, value);
    if (value.kind != VALUE_INT && value.kind != VALUE_BOOL)
        refuse(self, "uses a %s as a whole number", value_type_name(value));
    return value.integer;
}

struct object *value_object(const struct interpreter *self, struct value value,
                            enum object_shape shape)
{
    refuse_opaque(self, value);
    if (!value_has_shape(value, shape))
        refuse(self, "passes a %s to the library", value_type_name(value));
    return value.object;
}

static void instance_of(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    if (arguments[1].kind != VALUE_CLASS)
        refuse(self, "uses a %s as a class", value_type_name(arguments[1]));
    finish(self,
           value_of(VALUE_BOOL, value_has_shape(arguments[0], SHAPE_INSTANCE) &&
                                    form_is_subclass(interpreted.form, arguments[0].object->type,
                                                     arguments[1].index)));
}

static void class_of_value(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    finish(self, value_indexed(VALUE_CLASS, value_object(self, *arguments, SHAPE_INSTANCE)->type));
}

static void kind(struct interpreter *self, const struct value *arguments, int of_class)
{
    const bool instance = !of_class && value_has_shape(*arguments, SHAPE_INSTANCE);
    finish(self, value_of_text(instance ? "instance" : value_type_name(*arguments)));
}

static void has(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    finish(self, value_of(VALUE_BOOL,
                          value_has_shape(arguments[0], SHAPE_INSTANCE) &&
                              form_member(class_of(arguments[0].object), arguments[1].index)));
}

static void to_text(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, arguments->integer);
    if (arguments->kind == VALUE_INT)
        finish(self, value_of_text(digits));
    else
        finish(self, arguments->kind == VALUE_TEXT ? *arguments : value_of(VALUE_OPAQUE, 0));
}

static void vector(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    finish(self,
           value_of_object(vector_new(arguments, (size_t)instruction_of(self->frame)->count)));
}

static void length(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    const char *text = arguments->kind == VALUE_TEXT ? text_numbered(arguments->index) : NULL;
    const size_t count = text ? text_characters(text, strlen(text))
                              : value_object(self, *arguments, SHAPE_VECTOR)->count;
    finish(self, value_of(VALUE_INT, (int64_t)count));
}

static void character(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    char bytes[8] = "";
    size_t used = 0;
    int64_t index = -1;
    for (const char *at = text_numbered(arguments[0].index); *at; at++) {
        index += !text_is_continuation(*at);
        if (index == arguments[1].integer && used + 1 < sizeof bytes)
            bytes[used++] = *at;
    }
    finish(self, value_of_text(bytes));
}

enum item_use { ITEM_AT, ITEM_PUT, ITEM_INSERT, ITEM_REMOVE };

/* A library checks its indices, and throws its own exception. */
static void item(struct interpreter *self, const struct value *arguments, int use)
{
    struct object *items = value_object(self, arguments[0], SHAPE_VECTOR);
    const size_t index = (size_t)value_integer(self, arguments[1]);
    if (index >= (size_t)items->count + (use == ITEM_INSERT))
        refuse(self, "goes past the end of a container");
    struct value result = value_of(VALUE_NONE, 0);
    if (use == ITEM_AT)
        result = vector_items(items)[index];
    else if (use == ITEM_PUT)
        object_store(items, &vector_items(items)[index], arguments[2]);
    else if (use == ITEM_INSERT)
        vector_insert(items, index, arguments[2]);
    else
        result = vector_remove(items, index);
    finish(self, result);
}

static void apply(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    struct object *items = value_object(self, arguments[1], SHAPE_VECTOR);
    call_value(self, arguments[0],
               (struct arguments_given){ vector_items(items), .count = items->count }, 2);
}

static void resume(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    call_resume(self, value_object(self, *arguments, SHAPE_FRAME));
}

/* A result that is dropped need not be worked out, and then tells no states apart. */
static void result_used(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)arguments, (void)unused;
    const struct object *caller = self->frame->values[FRAME_CALLER].object;
    const struct instruction *next = caller ? instruction_of(caller) + 1 : NULL;
    finish(self, value_of(VALUE_BOOL, next && next->operation != DO_POP));
}

static void refuse_text(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    refuse_opaque(self, *arguments);
    refuse(self, "%s", text_numbered(arguments->index));
}

static const struct native general_natives[] = {
    { "instance_of", 2, instance_of, 0 },
    { "class_of", 1, class_of_value, 0 },
    { "kind", 1, kind, false },
    { "type_name", 1, kind, true },
    { "has", 2, has, 0 },
    { "to_text", 1, to_text, 0 },
    { "vector", ANY_COUNT, vector, 0 },
    { "length", 1, length, 0 },
    { "character", 2, character, 0 },
    { "at", 2, item, ITEM_AT },
    { "put", 3, item, ITEM_PUT },
    { "insert", 3, item, ITEM_INSERT },
    { "remove", 2, item, ITEM_REMOVE },
    { "apply", 2, apply, 0 },
    { "resume", 1, resume, 0 },
    { "result_used", 0, result_used, 0 },
    { "refuse", 1, refuse_text, 0 },
    { 0 },
};

const struct native *native_find(const char *name, int count)
{
    static const struct native *const tables[] = { general_natives, arithmetic_natives,
                                                   concurrency_natives };
    for (size_t i = 0; i < ARRAY_LEN(tables); i++)
        for (const struct native *native = tables[i]; native->name; native++)
            if (strcmp(native->name, name) == 0 &&
                (native->count == count || native->count == ANY_COUNT))
                return native;
    return NULL;
}
