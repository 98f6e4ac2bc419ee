/* Shims stand in for all that a solution imports. A search saves and restores only stacks, the
 * solution's globals and the arenas, so a shim keeps no state anywhere else. */
#ifndef PROGRAM_LIBC_SHIM_H
#define PROGRAM_LIBC_SHIM_H

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>

#include "base/span.h"
#include "program/api/fault.h"
#include "program/api/host.h"
#include "program/flow/flow.h"

enum role { HYDROGEN, OXYGEN, ROLES };

typedef void (*procedure)(void);

/* A shim is called only by the solution's machine code, never through this type. So the platform's
 * calling convention applies, under which a function may omit trailing parameters that it ignores.
 */
struct shim {
    const char *names; /* the imports that it stands for, between spaces; NULL ends a table */
    procedure function;
};

#define SHIM(name, function)                                                                       \
    {                                                                                              \
        name, (procedure)(function)                                                                \
    }

extern const struct shim access_shims[], atomic_shims[], cpp_shims[], heap_shims[], process_shims[],
    release_shims[], string_shims[], sync_shims[], thread_shims[], spinlock_once_shims[],
    stdlib_shims[], time_shims[], named_semaphore_shims[], parse_shims[], system_shims[],
    detach_shims[], attribute_shims[], format_shims[], output_shims[];

/* What stands in for an import; 0 if nothing does. */
uintptr_t shim_resolve(const char *name);

/* The variables stdin, stdout and stderr. */
extern const void *const shim_streams[3];

/* A struct that main() makes for each atom. */
struct argument_record {
    size_t size;      /* 0 if there is none, or if a copy would not do */
    bool steers[512]; /* by byte: it is neither padding nor only a label */
};

/* What the loader knows of a main() that is the set-up. */
struct main_plan {
    procedure main, atoms[ROLES];
    int argc;
    void *globals;
    void *first_globals; /* as main() finds them; NULL if constructors come first */
    size_t globals_size;
    enum label label;
    bool frees_argument;    /* an atom may */
    bool has_exit_handlers; /* which may join the atoms */
    struct argument_record record;
};

/* What localtime() and ctime() return. Every thread is given the same. */
struct date_buffers {
    struct tm date;
    char text[32];
};

/* The one solution in this process; constant once it is loaded. Interception forces a global. */
extern struct loaded {
    const struct solution *solution;
    char *base;
    struct span whole, constants, code; /* in memory */
    const int *lines;
    const bool *library; /* for each byte of `code`: it is the C++ library's; NULL for a C file */
    bool catches;        /* the user's C++ has a handler for an exception */
    bool instrumented;
    bool version_1; /* it must take the steps that saved runs of that version name */
    bool exits_threads;
    bool has_open_array;  /* a struct ends with an array of one element, which may be longer */
    bool has_empty_array; /* or with one of none */
    bool has_deadlines;   /* it may give a timespec to a call */
    bool rewritten;       /* instrument() has added to its code, which keeps every shadow true */
    bool joins_threads;
    bool all_frames_shadowed;      /* no function was optimized, so each has a shadow */
    bool guards_locals;            /* some have gaps: see flow/guards.h */
    unsigned char *globals_shadow; /* see unset.h; NULL unless it is rewritten */
    const struct transfer *transfers;
    const struct local_variable *locals; /* or NULL */
    const bool *gaps;   /* for each byte from the end of `constants`: it follows a global */
    bool compares_self; /* some pthread_self() is more than printed */
    pthread_mutex_t *stream_locks; /* for each of shim_streams; NULL if it never locks one */
    const struct bond_sites *bonds;
    pthread_mutex_t *whole_bond; /* see bonds.c */
    char **strtok_rest;          /* NULL if it never calls strtok() */
    struct date_buffers *dates;  /* NULL if it never asks for one */
    struct named_semaphores *named;
    struct main_thread *main; /* NULL unless main() is the set-up, and then: */
    struct main_plan plan;
    int element[ROLES];
    const void *own_release[ROLES]; /* where the file defines them itself */
} loaded;

/* The first line of the user's in the chain of calls that has this return address. */
int frames_line(const void *return_address);

/* A call from inside a header belongs to the user's line that led to it. Only C++ and rewritten
 * code are sure to keep the frame pointers that lead there. */
static inline int shim_line(const void *return_address)
{
    const uintptr_t call = (uintptr_t)return_address - 1;
    if (!span_holds(loaded.code, call))
        return 0;
    const int line = loaded.lines[call - loaded.code.start];
    return line || !(loaded.library || loaded.rewritten) ? line : frames_line(return_address);
}

