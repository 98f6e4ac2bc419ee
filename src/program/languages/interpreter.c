#include "program/languages/interpreter.h"

#include <string.h>

#include "program/api/fault.h"
#include "program/languages/natives.h"

/* A loop that takes no step collects its garbage after this many turns. */
enum { TURNS_A_COLLECTION = 256 };

static void go_to(struct interpreter *self, int64_t place)
{
    self->frame->values[FRAME_PLACE].integer = place;
    self->steps = 0;
}

void finish(struct interpreter *self, struct value result)
{
    struct object *frame = self->frame;
    const struct instruction *instruction = instruction_of(frame);
    drop(frame, (size_t)instruction->pops);
    if (instruction->pushes)
        push(frame, result);
    go_to(self, frame->values[FRAME_PLACE].integer + 1);
}

int current_line(const struct interpreter *self)
{
    const struct object *frame = self->frame;
    while (frame && !instruction_of(frame)->line)
        frame = frame->values[FRAME_CALLER].object;
    return frame ? instruction_of(frame)->line : 0;
}

bool take_step(struct interpreter *self, struct call call)
{
    if (!self->steps)
        self->call = call;
    return self->steps > 0;
}

bool take_access(struct interpreter *self, const struct object *owner, struct call access,
                 bool atomic)
{
    if (!interpreted.world->together || (owner && !(owner->flags & IS_SHARED)))
        return true;
    if (atomic) {
        access.other = access.op == OP_WRITE ? access.object : NULL;
        access.op = OP_ATOMIC;
    }
    return take_step(self, access);
}

void refuse(const struct interpreter *self, const char *format, ...)
{
    char does[100], text[160];
    FORMAT_ARGUMENTS(does, format);
    snprintf(text, sizeof text, "%s at line %d, which is not modelled", does, current_line(self));
    fault_limit(text);
}

static void branch(struct interpreter *self, const struct instruction *instruction)
{
    const struct value condition = *operands(self, 1);
    if (value_has_shape(condition, SHAPE_INSTANCE) &&
        interpreted.form->hooks[HOOK_TRUTH] != ABSENT) {
        call_hook(self, HOOK_TRUTH, (struct arguments_given){ &condition, .count = 1 }, 1,
                  RETURN_RETRIES);
        return;
    }
    const bool taken = value_is_true(self, condition) == (instruction->operation == DO_IF);
    finish(self, condition);
    if (taken)
        go_to(self, instruction->number);
}

static struct value make_function(const struct interpreter *self,
                                  const struct instruction *instruction)
{
    struct value function = value_indexed(VALUE_FUNCTION, (int)instruction->number);
    const size_t count = (size_t)instruction->count;
    if (count) {
        function.object = object_new(SHAPE_VECTOR, count, 0);
        memcpy(function.object->values, operands(self, count), count * sizeof function);
    }
    return function;
}

static void roll(struct interpreter *self, size_t depth)
{
    struct value *values = operands(self, depth + 1);
    const struct value moved = values[0];
    memmove(values, values + 1, depth * sizeof *values);
    values[depth] = moved;
    finish(self, moved);
}

static void call(struct interpreter *self, const struct instruction *instruction)
{
    const size_t count = (size_t)instruction->count;
    const struct arguments_given given = { operands(self, count), count,
                                           instruction->keywords.items,
                                           instruction->keywords.count };
    call_value(self, *operands(self, count + 1), given, count + 1);
}

