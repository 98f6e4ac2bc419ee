#include "program/loader/x86.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static int suffix_size(char suffix)
{
    return suffix == 'b' ? 1 : suffix == 'w' ? 2 : suffix == 'l' ? 4 : suffix == 'q' ? 8 : 0;
}

/* `text` follows a percent sign. */
static int parse_register(const char *text, int *size)
{
    static const char *const names[] = { "rax eax ax al ah", "rcx ecx cx cl ch", "rdx edx dx dl dh",
                                         "rbx ebx bx bl bh", "rsp esp sp spl",   "rbp ebp bp bpl",
                                         "rsi esi si sil",   "rdi edi di dil" };
    if (text_starts_with(text, "xmm")) {
        *size = 8;
        return XMM0 + (int)(strtoul(text + 3, NULL, 10) % (REGISTERS - XMM0));
    }
    if (text[0] == 'r' && isdigit((unsigned char)text[1])) {
        char *end = NULL;
        const long number = strtol(text + 1, &end, 10);
        *size = *end == 'd' ? 4 : *end == 'w' ? 2 : *end == 'b' ? 1 : 8;
        return number < XMM0 ? (int)number : NO_REGISTER;
    }
    const size_t length = strspn(text, "abcdehilprsx");
    for (int number = 0; number < R8 && length; number++)
        if (text_has_word(names[number], text, length)) {
            *size = text[0] == 'r'                   ? 8
                    : text[0] == 'e'                 ? 4
                    : strchr("lh", text[length - 1]) ? 1
                                                     : 2;
            return number;
        }
    return NO_REGISTER;
}

static struct operand parse_operand(const char *text, size_t length)
{
    struct operand operand = {
        .base = NO_REGISTER, .index = NO_REGISTER, .text = text, .length = (int)length
    };
    text += *text == '*';
    const char *end = operand.text + length, *open = memchr(text, '(', (size_t)(end - text));
    int unused = 0;
    if (*text == '$') {
        operand.kind = OPERAND_IMMEDIATE;
        operand.value = (int64_t)strtoull(text + 1, NULL, 0);
    } else if (*text == '%') {
        operand.base = parse_register(text + 1, &operand.size);
        operand.kind = operand.base == NO_REGISTER ? OPERAND_OTHER : OPERAND_REGISTER;
        operand.high_byte = operand.size == 1 && text[2] == 'h';
    } else if (open) {
        const char *comma = memchr(open, ',', (size_t)(end - open));
        operand.kind = OPERAND_MEMORY;
        operand.text = text;
        operand.length = (int)(end - text);
        operand.value = strtoll(text, NULL, 0);
        if (open[1] == '%')
            operand.base = parse_register(open + 2, &unused);
        if (comma && comma[1] == '%')
            operand.index = parse_register(comma + 2, &unused);
        operand.scale = comma && strchr("248", end[-2]) && end[-3] == ',' ? end[-2] - '0' : 1;
    }
    return operand;
}

static int access_size(const struct instruction *instruction)
{
    const char *name = instruction->name;
    const size_t length = strlen(name);
    const char last = name[length - 1];
    if (x86_is(instruction, "set"))
        return 1;
    if (x86_is(instruction, "call jmp movlp movhp cvttsd cvtsd"))
        return 8;
    if (x86_is(instruction, "movz movs") && length == 6)
        return suffix_size(name[4]);
    if (x86_is(instruction, "fldcw fnstcw pinsrw pextrw"))
        return 2;
    if (x86_is(instruction, "fi"))
        return last == 's' ? 2 : last == 'l' && name[length - 2] != 'l' ? 4 : 8;
    if (x86_is(instruction, "f"))
        return last == 't' ? 10 : last == 'l' ? 8 : last == 's' ? 4 : 0;
    if (strcmp(name, "movd") == 0 || x86_is(instruction, "cvttss cvtss"))
        return 4;
    if (length > 2 && name[length - 2] == 's' && (last == 's' || last == 'd'))
        return last == 's' ? 4 : 8;
    if (x86_uses_xmm(instruction) && !x86_is(instruction, "movq cvtsi"))
        return 16;
    return suffix_size(last);
}

