/* The hooks that -fsanitize=thread calls before each access to memory that may be shared, and
 * those that loader/instrument.c adds. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "program/flow/guards.h"
#include "program/libc/frames.h"
#include "program/libc/heap.h"
#include "program/libc/main_arguments.h"

/* Constants cannot race, and errno is the thread's own. */
static bool is_private(const void *address)
{
    const uintptr_t at = (uintptr_t)address;
    return span_holds(loaded.constants, at) || at - (uintptr_t)shim_streams < sizeof shim_streams ||
           address == &host_current()->error_number;
}

void shim_check_pointer(const void *pointer, int line)
{
    if ((uintptr_t)pointer < NULL_PAGE)
        shim_fault(line, "has a segmentation fault: it follows a null pointer");
    if ((uintptr_t)pointer >> 32 == loaded.unset_word)
        shim_fault(line, "follows a pointer that was never initialized");
    if (frames_is_dangling(pointer))
        shim_fault(line, frames_outlived_block(pointer)
                             ? "uses a local whose block { ... } has ended"
                             : "uses the stack of a function or thread that has returned");
}

static bool overruns_global(uintptr_t start, size_t size)
{
    if (!loaded.gaps || start < loaded.constants.end)
        return false;
    return size > loaded.whole.end - start ||
           memchr(loaded.gaps + (start - loaded.constants.end), true, size);
}

const char *shim_misplaced(const void *address, size_t size)
{
    if (loaded.main && loaded.main->copies_records)
        main_arguments_guard(address, size);
    if (span_holds(loaded.whole, (uintptr_t)address))
        return overruns_global((uintptr_t)address, size) ? "lies past the end of a global variable"
                                                         : NULL;
    const enum heap_access access = heap_judge(address, size);
    return access == HEAP_FREED    ? "has been freed"
           : access == HEAP_BEYOND ? "lies past the end of a block from malloc"
                                   : NULL;
}

__attribute__((noinline)) static _Noreturn void misplace(const char *problem, int line)
{
    char words[sizeof(struct fault_report)];
    snprintf(words, sizeof words, "uses memory that %s", problem);
    shim_fault(line, words);
}

static void check_place(const void *address, size_t size, int line)
{
    shim_check_pointer(address, line);
    const char *problem = shim_misplaced(address, size);
    if (problem)
        misplace(problem, line);
}

/* Makes the access a step, if it is one. The memory is checked after the step, since another thread
 * may free it, or return from its function, while this one waits to run. */
static bool report_call(enum op op, void *address, void *other, size_t size, int line)
{
    if (!loaded.instrumented || size == 0 || is_private(address))
        return false;
    shim_check_pointer(address, line);
    if (frames_overrun(address, size))
        misplace("lies past the end of a local variable", line);
    /* The C++ library lets no other thread see its own locals. */
    if (loaded.library && frames_owner(address) == FRAME_LIBRARY)
        return true;
    host_call(op, address, other, (intptr_t)size, NULL, line);
    check_place(address, size, line);
    return true;
}

static bool report_access(enum op op, void *address, size_t size, int line)
{
    return report_call(op, address, NULL, size, line);
}

static _Noreturn void use_unset(int line)
{
    shim_fault(line, "uses a value that was never initialized");
}

void shim_require_set(const void *object, int line)
{
    if (!loaded.instrumented || loaded.version_1)
        return;
    check_place(object, sizeof(uint32_t), line);
    if (unset_any(object, sizeof(uint32_t), UINT64_MAX))
        use_unset(line);
}

void shim_read(const void *address, size_t size, int line)
{
    report_access(OP_READ, (void *)address, size, line);
}

void shim_read_value(const void *address, size_t size, int line)
{
    if (report_access(OP_READ, (void *)address, size, line) && unset_any(address, size, UINT64_MAX))
        use_unset(line);
}

void shim_write(void *address, size_t size, int line)
{
    if (report_access(OP_WRITE, address, size, line))
        unset_clear(address, size, UINT64_MAX);
}

void shim_retire(void *address, size_t size, int line)
{
    if (report_call(OP_WRITE, address, (char *)address + size, size, line))
        unset_clear(address, size, UINT64_MAX);
}

bool shim_atomic(void *address, size_t size, struct atomic_call atomic, int line)
{
    if (is_private(address))
        return true;
    shim_check_pointer(address, line);
    atomic.fences = host_current()->atomic.fences;
    host_current()->atomic = atomic;
    const int failure = host_call(OP_ATOMIC, address, atomic.use == ATOMIC_LOADS ? NULL : address,
                                  (intptr_t)size, NULL, line);
    check_place(address, size, line);
    if (atomic.use == ATOMIC_STORES)
        unset_clear(address, size, UINT64_MAX);
    else if (unset_any(address, 1, UINT8_MAX))
        use_unset(line);
    return !failure;
}

/* Unless the code says which values it uses, to read one is to use it. The first byte decides, as
 * the others may be padding; a byte or two may be bit-fields that are about to be set. */
static void read_scalar(const void *address, size_t size, int line)
{
    if (report_access(OP_READ, (void *)address, size, line) && !loaded.rewritten &&
        size >= sizeof(uint32_t) && unset_any(address, size, UINT8_MAX))
        use_unset(line);
}

/* Rewritten code says exactly which bits a short store sets. */
static void write_scalar(void *address, size_t size, int line)
{
    if (loaded.rewritten && size < sizeof(uint32_t))
        report_access(OP_WRITE, address, size, line);
    else
        shim_write(address, size, line);
}

#define ACCESS_HOOKS(size)                                                                         \
    static void read##size(const void *address)                                                    \
    {                                                                                              \
        read_scalar(address, size, CALLER);                                                        \
    }                                                                                              \
    static void write##size(void *address)                                                         \
    {                                                                                              \
        write_scalar(address, size, CALLER);                                                       \
    }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

