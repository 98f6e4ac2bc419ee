#include "program/loader/x86_transfer.h"

#include <string.h>

enum { WORD = 4, QUAD = 8, VECTOR = 16 };

_Static_assert((int)XMM0 == (int)GENERAL_REGISTERS, "registers are numbered alike");

struct reader {
    const struct frame_layout *layout;
    const struct instruction *line;
    const struct operand *source, *target;
    int width;
};

static struct place constant(int64_t value)
{
    return (struct place){ PLACE_CONSTANT, QUAD, .value = value };
}

/* A function without a frame has been optimized, and all that it reads is taken to be set. */
struct place x86_register_place(const struct frame_layout *layout, int number, int size)
{
    if (number == NO_REGISTER)
        return (struct place){ .kind = PLACE_NONE };
    if (number == RSP || number == RBP || !layout->body)
        return constant(0);
    return (struct place){ PLACE_REGISTER, (uint8_t)size, (uint8_t)number,
                           .home = number < XMM0 ? layout->homes[number] : 0 };
}

/* `size` counts unless it is a general register, which has its own. */
static struct place place_of(const struct reader *reader, const struct operand *operand, int size)
{
    if (operand->kind == OPERAND_REGISTER) {
        struct place place = x86_register_place(reader->layout, operand->base,
                                                operand->base < XMM0 ? operand->size : size);
        place.offset = operand->high_byte;
        return place;
    }
    if (operand->kind != OPERAND_MEMORY || x86_is_constant(operand) ||
        frame_layout_is_saved(reader->layout, operand))
        return constant(operand->kind == OPERAND_IMMEDIATE ? operand->value : 0);
    const int32_t home = frame_layout_home(reader->layout, operand, size);
    return (struct place){ PLACE_MEMORY, (uint8_t)size, .home = home,
                           .origin = home ? (int32_t)operand->value : ORIGIN_LOOKED_UP };
}

static struct place input(const struct reader *reader, const struct operand *operand, int size)
{
    return reader->layout->body ? place_of(reader, operand, size) : constant(0);
}

/* To write 32 bits of a general register is to write all 64. */
static struct place widened(struct place place)
{
    if (place.kind == PLACE_REGISTER && place.number < XMM0 && place.size == WORD)
        place.size = QUAD;
    return place.kind == PLACE_CONSTANT ? (struct place){ .kind = PLACE_NONE } : place;
}

static struct place output(const struct reader *reader, int size)
{
    return widened(place_of(reader, reader->target, size));
}

static struct transfer unary(enum transfer_kind kind, int width, struct place from, struct place to)
{
    return (struct transfer){ kind, (uint8_t)width, .inputs = { from }, .outputs = { to } };
}

static struct transfer binary(const struct reader *reader, enum transfer_kind kind,
                              struct place second)
{
    const int width = reader->width;
    struct transfer transfer =
        unary(kind, width, input(reader, reader->target, width), output(reader, width));
    transfer.inputs[1] = second;
    return transfer;
}

/* A move of part of a vector register keeps the rest of it, but for most loads. */
static struct transfer vector_move(const struct reader *reader)
{
    const struct instruction *line = reader->line;
    const bool half = x86_is(line, "movlp movhp movlhps movhlps unpcklpd punpcklqdq");
    const bool merges = half || (x86_is(line, "movss movsd") && !x86_memory(line));
    const int size = half ? QUAD : line->size;
    struct place from = input(reader, reader->source, size);
    struct place to = output(reader, merges || reader->target->base < XMM0 ? size : VECTOR);
    if (from.kind == PLACE_REGISTER && x86_is(line, "movhp movhlps"))
        from.offset = QUAD;
    if (to.kind == PLACE_REGISTER && half && !x86_is(line, "movlp movhlps"))
        to.offset = QUAD;
    return unary(TRANSFER_COPY, size, from, to);
}

static struct transfer address_sum(const struct reader *reader)
{
    const struct operand *address = reader->source;
    struct transfer sum = unary(TRANSFER_SUM, reader->width,
                                x86_register_place(reader->layout, address->index, reader->width),
                                output(reader, reader->width));
    struct place *term = sum.inputs;
    const bool doubles = address->base == address->index && address->scale == 1;
    if (address->index != NO_REGISTER)
        term++->scale = (uint8_t)(doubles ? 1 : __builtin_ctz((unsigned)address->scale));
    if (address->base != NO_REGISTER && !doubles)
        *term++ = x86_register_place(reader->layout, address->base, reader->width);
    if (address->value)
        *term = constant(address->value);
    return sum;
}

