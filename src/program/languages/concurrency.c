/* The natives that are calls on the machine. Each takes at most one step. */
#include <pthread.h>
#include <semaphore.h>

#include "program/languages/natives.h"

enum mode { MODE_BLOCKS, MODE_TRIES, MODE_TIMED };

enum { PRIMITIVE_VALUES = 3 };

_Static_assert(sizeof(sem_t) <= PRIMITIVE_VALUES * sizeof(struct value), "the machine fills it");

/* What follows the function in a thread's object. */
struct __attribute__((may_alias)) started {
    struct start_routine routine;
    void *id;
};

/* By the argument of the native `mutex`. */
static const int mutex_types[] = { MUTEX_OWNERLESS, PTHREAD_MUTEX_RECURSIVE, MUTEX_ORDERED,
                                   MUTEX_FAIR };

static void make_primitive(struct interpreter *self, const struct value *arguments, int shape)
{
    static const enum object_kind kinds[] = { [SHAPE_SEMAPHORE] = OBJECT_SEMAPHORE,
                                              [SHAPE_MUTEX] = OBJECT_MUTEX,
                                              [SHAPE_CONDITION] = OBJECT_CONDITION,
                                              [SHAPE_BARRIER] = OBJECT_BARRIER };
    int64_t value = shape == SHAPE_CONDITION ? 0 : value_integer(self, *arguments);
    if (value != (int32_t)value)
        refuse(self, "needs a count of more than 32 bits");
    if (shape == SHAPE_MUTEX)
        value = mutex_types[value];
    struct object *primitive = object_new((enum object_shape)shape, 0, PRIMITIVE_VALUES);
    host_prepare(kinds[shape], primitive->values, (int)value);
    finish(self, value_of_object(primitive));
}

static const char *name_of(const struct object *object)
{
    static const char *const usual[] = {
        [SHAPE_INSTANCE] = "object",     [SHAPE_VECTOR] = "list", [SHAPE_THREAD] = "thread",
        [SHAPE_SEMAPHORE] = "semaphore", [SHAPE_MUTEX] = "lock",  [SHAPE_CONDITION] = "condition",
        [SHAPE_BARRIER] = "barrier",
    };
    return object->shape != SHAPE_INSTANCE && object->label ? text_numbered(object->label)
                                                            : usual[object->shape];
}

static struct call call_on(const struct interpreter *self, struct value value,
                           enum object_shape shape, enum op op)
{
    struct object *primitive = value_object(self, value, shape);
    return (struct call){ .op = op, .object = primitive->values, .name = name_of(primitive) };
}

/* The result is whether the call succeeded. */
static void attempt(struct interpreter *self, struct call call)
{
    if (take_step(self, call))
        finish(self, value_of(VALUE_BOOL, self->answer == 0));
}

static void acquire(struct interpreter *self, struct call call, struct value mode, enum op tries)
{
    if (mode.integer == MODE_TRIES)
        call.op = tries;
    call.argument = mode.integer == MODE_TIMED ? CALL_TIMED : 0;
    attempt(self, call);
}

static void move_permits(struct interpreter *self, const struct value *arguments, int op)
{
    struct call call = call_on(self, arguments[0], SHAPE_SEMAPHORE, (enum op)op);
    const int64_t permits = value_integer(self, arguments[1]);
    if (permits < 1 || permits > INT32_MAX)
        refuse(self, "asks a semaphore for %lld permits", (long long)permits);
    call.other = permits == 1 ? NULL : (void *)(uintptr_t)permits; // NOLINT(*-no-int-to-ptr)
    if (op == OP_SEM_POST)
        attempt(self, call);
    else
        acquire(self, call, arguments[2], OP_SEM_TRYWAIT);
}

/* The machine's int is in the frame, so a search hashes it. This reads and clears it. */
static int take_answer(struct interpreter *self)
{
    struct value *answer = &self->frame->values[FRAME_ANSWER];
    const int number = answer->index;
    answer->index = 0;
    return number;
}

static void count_permits(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    struct call call = call_on(self, *arguments, SHAPE_SEMAPHORE, OP_SEM_GETVALUE);
    call.other = &self->frame->values[FRAME_ANSWER].index;
    if (take_step(self, call))
        finish(self, value_of(VALUE_INT, take_answer(self)));
}

static void use_mutex(struct interpreter *self, const struct value *arguments, int op)
{
    const struct call call = call_on(self, *arguments, SHAPE_MUTEX, (enum op)op);
    if (op == OP_UNLOCK)
        attempt(self, call);
    else
        acquire(self, call, arguments[1], OP_TRYLOCK);
}

/* No step: only the caller can make itself the holder. */
static void holds(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    const int depth = host_lock_depth(value_object(self, *arguments, SHAPE_MUTEX)->values);
    finish(self, value_of(VALUE_INT, depth > 0 ? depth : 0));
}

static void locked(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    struct call call = call_on(self, *arguments, SHAPE_MUTEX, OP_READ);
    call.argument = sizeof(uintptr_t);
    if (take_access(self, arguments->object, call, !interpreted.defines_races))
        finish(self, value_of(VALUE_BOOL, host_lock_depth(call.object) != 0));
}

static void use_condition(struct interpreter *self, const struct value *arguments, int op)
{
    struct call call = call_on(self, arguments[0], SHAPE_CONDITION, (enum op)op);
    if (op == OP_COND_WAIT) {
        call.other = value_object(self, arguments[1], SHAPE_MUTEX)->values;
        call.argument = value_is_true(self, arguments[2]) ? CALL_TIMED : 0;
    }
    attempt(self, call);
}

