/* One line of x86-64 assembly, in AT&T syntax, as gcc and clang write it without optimization. */
#ifndef PROGRAM_LOADER_X86_H
#define PROGRAM_LOADER_X86_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum x86_register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    XMM0 = 16,
    REGISTERS = 32
};
enum { NO_REGISTER = -1, MAX_OPERANDS = 3 };

/* OPERAND_OTHER is a label, or a register that is neither general nor %xmm. */
enum operand_kind { OPERAND_OTHER, OPERAND_IMMEDIATE, OPERAND_REGISTER, OPERAND_MEMORY };

struct operand {
    enum operand_kind kind;
    int base, index; /* a register operand is its own base */
    int size;        /* of a register, in bytes; the low 8 of an %xmm */
    bool high_byte;  /* it is %ah, %bh, %ch or %dh */
    int scale;       /* of the index */
    int64_t value;   /* an immediate or a displacement */
    const char *text;
    int length;
};

enum line_kind { LINE_OTHER, LINE_LABEL, LINE_FUNCTION, LINE_INSTRUCTION };

struct instruction {
    enum line_kind kind;
    const char *text; /* the whole line, without its newline */
    int length;
    char name[16]; /* after any `rep` */
    struct operand operands[MAX_OPERANDS];
    int count;
    int size; /* of what it reads or writes in memory; 0 if unknown */
    bool repeats;
    bool spills; /* clang's comment says that its memory is a temporary */
};

struct instruction x86_parse(const char *text, size_t length);

/* Whether its name begins with one of these words, which are separated by spaces. */
bool x86_is(const struct instruction *instruction, const char *prefixes);

bool x86_uses_xmm(const struct instruction *instruction);

/* Whether it calls a function whose name begins so. */
bool x86_calls(const struct instruction *instruction, const char *prefix);

bool x86_calls_pointer(const struct instruction *instruction);
bool x86_pops(const struct instruction *instruction);

/* Of a general register, at its full size: "rax". */
const char *x86_name(int number);

/* Whether a function must give this register back as it found it. */
bool x86_outlasts_calls(int number);

/* Whether this memory is a constant of the compiler's, or an entry of the loader's table. */
bool x86_is_constant(const struct operand *memory);

/* The operand through which it reads or writes memory, or NULL. */
const struct operand *x86_memory(const struct instruction *instruction);
bool x86_loads(const struct instruction *instruction);
bool x86_stores(const struct instruction *instruction);

static inline const struct operand *x86_target(const struct instruction *instruction)
{
    return &instruction->operands[instruction->count ? instruction->count - 1 : 0];
}

static inline bool x86_is_register(const struct operand *operand, int number)
{
    return operand->kind == OPERAND_REGISTER && operand->base == number;
}

#endif
