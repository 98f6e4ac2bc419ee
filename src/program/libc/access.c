/* An access to memory: whether it is in bounds, alive and set, and the step that it makes. */
#include <stdio.h>
#include <string.h>

#include "program/libc/frames.h"
#include "program/libc/gap.h"
#include "program/libc/heap.h"
#include "program/libc/main_arguments.h"
#include "program/libc/unset.h"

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
    if ((uintptr_t)pointer >> 32 == UNSET_WORD)
        shim_fault(line, "follows a pointer that was never initialized");
    if (frames_is_dangling(pointer))
        shim_fault(line, frames_outlived_block(pointer)
                             ? "uses a local whose block { ... } has ended"
                             : "uses the stack of a finished function or thread");
}

static bool overruns_global(uintptr_t start, size_t size)
{
    if (!loaded.gaps || start < loaded.constants.end)
        return false;
    return size > loaded.whole.end - start ||
           memchr(loaded.gaps + (start - loaded.constants.end), true, size);
}

static const struct misplacement FREED = { FAULT_CRASH, "has been freed" };
static const struct misplacement PAST_GLOBAL = { FAULT_OVERRUN,
                                                 "lies past the end of a global variable" };
static const struct misplacement PAST_BLOCK = { FAULT_OVERRUN,
                                                "lies past the end of a block from malloc" };
static const struct misplacement PAST_LOCAL = { FAULT_OVERRUN,
                                                "lies past the end of a local variable" };

const struct misplacement *shim_misplaced(const void *address, size_t size)
{
    if (loaded.main && loaded.main->copies_records)
        main_arguments_guard(address, size);
    if (span_holds(loaded.whole, (uintptr_t)address))
        return overruns_global((uintptr_t)address, size) ? &PAST_GLOBAL : NULL;
    const enum heap_access access = heap_judge(address, size);
    return access == HEAP_FREED ? &FREED : access == HEAP_BEYOND ? &PAST_BLOCK : NULL;
}

static bool is_outside(const char *byte)
{
    return frames_overrun(byte, 1) || shim_misplaced(byte, 1);
}

/* An overrun is told by the last byte that was in bounds, unless the access is just short of one.
 */
void shim_fault_misplaced(const struct misplacement *problem, const char *noun, const void *address,
                          size_t size, int line)
{
    char words[sizeof(struct fault_report)];
    snprintf(words, sizeof words, "uses %s that %s", noun, problem->words);
    const char *const start = address, *near = start;
    while (problem != &FREED && start - near < LARGEST_GAP && is_outside(near))
        near--;
    const bool before = (size_t)(start - near) > size && !is_outside(start + size);
    shim_fault_in(problem->kind, line, words,
                  before              ? "before "
                  : near < start      ? "after "
                  : problem == &FREED ? ""
                                      : "starting at ",
                  before ? start + size : near);
}

static void check_place(const void *address, size_t size, int line)
{
    shim_check_pointer(address, line);
    const struct misplacement *problem = shim_misplaced(address, size);
    if (problem)
        shim_fault_misplaced(problem, "memory", address, size, line);
}

/* Makes the access a step, if it is one. The memory is checked after the step, since another thread
 * may free it, or return from its function, while this one waits to run. */
static bool report_call(enum op op, void *address, void *other, size_t size, int line)
{
    if (!loaded.instrumented || size == 0 || is_private(address))
        return false;
    shim_check_pointer(address, line);
    if (frames_overrun(address, size))
        shim_fault_misplaced(&PAST_LOCAL, "memory", address, size, line);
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

/* Some of the bytes from here on are unset, and the first of those is named. */
static _Noreturn void use_unset(const char *address, int line)
{
    while (!unset_any(address, 1))
        address++;
    shim_fault_in(FAULT_CRASH, line, "uses a value that was never initialized", "", address);
}

/* Code that is not rewritten may store without a hook, and then only the filling is gone. */
UNSANITIZED static bool is_unset(const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; !loaded.rewritten && i < size; i++)
        if (bytes[i] != UNSET_BYTE)
            return false;
    return unset_any(bytes, size);
}

void shim_require_set(const void *object, int line)
{
    if (!loaded.instrumented || loaded.version_1)
        return;
    check_place(object, sizeof(uint32_t), line);
    if (is_unset(object, sizeof(uint32_t)))
        use_unset(object, line);
}

void shim_read(const void *address, size_t size, int line)
{
    report_access(OP_READ, (void *)address, size, line);
}

void shim_read_value(const void *address, size_t size, int line)
{
    if (report_access(OP_READ, (void *)address, size, line) && is_unset(address, size))
        use_unset(address, line);
}

void shim_write(void *address, size_t size, int line)
{
    if (report_access(OP_WRITE, address, size, line))
        unset_clear(address, size);
}

void shim_rewrite(void *address, size_t size, int line)
{
    report_access(OP_WRITE, address, size, line);
}

void *shim_copy(void *to, const void *from, size_t size, int line)
{
    shim_read(from, size, line);
    shim_rewrite(to, size, line);
    unset_copy(to, from, size);
    return memmove(to, from, size);
}

void shim_retire(void *address, size_t size, int line)
{
    if (report_call(OP_WRITE, address, (char *)address + size, size, line))
        unset_clear(address, size);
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
    if (atomic.use != ATOMIC_STORES && is_unset(address, size) &&
        unset_is_whole(unset_load(address, size), size))
        use_unset(address, line);
    return !failure;
}

/* Unless the code says which values it uses, to read one is to use it. The first word decides, as
 * the others may be padding; a byte or two may be bit-fields that are about to be set. */
void shim_read_scalar(const void *address, size_t size, int line)
{
    if (report_access(OP_READ, (void *)address, size, line) && !loaded.rewritten &&
        size >= sizeof(uint32_t) && is_unset(address, sizeof(uint32_t)))
        use_unset(address, line);
}
