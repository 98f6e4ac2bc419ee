/* setjmp() and longjmp() for stacks that a search compares. libc scrambles the pointers in a
 * jmp_buf and saves registers there. A jump point holds only the frame, the stack pointer and the
 * place to go on from, so the function that sets it keeps all its callers' registers in its frame.
 */
#ifndef BASE_JUMP_H
#define BASE_JUMP_H

enum { JUMP_WORDS = 5 };

/* JUMP_SET(point) gives 0, and 1 after another function's JUMP_TO(point). After a jump, only
 * volatile locals may be read. */
#ifdef __aarch64__

/* clang lacks the built-ins here. Unlike `br`, `ret` needs no branch target instruction. */
#define JUMP_SET(point)                                                                            \
    __extension__({                                                                                \
        register void **jump_x0 __asm__("x0") = (point);                                           \
        __asm__ volatile("adr x1, 1f; mov x2, sp; stp x29, x1, [x0]; str x2, [x0, 16]\n"           \
                         "mov x0, 0\n1:"                                                           \
                         : "+r"(jump_x0)                                                           \
                         :                                                                         \
                         : "memory", "cc", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9",   \
                           "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18", "x19",   \
                           "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30",   \
                           "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10",      \
                           "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20",   \
                           "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",   \
                           "v31");                                                                 \
        jump_x0 != 0;                                                                              \
    })
#define JUMP_TO(point)                                                                             \
    do {                                                                                           \
        register void **jump_x0 __asm__("x0") = (point);                                           \
        __asm__ volatile("ldp x29, x1, [x0]; ldr x2, [x0, 16]; mov sp, x2; mov x0, 1; ret x1"      \
                         :                                                                         \
                         : "r"(jump_x0)                                                            \
                         : "memory");                                                              \
        __builtin_unreachable();                                                                   \
    } while (0)

#else

#define JUMP_SET(point) __builtin_setjmp(point)
#define JUMP_TO(point) __builtin_longjmp(point, 1)

#endif

#endif
