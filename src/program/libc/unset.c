#include "program/libc/unset.h"

#include "program/libc/heap.h"

enum { WORD = sizeof(uint32_t), UNSET_BYTE = 0xc6 };

typedef uint32_t __attribute__((may_alias)) word;

static word *word_of(const unsigned char *byte)
{
    return (word *)(byte - (uintptr_t)byte % WORD);
}

static unsigned char bits_of_byte(uint64_t bits, size_t index)
{
    return (unsigned char)(bits >> (index % sizeof bits * 8));
}

UNSANITIZED void unset_fill(void *start, size_t size)
{
    for (size_t i = 0; i < size / WORD; i++)
        ((word *)start)[i] = UNSET_WORD;
}

UNSANITIZED bool unset_any(const void *address, size_t size, uint64_t bits)
{
    const unsigned char *bytes = address, *shadow = heap_shadow(address, size);
    for (size_t i = 0; i < size; i++) {
        const unsigned char wanted = bits_of_byte(bits, i), unset = shadow ? shadow[i] : 0;
        if (wanted && *word_of(bytes + i) == UNSET_WORD)
            return true;
        /* Bits that have lost their filling were set in a way that was taken for a copy. */
        if ((wanted & unset) && !((bytes[i] ^ UNSET_BYTE) & unset))
            return true;
    }
    return false;
}

UNSANITIZED void unset_clear(void *address, size_t size, uint64_t bits)
{
    unsigned char *bytes = address, *shadow = heap_shadow(address, size);
    for (size_t i = 0; i < size; i++) {
        const size_t offset = (uintptr_t)(bytes + i) % WORD;
        const bool in_part = bits != UINT64_MAX || offset > i || i - offset + WORD > size;
        if (in_part && bits_of_byte(bits, i) && *word_of(bytes + i) == UNSET_WORD) {
            *word_of(bytes + i) = UNSET_BYTE * UINT32_C(0x01010101);
            if (shadow)
                *word_of(shadow + i) = UINT32_MAX;
        }
        if (shadow)
            shadow[i] &= (unsigned char)~bits_of_byte(bits, i);
    }
}
