#include "program/loader/frame_layout.h"

#include <inttypes.h>

#include "program/api/stack_shadow.h"
#include "program/loader/shadow_stubs.h"

enum { SLOT = 8, STACK_ALIGNMENT = 16, PAGE = 4096, HEADER = sizeof(struct stack_shadow) };

static const struct instruction *next_instruction(const struct instruction *line,
                                                  const struct instruction *end)
{
    while (++line < end && line->kind != LINE_INSTRUCTION)
        continue;
    return line < end ? line : NULL;
}

static bool writes_stack_pointer(const struct instruction *line)
{
    return line->count == 2 && x86_is_register(x86_target(line), RSP);
}

/* How far it moves the stack pointer down, if that is a constant. */
static int64_t growth(const struct instruction *line)
{
    const struct operand *source = &line->operands[0];
    if (x86_is(line, "push"))
        return SLOT;
    if (x86_is(line, "lea") && writes_stack_pointer(line) && source->base == RSP)
        return -source->value;
    if (!writes_stack_pointer(line) || source->kind != OPERAND_IMMEDIATE)
        return 0;
    return x86_is(line, "sub") ? source->value : x86_is(line, "add") ? -source->value : 0;
}

/* Returns the first instruction after it, or NULL if it sets no frame pointer. */
static const struct instruction *read_prologue(struct frame_layout *layout,
                                               const struct instruction *line)
{
    while (line && !(x86_is(line, "push") && x86_is_register(&line->operands[0], RBP)))
        line = next_instruction(line, layout->end);
    line = line ? next_instruction(line, layout->end) : NULL;
    if (!line || !x86_is_register(&line->operands[0], RSP) ||
        !x86_is_register(x86_target(line), RBP))
        return NULL;
    while ((line = next_instruction(line, layout->end))) {
        if (x86_is(line, "and") && writes_stack_pointer(line))
            layout->alignment = -line->operands[0].value;
        else if (growth(line) <= 0)
            break;
        else if (x86_is(line, "push") && !x86_is_register(&line->operands[0], RAX))
            layout->saved += SLOT;
        else /* clang makes room for 8 bytes by pushing %rax */
            layout->locals += growth(line);
    }
    return line;
}

static void read_body(struct frame_layout *layout, bool *mentioned, bool *calls_pointer)
{
    int64_t depth = 0;
    bool allocates = false;
    for (const struct instruction *line = layout->body; line;
         line = next_instruction(line, layout->end)) {
        depth = depth + growth(line) > 0 ? depth + growth(line) : 0;
        layout->pushes = depth > layout->pushes ? depth : layout->pushes;
        allocates |= writes_stack_pointer(line) && line->operands[0].kind == OPERAND_REGISTER &&
                     line->operands[0].base != RBP;
        *calls_pointer |= x86_calls_pointer(line);
        for (int i = 0; i < line->count; i++) {
            const struct operand *operand = &line->operands[i];
            layout->from_stack_pointer |=
                operand->base == RSP && (operand->kind == OPERAND_MEMORY || i + 1 < line->count);
            if (operand->kind == OPERAND_REGISTER)
                mentioned[operand->base] = true;
        }
    }
    /* Beside an array of variable length, each call makes its own room for arguments. */
    layout->from_stack_pointer &= !allocates || layout->alignment > STACK_ALIGNMENT;
}

struct frame_layout frame_layout_of(const struct instruction *lines, size_t count)
{
    struct frame_layout layout = { .end = lines + count, .alignment = STACK_ALIGNMENT };
    if (!(layout.body = read_prologue(&layout, lines)))
        return layout;
    bool mentioned[REGISTERS] = { false }, calls_pointer = false;
    read_body(&layout, mentioned, &calls_pointer);
    int32_t at = (int32_t) - (layout.saved + layout.locals);
    for (int number = 0; number < XMM0; number++)
        if (mentioned[number] && x86_outlasts_calls(number))
            layout.homes[number] = at -= SLOT;
    if (calls_pointer)
        layout.callee = at -= SLOT;
    layout.homes_end = at - (int32_t)((layout.locals - at) % STACK_ALIGNMENT);
    layout.header = layout.homes_end - (int32_t)layout.locals - HEADER;
    return layout;
}

