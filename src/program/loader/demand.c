#include "program/loader/demand.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/flow/guards.h"

enum { SPILL_BYTES = 2048 };

/* What later instructions do with a register or a temporary. */
struct future {
    bool wanted, escapes;
    const struct instruction *store; /* where its bits go, in the same positions */
    bool masked;                     /* on the way, by `and` or `or` */
};

struct pass {
    const struct instruction *lines;
    struct demand *demands;
    struct future registers[REGISTERS], spills[SPILL_BYTES];
    const struct instruction *flags; /* the next to read them, unless they are written first */
    bool locals_escape;
};

static void join(struct future *into, struct future from)
{
    into->wanted |= from.wanted;
    into->escapes |= from.escapes;
    if (from.store) {
        into->store = from.store;
        into->masked = from.masked;
    }
}

/* The future of the value written to a register, of which nothing earlier survives. */
static struct future overwrite(struct pass *pass, const struct operand *target)
{
    if (target->kind != OPERAND_REGISTER)
        return (struct future){ .escapes = true };
    const struct future future = pass->registers[target->base];
    pass->registers[target->base] = (struct future){ 0 };
    return future;
}

static struct future *spill_of(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *memory = x86_memory(instruction);
    const int64_t offset = memory && instruction->spills ? llabs(memory->value) : SPILL_BYTES;
    return offset < SPILL_BYTES ? &pass->spills[offset] : NULL;
}