static bool names_register_twice(const struct reader *reader)
{
    return reader->line->count == 2 && reader->source->kind == OPERAND_REGISTER &&
           x86_is_register(reader->target, reader->source->base) &&
           reader->source->high_byte == reader->target->high_byte;
}

/* Those that work on %rax and %rdx without naming them. */
static struct transfer implicit(const struct reader *reader)
{
    const struct instruction *line = reader->line;
    const int size = line->count                 ? reader->width
                     : x86_is(line, "cqto")      ? QUAD
                     : x86_is(line, "cltq cltd") ? WORD
                     : x86_is(line, "cbtw")      ? 1
                                                 : 2;
    const struct frame_layout *layout = reader->layout;
    const struct place low = x86_register_place(layout, RAX, size);
    const struct place high = x86_register_place(layout, RDX, size);
    if (x86_is(line, "cltq cwtl cbtw"))
        return unary(TRANSFER_EXTEND, 2 * size, low,
                     widened(x86_register_place(layout, RAX, 2 * size)));
    struct transfer transfer = unary(TRANSFER_REQUIRE, size, low, widened(high));
    if (!line->count)
        return transfer;
    transfer.inputs[1] = input(reader, reader->source, size);
    transfer.outputs[size > 1] = widened(x86_register_place(layout, RAX, size > 1 ? size : 2));
    if (x86_is(line, "div idiv"))
        transfer.inputs[2] = size > 1 ? high : x86_register_place(layout, RAX, 2);
    return transfer;
}

static struct transfer requirement(const struct reader *reader)
{
    const struct instruction *line = reader->line;
    const int size = line->size ? line->size : reader->width;
    const bool only_writes = line->count == MAX_OPERANDS || x86_is(line, "cvt bsf bsr sqrt set") ||
                             x86_is(line, "lzcnt tzcnt popcnt movmsk pmovmsk fst fist fnst");
    const bool only_reads = x86_is(line, "cmpb cmpw cmpl cmpq ucomi comi j call") ||
                            (x86_is(line, "f") && !x86_stores(line));
    struct transfer transfer = { .kind = TRANSFER_REQUIRE };
    for (int i = 0; i < line->count - only_writes; i++)
        transfer.inputs[i] = input(reader, &line->operands[i], size);
    if (line->count && !only_reads)
        transfer.outputs[0] = output(reader, reader->target->base >= XMM0 ? VECTOR : size);
    return transfer;
}

static struct transfer ordering(const struct reader *reader, const struct instruction *flags)
{
    if (!flags || !x86_is(flags, "j set cmov"))
        return requirement(reader);
    const char *condition = flags->name + (x86_is(flags, "j") ? 1 : x86_is(flags, "set") ? 3 : 4);
    condition += *condition == 'n';
    if (!*condition || !strchr("abgl", *condition))
        return requirement(reader);
    /* "At most" is the opposite of "above", and is as certain. */
    const bool swaps = (*condition == 'b' || *condition == 'l') != (condition[1] == 'e');
    struct transfer transfer = { strchr("ab", *condition) ? TRANSFER_ABOVE : TRANSFER_GREATER,
                                 .width = (uint8_t)reader->width };
    transfer.inputs[swaps] = input(reader, reader->target, reader->width);
    transfer.inputs[!swaps] = input(reader, reader->source, reader->width);
    return transfer;
}

/* A sign is how both compilers test a bit-field in the top bit. */
static struct transfer comparison(const struct reader *reader, const struct instruction *flags)
{
    const bool tests = x86_is(reader->line, "test");
    const bool with_zero =
        tests ? names_register_twice(reader)
              : reader->source->kind == OPERAND_IMMEDIATE && reader->source->value == 0;
    const bool of_sign = with_zero && flags && x86_is(flags, "js jns sets setns");
    if (!tests && !of_sign)
        return ordering(reader, flags);
    struct transfer transfer = binary(reader, TRANSFER_AND,
                                      of_sign ? constant(INT64_MIN >> (64 - 8 * reader->width))
                                              : input(reader, reader->source, reader->width));
    transfer.outputs[0] = (struct place){ .kind = PLACE_NONE };
    return transfer;
}

static struct transfer one_bit(const struct reader *reader)
{
    const bool tests = x86_is(reader->line, "btw btl btq");
    struct transfer transfer = binary(reader, tests ? TRANSFER_PICK_BIT : TRANSFER_ALTER_BIT,
                                      input(reader, reader->source, 1));
    transfer.inputs[1].size = 1;
    if (tests)
        transfer.outputs[0] = (struct place){ .kind = PLACE_NONE };
    return transfer;
}

