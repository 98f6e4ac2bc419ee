#include "program/libc/transfer.h"

#include <stdio.h>

#include "base/memory.h"
#include "program/libc/shim.h"
#include "program/libc/stack_arrays.h"

enum { AX, CX, DX, BX, SP, BP, SI, DI, R8_, R9_ };

_Thread_local struct transfer_state transfer_state;

static uint64_t ones(size_t size)
{
    return size >= sizeof(uint64_t) ? UINT64_MAX : ((uint64_t)1 << 8 * size) - 1;
}

static char *pointer_in(int number)
{
    return (char *)transfer_state.general[number]; // NOLINT(performance-no-int-to-ptr)
}

static void *address_of(const struct place *place)
{
    return place->kind == PLACE_PUSHED ? pointer_in(SP) - sizeof(void *) : transfer_state.operand;
}

/* NULL if it has to be looked up. */
static unsigned char *home_of(const struct place *place)
{
    struct register_shadows *shadows = &transfer_state.shadows;
    if (place->home)
        return (unsigned char *)pointer_in(BP) + place->home + place->offset;
    if (place->kind != PLACE_REGISTER)
        return NULL;
    return (place->number < GENERAL_REGISTERS
                ? (unsigned char *)&shadows->general[place->number]
                : (unsigned char *)&shadows->vector[place->number - GENERAL_REGISTERS]) +
           place->offset;
}

UNSANITIZED static unset_bits little_endian(const unsigned char *bytes, size_t size)
{
    unset_bits number = 0;
    while (size-- > 0)
        number = number << 8 | bytes[size];
    return number;
}

static unset_bits shadow_of(const struct place *place)
{
    if (place->kind <= PLACE_CONSTANT)
        return 0;
    const unsigned char *home = home_of(place);
    if (home)
        return little_endian(home, place->size);
    const unset_bits unset = unset_load(address_of(place), place->size);
    if (unset)
        transfer_state.looked_up = address_of(place);
    return unset;
}

UNSANITIZED static void set_shadow(const struct place *place, unset_bits bits)
{
    unsigned char *home = home_of(place);
    if (!home)
        unset_store(address_of(place), place->size, bits);
    for (size_t i = 0; home && i < place->size; i++, bits >>= 8)
        home[i] = (unsigned char)bits;
}

static uint64_t value_of(const struct place *place)
{
    if (place->kind == PLACE_MEMORY)
        return (uint64_t)little_endian(address_of(place), place->size);
    if (place->kind == PLACE_REGISTER)
        return transfer_state.general[place->number] >> 8 * place->offset;
    return (uint64_t)place->value;
}

/* The least and the greatest that a value may be, by the bits of it that are set. */
struct bounds {
    uint64_t least, greatest;
};

static struct bounds bounds_of(const struct place *place, unset_bits unset)
{
    const uint64_t value = value_of(place);
    return (struct bounds){ (value & ~(uint64_t)unset) << place->scale, (value | (uint64_t)unset)
                                                                            << place->scale };
}

/* A bit of a sum is unset if that bit of a term is, or if the carry into it could go either way.
 * That matters because clang inserts a bit-field by adding it. */
static uint64_t sum(const struct place *terms, const unset_bits *unset, bool subtracts)
{
    struct bounds total = bounds_of(&terms[0], unset[0]);
    uint64_t result = total.least ^ total.greatest;
    for (int i = 1; i < MOST_INPUTS; i++) {
        const struct bounds term = bounds_of(&terms[i], unset[i]);
        total.least += subtracts ? -term.greatest : term.least;
        total.greatest += subtracts ? -term.least : term.greatest;
        result |= term.least ^ term.greatest;
    }
    return result | (total.least ^ total.greatest);
}

