/* The hooks that replace atomic operations in an instrumented build. Only one thread runs at a time
 * there, so once its step has come a plain operation is atomic, and sequentially consistent. */
#include "program/libc/shim.h"
#include "program/libc/transfer.h"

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

/* The unset bits of an argument. A struct's padding, or a member, may be stored and loaded so. */
#define UNSET_OF(bits, nth) (loaded.rewritten ? (word##bits)transfer_argument(nth) : 0)

static void blame_if(bool unset, int line)
{
    if (unset)
        shim_fault(line, "uses a value that was never initialized");
}

static void warn_of_padding(const void *object, const void *expected, size_t size, int line)
{
    if (loaded.rewritten && (unset_any(object, size) || unset_any(expected, size)))
        host_warn("a compare-and-swap compares bytes that were never initialized, such as a "
                  "struct's padding, so it may fail when the members are equal",
                  line);
}

/* The object is about to be given these unset bits, and its old value is the hook's result. */
static void replace_shadow(void *object, size_t size, unset_bits unset)
{
    transfer_return(unset_load(object, size));
    unset_store(object, size, unset);
}

/* Arithmetic needs every bit. What is exchanged or compared may be a struct, with padding. */
#define UPDATE_HOOK(bits, name, computes, result)                                                  \
    static word##bits name##bits(word##bits *object, word##bits value, int order)                  \
    {                                                                                              \
        const word##bits unset = UNSET_OF(bits, 1);                                                \
        blame_if((computes) ? unset != 0 : unset_is_whole(unset, sizeof *object), CALLER);         \
        shim_atomic(object, sizeof *object, call_of(ATOMIC_UPDATES, order), CALLER);               \
        blame_if((computes) && loaded.rewritten && unset_any(object, sizeof *object), CALLER);     \
        replace_shadow(object, sizeof *object, unset);                                             \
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
    UPDATE_HOOK(bits, exchange, false, value)                                                      \
    UPDATE_HOOK(bits, fetch_add, true, (old + value))                                              \
    UPDATE_HOOK(bits, fetch_sub, true, (old - value))                                              \
    UPDATE_HOOK(bits, fetch_and, true, (old & value))                                              \
    UPDATE_HOOK(bits, fetch_or, true, (old | value))                                               \
    UPDATE_HOOK(bits, fetch_xor, true, (old ^ value))                                              \
    UPDATE_HOOK(bits, fetch_nand, true, ~(old & value))                                            \
    static word##bits load##bits(word##bits *object, int order)                                    \
    {                                                                                              \
        shim_atomic(object, sizeof *object, call_of(ATOMIC_LOADS, order), CALLER);                 \
        transfer_return(unset_load(object, sizeof *object));                                       \
        return *object;                                                                            \
    }                                                                                              \
    static void store##bits(word##bits *object, word##bits value, int order)                       \
    {                                                                                              \
        const word##bits unset = UNSET_OF(bits, 1);                                                \
        shim_atomic(object, sizeof *object, call_of(ATOMIC_STORES, order), CALLER);                \
        replace_shadow(object, sizeof *object, unset);                                             \
        *object = value;                                                                           \
    }                                                                                              \
    static bool swap##bits(word##bits *object, word##bits *seen, word##bits value,                 \
                           word##bits unset, struct atomic_call call, int line)                    \
    {                                                                                              \
        call.expected = (uint64_t)*seen;                                                           \
        const bool swaps = shim_atomic(object, sizeof *object, call, line) && *object == *seen;    \
        replace_shadow(object, sizeof *object,                                                     \
                       swaps ? unset : unset_load(object, sizeof *object));                        \
        *seen = *object;                                                                           \
        *object = swaps ? value : *seen;                                                           \
        return swaps;                                                                              \
    }                                                                                              \
    static word##bits compare_value##bits(word##bits *object, word##bits seen, word##bits value,   \
                                          int order, int failure_order)                            \
    {                                                                                              \
        blame_if(unset_is_whole(UNSET_OF(bits, 1), sizeof seen), CALLER);                          \
        swap##bits(object, &seen, value, UNSET_OF(bits, 2 + (bits) / 128),                         \
                   comparison(order, failure_order, false), CALLER);                               \
        return seen;                                                                               \
    }                                                                                              \
    static bool compare##bits(word##bits *object, word##bits *expected, word##bits value,          \
                              struct atomic_call call, int line)                                   \
    {                                                                                              \
        const word##bits unset = UNSET_OF(bits, 2);                                                \
        shim_read(expected, sizeof *expected, line);                                               \
        blame_if(                                                                                  \
            loaded.rewritten &&unset_is_whole(unset_load(expected, sizeof value), sizeof value),   \
            line);                                                                                 \
        warn_of_padding(object, expected, sizeof value, line);                                     \
        word##bits seen = *expected;                                                               \
        const bool swaps = swap##bits(object, &seen, value, unset, call, line);                    \
        if (!swaps) {                                                                              \
            const word##bits unseen = (word##bits)unset_load(object, sizeof *object);              \
            shim_rewrite(expected, sizeof *expected, line);                                        \
            unset_store(expected, sizeof *expected, unseen);                                       \
            *expected = seen;                                                                      \
        }                                                                                          \
        transfer_return(0);                                                                        \
        return swaps;                                                                              \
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
