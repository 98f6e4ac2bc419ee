/* The shadow of one part of a user's stack: a bit for each of its bits, which is 1 while that bit
 * has no value. It lies in the same frame, so a snapshot of the stack carries it. */
#ifndef PROGRAM_API_STACK_SHADOW_H
#define PROGRAM_API_STACK_SHADOW_H

#include <stddef.h>
#include <stdint.h>

/* Places are distances from this header, so they are the same in every thread. */
struct stack_shadow {
    uint32_t outer; /* the next shadow up the stack; 0 if there is none */
    int32_t start;  /* of the bytes that it describes */
    uint32_t size;
    _Alignas(8) unsigned char bits[];
};

/* For code that reads through a solution's pointers, which may be wild or dangling. */
#define UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

UNSANITIZED static inline struct stack_shadow *stack_shadow_outer(struct stack_shadow *shadow)
{
    return shadow->outer ? (struct stack_shadow *)((char *)shadow + shadow->outer) : NULL;
}

UNSANITIZED static inline size_t stack_shadow_index(const struct stack_shadow *shadow,
                                                    const void *address)
{
    return (uintptr_t)address - (uintptr_t)shadow - (uintptr_t)(intptr_t)shadow->start;
}

/* The first that describes this address, from `shadow` outwards; or NULL. */
UNSANITIZED static inline struct stack_shadow *stack_shadow_find(struct stack_shadow *shadow,
                                                                 const void *address)
{
    while (shadow && stack_shadow_index(shadow, address) >= shadow->size)
        shadow = stack_shadow_outer(shadow);
    return shadow;
}

/* The shadow of one byte, likewise. */
UNSANITIZED static inline unsigned char *stack_shadow_of(struct stack_shadow *shadow,
                                                         const void *address)
{
    shadow = stack_shadow_find(shadow, address);
    return shadow ? shadow->bits + stack_shadow_index(shadow, address) : NULL;
}

#endif
