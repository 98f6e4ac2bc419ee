/* Calls, returns, generators and exceptions. While a function runs, its caller's frame stays at the
 * instruction that called it, with that instruction's operands already popped. */
#include <string.h>

#include "base/text.h"
#include "program/api/fault.h"
#include "program/languages/interpreter.h"

enum { DEEPEST_CALL = 400, FINISHED = -1 };

void frame_clear_dead(struct object *frame)
{
    const uint64_t live = instruction_of(frame)->live;
    const size_t locals = function_of(frame)->locals;
    for (size_t i = 0; i < locals && i < 64; i++)
        if (!(live >> i & 1))
            frame->values[FRAME_LOCALS + i] = value_of(VALUE_UNSET, 0);
}

static void enter(struct interpreter *self, struct object *frame, enum on_return on_return)
{
    struct object *caller = self->frame;
    frame->flags |= IS_ROOT;
    frame->values[FRAME_CALLER] = value_of_object(caller);
    frame->values[FRAME_CALLER].index = (int)on_return;
    if (caller) {
        frame_clear_dead(caller);
        frame->values[FRAME_PLACE].index = caller->values[FRAME_PLACE].index + 1;
    }
    if (frame->values[FRAME_PLACE].index > DEEPEST_CALL)
        refuse(self, "nests more than %d calls", DEEPEST_CALL);
    self->frame = frame;
    self->steps = 0;
}

/* Leave the top frame. A generator's is an object like any other, which a collection erases. */
static void leave(struct interpreter *self, bool for_good)
{
    struct object *frame = self->frame;
    self->frame = frame->values[FRAME_CALLER].object;
    self->steps = 0;
    if (!(function_of(frame)->flags & FLAG_GENERATOR)) {
        object_free(frame);
        return;
    }
    frame->flags &= (uint8_t)~IS_ROOT;
    frame->values[FRAME_CALLER] = value_of(VALUE_UNSET, 0);
    if (for_good) {
        drop(frame, frame->count - FRAME_LOCALS);
        frame->values[FRAME_PLACE].integer = FINISHED;
    } else {
        frame->values[FRAME_PLACE].integer++;
        frame_clear_dead(frame);
    }
}

static void deliver(struct interpreter *self, struct value result, enum on_return on_return)
{
    self->steps = 0;
    if (!self->frame) {
        self->result = result;
        return;
    }
    if (on_return != RETURN_DISCARDS)
        push(self->frame, result);
    self->frame->values[FRAME_PLACE].integer += on_return != RETURN_RETRIES;
}

void call_return(struct interpreter *self, bool yields)
{
    const bool exhausted = !yields && (function_of(self->frame)->flags & FLAG_GENERATOR);
    const struct value result = exhausted ? value_of(VALUE_UNSET, 0) : *operands(self, 1);
    const enum on_return on_return = (enum on_return)self->frame->values[FRAME_CALLER].index;
    drop(self->frame, 1);
    leave(self, !yields);
    deliver(self, result, on_return);
}

void call_resume(struct interpreter *self, struct object *generator)
{
    if (generator->flags & IS_ROOT)
        refuse(self, "resumes a generator that is running");
    if (generator->values[FRAME_PLACE].integer == FINISHED) {
        finish(self, value_of(VALUE_UNSET, 0));
        return;
    }
    drop(self->frame, 1);
    enter(self, generator, RETURN_PUSHES);
}

static bool bind_by_name(const struct function *function, struct value *locals, int name,
                         struct value value)
{
    for (size_t i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i].name == name && locals[i].kind == VALUE_UNSET) {
            locals[i] = value;
            return true;
        }
    return false;
}

/* Returns what is wrong with the arguments, or NULL; *name is then the parameter concerned. */
static const char *bind(const struct function *function, struct value *locals, size_t next,
                        struct arguments_given given, int *name)
{
    const struct declaration *parameters = function->parameters.items;
    const size_t positional = given.count - given.named;
    size_t used = 0;
    for (; next < function->parameters.count && !(parameters[next].flags & FLAG_KEYWORD); next++) {
        if (parameters[next].flags & FLAG_REST) {
            locals[next] = value_of_object(vector_new(given.values + used, positional - used));
            used = positional;
        } else if (used < positional) {
            locals[next] = given.values[used++];
        }
    }
    if (used < positional)
        return "is given too many arguments";
    for (size_t i = 0; i < given.named; i++)
        if (!bind_by_name(function, locals, *name = given.names[i], given.values[positional + i]))
            return "has no place for the argument ";
    for (size_t i = 0; i < function->parameters.count; i++)
        if (locals[i].kind == VALUE_UNSET && !(parameters[i].flags & FLAG_OPTIONAL)) {
            *name = parameters[i].name;
            return "lacks the argument ";
        }
    return NULL;
}

/* NULL, having thrown, if the arguments do not fit. */
static struct object *make_frame(struct interpreter *self, struct value callee,
                                 struct arguments_given given)
{
    const struct function *function = &interpreted.form->functions.items[callee.index];
    struct object *frame = object_new(SHAPE_FRAME, FRAME_LOCALS + function->locals,
                                      function->slots - function->locals);
    struct value *locals = &frame->values[FRAME_LOCALS];
    frame->type = (uint16_t)callee.index;
    const bool bound = callee.kind == VALUE_METHOD;
    int name = 0;
    const char *wrong = "is given too many arguments";
    if (!bound || function->parameters.count) {
        if (bound)
            locals[0] = value_of_object(callee.object);
        wrong = bind(function, locals, bound, given, &name);
    }
    if (wrong) {
        object_free(frame);
        throw_error(self, "call", "%s() %s%s", text_numbered(function->name), wrong,
                    text_numbered(name));
        return NULL;
    }
    if (!bound && callee.object)
        memcpy(locals + function->parameters.count, callee.object->values,
               callee.object->count * sizeof *locals);
    return frame;
}

