/* A range of addresses. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stdint.h>

struct span {
    uintptr_t start, end;
};

static inline bool span_holds(struct span span, uintptr_t address)
{
    return address - span.start < span.end - span.start;
}

#endif