static bool is_same_text(const struct operand *a, const struct operand *b)
{
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

/* The temporary from which the register that leads to this access was reloaded, or NULL. */
static const struct operand *base_reloaded_from(const struct pass *pass,
                                                const struct instruction *access)
{
    const struct operand *memory = x86_memory(access);
    for (const struct instruction *at = access; memory->index == NO_REGISTER && at > pass->lines;) {
        if ((--at)->kind == LINE_LABEL || x86_is(at, "call"))
            break;
        if (x86_target(at)->kind == OPERAND_REGISTER && x86_target(at)->base == memory->base)
            return at->spills ? x86_memory(at) : NULL;
    }
    return NULL;
}

/* clang may reload the address into one register for the load, and into another for the store. */
static bool is_same_place(const struct pass *pass, const struct instruction *load,
                          const struct instruction *store)
{
    if (is_same_text(x86_memory(load), x86_memory(store)))
        return true;
    const struct operand *from = base_reloaded_from(pass, load);
    const struct operand *to = base_reloaded_from(pass, store);
    return from && to && is_same_text(from, to) &&
           x86_memory(load)->value == x86_memory(store)->value;
}

/* Pass a future back to the operand that the value comes from. */
static void read_from(struct pass *pass, const struct instruction *instruction,
                      const struct operand *source, struct future future)
{
    struct future *spill = spill_of(pass, instruction);
    if (source->kind == OPERAND_REGISTER) {
        join(&pass->registers[source->base], future);
        pass->locals_escape |= source->base == RSP && future.escapes;
    } else if (source->kind == OPERAND_MEMORY && spill) {
        join(spill, future);
    } else if (source->kind == OPERAND_MEMORY) {
        struct demand *demand = &pass->demands[instruction - pass->lines];
        demand->wanted |= future.wanted;
        demand->merges =
            future.masked && future.store && is_same_place(pass, instruction, future.store);
    }
}

static void move(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *target = x86_target(instruction);
    struct future future = overwrite(pass, target), *spill = spill_of(pass, instruction);
    if (target->kind == OPERAND_MEMORY && spill) {
        future = *spill;
        *spill = (struct future){ 0 };
    } else if (target->kind == OPERAND_MEMORY) {
        future.wanted = true;
        future.store = instruction;
    }
    read_from(pass, instruction, &instruction->operands[0], future);
}

static void mask(struct pass *pass, const struct instruction *instruction)
{
    struct future future = overwrite(pass, x86_target(instruction));
    future.masked = true;
    future.wanted |= pass->flags || x86_stores(instruction);
    read_from(pass, instruction, &instruction->operands[0], future);
    read_from(pass, instruction, x86_target(instruction), future);
}

/* An address that is worked out from another goes wherever the result does. */
static struct future carried(const struct pass *pass, struct future after)
{
    return (struct future){ .wanted = after.wanted || pass->flags, .escapes = after.escapes };
}

static void use_address(struct pass *pass, const struct operand *address, struct future future)
{
    if (address->base != NO_REGISTER)
        join(&pass->registers[address->base], future);
    if (address->index != NO_REGISTER)
        join(&pass->registers[address->index], future);
    pass->locals_escape |= (address->base == RBP || address->base == RSP) && future.escapes;
}

static void call(struct pass *pass, const struct instruction *instruction)
{
    static const int arguments[] = { RDI, RSI, RDX, RCX, R8, R9 };
    const bool hook = x86_calls(instruction, "__tsan_") || x86_calls(instruction, "__cyg_") ||
                      x86_calls(instruction, "__ubsan_") || x86_calls(instruction, GUARD_HOOK);
    pass->registers[RAX] = pass->registers[R10] = pass->registers[R11] = (struct future){ 0 };
    for (int i = XMM0; i < REGISTERS; i++)
        pass->registers[i] = (struct future){ .escapes = true };
    for (size_t i = 0; i < ARRAY_LEN(arguments); i++)
        pass->registers[arguments[i]] = (struct future){ .escapes = !hook };
    if (x86_calls(instruction, "__tsan_atomic")) {
        /* The value that it stores is the second argument, or the third of a compare-and-swap. */
        const bool compares = memmem(instruction->text, (size_t)instruction->length, "compare", 7);
        pass->registers[compares ? RDX : RSI].escapes = true;
    }
    read_from(pass, instruction, &instruction->operands[0], (struct future){ .wanted = true });
}

static void end_block(struct pass *pass)
{
    for (int i = 0; i < REGISTERS; i++)
        pass->registers[i] = (struct future){ .escapes = i != RSP && i != RBP };
}

static void compute(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *target = x86_target(instruction);
    struct future future = { .wanted = true };
    const bool on_rax = instruction->count == 1 && x86_is(instruction, "div idiv mul imul");
    if (on_rax)
        pass->registers[RAX].wanted = true;
    else if (x86_is(instruction, "add sub inc dec neg imul shl sal shr sar") &&
             target->kind == OPERAND_REGISTER)
        future = carried(pass, overwrite(pass, target));
    const bool only_writes =
        instruction->count == MAX_OPERANDS || x86_is(instruction, "cvt bsf bsr sqrt");
    if (only_writes)
        overwrite(pass, target);
    for (int i = 0; i < instruction->count - only_writes; i++)
        if (&instruction->operands[i] != x86_memory(instruction) || x86_loads(instruction))
            read_from(pass, instruction, &instruction->operands[i], future);
}

static bool clears_register(const struct instruction *instruction)
{
    const struct operand *first = &instruction->operands[0], *target = x86_target(instruction);
    return x86_is(instruction, "xor pxor sbb") && first->kind == OPERAND_REGISTER &&
           target->kind == OPERAND_REGISTER && first->base == target->base;
}

static void step_back(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *first = &instruction->operands[0], *target = x86_target(instruction);
    if (x86_is(instruction, "j ret") || instruction->repeats)
        end_block(pass);
    else if (x86_is(instruction, "call"))
        call(pass, instruction);
    else if (x86_is(instruction, "mov"))
        move(pass, instruction);
    else if (x86_is(instruction, "push"))
        read_from(pass, instruction, first, (struct future){ .escapes = true });
    else if (x86_is(instruction, "lea") && instruction->count == 2)
        use_address(pass, first, carried(pass, overwrite(pass, target)));
    else if (x86_is(instruction, "set pop") || clears_register(instruction))
        overwrite(pass, target);
    else if (x86_is(instruction, "cltd cqto"))
        pass->registers[RDX] = (struct future){ 0 };
    else if (x86_is(instruction, "and or") && !x86_uses_xmm(instruction))
        mask(pass, instruction);
    else if (x86_is(instruction, "cmov"))
        read_from(pass, instruction, first, pass->registers[target->base]);
    else if (!x86_is(instruction, "f"))
        compute(pass, instruction);
    if (x86_memory(instruction))
        use_address(pass, x86_memory(instruction), (struct future){ .wanted = true });
}

bool demand_analyze(const struct instruction *lines, size_t count, struct demand *demands)
{
    struct pass *pass = memory_new(1, sizeof *pass);
    pass->lines = lines;
    pass->demands = demands;
    for (size_t i = count; i-- > 0;) {
        const struct instruction *instruction = &lines[i];
        if (instruction->kind != LINE_INSTRUCTION)
            continue;
        step_back(pass, instruction);
        if (x86_is(instruction, x86_uses_xmm(instruction)
                                    ? "ucomi comi"
                                    : "add adc sub sbb and or xor cmp test inc dec neg sh sa imul "
                                      "mul div idiv bt bsf bsr call jmp fcomi fucomi fcompi "
                                      "fucompi")) {
            demands[i].flags_after = x86_is(instruction, "jmp") ? NULL : pass->flags;
            pass->flags = NULL;
        }
        if (x86_is(instruction, "j set cmov adc sbb fcmov") && !x86_is(instruction, "jmp"))
            pass->flags = instruction;
        demands[i].flags_live = pass->flags != NULL;
    }
    const bool escape = pass->locals_escape;
    free(pass);
    return escape;
}
