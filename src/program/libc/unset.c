#include "program/libc/unset.h"

#include "program/api/stack_shadow.h"
#include "program/libc/heap.h"
#include "program/libc/shim.h"

static struct shadow at_most(struct shadow shadow, size_t size)
{
    return (struct shadow){ shadow.bits, size < shadow.size ? size : shadow.size };
}

UNSANITIZED static struct shadow on_stack(const struct host *owner, const void *address)
{
    struct stack_shadow *shadow = owner ? stack_shadow_find(owner->shadows, address) : NULL;
    if (!shadow)
        return (struct shadow){ 0 };
    const size_t index = stack_shadow_index(shadow, address);
    return (struct shadow){ shadow->bits + index, shadow->size - index };
}

static struct shadow of_global(uintptr_t address)
{
    if (!loaded.globals_shadow || address < loaded.constants.end)
        return (struct shadow){ 0 };
    return (struct shadow){ loaded.globals_shadow + (address - loaded.constants.end),
                            loaded.whole.end - address };
}

struct shadow unset_shadow(const void *address, size_t size)
{
    if (!loaded.instrumented)
        return (struct shadow){ 0 };
    if (span_holds(loaded.whole, (uintptr_t)address))
        return at_most(of_global((uintptr_t)address), size);
    struct shadow shadow = on_stack(host_current(), address);
    if (!shadow.size)
        shadow = heap_shadow(address);
    if (!shadow.size && loaded.rewritten)
        shadow = on_stack(host_of_stack(address), address);
    return at_most(shadow, size);
}

/* The loops here are volatile so that none becomes a call of memset() or memmove(), which a
 * sanitizer would check against marks that it has left on the stack. */
UNSANITIZED static void fill(volatile unsigned char *bytes, size_t size, unsigned char byte)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = byte;
}

void unset_fill(void *start, size_t size)
{
    fill(start, size, UNSET_BYTE);
}

void unset_renew(void *address, size_t size)
{
    const struct shadow shadow = unset_shadow(address, size);
    fill(address, size, UNSET_BYTE);
    fill(shadow.bits, shadow.size, UINT8_MAX);
}

void unset_clear(void *address, size_t size)
{
    const struct shadow shadow = unset_shadow(address, size);
    fill(shadow.bits, shadow.size, 0);
}

UNSANITIZED static bool has_ones(struct shadow shadow)
{
    for (size_t i = 0; i < shadow.size; i++)
        if (shadow.bits[i])
            return true;
    return false;
}

UNSANITIZED void unset_copy(void *to, const void *from, size_t size)
{
    const struct shadow source = unset_shadow(from, size), target = unset_shadow(to, size);
    const bool backwards = (uintptr_t)to > (uintptr_t)from;
    for (size_t i = 0; i < source.size; i++)
        if (source.bits[i])
            host_learn((uintptr_t)i << 8 | source.bits[i]);
    for (size_t n = 0; n < target.size; n++) {
        const size_t i = backwards ? target.size - 1 - n : n;
        target.bits[i] = i < source.size ? source.bits[i] : 0;
    }
}

bool unset_any(const void *address, size_t size)
{
    return has_ones(unset_shadow(address, size));
}

UNSANITIZED unset_bits unset_load(const void *address, size_t size)
{
    const struct shadow shadow = unset_shadow(address, size);
    if (!has_ones(shadow))
        return 0;
    unset_bits bits = 0;
    for (size_t i = shadow.size; i-- > 0;)
        bits = bits << 8 | shadow.bits[i];
    if (!on_stack(host_current(), address).size)
        host_learn((uintptr_t)bits ^ (uintptr_t)(bits >> 64) * 3);
    return bits;
}

UNSANITIZED void unset_store(void *address, size_t size, unset_bits bits)
{
    const struct shadow shadow = unset_shadow(address, size);
    for (size_t i = 0; i < shadow.size; i++, bits >>= 8)
        shadow.bits[i] = (unsigned char)bits;
}