/* The line of the solution's call. Valid only in a function that the solution calls directly. */
#define CALLER shim_line(__builtin_return_address(0))

/* "The solution <does> at line N". */
_Noreturn void shim_fault(int line, const char *does);
_Noreturn void shim_fault_of(enum fault_kind kind, int line, const char *does);

/* The same, with the source's name for this address, if it has one: "... (<relation>name) at". */
_Noreturn void shim_fault_in(enum fault_kind kind, int line, const char *does, const char *relation,
                             const void *address);

/* The `blame_early_end` of a C or C++ file. */
_Noreturn void shim_blame_early_end(enum object_kind kind, const struct call *write, int wait_line);

_Noreturn void shim_exit(int status, int line);

/* For a call that changes nothing here, whatever its arguments. Returns 0. */
int shim_succeed(void);

/* The convention of sem_wait() and its kin: -1 and errno. */
static inline int shim_errno(int failure)
{
    if (failure)
        host_current()->error_number = failure;
    return failure ? -1 : 0;
}

/* Fault if the pointer is null, was never set, or is to a local of a function that has returned. */
void shim_check_pointer(const void *pointer, int line);

/* Fault if the first word of an object was never set. It is no step, and version 1 let it pass. */
void shim_require_set(const void *object, int line);

struct misplacement {
    enum fault_kind kind;
    const char *words; /* to follow "memory that" */
};

/* What is wrong with these bytes; NULL if nothing is. */
const struct misplacement *shim_misplaced(const void *address, size_t size);

/* "The solution uses <noun> that ...". */
_Noreturn void shim_fault_misplaced(const struct misplacement *problem, const char *noun,
                                    const void *address, size_t size, int line);

/* Announce an access that the caller then makes. Nothing happens unless the build is instrumented.
 */
void shim_read(const void *address, size_t size, int line);
void shim_write(void *address, size_t size, int line);

/* A write whose shadow the caller keeps true. */
void shim_rewrite(void *address, size_t size, int line);

/* Announce both, and then move the bytes, set or not. */
void *shim_copy(void *to, const void *from, size_t size, int line);

/* The write that destroys a primitive, which may not be used again. */
void shim_retire(void *address, size_t size, int line);

/* A read of one value, which must have been initialized; a range may have gaps. */
void shim_read_value(const void *address, size_t size, int line);

/* A read that the solution's own code makes. */
void shim_read_scalar(const void *address, size_t size, int line);

/* False if it is a weak compare-and-swap that is to fail without cause. */
bool shim_atomic(void *address, size_t size, struct atomic_call atomic, int line);

/* A read of a whole string, or of its first `limit` bytes. Returns the length. */
#define WHOLE_STRING ((size_t)INT32_MAX)
size_t shim_read_string(const char *text, size_t limit, int line);

/* A read of each string that a format prints. `arguments` is not used up. True if one in memory,
 * as all are that a function of the solution's passes on, was never set. */
bool shim_read_format(const char *format, va_list arguments, int line);

/* Where the machine's clocks stand. */
enum { WALL_SECONDS = 1000000000, BOOT_SECONDS = 1000000, LAST_NANOSECOND = 999999999 };

static inline bool shim_is_normalized(const struct timespec *time)
{
    return time->tv_nsec >= 0 && time->tv_nsec <= LAST_NANOSECOND;
}

/* On the machine, the state of a pthread_once() is also a semaphore's count. */
enum { ONCE_RUNNING = -1, ONCE_FRESH, ONCE_DONE, ONCE_OPEN };

/* The halves of pthread_once(). If the first is true, run the routine and call the second. */
bool shim_once_begin(atomic_int *state, int line);
void shim_once_end(atomic_int *state, int line);

/* What pthread_self() returns where no id is compared. It prints as long as a real id does, as an
 * int too, but is no address. */
#define PRINTED_SELF UINT64_C(0x800080000700)

/* A thread may be joined once, or else detached. Fault on any other claim. See shim_detach.c. */
void shim_claim_thread(void *id, enum thread_claim claim, int line);

/* C11's name for the result of a POSIX call. */
int shim_c11(int failure);

/* Call a thread's start function. Returns its result, or what it passes to pthread_exit(). */
void *shim_run_thread(void *(*body)(void *), void *argument);

/* The function that the file gave for a thread that has yet to run. */
uintptr_t shim_thread_function(const struct start_routine *routine);

#endif
