/* How one x86-64 instruction passes unset bits from its inputs to its outputs. Copies, masks,
 * shifts and sums carry them bit by bit, so a bit-field may be set while its neighbours are not.
 * To let an unset bit decide, or to compute with a value that has no set bit, is a fault.
 *
 * loader/shadow_code.c writes code for the common case, in which all is set. For the rest, that
 * code saves the registers in `transfer_state` and calls transfer_apply(). */
#ifndef PROGRAM_LIBC_TRANSFER_H
#define PROGRAM_LIBC_TRANSFER_H

#include "program/libc/unset.h"

enum { GENERAL_REGISTERS = 16, VECTOR_REGISTERS = 16 };

/* The order counts: arithmetic runs from ABOVE to PRODUCT, and what takes a count of bits from
 * SHIFT_LEFT to ALTER_BIT. Those after REQUIRE always need transfer_apply(). */
enum transfer_kind {
    TRANSFER_COPY,
    TRANSFER_EXTEND, /* a copy that repeats the sign */
    TRANSFER_AND,
    TRANSFER_OR,
    TRANSFER_MIX,     /* a bit is unset if it is in either input */
    TRANSFER_ABOVE,   /* whether the first input is above the second */
    TRANSFER_GREATER, /* the same, with signs */
    TRANSFER_SUM,
    TRANSFER_DIFFERENCE,
    TRANSFER_PRODUCT,    /* every bit is unset from the lowest that is in an input */
    TRANSFER_SHIFT_LEFT, /* by the second input, and bits of the third come in */
    TRANSFER_SHIFT_RIGHT,
    TRANSFER_SHIFT_SIGNED,
    TRANSFER_PICK_BIT, /* the one that the second input numbers */
    TRANSFER_ALTER_BIT,
    TRANSFER_REQUIRE,     /* every input must be set */
    TRANSFER_COPY_STRING, /* `rep movs`, of %rcx times `width` bytes */
    TRANSFER_FILL_STRING, /* `rep stos` */
    TRANSFER_SET_STACK,   /* the input is about to be moved to %rsp */
    TRANSFER_GROW_STACK,  /* or subtracted from it */
    TRANSFER_STACK_MOVED, /* after either of those */
};

enum place_kind {
    PLACE_NONE,
    PLACE_CONSTANT, /* or anything else that is always set */
    PLACE_REGISTER,
    PLACE_MEMORY, /* the instruction's one operand in memory */
    PLACE_PUSHED,
};

enum { ORIGIN_LOOKED_UP = 1 };

struct place {
    enum place_kind kind;
    uint8_t size;
    uint8_t number; /* of a register: the general ones, and then %xmm0 on */
    uint8_t offset; /* of its first byte in that register */
    uint8_t scale;  /* of a term of a sum: it is first shifted left by this */
    int32_t home;   /* if not 0, its shadow is this far from the frame pointer */
    int32_t origin; /* of its value: a local's offset, ORIGIN_LOOKED_UP, or 0 if unknown */
    int64_t value;  /* of a constant */
};

enum { MOST_INPUTS = 3, MOST_OUTPUTS = 2 };

struct transfer {
    enum transfer_kind kind;
    uint8_t width;  /* of the result, in bytes. A larger output is set beyond it */
    bool decides;   /* a later instruction reads the flags that the result gives */
    bool follows;   /* the input is an address */
    bool of_result; /* an input comes straight from a call */
    struct place inputs[MOST_INPUTS], outputs[MOST_OUTPUTS];
    struct place base, index; /* of the operand in memory */
    uint32_t pushes;          /* for the stack: the most that calls will put below it */
    char callee[32];          /* if the input is an argument of this library function */
    int32_t pointer;          /* or of the function whose address is at this offset in the frame */
};

struct register_shadows {
    uint64_t general[GENERAL_REGISTERS];
    unset_bits vector[VECTOR_REGISTERS];
};

struct stack_move {
    char *pointer;      /* what %rsp is to be, in place of what the instruction would make it */
    char *array, *room; /* the second is for shadows */
    size_t size;        /* of the array; 0 if the stack shrinks */
};

/* Nothing here outlasts a call of a shim, so it is in no snapshot. A register that does has its
 * shadow in the frame. Interception forces a global: the solution's code finds it through %fs. */
extern _Thread_local struct transfer_state {
    struct register_shadows shadows;
    uint64_t general[GENERAL_REGISTERS];
    __uint128_t vector[VECTOR_REGISTERS];
    uint64_t flags;
    void *operand;         /* the address of the one in memory */
    uint32_t number;       /* in the solution's list of transfers */
    const void *looked_up; /* the last address at which a lookup found unset bits */
    struct stack_move move;
} transfer_state;

void transfer_apply(const void *return_address);

/* The unset bits of a shim's integer argument, which begins in the nth register for arguments.
 * Ask before any step. */
unset_bits transfer_argument(int nth);

/* Those of the integer that one of the solution's functions has just returned. */
uint64_t transfer_result(void);

/* For a shim that loader/shadow_code.c knows to call this, after its last step. */
void transfer_return(unset_bits bits);

#endif
