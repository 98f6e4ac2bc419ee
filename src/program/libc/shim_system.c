/* What a program asks of the system besides threads. No signal is ever sent and main() is given no
 * options, so most of these calls change nothing. */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

/* loader/unit.c defines optind and the other variables. */
static int next_option(void)
{
    return -1;
}

static int clear_if_given(void *result, size_t size, int line)
{
    if (result) {
        shim_write(result, size, line);
        memset(result, 0, size);
    }
    return 0;
}

static int empty_signals(sigset_t *set)
{
    return clear_if_given(set, sizeof *set, CALLER);
}

static int edit_signals(sigset_t *set)
{
    if (!set)
        return shim_errno(EINVAL);
    shim_require_set(set, CALLER);
    return clear_if_given(set, sizeof *set, CALLER);
}

static int mask_signals(int how, const sigset_t *set, sigset_t *old)
{
    (void)how;
    if (set)
        shim_read_value(set, sizeof(long), CALLER);
    return clear_if_given(old, sizeof *old, CALLER);
}

static int set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    (void)number, (void)action;
    return clear_if_given(old, sizeof *old, CALLER);
}

static sighandler_t set_handler(void)
{
    return SIG_DFL;
}

static void await_signal(void)
{
    main_thread_before(MAIN_ENDS);
    fault_limit("waits for a signal, which cannot be modelled");
}

/* Each setting is 0, its default, or 1. */
static int set_cancellation(unsigned bit, int value, int *old, int line)
{
    uint8_t *settings = &host_current()->cancellation;
    if (value != 0 && value != 1)
        return EINVAL;
    clear_if_given(old, sizeof *old, line);
    if (old)
        *old = (*settings & bit) != 0;
    *settings = (uint8_t)(value ? *settings | bit : *settings & ~bit);
    return 0;
}

static int set_cancel_state(int state, int *old)
{
    return set_cancellation(1, state, old, CALLER);
}

static int set_cancel_type(int type, int *old)
{
    return set_cancellation(2, type, old, CALLER);
}

static const char *set_locale(void)
{
    return "C";
}

static int control_process(int option)
{
    if (option != PR_SET_NAME)
        fault_limit("calls prctl() for more than a thread's name, which cannot be modelled");
    return 0;
}

/* No name is kept. program/flow lets it be only printed. */
static int get_thread_name(const void *thread, char *name, size_t room)
{
    (void)thread;
    return clear_if_given(name, room, CALLER);
}

static size_t whole_pages(size_t size)
{
    const size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

static void *map(const void *address, size_t size, int protection, int flags)
{
    (void)address;
    if (!(flags & MAP_ANONYMOUS) || flags & MAP_FIXED || protection != (PROT_READ | PROT_WRITE))
        fault_limit(
            "calls mmap() for more than anonymous, writable memory, which cannot be modelled");
    if (!size) {
        shim_errno(EINVAL);
        return MAP_FAILED;
    }
    void *block = heap_allocate_aligned(whole_pages(1), whole_pages(size));
    clear_if_given(block, whole_pages(size), CALLER);
    return block;
}

static int unmap(void *block, size_t size)
{
    if (heap_size(block) != whole_pages(size))
        fault_limit("calls munmap() on other than a whole mapping, which cannot be modelled");
    if (!main_thread_keeps(block, CALLER))
        heap_free(block, CALLER);
    return 0;
}

const struct shim system_shims[] = {
    SHIM("getopt __posix_getopt getopt_long getopt_long_only", next_option),
    SHIM("sigemptyset sigfillset", empty_signals),
    SHIM("pthread_sigmask sigprocmask", mask_signals),
    SHIM("sigaction", set_action),
    SHIM("signal __sysv_signal", set_handler),
    SHIM("pause sigwait", await_signal),
    SHIM("pthread_setcancelstate", set_cancel_state),
    SHIM("pthread_setcanceltype", set_cancel_type),
    SHIM("sigaddset sigdelset", edit_signals),
    SHIM("pthread_setaffinity_np sched_setaffinity pthread_setschedparam "
         "pthread_attr_setaffinity_np",
         shim_succeed),
    SHIM("prctl", control_process),
    SHIM("pthread_getname_np", get_thread_name),
    SHIM("setlocale", set_locale),
    SHIM("mmap mmap64", map),
    SHIM("munmap", unmap),
    SHIM("sysconf", sysconf),
    SHIM("get_nprocs", get_nprocs),
    { 0 },
};