/* The result of an instruction that always has one at once. */
static struct value evaluate(struct interpreter *self, const struct instruction *instruction)
{
    struct value *locals = &self->frame->values[FRAME_LOCALS];
    switch (instruction->operation) {
    case DO_TRUE:
    case DO_FALSE:
        return value_of(VALUE_BOOL, instruction->operation == DO_TRUE);
    case DO_INT:
        return value_of(VALUE_INT, instruction->number);
    case DO_REAL:
        return (struct value){ .real = instruction->real, .kind = VALUE_REAL };
    case DO_TEXT:
        return value_indexed(VALUE_TEXT, instruction->name);
    case DO_CLASS:
        return value_indexed(VALUE_CLASS, instruction->count);
    case DO_OPAQUE:
        return value_of(VALUE_OPAQUE, 0);
    case DO_RELEASE:
        return value_indexed(VALUE_RELEASE, instruction->count);
    case DO_FUNCTION:
        return make_function(self, instruction);
    case DO_STORE:
        return locals[instruction->number] = *operands(self, 1);
    case DO_UNSET:
        return value_of(VALUE_BOOL, locals[instruction->number].kind == VALUE_UNSET);
    case DO_CELL:
        return value_of_object(object_new(SHAPE_VECTOR, 1, 0));
    case DO_NAME:
        value_name(*operands(self, 1), instruction->name);
        return *operands(self, 1);
    case DO_NEW:
        return value_of_object(instance_new(instruction->count));
    case DO_PICK:
        return *operands(self, (size_t)instruction->count + 1);
    default:
        return value_of(VALUE_NONE, 0);
    }
}

static void load(struct interpreter *self, int local)
{
    const struct value value = self->frame->values[FRAME_LOCALS + local];
    if (value.kind == VALUE_UNSET)
        throw_error(self, "unset", "a local variable is read before it is set");
    else
        finish(self, value);
}

static void execute(struct interpreter *self, const struct instruction *instruction)
{
    switch (instruction->operation) {
    case DO_LOAD:
        load(self, instruction->count);
        break;
    case DO_GET_GLOBAL:
        global_get(self, instruction->count);
        break;
    case DO_SET_GLOBAL:
        global_set(self, instruction->count);
        break;
    case DO_GET:
        member_get(self, instruction->name);
        break;
    case DO_SET:
        member_set(self, instruction->name);
        break;
    case DO_GET_CELL:
        cell_get(self, instruction->name);
        break;
    case DO_SET_CELL:
        cell_set(self, instruction->name);
        break;
    case DO_CALL:
        call(self, instruction);
        break;
    case DO_INVOKE:
        call_invoke(self, instruction);
        break;
    case DO_NATIVE:
        instruction->native->run(self, operands(self, (size_t)instruction->count),
                                 instruction->native->variant);
        break;
    case DO_ROLL:
        roll(self, (size_t)instruction->count);
        break;
    case DO_JUMP:
        go_to(self, instruction->number);
        break;
    case DO_IF:
    case DO_UNLESS:
        branch(self, instruction);
        break;
    case DO_RETURN:
    case DO_YIELD:
        call_return(self, instruction->operation == DO_YIELD);
        break;
    case DO_THROW:
        throw_value(self, *operands(self, 1));
        break;
    default:
        finish(self, evaluate(self, instruction));
    }
}

/* Run until a step is asked for, or to the end. Returns a hash of the thread's state if the host
 * cannot see it in an arena. Not inlined, so that its locals are gone when the host is called. */
__attribute__((noinline)) static uint64_t run_to_step(struct interpreter *self)
{
    self->call = (struct call){ .op = OP_NONE };
    for (unsigned turns = 0; self->frame && self->call.op == OP_NONE;) {
        const struct instruction *instruction = instruction_of(self->frame);
        if (instruction->operation == DO_JUMP && ++turns % TURNS_A_COLLECTION == 0)
            objects_collect();
        execute(self, instruction);
    }
    if (!self->frame)
        return 0;
    self->call.line = current_line(self);
    self->answer = 0;
    frame_clear_dead(self->frame);
    objects_collect();
    return host_current()->arena ? 0 : objects_digest(self->frame) + interpreted.writes_digest;
}

struct value interpreter_run(struct value function, const struct value *argument)
{
    struct interpreter self = { 0 };
    call_value(&self, function, (struct arguments_given){ argument, .count = argument != NULL }, 0);
    /* A stepped run finds endless loops by hashing this stack, so the state must show in it. */
    for (volatile uint64_t digest = run_to_step(&self); self.frame; digest = run_to_step(&self)) {
        (void)digest;
        self.answer = host_call(self.call.op, self.call.object, self.call.other, self.call.argument,
                                self.call.name, self.call.line);
        self.steps++;
    }
    return self.result;
}
