#include "program/loader/demand.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/flow/guards.h"

enum { SPILL_BYTES = 2048 };

/* What later instructions do with a register or a temporary. */
struct future {
    uint64_t used, copied;
    uint64_t shifted; /* copied, to other bytes: so clang joins and splits an odd bit-field */
    const struct instruction *store; /* where the copied bits go, in the same positions */
    bool masked;                     /* through `and` or `or` */
    bool packed;                     /* into a register, beside other members of a struct */
    bool cut;                        /* by `and` with a constant, before any arithmetic */
    bool escapes;
};

struct pass {
    const struct instruction *lines, *end;
    struct demand *demands;
    struct future registers[REGISTERS], spills[SPILL_BYTES];
    bool flags_live, locals_escape;
};

static void join(struct future *into, struct future from, uint64_t bits)
{
    into->used |= from.used & bits;
    into->copied |= from.copied & bits;
    into->shifted |= from.shifted & bits;
    into->escapes |= from.escapes;
    into->packed |= from.packed;
    into->cut |= from.cut;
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

/* Whether the next use of this place in the block is a store. The register that leads to it may be
 * another by then. */
static bool is_stored_back(const struct pass *pass, const struct instruction *load)
{
    const struct operand *from = x86_memory(load);
    for (const struct instruction *at = load + 1; at < pass->end && at->kind != LINE_LABEL; at++) {
        const struct operand *to = x86_memory(at);
        if (x86_is(at, "j cmp test") || (x86_is(at, "call") && !x86_calls(at, "__tsan_")))
            break;
        if (to && !at->spills && to->value == from->value &&
            (to->base == RBP) == (from->base == RBP))
            return x86_stores(at);
    }
    return false;
}

/* Pass a future back to the operand that the value comes from. */
static void read_from(struct pass *pass, const struct instruction *instruction,
                      const struct operand *source, struct future future)
{
    struct future *spill = spill_of(pass, instruction);
    if (source->kind == OPERAND_REGISTER) {
        join(&pass->registers[source->base], future, x86_bits(source->size));
        pass->locals_escape |= source->base == RSP && future.escapes;
    } else if (source->kind == OPERAND_MEMORY && spill) {
        join(spill, future, x86_bits(instruction->size));
    } else if (source->kind == OPERAND_MEMORY) {
        struct demand *demand = &pass->demands[instruction - pass->lines];
        demand->used |= (future.used | (instruction->size < 4 ? 0 : future.shifted)) &
                        x86_bits(instruction->size);
        demand->copied = future.copied != 0;
        demand->passed = future.escapes && !future.store && !future.packed && !future.shifted;
        demand->returns = future.store && is_same_place(pass, instruction, future.store);
        /* clang has many ways to insert a bit-field, sums among them. Which bits it sets is then
         * not known, so all are taken to be. */
        if (demand->used && future.cut && is_stored_back(pass, instruction)) {
            *demand =
                (struct demand){ .returns = true, .sets = x86_bits(instruction->size) & INT64_MAX };
            return;
        }
        if (!demand->returns || !future.masked)
            return;
        struct demand *store = &pass->demands[future.store - pass->lines];
        demand->merges = true;
        demand->sets = store->sets & ~future.copied;
        /* `x |= y` sets no bit for certain, so x must have had a value. */
        demand->used |= demand->sets ? 0 : store->sets;
        store->sets = 0;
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
        future.copied = x86_bits(instruction->size);
        future.store = instruction;
    }
    read_from(pass, instruction, &instruction->operands[0], future);
}

/* A mask of over 32 bits cannot be an immediate, so the line before puts it in a register. */
static const struct operand *folded(const struct pass *pass, const struct instruction *instruction,
                                    const struct operand *operand)
{
    while (instruction > pass->lines && (--instruction)->kind == LINE_OTHER)
        continue;
    const bool loaded = x86_is(instruction, "movabs") && operand->kind == OPERAND_REGISTER &&
                        instruction->operands[0].kind == OPERAND_IMMEDIATE &&
                        x86_target(instruction)->base == operand->base;
    return loaded ? &instruction->operands[0] : operand;
}

static void mask(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *source = folded(pass, instruction, &instruction->operands[0]);
    const struct operand *target = x86_target(instruction), *masked = target;
    if (folded(pass, instruction, target) != target) {
        masked = source;
        source = folded(pass, instruction, target);
    }
    const bool clears = x86_is(instruction, "and"), constant = source->kind == OPERAND_IMMEDIATE;
    const uint64_t kept =
        !constant ? UINT64_MAX : (uint64_t)(clears ? source->value : ~source->value);
    struct future future = overwrite(pass, target);
    future.masked = true;
    future.packed |= !clears;
    future.cut |= clears && (constant || target->size == 8); /* clang may reload a wide mask */
    future.used |= pass->flags_live ? UINT64_MAX : 0;
    if (target->kind == OPERAND_MEMORY && constant)
        pass->demands[instruction - pass->lines].sets &= ~kept;
    else if (target->kind == OPERAND_MEMORY || (clears && !constant))
        future.used |= target->kind == OPERAND_MEMORY ? UINT64_MAX : future.copied;
    read_from(pass, instruction, source, future);
    future.used &= kept;
    future.copied &= kept;
    future.shifted &= kept;
    read_from(pass, instruction, masked, future);
}

static void shift(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *target = x86_target(instruction);
    const int by = instruction->count == 1 ? 1 : (int)(instruction->operands[0].value & 63);
    const struct future after = overwrite(pass, target);
    const bool left = x86_is(instruction, "shl sal"), by_bytes = by % 8 == 0;
    /* So gcc moves the members of a small struct into a register. */
    const bool packs = target->size == 8 && by_bytes && after.packed;
    const uint64_t moved = packs ? 0 : (after.copied | after.shifted) & x86_bits(target->size);
    const uint64_t used = (after.used & x86_bits(target->size)) | (by_bytes ? 0 : moved);
    read_from(pass, instruction, target,
              (struct future){ .used = left ? used >> by : used << by,
                               .shifted = left ? moved >> by : moved << by,
                               .packed = after.packed,
                               .cut = after.cut,
                               .escapes = after.escapes });
}

/* A bit of a sum depends on the bits at and below it. */
static struct future carried(const struct pass *pass, struct future after)
{
    const uint64_t wanted =
        pass->flags_live ? UINT64_MAX : after.used | after.copied | after.shifted;
    return (struct future){ .used = wanted ? UINT64_MAX >> __builtin_clzll(wanted) : 0,
                            .escapes = after.escapes };
}

static void use_address(struct pass *pass, const struct operand *address, struct future future)
{
    if (address->base != NO_REGISTER)
        join(&pass->registers[address->base], future, UINT64_MAX);
    if (address->index != NO_REGISTER)
        join(&pass->registers[address->index], future, UINT64_MAX);
    pass->locals_escape |= (address->base == RBP || address->base == RSP) && future.escapes;
}

static void call(struct pass *pass, const struct instruction *instruction)
{
    static const int arguments[] = { RDI, RSI, RDX, RCX, R8, R9 };
    const bool hook = x86_calls(instruction, "__tsan_") || x86_calls(instruction, "__cyg_") ||
                      x86_calls(instruction, "__ubsan_") || x86_calls(instruction, GUARD_HOOK);
    pass->demands[instruction - pass->lines].result_used =
        !hook && (uint32_t)pass->registers[RAX].used == UINT32_MAX;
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
    read_from(pass, instruction, &instruction->operands[0], (struct future){ .used = UINT64_MAX });
}

static void end_block(struct pass *pass)
{
    for (int i = 0; i < REGISTERS; i++)
        pass->registers[i] = (struct future){ .escapes = i != RSP && i != RBP };
}

static void compute(struct pass *pass, const struct instruction *instruction)
{
    const struct operand *first = &instruction->operands[0], *target = x86_target(instruction);
    struct future future = { .used = UINT64_MAX };
    if (x86_is(instruction, "add sub inc dec neg imul") && target->kind == OPERAND_REGISTER &&
        !(instruction->count == 1 && x86_is(instruction, "imul")))
        future = carried(pass, overwrite(pass, target));
    else if (x86_is(instruction, "test") && first->kind == OPERAND_IMMEDIATE)
        future.used = (uint64_t)first->value;
    else if (x86_is(instruction, "div idiv mul") && instruction->count == 1)
        pass->registers[RAX].used |= x86_bits(instruction->size);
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
    const bool by_constant = instruction->count == 1 || first->kind == OPERAND_IMMEDIATE;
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
    else if (x86_is(instruction, "shl sal shr sar") && by_constant &&
             target->kind == OPERAND_REGISTER)
        shift(pass, instruction);
    else if (x86_is(instruction, "cmov"))
        read_from(pass, instruction, first, pass->registers[target->base]);
    else if (!x86_is(instruction, "f"))
        compute(pass, instruction);
    if (x86_memory(instruction))
        use_address(pass, x86_memory(instruction), (struct future){ .used = UINT64_MAX });
}

bool demand_analyze(const struct instruction *lines, size_t count, struct demand *demands)
{
    struct pass *pass = memory_new(1, sizeof *pass);
    pass->lines = lines;
    pass->end = lines + count;
    pass->demands = demands;
    for (size_t i = count; i-- > 0;) {
        const struct instruction *instruction = &lines[i];
        if (instruction->kind != LINE_INSTRUCTION)
            continue;
        if (x86_stores(instruction) && !instruction->spills)
            demands[i].sets = x86_bits(instruction->size);
        step_back(pass, instruction);
        if (x86_is(instruction, "j set cmov adc sbb fcmov"))
            pass->flags_live = !x86_is(instruction, "jmp");
        else if (x86_is(instruction, x86_uses_xmm(instruction)
                                         ? "ucomi comi"
                                         : "add sub and or xor cmp test inc dec neg sh sa imul mul "
                                           "div idiv bt call fcomi fucomi"))
            pass->flags_live = false;
        demands[i].flags_live = pass->flags_live;
    }
    const bool escape = pass->locals_escape;
    free(pass);
    return escape;
}
