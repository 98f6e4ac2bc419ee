#include "program/libc/frames.h"

#include "program/libc/heap.h"
#include "program/libc/shim.h"

/* No address. A pointer keeps its distance from the top of its frame, and so its arithmetic. */
#define DANGLING UINT64_C(0xdeadf4a380000000)

typedef uintptr_t __attribute__((may_alias)) stored_pointer;

UNSANITIZED static bool replace_pointers(void *context, void *start, size_t size)
{
    const struct span frame = *(const struct span *)context;
    stored_pointer *words = start;
    bool replaced = false;
    for (size_t i = 0; i < size / sizeof *words; i++)
        if (words[i] - frame.start < frame.end - frame.start) {
            words[i] += DANGLING - frame.end;
            replaced = true;
        }
    return replaced;
}

static void replace_in_block(void *context, void *start, size_t size)
{
    replace_pointers(context, start, size);
}

void frames_end(void *low, void *high)
{
    struct span frame = { (uintptr_t)low, (uintptr_t)high };
    replace_pointers(&frame, loaded.base + (loaded.constants.end - loaded.whole.start),
                     loaded.whole.end - loaded.constants.end);
    heap_each_block(replace_in_block, &frame);
    host_edit_threads(low, replace_pointers, &frame);
}

bool frames_is_dangling(const void *pointer)
{
    /* The pointer may have been replaced since the compiler last saw its value. */
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return (uintptr_t)pointer >> 32 == DANGLING >> 32;
}