/* True if it was called. */
static bool call_function(struct interpreter *self, struct value callee,
                          struct arguments_given given, size_t popped, enum on_return on_return)
{
    struct object *frame = make_frame(self, callee, given);
    if (!frame)
        return false;
    if (popped)
        drop(self->frame, popped);
    if (function_of(frame)->flags & FLAG_GENERATOR)
        deliver(self, value_of_object(frame), on_return);
    else
        enter(self, frame, on_return);
    return true;
}

void call_hook(struct interpreter *self, enum hook hook, struct arguments_given given,
               size_t popped, enum on_return on_return)
{
    call_function(self, value_indexed(VALUE_FUNCTION, interpreted.form->hooks[hook]), given, popped,
                  on_return);
}

static void construct(struct interpreter *self, int type, struct arguments_given given,
                      size_t popped)
{
    struct object *instance = instance_new(type), *caller = self->frame;
    const struct class_member *member = form_member(class_of(instance), interpreted.constructor);
    if (member && member->function != ABSENT) {
        const struct value method = { .object = instance, VALUE_METHOD, member->function };
        if (call_function(self, method, given, popped, RETURN_DISCARDS))
            push(caller, value_of_object(instance));
    } else if (given.count) {
        throw_error(self, "call", "%s() takes no arguments",
                    text_numbered(class_of(instance)->name));
    } else {
        finish(self, value_of_object(instance));
    }
}

/* A release is two steps, so that others can be seen to overlap it. */
static void release(struct interpreter *self, int role)
{
    if (self->steps == 2)
        finish(self, value_of(VALUE_NONE, 0));
    else
        self->call = (struct call){ .op = self->steps ? OP_BOND_END : OP_BOND_BEGIN,
                                    .argument = interpreted.elements[role] };
}

void call_value(struct interpreter *self, struct value callee, struct arguments_given given,
                size_t popped)
{
    if (callee.kind == VALUE_FUNCTION || callee.kind == VALUE_METHOD)
        call_function(self, callee, given, popped, RETURN_PUSHES);
    else if (callee.kind == VALUE_CLASS)
        construct(self, callee.index, given, popped);
    else if (callee.kind != VALUE_RELEASE)
        throw_error(self, "call", "'%s' object is not callable", value_type_name(callee));
    else if (given.count)
        throw_error(self, "call", "a release function takes no arguments");
    else
        release(self, callee.index);
}

void call_invoke(struct interpreter *self, const struct instruction *instruction)
{
    const size_t count = (size_t)instruction->count;
    struct value callee = *operands(self, count + 1);
    if (callee.kind < VALUE_RELEASE || callee.kind > VALUE_METHOD) {
        const struct class_member *member = member_find(self, callee, instruction->name);
        if (!member)
            return;
        if (member->function == ABSENT)
            refuse(self, "calls the variable %s as a method", text_numbered(member->name));
        const bool bound = callee.kind == VALUE_OBJECT && !(member->flags & FLAG_STATIC);
        callee = (struct value){ .object = bound ? callee.object : NULL,
                                 bound ? VALUE_METHOD : VALUE_FUNCTION,
                                 member->function };
    }
    call_value(self, callee, (struct arguments_given){ operands(self, count), .count = count },
               count + 1);
}

static _Noreturn void crash(const struct object *exception)
{
    const struct form_class *type = class_of(exception);
    const struct class_member *member = form_member(type, form_text(interpreted.form, "message"));
    const struct value message = member && member->field != ABSENT
                                     ? exception->values[member->field]
                                     : value_of(VALUE_UNSET, 0);
    char text[160];
    snprintf(text, sizeof text, "raises %s", text_numbered(type->name));
    if (exception->label)
        text_append(text, sizeof text, " at line %d", exception->label);
    if (message.kind == VALUE_TEXT && message.index)
        text_append(text, sizeof text, ": %s", text_numbered(message.index));
    text[strcspn(text, "\n")] = '\0';
    text_clean(text);
    fault_raise(FAULT_CRASH, exception->label, "%s", text);
}

static const struct handler *handler_in(const struct object *frame)
{
    const struct function *function = function_of(frame);
    const size_t place = (size_t)frame->values[FRAME_PLACE].integer;
    for (size_t i = 0; i < function->handlers.count; i++)
        if (function->handlers.items[i].from <= place && place < function->handlers.items[i].to)
            return &function->handlers.items[i];
    return NULL;
}

void throw_value(struct interpreter *self, struct value exception)
{
    if (!value_has_shape(exception, SHAPE_INSTANCE)) {
        throw_error(self, exception.kind == VALUE_NONE ? "attribute" : "type",
                    "'%s' object is no exception", value_type_name(exception));
        return;
    }
    if (!exception.object->label)
        exception.object->label = current_line(self);
    const struct handler *handler = NULL;
    while (self->frame && !(handler = handler_in(self->frame)))
        leave(self, true);
    if (!handler)
        crash(exception.object);
    struct object *frame = self->frame;
    drop(frame, frame->count - FRAME_LOCALS - function_of(frame)->locals);
    push(frame, exception);
    frame->values[FRAME_PLACE].integer = (int64_t)handler->target;
    self->steps = 0;
}

void throw_error(struct interpreter *self, const char *kind, const char *format, ...)
{
    char detail[120];
    FORMAT_ARGUMENTS(detail, format);
    const struct value arguments[] = { value_of_text(kind), value_of_text(detail) };
    call_hook(self, HOOK_ERROR, (struct arguments_given){ arguments, .count = 2 }, 0,
              RETURN_PUSHES);
}
