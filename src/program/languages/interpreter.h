/* Runs the common form. The C stack holds nothing across a step: an instruction that needs one asks
 * for it and returns, and is carried out again, from its start, once the host has answered. */
#ifndef PROGRAM_LANGUAGES_INTERPRETER_H
#define PROGRAM_LANGUAGES_INTERPRETER_H

#include "program/languages/objects.h"

/* A frame is an object with these values, then its locals and its operand stack. */
enum {
    FRAME_CALLER, /* the frame below, if any; `index` is an enum on_return */
    FRAME_PLACE,  /* `integer` is the instruction in progress; `index` is how deep the call is */
    FRAME_ANSWER, /* `index` is for the machine to write */
    FRAME_LOCALS,
};

enum on_return {
    RETURN_PUSHES,
    RETURN_RETRIES,  /* the caller's instruction is carried out again, on the result */
    RETURN_DISCARDS, /* a constructor's */
};

struct interpreter {
    struct object *frame; /* NULL once the first function has returned */
    struct value result;  /* what it returned */
    struct call call;     /* its `op` is OP_NONE unless a step is asked for */
    int steps;            /* that the instruction in progress has had */
    int answer;           /* of the latest */
};

/* Call a function on the calling thread, and return its result. */
struct value interpreter_run(struct value function, const struct value *argument);

/* The rest is for the files of this folder. */
static inline const struct function *function_of(const struct object *frame)
{
    return &interpreted.form->functions.items[frame->type];
}

static inline const struct instruction *instruction_of(const struct object *frame)
{
    return &function_of(frame)->code.items[frame->values[FRAME_PLACE].integer];
}

/* The last `count` values of the operand stack. */
static inline struct value *operands(const struct interpreter *self, size_t count)
{
    return &self->frame->values[self->frame->count - count];
}

static inline void push(struct object *frame, struct value value)
{
    frame->values[frame->count++] = value;
}

static inline void drop(struct object *frame, size_t count)
{
    while (count--)
        frame->values[--frame->count] = value_of(VALUE_UNSET, 0);
}

/* End the instruction in progress: pop its operands and push this result, if it has one. */
void finish(struct interpreter *self, struct value result);

/* The user's line that is running. */
int current_line(const struct interpreter *self);

/* True if the instruction has had its step, whose result is self->answer. If not, this asks for it,
 * and the instruction must return having changed nothing. */
bool take_step(struct interpreter *self, struct call call);

/* The same for an access, which is no step while no other thread can reach `owner`. NULL is the
 * owner of the globals. `op` is OP_READ or OP_WRITE. */
bool take_access(struct interpreter *self, const struct object *owner, struct call access,
                 bool atomic);

/* "The solution <does> at line N, which is not modelled". */
_Noreturn void refuse(const struct interpreter *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* calls.c. Each of these ends the instruction in progress, or leaves that to a function's return.
 */
struct arguments_given {
    const struct value *values;
    size_t count;
    const int *names; /* of the last `named` */
    size_t named;
};

/* `popped` operands are dropped first. */
void call_value(struct interpreter *self, struct value callee, struct arguments_given given,
                size_t popped);
void call_hook(struct interpreter *self, enum hook hook, struct arguments_given given,
               size_t popped, enum on_return on_return);
void call_invoke(struct interpreter *self, const struct instruction *instruction);
void call_resume(struct interpreter *self, struct object *generator);
void call_return(struct interpreter *self, bool yields);
void throw_value(struct interpreter *self, struct value exception);
void throw_error(struct interpreter *self, const char *kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Clear the locals that nothing will read again. */
void frame_clear_dead(struct object *frame);

/* members.c: the instructions on fields, globals and cells. */
void member_get(struct interpreter *self, int name);
void member_set(struct interpreter *self, int name);
void global_get(struct interpreter *self, int global);
void global_set(struct interpreter *self, int global);
void cell_get(struct interpreter *self, int name);
void cell_set(struct interpreter *self, int name);

/* NULL, having thrown or refused, if the value has no such member. */
const struct class_member *member_find(struct interpreter *self, struct value owner, int name);

/* Call a fresh library object after its variable, so that steps on it can be told. */
void value_name(struct value value, int name);

/* What a message calls its type. */
const char *value_type_name(struct value value);

#endif