static struct transfer arithmetic(const struct reader *reader)
{
    static const struct {
        const char *names;
        enum transfer_kind kind;
    } kinds[] = {
        { "and", TRANSFER_AND },
        { "or", TRANSFER_OR },
        { "xor not cmov", TRANSFER_MIX },
        { "add inc", TRANSFER_SUM },
        { "sub dec", TRANSFER_DIFFERENCE },
        { "imul neg adc sbb", TRANSFER_PRODUCT },
        { "shl sal rol", TRANSFER_SHIFT_LEFT },
        { "shr ror", TRANSFER_SHIFT_RIGHT },
        { "sar", TRANSFER_SHIFT_SIGNED },
    };
    const struct instruction *line = reader->line;
    if (x86_is(line, "add") && names_register_twice(reader))
        return binary(reader, TRANSFER_SHIFT_LEFT, constant(1));
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!x86_is(line, kinds[i].names))
            continue;
        struct transfer transfer =
            binary(reader, kinds[i].kind,
                   line->count == 1 ? constant(1) : input(reader, reader->source, reader->width));
        if (x86_is(line, "rol ror"))
            transfer.inputs[2] = transfer.inputs[0];
        else if (line->count == MAX_OPERANDS) /* a double shift, or a product by a constant */
            transfer.inputs[x86_is(line, "sh") ? 2 : 0] =
                input(reader, &line->operands[1], reader->width);
        return transfer;
    }
    return requirement(reader);
}

static struct transfer stack_move(const struct reader *reader)
{
    const struct instruction *line = reader->line;
    if (!reader->layout->body || (reader->source->kind != OPERAND_REGISTER && !x86_memory(line)))
        return (struct transfer){ .kind = TRANSFER_REQUIRE };
    return (struct transfer){ x86_is(line, "sub") ? TRANSFER_GROW_STACK : TRANSFER_SET_STACK,
                              .inputs = { input(reader, reader->source, QUAD) },
                              .pushes = (uint32_t)reader->layout->pushes };
}

static struct transfer classify(const struct reader *reader, const struct instruction *flags)
{
    const struct instruction *line = reader->line;
    const int width = reader->width;
    if (line->repeats && x86_is(line, "movs stos"))
        return (struct transfer){ x86_is(line, "movs") ? TRANSFER_COPY_STRING
                                                       : TRANSFER_FILL_STRING,
                                  .width = (uint8_t)line->size };
    if (line->repeats || x86_is(line, "nop prefetch"))
        return (struct transfer){ .kind = TRANSFER_REQUIRE };
    if (x86_is(line, "push"))
        return unary(TRANSFER_COPY, QUAD, input(reader, reader->source, QUAD),
                     (struct place){ .kind = PLACE_PUSHED, .size = QUAD });
    if (line->count == 2 && x86_is_register(reader->target, RSP))
        return stack_move(reader);
    if (names_register_twice(reader) && x86_is(line, "xor pxor sub sbb pcmpeq") &&
        !x86_is(line, "subs subp"))
        return unary(TRANSFER_COPY, width, constant(0), output(reader, VECTOR));
    if (x86_uses_xmm(line))
        return x86_is(line, "mov unpcklpd punpcklqdq") &&
                       !x86_is(line, "movmsk movddup movsh movsl")
                   ? vector_move(reader)
                   : requirement(reader);
    if (x86_is(line, "mov") && line->count == 2)
        return unary(x86_is(line, "movs") ? TRANSFER_EXTEND : TRANSFER_COPY, width,
                     input(reader, reader->source, line->size), output(reader, width));
    if (x86_is(line, "lea") && line->count == 2)
        return address_sum(reader);
    if (x86_is(line, "cltq cwtl cbtw cltd cqto cwtd") ||
        (x86_is(line, "div idiv mul imul") && line->count == 1))
        return implicit(reader);
    if (x86_is(line, "bt"))
        return one_bit(reader);
    return x86_is(line, "cmp test") ? comparison(reader, flags) : arithmetic(reader);
}

struct transfer x86_transfer(const struct frame_layout *layout, const struct instruction *line,
                             const struct instruction *flags)
{
    const struct operand *target = x86_target(line), *memory = x86_memory(line);
    const struct reader reader = { layout, line, &line->operands[0], target,
                                   target->kind == OPERAND_REGISTER ? target->size : line->size };
    struct transfer transfer = classify(&reader, flags);
    transfer.decides = flags != NULL;
    if (memory) {
        transfer.base = x86_register_place(layout, memory->base, QUAD);
        transfer.index = x86_register_place(layout, memory->index, QUAD);
    }
    return transfer;
}