/* gcc tests the top bit-field of a word by comparing the whole word. */
static bool may_go_either_way(const struct transfer *transfer, const unset_bits *unset)
{
    const uint64_t all = ones(transfer->width);
    const uint64_t sign = transfer->kind == TRANSFER_GREATER ? all ^ all >> 1 : 0;
    struct bounds sides[2];
    for (size_t i = 0; i < ARRAY_LEN(sides); i++) {
        const uint64_t value = (value_of(&transfer->inputs[i]) ^ sign) & all;
        sides[i] = (struct bounds){ value & ~(uint64_t)unset[i], value | (uint64_t)unset[i] };
    }
    return sides[0].least <= sides[1].greatest && sides[0].greatest > sides[1].least;
}

static uint64_t extend_sign(uint64_t bits, size_t size)
{
    return bits >> (8 * size - 1) & 1 ? bits | ~ones(size) : bits;
}

static uint64_t shift(const struct transfer *transfer, const unset_bits *unset)
{
    const unsigned width = 8U * transfer->width;
    const uint64_t count = value_of(&transfer->inputs[1]) & (width == 64 ? 63 : 31);
    if (transfer->kind == TRANSFER_PICK_BIT)
        return (uint64_t)unset[0] >> count & 1;
    if (transfer->kind == TRANSFER_SHIFT_LEFT)
        return (uint64_t)((unset[0] << width | unset[2]) << count >> width);
    if (transfer->kind == TRANSFER_SHIFT_RIGHT)
        return (uint64_t)((unset[2] << width | unset[0]) >> count);
    return (uint64_t)((int64_t)extend_sign((uint64_t)unset[0], transfer->width) >> count);
}

static uint64_t combine(const struct transfer *transfer, const unset_bits *unset)
{
    const struct place *inputs = transfer->inputs;
    const uint64_t either = (uint64_t)(unset[0] | unset[1]);
    switch (transfer->kind) {
    case TRANSFER_EXTEND:
        return extend_sign(either, inputs[0].size);
    case TRANSFER_AND:
        return either & bounds_of(&inputs[0], unset[0]).greatest &
               bounds_of(&inputs[1], unset[1]).greatest;
    case TRANSFER_OR:
        return either & ~bounds_of(&inputs[0], unset[0]).least &
               ~bounds_of(&inputs[1], unset[1]).least;
    case TRANSFER_SUM:
    case TRANSFER_DIFFERENCE:
        return sum(inputs, unset, transfer->kind == TRANSFER_DIFFERENCE);
    case TRANSFER_PRODUCT:
        return either | -either;
    case TRANSFER_ABOVE:
    case TRANSFER_GREATER:
        return may_go_either_way(transfer, unset);
    case TRANSFER_MIX:
    case TRANSFER_ALTER_BIT:
        return either;
    default:
        return shift(transfer, unset);
    }
}

/* The solution's own functions may be given unset values, since those are followed. */
static bool calls_library(const struct transfer *transfer)
{
    const unset_bits callee =
        little_endian((const unsigned char *)pointer_in(BP) + transfer->pointer, sizeof(uintptr_t));
    return !span_holds(loaded.code, (uintptr_t)callee);
}

static bool must_be_set(const struct transfer *transfer, const unset_bits *unset)
{
    const enum transfer_kind kind = transfer->kind;
    if (kind >= TRANSFER_SHIFT_LEFT && kind <= TRANSFER_ALTER_BIT)
        return unset[1] != 0;
    if (kind < TRANSFER_ABOVE || kind > TRANSFER_PRODUCT)
        return kind == TRANSFER_REQUIRE;
    /* A sum of one term is a shift. */
    const uint64_t all = ones(transfer->width);
    return transfer->inputs[1].kind != PLACE_NONE &&
           ((unset[0] & all) == all || (unset[1] & all) == all);
}

/* NULL if it is not known, or is a bit-field beside one that is set and might get the blame. */
static const void *origin_of(const struct place *place)
{
    const void *origin = place->kind == PLACE_MEMORY         ? address_of(place)
                         : place->origin == ORIGIN_LOOKED_UP ? transfer_state.looked_up
                         : place->origin                     ? pointer_in(BP) + place->origin
                                                             : NULL;
    return origin && unset_load(origin, 1) == UINT8_MAX ? origin : NULL;
}

