/* The hooks that -fsanitize=thread calls before each access to memory that may be shared, and
 * those that loader/instrument.c adds. */
#include <stdio.h>
#include <string.h>

#include "program/flow/guards.h"
#include "program/libc/frames.h"
#include "program/libc/shim.h"
#include "program/libc/stack_arrays.h"
#include "program/libc/transfer.h"

/* Rewritten code says exactly which bits it sets. */
static void write_scalar(void *address, size_t size, int line)
{
    (loaded.rewritten ? shim_rewrite : shim_write)(address, size, line);
}

#define ACCESS_HOOKS(size)                                                                         \
    static void read##size(const void *address)                                                    \
    {                                                                                              \
        shim_read_scalar(address, size, CALLER);                                                   \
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

/* The next four are called through instrument.c's stub, which passes the solution's return address
 * and its frame. They may change no register, and so no register's shadow. */
__attribute__((noinline)) static void report_between(enum op op, void *address, size_t size,
                                                     const void *caller)
{
    const struct register_shadows shadows = transfer_state.shadows;
    if (op == OP_READ)
        shim_read(address, size, shim_line(caller));
    else
        shim_rewrite(address, size, shim_line(caller));
    transfer_state.shadows = shadows;
}

static void read_unannounced(void *address, size_t size, const void *caller)
{
    report_between(OP_READ, address, size, caller);
}

static void write_unannounced(void *address, size_t size, const void *caller)
{
    report_between(OP_WRITE, address, size, caller);
}

static void read_own(void *address, size_t size, const void *caller, const void *frame)
{
    if ((size = frames_in_composite(caller, frame, address, size)))
        report_between(OP_READ, address, size, caller);
}

static void write_own(void *address, size_t size, const void *caller, const void *frame)
{
    if ((size = frames_in_composite(caller, frame, address, size)))
        report_between(OP_WRITE, address, size, caller);
}

static void declare_local(const void *mark, const void *gap, const void *array, size_t size)
{
    (void)gap;
    if (array)
        stack_arrays_trim(array, size);
    const struct local_place local = mark ? frames_marked(mark) : (struct local_place){ 0 };
    if (local.size)
        unset_renew(local.start, local.size);
}

static void end_local(const void *mark)
{
    const struct local_place local = frames_marked(mark);
    frames_end_local(local.start, local.size);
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
    const char *length = strchr(report->array->name, '[');
    if (loaded.has_open_array && length && strncmp(length, "[1]", strlen("[1]")) == 0)
        return;
    /* gcc 14 checks an array of length 0 too, and names it as one of variable length. */
    if (loaded.has_empty_array && length && strncmp(length, "[*]", strlen("[*]")) == 0)
        return;
    const bool is_signed = report->index->info & 1;
    const int spare = report->index->info >> 1 < 6 ? 64 - (1 << (report->index->info >> 1)) : 0;
    const intptr_t value = is_signed ? (intptr_t)(index << spare) >> spare : (intptr_t)index;
    char words[96];
    snprintf(words, sizeof words, "goes outside an array, with index %ld of %s", (long)value,
             report->array->name);
    shim_fault_of(FAULT_OVERRUN, CALLER, words);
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
    SHIM("__h2oviz_transfer", transfer_apply),
    SHIM(GUARD_HOOK, declare_local),
    SHIM(GUARD_END_HOOK, end_local),
    SHIM("__h2oviz_frame_ends", frames_end),
    SHIM("__ubsan_handle_out_of_bounds", found_out_of_bounds),
    SHIM("__h2oviz_hidden __tsan_init __tsan_func_entry __tsan_func_exit", shim_succeed),
    { 0 },
};
