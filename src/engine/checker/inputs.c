#include "engine/checker/inputs.h"

#include <string.h>

#include "base/memory.h"
#include "engine/checker/checker.h"
#include "program/api/parts.h"
#include "program/api/stack_shadow.h"

enum { WORD = sizeof(uintptr_t) };

typedef uintptr_t __attribute__((may_alias, aligned(1))) any_word;

static void add(struct inputs *inputs, const struct coroutine *coroutine, uintptr_t word)
{
    inputs->items =
        memory_reserve(inputs->items, &inputs->capacity, inputs->count + 1, sizeof *inputs->items);
    inputs->items[inputs->count++] = (struct input){ coroutine->thread.actor.slot, word };
}

static bool region_holds(struct region region, const char *start, size_t size)
{
    const uintptr_t offset = (uintptr_t)start - (uintptr_t)region.start;
    return offset < region.size && size <= region.size - offset;
}

/* Memory that is in no snapshot is constant, or else to touch it is a fault. What a thread has to
 * itself on its stack is its state, and no input. */
__attribute__((no_sanitize("address"))) static void
add_bytes(struct inputs *inputs, const struct coroutine *coroutine, const char *start, size_t size)
{
    const struct checker *checker = inputs->checker;
    const int slot = coroutines_owner(coroutine->all, (uintptr_t)start);
    if (slot >= 0) {
        const struct coroutine *owner = coroutines_at(coroutine->all, (size_t)slot);
        const char *end = (const char *)owner->arena->bytes + owner->arena->used;
        if (start < owner->live || start >= end || size > (size_t)(end - start))
            return;
    } else if (!region_holds(checker->globals, start, size) &&
               !region_holds(checker->water, start, size)) {
        return;
    }
    if (!coroutine_stack_holds(coroutine, (uintptr_t)start)) {
        for (size_t at = 0; at < size; at += WORD) {
            uintptr_t word = 0;
            if (size - at >= WORD)
                word = *(const any_word *)(start + at);
            else
                for (size_t i = at; i < size; i++)
                    word = word << 8 | (unsigned char)start[i];
            add(inputs, coroutine, word);
        }
        return;
    }
    for (const char *at = start; at < start + size; at++)
        if (liveness_is_exposed(inputs->liveness, coroutine, (uintptr_t)at)) {
            const unsigned char *unset = stack_shadow_of(coroutine->thread.host.shadows, at);
            add(inputs, coroutine, (unset ? (uintptr_t)*unset << 8 : 0) | (unsigned char)*at);
        }
}

static void before_resume(struct inputs *inputs, struct coroutine *coroutine)
{
    const struct call *call = &coroutine->thread.host.call;
    add(inputs, coroutine, (uintptr_t)(unsigned)coroutine->thread.result << 8 | call->op);
    add(inputs, coroutine, (uintptr_t)call->object);
    if (op_uses_memory(call->op))
        add_bytes(inputs, coroutine, call->object, (size_t)call->argument);
    else if (call->op == OP_SEM_GETVALUE)
        add_bytes(inputs, coroutine, call->object, sizeof(int));
    else if (call->op == OP_THREAD_JOIN)
        add(inputs, coroutine, (uintptr_t)((const struct thread *)call->object)->routine.argument);
    if (coroutine->operand)
        add_bytes(inputs, coroutine, coroutine->operand, coroutine->operand_size);
}

/* A copy or a comparison announces both its operands, and only then reads the first. */
static void after_resume(struct coroutine *coroutine, const struct call *made)
{
    const struct call *next = &coroutine->thread.host.call;
    const bool may_be_unread = made->op == OP_READ && next->line == made->line &&
                               (next->op == OP_READ || next->op == OP_WRITE) &&
                               next->object != made->object;
    coroutine->operand = may_be_unread ? made->object : NULL;
    coroutine->operand_size = may_be_unread ? (uint32_t)made->argument : 0;
}

/* A larger write than a pointer's may be a copy that is not made yet, so it is not looked at. */
__attribute__((no_sanitize("address"))) static bool publishes(const struct coroutine *coroutine,
                                                              const struct call *made)
{
    const int self = coroutine->thread.actor.slot;
    if (!call_writes(made) || (size_t)made->argument < WORD ||
        coroutines_owner(coroutine->all, (uintptr_t)made->object) == self)
        return made->op == OP_THREAD_CREATE;
    const uintptr_t written = *(const any_word *)made->object;
    return made->argument != WORD || coroutines_owner(coroutine->all, written) == self;
}

static void resume_and_record(struct thread *thread)
{
    struct coroutine *coroutine = coroutine_of(thread);
    const struct call made = thread->host.call;
    before_resume(coroutine->all->inputs, coroutine);
    coroutine_resume(thread);
    after_resume(coroutine, &made);
    coroutine->published =
        coroutine->published || (!coroutine->all->faulted && publishes(coroutine, &made));
}

static void learn(struct thread *thread, uintptr_t word)
{
    const struct coroutine *coroutine = coroutine_of(thread);
    add(coroutine->all->inputs, coroutine, word);
}

void inputs_attach(struct inputs *inputs, const struct checker *checker,
                   const struct liveness *liveness, struct coroutines *coroutines)
{
    inputs->checker = checker;
    inputs->liveness = liveness;
    coroutines->inputs = inputs;
    coroutines->contexts.resume = resume_and_record;
    coroutines->contexts.learn = learn;
}