static void read_range(const void *address, size_t size)
{
    shim_read(address, size, CALLER);
}

static void write_range(void *address, size_t size)
{
    write_scalar(address, size, CALLER);
}

/* These seven are called through instrument.c's stub, which passes the solution's return address
 * and its frame. */
static void read_unannounced(const void *address, size_t size, uint64_t bits, const void *caller)
{
    (void)bits;
    shim_read(address, size, shim_line(caller));
}

static void write_unannounced(void *address, size_t size, uint64_t bits, const void *caller)
{
    (void)bits;
    write_scalar(address, size, shim_line(caller));
}

static void read_own(void *address, size_t size, uint64_t bits, const void *caller,
                     const void *frame)
{
    (void)bits;
    if ((size = frames_in_composite(caller, frame, address, size)))
        report_access(OP_READ, address, size, shim_line(caller));
}

static void write_own(void *address, size_t size, uint64_t bits, const void *caller,
                      const void *frame)
{
    (void)bits;
    if ((size = frames_in_composite(caller, frame, address, size)))
        report_access(OP_WRITE, address, size, shim_line(caller));
}

static void use_bits(const void *address, size_t size, uint64_t bits, const void *caller)
{
    if (unset_any(address, size, bits))
        use_unset(shim_line(caller));
}

/* A value shorter than a word cannot carry the unset word with it. */
UNSANITIZED static bool is_wholly_unset(const unsigned char *bytes, size_t size)
{
    for (size_t bit = 0; bit < size * CHAR_BIT; bit++)
        if (!unset_any(bytes + bit / CHAR_BIT, 1, 1U << bit % CHAR_BIT))
            return false;
    return true;
}

static void pass_short(const void *address, size_t size, uint64_t bits, const void *caller,
                       const void *frame)
{
    (void)bits;
    if (is_wholly_unset(address, size) && !frames_in_temporary(caller, frame, address))
        use_unset(shim_line(caller));
}

static void copy_short(const void *address, size_t size, uint64_t bits, const void *caller,
                       const void *frame)
{
    (void)bits;
    if (is_wholly_unset(address, size) && !frames_in_temporary(caller, frame, address))
        host_warn("a bool, char or short that was never initialized is copied, and what is done "
                  "with the copy is not checked",
                  shim_line(caller));
}

static void declare_local(const void *companion)
{
    if (!companion)
        return;
    const struct shadowed local = frames_local_of(companion);
    unset_renew(local.bytes, local.size, local.shadow, local.shadow_size);
}

static void end_local(const void *companion)
{
    const struct shadowed local = frames_local_of(companion);
    frames_end_local(local.bytes, local.size);
}

static uint64_t missing_result(void)
{
    return (uint64_t)loaded.unset_word << 32 | loaded.unset_word;
}

static void found_unset_result(void)
{
    shim_fault(CALLER, "uses a result that was never initialized, or that no `return` gave,");
}

static void found_unset(void)
{
    use_unset(CALLER);
}

/* The start of what -fsanitize=bounds says of an array and its index, as gcc and clang share it. */
struct bounds_report {
    const char *file;
    uint32_t line, column;
    const struct {
        uint16_t kind, info;
        char name[];
    } * array, *index;
};

static void found_out_of_bounds(const struct bounds_report *report, uintptr_t index)
{
    const bool is_signed = report->index->info & 1;
    const int spare = report->index->info >> 1 < 6 ? 64 - (1 << (report->index->info >> 1)) : 0;
    const intptr_t value = is_signed ? (intptr_t)(index << spare) >> spare : (intptr_t)index;
    char words[96];
    snprintf(words, sizeof words, "goes outside an array, with index %ld of %s", (long)value,
             report->array->name);
    shim_fault(CALLER, words);
}

/* A volatile access comes to the same hooks as any other. */
#define ACCESS_SHIMS(size)                                                                         \
    SHIM("__tsan_read" #size, read##size), SHIM("__tsan_write" #size, write##size),                \
        SHIM("__tsan_unaligned_read" #size, read##size),                                           \
        SHIM("__tsan_unaligned_write" #size, write##size)

const struct shim access_shims[] = {
    ACCESS_SHIMS(1),
    ACCESS_SHIMS(2),
    ACCESS_SHIMS(4),
    ACCESS_SHIMS(8),
    ACCESS_SHIMS(16),
    SHIM("__tsan_read_range", read_range),
    SHIM("__tsan_write_range", write_range),
    SHIM("__h2oviz_read", read_unannounced),
    SHIM("__h2oviz_write", write_unannounced),
    SHIM("__h2oviz_read_own", read_own),
    SHIM("__h2oviz_write_own", write_own),
    SHIM("__h2oviz_use", use_bits),
    SHIM("__h2oviz_set", unset_clear),
    SHIM(GUARD_HOOK " " GUARD_SHADOW_HOOK " " GUARD_SHORT_HOOK, declare_local),
    SHIM(GUARD_END_HOOK, end_local),
    SHIM(GUARD_MISSING, missing_result),
    SHIM("__h2oviz_pass", pass_short),
    SHIM("__h2oviz_copy", copy_short),
    SHIM("__h2oviz_unset_result", found_unset_result),
    SHIM("__h2oviz_unset", found_unset),
    SHIM("__h2oviz_frame_ends", frames_end),
    SHIM("__ubsan_handle_out_of_bounds", found_out_of_bounds),
    SHIM("__h2oviz_hidden __tsan_init __tsan_func_entry __tsan_func_exit", shim_succeed),
    { 0 },
};
