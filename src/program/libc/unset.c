#include "program/libc/unset.h"

#include <string.h>

#include "base/table.h"
#include "program/libc/frames.h"
#include "program/libc/heap.h"
#include "program/libc/shim.h"

enum { WORD = sizeof(uint32_t) };

typedef uint32_t __attribute__((may_alias)) word;

static word *word_of(const unsigned char *byte)
{
    return (word *)(byte - (uintptr_t)byte % WORD);
}

static unsigned char bits_of_byte(uint64_t bits, size_t index)
{
    return (unsigned char)(bits >> (index % sizeof bits * 8));
}

uint32_t unset_word_for(const char *source)
{
    return ((uint32_t)key_of(source, strlen(source)).low & 0x3f7f7f7f) | 0x80808080;
}

UNSANITIZED void unset_fill(void *start, size_t size)
{
    for (size_t i = 0; i < size / WORD; i++)
        ((word *)start)[i] = loaded.unset_word;
}

UNSANITIZED void unset_renew(unsigned char *bytes, size_t size, unsigned char *shadow,
                             size_t shadow_size)
{
    for (size_t i = 0; i < size; i++) {
        const size_t offset = (uintptr_t)(bytes + i) % WORD;
        if (offset <= i && i - offset + WORD <= size)
            *word_of(bytes + i) = loaded.unset_word;
        else if (*word_of(bytes + i) != loaded.unset_word)
            bytes[i] = UNSET_BYTE;
        if (i < shadow_size)
            shadow[i] = UINT8_MAX;
    }
}

/* The shadow of the bytes from some address on: `size` of them, which may be none. */
struct shadow {
    unsigned char *bytes;
    size_t size;
};

static struct shadow shadow_from(const unsigned char *address, size_t size)
{
    unsigned char *of_block = heap_shadow(address, size);
    if (of_block || !loaded.shadows_locals)
        return (struct shadow){ of_block, of_block ? size : 0 };
    const struct shadowed local = frames_shadowed(address);
    if (!local.bytes)
        return (struct shadow){ 0 };
    const size_t offset = (size_t)(address - local.bytes);
    return (struct shadow){ local.shadow + offset, local.shadow_size - offset };
}

UNSANITIZED bool unset_any(const void *address, size_t size, uint64_t bits)
{
    const unsigned char *bytes = address;
    const struct shadow shadow = shadow_from(bytes, size);
    for (size_t i = 0; i < size; i++) {
        const unsigned char wanted = bits_of_byte(bits, i);
        const unsigned char unset = i < shadow.size ? shadow.bytes[i] : 0;
        if (wanted && *word_of(bytes + i) == loaded.unset_word)
            return true;
        /* Bits that have lost their filling were set in a way that was taken for a copy. */
        if ((wanted & unset) && !((bytes[i] ^ UNSET_BYTE) & unset))
            return true;
    }
    return false;
}

/* Its bytes may belong to several variables. */
UNSANITIZED static void split_word(word *whole)
{
    *whole = UNSET_BYTE * UINT32_C(0x01010101);
    for (size_t i = 0; i < WORD; i++) {
        const struct shadow shadow = shadow_from((unsigned char *)whole + i, 1);
        if (shadow.size)
            *shadow.bytes = UINT8_MAX;
    }
}

UNSANITIZED void unset_clear(void *address, size_t size, uint64_t bits)
{
    unsigned char *bytes = address;
    const struct shadow shadow = shadow_from(bytes, size);
    for (size_t i = 0; i < size; i++) {
        const size_t offset = (uintptr_t)(bytes + i) % WORD;
        const bool in_part = bits != UINT64_MAX || offset > i || i - offset + WORD > size;
        if (in_part && bits_of_byte(bits, i) && *word_of(bytes + i) == loaded.unset_word)
            split_word(word_of(bytes + i));
        if (i < shadow.size)
            shadow.bytes[i] &= (unsigned char)~bits_of_byte(bits, i);
    }
}