static bool is_fixed(const struct frame_layout *layout, const struct operand *memory)
{
    return layout->body && memory->base == RBP && memory->index == NO_REGISTER;
}

bool frame_layout_is_saved(const struct frame_layout *layout, const struct operand *memory)
{
    return is_fixed(layout, memory) && memory->value >= -layout->saved &&
           memory->value < 2 * (int64_t)SLOT;
}

int32_t frame_layout_home(const struct frame_layout *layout, const struct operand *memory, int size)
{
    const int64_t index = memory->value + layout->saved + layout->locals;
    return is_fixed(layout, memory) && index >= 0 && index + size <= layout->locals
               ? layout->header + HEADER + (int32_t)index
               : 0;
}

/* %r11 has the address of the bytes that the shadow describes. */
static void link_shadow(int64_t header, int64_t size, int64_t unfilled, FILE *out)
{
    fprintf(out,
            "\tsubq %%rbp, %%r11; subl $%" PRId64 ", %%r11d; movl %%r11d, %" PRId64 "(%%rbp)\n"
            "\tmovl $%" PRId64 ", %" PRId64 "(%%rbp); movl $%" PRId64 ", %" PRId64 "(%%rbp)\n"
            "\tleaq %" PRId64 "(%%rbp), %%r11; call " STUB_ENTER "\n",
            header, header + (int64_t)offsetof(struct stack_shadow, start), size,
            header + (int64_t)offsetof(struct stack_shadow, size), unfilled,
            header + (int64_t)offsetof(struct stack_shadow, outer), header);
}

void frame_layout_enter(const struct frame_layout *layout, FILE *out)
{
    const int64_t moved = layout->from_stack_pointer ? layout->locals : 0;
    const int64_t lower = layout->pushes + moved;
    const int64_t second = layout->header - (lower ? lower + HEADER : 0), bottom = second - moved;
    /* Each page in turn, so that an overflow meets the stack's guard page and does not skip it. */
    if (bottom < -PAGE)
        fprintf(out,
                "\tmovq %%rbp, %%rsp; leaq %" PRId64 "(%%rbp), %%r11\n"
                "1:\ttestb $0, (%%rsp); subq $%d, %%rsp; cmpq %%r11, %%rsp; ja 1b\n",
                bottom, PAGE);
    fprintf(out, "\tleaq %" PRId64 "(%%rbp), %%rsp; andq $%" PRId64 ", %%rsp\n", bottom,
            -layout->alignment);
    for (int64_t at = layout->homes_end; at < -(layout->saved + layout->locals); at += SLOT)
        fprintf(out, "\tmovq $-1, %" PRId64 "(%%rbp)\n", at);
    fprintf(out, "\tleaq %" PRId64 "(%%rbp), %%r11\n", -(layout->saved + layout->locals));
    link_shadow(layout->header, layout->locals, 0, out);
    if (!lower)
        return;
    fprintf(out, "\tleaq %" PRId64 "(%%rsp), %%r11\n", -layout->pushes);
    link_shadow(second, lower, layout->pushes, out);
}

bool frame_layout_begins_epilogue(const struct frame_layout *layout, const struct instruction *line)
{
    const struct instruction *next = next_instruction(line, layout->end);
    return x86_is(line, "leave") || x86_pops(line) ||
           (writes_stack_pointer(line) && next && x86_pops(next));
}

void frame_layout_leave(const struct frame_layout *layout, const struct instruction *line,
                        FILE *out)
{
    fprintf(out, "\tleaq %" PRId32 "(%%rbp), %%r11; call " STUB_LEAVE "\n", layout->header);
    const bool replaced = writes_stack_pointer(line);
    int pops = x86_pops(line);
    for (const struct instruction *at = line;
         (at = next_instruction(at, layout->end)) && x86_pops(at);)
        pops++;
    if (!x86_is(line, "leave"))
        fprintf(out, "\tleaq %d(%%rbp), %%rsp\n", (1 - pops) * SLOT);
    if (!replaced)
        fprintf(out, "%.*s\n", line->length, line->text);
}
