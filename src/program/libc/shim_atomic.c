/* The hooks that replace atomic operations in an instrumented build. Only one thread runs at a time
 * there, so once its step has come a plain operation is atomic, and sequentially consistent. */
#include "program/libc/shim.h"

typedef uint8_t word8;
typedef uint16_t word16;
typedef uint32_t word32;
typedef uint64_t word64;
typedef __uint128_t word128;

/* gcc sets higher bits in an order, for the __sync built-ins and for lock elision. */
enum { ORDER_BITS = 7 };

static struct atomic_call call_of(enum atomic_use use, int order)
{
    return (struct atomic_call){ .use = (uint8_t)use, .order = (uint8_t)(order & ORDER_BITS) };
}

static struct atomic_call comparison(int order, int failure_order, bool weak)
{
    struct atomic_call call = call_of(ATOMIC_COMPARES, order);
    call.failure_order = (uint8_t)(failure_order & ORDER_BITS);
    call.weak = weak;
    return call;
}

static void fence(int order)
{
    host_current()->atomic.fences |= 1U << (order & ORDER_BITS);
}

#define UPDATE_HOOK(bits, name, result)                                                            \
    static word##bits name##bits(word##bits *object, word##bits value, int order)                  \
    {                                                                                              \
        shim_atomic(object, sizeof *object, call_of(ATOMIC_UPDATES, order), CALLER);               \
        const word##bits old = *object;                                                            \
        *object = (word##bits)(result);                                                            \
        return old;                                                                                \
    }

#define COMPARE_HOOK(bits, name, weak)                                                             \
    static int name##bits(word##bits *object, word##bits *expected, word##bits value, int order,   \
                          int failure_order)                                                       \
    {                                                                                              \
        return compare##bits(object, expected, value, comparison(order, failure_order, weak),      \
                             CALLER);                                                              \
    }

#define ATOMIC_HOOKS(bits)                                                                         \
    UPDATE_HOOK(bits, exchange, value)                                                             \
    UPDATE_HOOK(bits, fetch_add, (old + value))                                                    \
    UPDATE_HOOK(bits, fetch_sub, (old - value))                                                    \
    UPDATE_HOOK(bits, fetch_and, (old & value))                                                    \
    UPDATE_HOOK(bits, fetch_or, (old | value))                                                     \
    UPDATE_HOOK(bits, fetch_xor, (old ^ value))                                                    \
    UPDATE_HOOK(bits, fetch_nand, ~(old & value))                                                  \
    static word##bits load##bits(word##bits *object, int order)                                    \
    {                                                                                              \
        shim_atomic(object, sizeof *object, call_of(ATOMIC_LOADS, order), CALLER);                 \
        return *object;                                                                            \
    }                                                                                              \
    static void store##bits(word##bits *object, word##bits value, int order)                       \
    {                                                                                              \
        shim_atomic(object, sizeof *object, call_of(ATOMIC_STORES, order), CALLER);                \
        *object = value;                                                                           \
    }                                                                                              \
    static bool swap##bits(word##bits *object, word##bits *seen, word##bits value,                 \
                           struct atomic_call call, int line)                                      \
    {                                                                                              \
        call.expected = (uint64_t)*seen;                                                           \
        const bool swaps = shim_atomic(object, sizeof *object, call, line) && *object == *seen;    \
        *seen = *object;                                                                           \
        *object = swaps ? value : *seen;                                                           \
        return swaps;                                                                              \
    }                                                                                              \
    static word##bits compare_value##bits(word##bits *object, word##bits seen, word##bits value,   \
                                          int order, int failure_order)                            \
    {                                                                                              \
        swap##bits(object, &seen, value, comparison(order, failure_order, false), CALLER);         \
        return seen;                                                                               \
    }                                                                                              \
    static bool compare##bits(word##bits *object, word##bits *expected, word##bits value,          \
                              struct atomic_call call, int line)                                   \
    {                                                                                              \
        shim_read_value(expected, sizeof *expected, line);                                         \
        word##bits seen = *expected;                                                               \
        if (swap##bits(object, &seen, value, call, line))                                          \
            return true;                                                                           \
        shim_write(expected, sizeof *expected, line);                                              \
        *expected = seen;                                                                          \
        return false;                                                                              \
    }                                                                                              \
    COMPARE_HOOK(bits, compare_strong, false)                                                      \
    COMPARE_HOOK(bits, compare_weak, !loaded.version_1)

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
ATOMIC_HOOKS(128)

/* What loader/unit.c has clang call for a compare-and-swap that may be weak. */
static bool compare_any(void *object, void *expected, word128 value, int size, int weak, int order,
                        int failure_order)
{
    const struct atomic_call call = comparison(order, failure_order, weak);
    switch (size) {
    case sizeof(word8):
        return compare8(object, expected, (word8)value, call, CALLER);
    case sizeof(word16):
        return compare16(object, expected, (word16)value, call, CALLER);
    case sizeof(word32):
        return compare32(object, expected, (word32)value, call, CALLER);
    case sizeof(word64):
        return compare64(object, expected, (word64)value, call, CALLER);
    case sizeof(word128):
        return compare128(object, expected, value, call, CALLER);
    default:
        fault_limit("uses an atomic object of a size that is not modelled");
    }
}

#define HOOK(bits, name, function) SHIM("__tsan_atomic" #bits "_" #name, function##bits)
#define ATOMIC_SHIMS(bits)                                                                         \
    HOOK(bits, load, load), HOOK(bits, store, store), HOOK(bits, exchange, exchange),              \
        HOOK(bits, fetch_add, fetch_add), HOOK(bits, fetch_sub, fetch_sub),                        \
        HOOK(bits, fetch_and, fetch_and), HOOK(bits, fetch_or, fetch_or),                          \
        HOOK(bits, fetch_xor, fetch_xor), HOOK(bits, fetch_nand, fetch_nand),                      \
        HOOK(bits, compare_exchange_strong, compare_strong),                                       \
        HOOK(bits, compare_exchange_weak, compare_weak),                                           \
        HOOK(bits, compare_exchange_val, compare_value)

const struct shim atomic_shims[] = {
    ATOMIC_SHIMS(8),
    ATOMIC_SHIMS(16),
    ATOMIC_SHIMS(32),
    ATOMIC_SHIMS(64),
    ATOMIC_SHIMS(128),
    SHIM("__tsan_atomic_compare", compare_any),
    SHIM("__tsan_atomic_thread_fence", fence),
    SHIM("__tsan_atomic_signal_fence", shim_succeed),
    { 0 },
};
