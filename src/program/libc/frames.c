#include "program/libc/frames.h"

#include "program/api/stack_shadow.h"
#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

/* No address. A pointer keeps its distance from the top of its frame, and so its arithmetic. */
#define DANGLING UINT64_C(0xdeadf4a380000000)
#define OUT_OF_BLOCK (DANGLING - (UINT64_C(1) << 30))

struct ending {
    struct span span;
    uintptr_t replacement; /* for the end of the span */
};

typedef uintptr_t __attribute__((may_alias)) stored_pointer;

UNSANITIZED static bool replace_pointers(void *context, void *start, size_t size)
{
    const struct ending ending = *(const struct ending *)context;
    const struct span frame = ending.span;
    stored_pointer *words = start;
    bool replaced = false;
    for (size_t i = 0; i < size / sizeof *words; i++)
        if (words[i] - frame.start < frame.end - frame.start) {
            words[i] += ending.replacement - frame.end;
            replaced = true;
        }
    return replaced;
}

static void replace_in_block(void *context, void *start, size_t size)
{
    replace_pointers(context, start, size);
}

/* `from` lies above the caller's own variables, which must not be replaced. */
static void replace_everywhere(struct ending ending, void *from)
{
    replace_pointers(&ending, loaded.base + (loaded.constants.end - loaded.whole.start),
                     loaded.whole.end - loaded.constants.end);
    heap_each_block(replace_in_block, &ending);
    if (main_thread_is_caller())
        replace_pointers(&ending, (void *)loaded.main->arguments, sizeof loaded.main->arguments);
    host_edit_threads(from, replace_pointers, &ending);
}

void frames_end(void *low, void *high)
{
    replace_everywhere((struct ending){ { (uintptr_t)low, (uintptr_t)high }, DANGLING }, low);
}

bool frames_outlived_block(const void *pointer)
{
    return (uintptr_t)pointer < OUT_OF_BLOCK + (DANGLING - OUT_OF_BLOCK) / 2;
}

bool frames_is_dangling(const void *pointer)
{
    /* The pointer may have been replaced since the compiler last saw its value. */
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return (uintptr_t)pointer >> 32 == DANGLING >> 32;
}

struct frame_record {
    const struct frame_record *caller;
    uintptr_t return_address;
};

/* Variables of different scopes may share bytes, so it is enough that the access fits in one. */
static bool overruns_local(uintptr_t code, ptrdiff_t offset, size_t size)
{
    bool overruns = false;
    for (const struct local_variable *local = loaded.locals; local->code.end; local++) {
        const size_t within = (size_t)(offset - local->offset);
        if (!span_holds(local->code, code) || within >= local->size)
            continue;
        if (size <= local->size - within && !local->gap)
            return false;
        overruns = true;
    }
    return overruns;
}

enum { MOST_SHIM_FRAMES = 8, DEEPEST_STACK = 1 << 20 };

/* From a shim's record to the first that returns into the solution, or NULL. */
UNSANITIZED static const struct frame_record *leave_shims(const struct frame_record *record)
{
    for (int i = 0; !span_holds(loaded.code, record->return_address); i++, record = record->caller)
        if (i == MOST_SHIM_FRAMES || (uintptr_t)record->caller - (uintptr_t)record > DEEPEST_STACK)
            return NULL;
    return record;
}

/* The record that returns to the solution's frame that holds the address, or NULL. */
UNSANITIZED static const struct frame_record *below(const struct frame_record *record,
                                                    uintptr_t address)
{
    record = address - (uintptr_t)record > DEEPEST_STACK ? NULL : leave_shims(record);
    for (; record && span_holds(loaded.code, record->return_address); record = record->caller)
        if (address < (uintptr_t)(record->caller + 1))
            return record;
    return NULL;
}

size_t frames_in_composite(const void *code, const void *frame, const void *address, size_t size)
{
    const ptrdiff_t offset = (const char *)address - (const char *)frame;
    for (const struct local_variable *local = loaded.locals; local->code.end; local++) {
        const size_t within = (size_t)(offset - local->offset);
        if (local->composite && within < local->size &&
            span_holds(local->code, (uintptr_t)code - loaded.code.start))
            return size < local->size - within ? size : local->size - within;
    }
    return 0;
}

UNSANITIZED struct local_place frames_marked(const void *mark)
{
    const struct frame_record *record = below(__builtin_frame_address(0), (uintptr_t)mark);
    for (const struct local_variable *local = loaded.locals; record && local->code.end; local++)
        if ((const char *)record->caller + local->mark == mark &&
            span_holds(local->code, record->return_address - loaded.code.start))
            return (struct local_place){ (char *)record->caller + local->offset, local->size };
    return (struct local_place){ 0 };
}

UNSANITIZED void frames_end_local(const void *start, size_t size)
{
    const struct frame_record *record = leave_shims(__builtin_frame_address(0));
    const struct span span = { (uintptr_t)start, (uintptr_t)start + size };
    if (record)
        replace_everywhere((struct ending){ span, OUT_OF_BLOCK }, (void *)(record + 1));
}

/* Every variable of a frame, and each array of variable length, lies within one shadow. */
UNSANITIZED static bool leaves_shadow(const struct host *owner, const void *address, size_t size)
{
    const struct stack_shadow *shadow = stack_shadow_find(owner->shadows, address);
    return !shadow || size > shadow->size - stack_shadow_index(shadow, address);
}

UNSANITIZED bool frames_overrun(const void *address, size_t size)
{
    const uintptr_t start = (uintptr_t)address;
    if (!loaded.locals || span_holds(loaded.whole, start))
        return false;
    const struct host *owner = host_current();
    const struct frame_record *record = below(__builtin_frame_address(0), start);
    /* Only a file with guarded locals pays for looking at the other threads. */
    if (!record && loaded.guards_locals && (owner = host_of_stack(address)))
        record = below(owner->frame, start);
    if (!record)
        return false;
    const uintptr_t frame = (uintptr_t)record->caller;
    return start + size > frame ||
           (loaded.all_frames_shadowed && leaves_shadow(owner, address, size)) ||
           overruns_local(record->return_address - loaded.code.start, (ptrdiff_t)(start - frame),
                          size);
}

UNSANITIZED enum frame_owner frames_owner(const void *address)
{
    const struct frame_record *record = below(__builtin_frame_address(0), (uintptr_t)address);
    if (!record)
        return FRAME_NONE;
    return loaded.library[record->return_address - 1 - loaded.code.start] ? FRAME_LIBRARY
                                                                          : FRAME_USER;
}

UNSANITIZED int frames_line(const void *return_address)
{
    const struct frame_record *record = leave_shims(__builtin_frame_address(0));
    for (bool reached = false; record && span_holds(loaded.code, record->return_address);
         record = record->caller) {
        const int line = loaded.lines[record->return_address - 1 - loaded.code.start];
        reached |= record->return_address == (uintptr_t)return_address;
        if (reached && line)
            return line;
    }
    return 0;
}