/* `place` is the first of those that may be unset. */
__attribute__((noinline)) static _Noreturn void
blame(const struct transfer *transfer, const struct place *place, const void *return_address)
{
    while (!shadow_of(place))
        place++;
    char words[sizeof(struct fault_report)];
    snprintf(words, sizeof words, "gives %s() a value that was never initialized",
             transfer->callee);
    shim_fault_in(FAULT_CRASH, shim_line(return_address),
                  *transfer->callee ? words
                  : transfer->follows || place == &transfer->base
                      ? "follows a pointer that was never initialized"
                  : transfer->of_result
                      ? "uses a result that was never initialized, or that no `return` gave,"
                      : "uses a value that was never initialized",
                  "", origin_of(place));
}

/* It has no shadow in which to keep unset bits. */
static bool sets_errno(const struct place *output)
{
    return output->kind == PLACE_MEMORY && address_of(output) == &host_current()->error_number;
}

static void compute(const struct transfer *transfer, const void *return_address)
{
    unset_bits unset[MOST_INPUTS], any = 0;
    for (int i = 0; i < MOST_INPUTS; i++)
        any |= unset[i] = shadow_of(&transfer->inputs[i]);
    if (any && must_be_set(transfer, unset))
        blame(transfer, transfer->inputs, return_address);
    if (any && transfer->kind != TRANSFER_COPY)
        any = combine(transfer, unset) & ones(transfer->width);
    if (any && (transfer->decides || sets_errno(&transfer->outputs[0])))
        blame(transfer, transfer->inputs, return_address);
    for (int i = 0; i < MOST_OUTPUTS && transfer->outputs[i].kind != PLACE_NONE; i++)
        set_shadow(&transfer->outputs[i], any);
}

UNSANITIZED static void fill_string(size_t count, size_t width)
{
    const struct shadow shadow = unset_shadow(pointer_in(DI), count * width);
    for (size_t i = 0; i < shadow.size; i++)
        shadow.bits[i] = (unsigned char)(transfer_state.shadows.general[AX] >> i % width * 8);
}

static void before_stack_moves(const struct transfer *transfer)
{
    const bool sets = transfer->kind == TRANSFER_SET_STACK;
    const uint64_t operand = value_of(&transfer->inputs[0]);
    stack_arrays_plan(pointer_in(SP), sets ? transfer_state.general[SP] - operand : operand, sets,
                      transfer->pushes);
}

void transfer_apply(const void *return_address)
{
    const struct transfer *transfer = &loaded.transfers[transfer_state.number];
    if (shadow_of(&transfer->base))
        blame(transfer, &transfer->base, return_address);
    if (shadow_of(&transfer->index))
        blame(transfer, &transfer->index, return_address);
    const size_t count = transfer_state.general[CX];
    switch (transfer->kind) {
    case TRANSFER_COPY_STRING:
        unset_copy(pointer_in(DI), pointer_in(SI), count * transfer->width);
        break;
    case TRANSFER_FILL_STRING:
        fill_string(count, transfer->width);
        break;
    case TRANSFER_SET_STACK:
    case TRANSFER_GROW_STACK:
        if (shadow_of(&transfer->inputs[0]))
            blame(transfer, transfer->inputs, return_address);
        before_stack_moves(transfer);
        break;
    case TRANSFER_STACK_MOVED:
        stack_arrays_link(transfer->pushes);
        break;
    default:
        if (!transfer->pointer || calls_library(transfer))
            compute(transfer, return_address);
    }
}

unset_bits transfer_argument(int nth)
{
    static const int arguments[] = { DI, SI, DX, CX, R8_, R9_ };
    const uint64_t *general = transfer_state.shadows.general;
    return (unset_bits)general[arguments[nth + 1]] << 64 | general[arguments[nth]];
}

uint64_t transfer_result(void)
{
    return transfer_state.shadows.general[AX];
}

void transfer_return(unset_bits bits)
{
    if (loaded.rewritten)
        transfer_state.shadows = (struct register_shadows){
            .general = { [AX] = (uint64_t)bits, [DX] = (uint64_t)(bits >> 64) }
        };
}