static void use_barrier(struct interpreter *self, const struct value *arguments, int op)
{
    struct call call = call_on(self, arguments[0], SHAPE_BARRIER, (enum op)op);
    if (op == OP_BARRIER_OPEN) {
        attempt(self, call);
        return;
    }
    const bool counts = value_is_true(self, arguments[2]);
    call.argument = value_is_true(self, arguments[1]);
    call.other = counts ? &self->frame->values[FRAME_ANSWER].index : NULL;
    if (!take_step(self, call))
        return;
    const bool last = self->answer == PTHREAD_BARRIER_SERIAL_THREAD;
    const int parties = (int)arguments[0].object->type;
    finish(self, value_of(VALUE_INT, counts ? take_answer(self) : last ? parties - 1 : -1));
}

static void make_barrier(struct interpreter *self, const struct value *arguments, int shape)
{
    const int64_t parties = value_integer(self, *arguments);
    if (parties < 1 || parties > UINT16_MAX)
        refuse(self, "makes a barrier for %lld threads", (long long)parties);
    make_primitive(self, arguments, shape);
    operands(self, 1)->object->type = (uint16_t)parties;
}

enum access { ACCESS_READS, ACCESS_WRITES, ACCESS_UPDATES };

/* An object's count stands for all of it. */
static void announce(struct interpreter *self, const struct value *arguments, int access)
{
    struct object *object = arguments->object;
    const struct call call = { .op = access == ACCESS_READS ? OP_READ : OP_WRITE,
                               .object = &object->count,
                               .name = name_of(object),
                               .argument = sizeof object->count };
    if (take_access(self, object, call, access == ACCESS_UPDATES))
        finish(self, value_of(VALUE_NONE, 0));
}

static struct value *value_field(struct object *atomic)
{
    return &atomic->values[form_member(class_of(atomic), form_text(interpreted.form, "value"))
                               ->field];
}

/* The step of an atomic update to an object's field `value`, whose old contents are the result. */
static void claim(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    struct value *place = value_field(arguments->object);
    const struct call call = { .op = OP_WRITE, .object = place, .argument = sizeof *place };
    if (take_access(self, arguments->object, call, true))
        finish(self, *place);
}

/* The rest of that update. */
static void store(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    object_store(arguments->object, value_field(arguments->object), arguments[1]);
    finish(self, value_of(VALUE_NONE, 0));
}

static void *run_thread(void *argument)
{
    struct object *thread = argument;
    const struct value function = thread->values[0];
    thread->values[0] = value_of(VALUE_UNSET, 0);
    thread->flags &= (uint8_t)~IS_ROOT;
    interpreter_run(function, NULL);
    objects_collect();
    return NULL;
}

static struct started *started_of(struct object *thread)
{
    return (struct started *)&thread->values[1];
}

/* The thread's object takes the function's place on the operand stack. */
static void start_thread(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    if (self->steps) {
        finish(self, *arguments);
        return;
    }
    struct object *thread = object_new(SHAPE_THREAD, 1, 2);
    struct started *started = started_of(thread);
    thread->values[0] = *arguments;
    thread->flags |= IS_ROOT;
    started->routine = (struct start_routine){ run_thread, thread };
    *operands(self, 1) = value_of_object(thread);
    interpreted.world->together = true;
    value_share(value_of_object(thread));
    self->call =
        (struct call){ .op = OP_THREAD_CREATE, .object = &started->routine, .other = &started->id };
}

static void join_thread(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    void *id = started_of(value_object(self, *arguments, SHAPE_THREAD))->id;
    if (id == host_current())
        finish(self, value_of(VALUE_BOOL, false));
    else
        attempt(self, (struct call){ .op = OP_THREAD_JOIN, .object = id });
}

static void identify(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)arguments, (void)unused;
    finish(self, value_of(VALUE_INT, (intptr_t)host_current()));
}

static void pause_thread(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)arguments, (void)unused;
    attempt(self, (struct call){ .op = OP_YIELD });
}

const struct native concurrency_natives[] = {
    { "read", 1, announce, ACCESS_READS },
    { "write", 1, announce, ACCESS_WRITES },
    { "update", 1, announce, ACCESS_UPDATES },
    { "claim", 1, claim, 0 },
    { "store", 2, store, 0 },
    { "semaphore", 1, make_primitive, SHAPE_SEMAPHORE },
    { "sem_wait", 3, move_permits, OP_SEM_WAIT },
    { "sem_post", 2, move_permits, OP_SEM_POST },
    { "sem_value", 1, count_permits, 0 },
    { "mutex", 1, make_primitive, SHAPE_MUTEX },
    { "lock", 2, use_mutex, OP_LOCK },
    { "unlock", 1, use_mutex, OP_UNLOCK },
    { "holds", 1, holds, 0 },
    { "locked", 1, locked, 0 },
    { "condition", 0, make_primitive, SHAPE_CONDITION },
    { "cond_wait", 3, use_condition, OP_COND_WAIT },
    { "signal", 1, use_condition, OP_SIGNAL },
    { "broadcast", 1, use_condition, OP_BROADCAST },
    { "barrier", 1, make_barrier, SHAPE_BARRIER },
    { "barrier_wait", 3, use_barrier, OP_BARRIER_WAIT },
    { "barrier_open", 1, use_barrier, OP_BARRIER_OPEN },
    { "thread", 1, start_thread, 0 },
    { "join", 1, join_thread, 0 },
    { "self", 0, identify, 0 },
    { "pause", 0, pause_thread, 0 },
    { 0 },
};