static void parse_operands(struct instruction *instruction, const char *at, const char *end)
{
    while ((at += strspn(at, " \t,")) < end && *at != '#' && instruction->count < MAX_OPERANDS) {
        const char *start = at;
        for (bool inside = false; at < end && (inside || !strchr(" \t,", *at)); at++)
            inside = *at == '(' || (inside && *at != ')');
        instruction->operands[instruction->count++] = parse_operand(start, (size_t)(at - start));
    }
}

struct instruction x86_parse(const char *text, size_t length)
{
    struct instruction instruction = { .text = text, .length = (int)length };
    const char *at = text + strspn(text, " \t");
    if (at == text && text[strcspn(text, ": \t\n")] == ':') {
        const bool block = text_starts_with(text, ".LBB") ||
                           (text_starts_with(text, ".L") && isdigit((unsigned char)text[2]));
        /* gcc's .LBB labels mark scopes for a debugger, and clang's have an underscore. */
        const bool scope = text[2] == 'B' && text[strcspn(text, "_:")] == ':';
        instruction.kind = *text != '.' ? LINE_FUNCTION : block && !scope ? LINE_LABEL : LINE_OTHER;
        return instruction;
    }
    if (!islower((unsigned char)*at))
        return instruction;
    instruction.kind = LINE_INSTRUCTION;
    instruction.repeats = text_starts_with(at, "rep") && strchr("; \t", at[3]);
    if (instruction.repeats && isalpha((unsigned char)at[4]))
        at += 4;
    instruction.repeats &= !text_starts_with(at, "bsf"); /* gcc's way to write tzcnt */
    const size_t name = strcspn(at, " \t\n");
    snprintf(instruction.name, sizeof instruction.name, "%.*s", (int)name, at);
    if (!instruction.repeats)
        parse_operands(&instruction, at + name, text + length);
    instruction.size = access_size(&instruction);
    instruction.spills = memmem(text, length, "-byte Spill", strlen("-byte Spill")) ||
                         memmem(text, length, "-byte Reload", strlen("-byte Reload"));
    return instruction;
}

bool x86_is(const struct instruction *instruction, const char *prefixes)
{
    while (*prefixes) {
        const size_t length = strcspn(prefixes, " ");
        if (strncmp(instruction->name, prefixes, length) == 0)
            return true;
        prefixes += length + (prefixes[length] == ' ');
    }
    return false;
}

bool x86_uses_xmm(const struct instruction *instruction)
{
    return instruction->operands[0].base >= XMM0 || x86_target(instruction)->base >= XMM0;
}

bool x86_calls(const struct instruction *instruction, const char *prefix)
{
    const char *callee = instruction->operands[0].text;
    return x86_is(instruction, "call") && instruction->count &&
           text_starts_with(callee + (*callee == '*'), prefix);
}

bool x86_calls_pointer(const struct instruction *instruction)
{
    const struct operand *callee = &instruction->operands[0];
    return x86_is(instruction, "call") &&
           (callee->kind == OPERAND_REGISTER ||
            (callee->kind == OPERAND_MEMORY && !x86_is_constant(callee)));
}

bool x86_pops(const struct instruction *instruction)
{
    return x86_is(instruction, "pop") && instruction->count == 1;
}

const char *x86_name(int number)
{
    static const char *const names[] = { "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                         "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15" };
    return names[number];
}

bool x86_outlasts_calls(int number)
{
    return number == RBX || (number > R11 && number < XMM0);
}

/* clang names a function's static variable `function.variable`, so ".L" must begin the symbol. */
bool x86_is_constant(const struct operand *memory)
{
    return text_starts_with(memory->text + strspn(memory->text, "0123456789+-"), ".L") ||
           memchr(memory->text, '@', (size_t)memory->length);
}

const struct operand *x86_memory(const struct instruction *instruction)
{
    for (int i = 0; i < instruction->count && !x86_is(instruction, "lea nop prefetch"); i++)
        if (instruction->operands[i].kind == OPERAND_MEMORY)
            return &instruction->operands[i];
    return NULL;
}

bool x86_stores(const struct instruction *instruction)
{
    if (x86_memory(instruction) != x86_target(instruction))
        return false;
    if (x86_is(instruction, "f"))
        return x86_is(instruction, "fst fist fnst");
    return !x86_is(instruction, "cmp test bt push call jmp div idiv mul imul");
}

bool x86_loads(const struct instruction *instruction)
{
    return x86_memory(instruction) &&
           !(x86_stores(instruction) && x86_is(instruction, "mov set pop pextr f"));
}
