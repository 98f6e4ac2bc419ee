/* The hooks that replace atomic operations in an instrumented build. Only one thread runs at a time
 * there, so once its step has come a plain operation is atomic, and sequentially consistent. */
#include "program/libc/shim.h"

typedef uint8_t word8;
typedef uint16_t word16;
typedef uint32_t word32;
typedef uint64_t word64;
typedef __uint128_t word128;

#define UPDATE_HOOK(bits, name, result)                                                            \
    static word##bits name##bits(word##bits *object, word##bits value)                             \
    {                                                                                              \
        shim_atomic(object, sizeof *object, ATOMIC_UPDATES, CALLER);                               \
        const word##bits old = *object;                                                            \
        *object = (word##bits)(result);                                                            \
        return old;                                                                                \
    }

#define ATOMIC_HOOKS(bits)                                                                         \
    UPDATE_HOOK(bits, exchange, value)                                                             \
    UPDATE_HOOK(bits, fetch_add, (old + value))                                                    \
    UPDATE_HOOK(bits, fetch_sub, (old - value))                                                    \
    UPDATE_HOOK(bits, fetch_and, (old & value))                                                    \
    UPDATE_HOOK(bits, fetch_or, (old | value))                                                     \
    UPDATE_HOOK(bits, fetch_xor, (old ^ value))                                                    \
    UPDATE_HOOK(bits, fetch_nand, ~(old & value))                                                  \
    static word##bits load##bits(word##bits *object)                                               \
    {                                                                                              \
        shim_atomic(object, sizeof *object, ATOMIC_LOADS, CALLER);                                 \
        return *object;                                                                            \
    }                                                                                              \
    static void store##bits(word##bits *object, word##bits value)                                  \
    {                                                                                              \
        shim_atomic(object, sizeof *object, ATOMIC_STORES, CALLER);                                \
        *object = value;                                                                           \
    }                                                                                              \
    static word##bits swap##bits(word##bits *object, word##bits wanted, word##bits value,          \
                                 int line)                                                         \
    {                                                                                              \
        shim_atomic(object, sizeof *object, ATOMIC_UPDATES, line);                                 \
        const word##bits old = *object;                                                            \
        *object = old == wanted ? value : old;                                                     \
        return old;                                                                                \
    }                                                                                              \
    static word##bits compare_value##bits(word##bits *object, word##bits wanted, word##bits value) \
    {                                                                                              \
        return swap##bits(object, wanted, value, CALLER);                                          \
    }                                                                                              \
    static int compare##bits(word##bits *object, word##bits *expected, word##bits value)           \
    {                                                                                              \
        const int line = CALLER;                                                                   \
        shim_read_value(expected, sizeof *expected, line);                                         \
        const word##bits wanted = *expected, old = swap##bits(object, wanted, value, line);        \
        if (old == wanted)                                                                         \
            return 1;                                                                              \
        shim_write(expected, sizeof *expected, line);                                              \
        *expected = old;                                                                           \
        return 0;                                                                                  \
    }

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
ATOMIC_HOOKS(128)

#define HOOK(bits, name, function) SHIM("__tsan_atomic" #bits "_" #name, function##bits)
#define ATOMIC_SHIMS(bits)                                                                         \
    HOOK(bits, load, load), HOOK(bits, store, store), HOOK(bits, exchange, exchange),              \
        HOOK(bits, fetch_add, fetch_add), HOOK(bits, fetch_sub, fetch_sub),                        \
        HOOK(bits, fetch_and, fetch_and), HOOK(bits, fetch_or, fetch_or),                          \
        HOOK(bits, fetch_xor, fetch_xor), HOOK(bits, fetch_nand, fetch_nand),                      \
        HOOK(bits, compare_exchange_strong, compare), HOOK(bits, compare_exchange_weak, compare),  \
        HOOK(bits, compare_exchange_val, compare_value)

const struct shim atomic_shims[] = {
    ATOMIC_SHIMS(8),
    ATOMIC_SHIMS(16),
    ATOMIC_SHIMS(32),
    ATOMIC_SHIMS(64),
    ATOMIC_SHIMS(128),
    SHIM("__tsan_atomic_thread_fence __tsan_atomic_signal_fence", shim_succeed),
    { 0 },
};
