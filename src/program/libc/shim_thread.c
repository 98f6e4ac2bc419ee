/* Threads that a solution starts, and time: sleeps and clocks. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/time.h>

#include "program/libc/heap.h"
#include "program/libc/shim.h"

/* Where pthread_exit() jumps to. Not a jmp_buf: libc scrambles the pointers in one, so a search
 * could no longer see that two threads are in the same state. */
struct exit_point {
    void *jump[5];
    void *volatile result;
};

/* host.exit_offset keeps the low 32 bits of the distance from the host to the exit point. That is
 * enough, because the exit point is also known to be less than 4 GiB up the calling stack. */
UNSANITIZED __attribute__((noinline)) static void *run_with_exit_point(void *(*body)(void *),
                                                                       void *argument)
{
    struct exit_point exit_point = { 0 };
    host_current()->exit_offset = (uint32_t)((uintptr_t)&exit_point - (uintptr_t)host_current());
    if (__builtin_setjmp(exit_point.jump) == 0)
        exit_point.result = body(argument);
    return exit_point.result;
}

void *shim_run_thread(void *(*body)(void *), void *argument)
{
    return loaded.exits_threads ? run_with_exit_point(body, argument) : body(argument);
}

UNSANITIZED static void thread_exit(void *result)
{
    const struct host *host = host_current();
    char *here = __builtin_frame_address(0);
    const uint32_t above = (uint32_t)((uintptr_t)host + host->exit_offset - (uintptr_t)here);
    struct exit_point *exit_point = (struct exit_point *)(here + above);
    exit_point->result = result;
    __builtin_longjmp(exit_point->jump, 1);
}

static void *run_start_routine(void *block)
{
    const struct start_routine routine = *(const struct start_routine *)block;
    heap_free(block, 0);
    return run_with_exit_point(routine.body, routine.argument);
}

static int start(pthread_t *id, void *(*body)(void *), void *argument, int line)
{
    if (!id || !body)
        shim_fault(line, "starts a thread with a null pointer");
    shim_write(id, sizeof *id, line);
    struct start_routine routine = { body, argument };
    if (loaded.exits_threads) {
        struct start_routine *inner = heap_allocate(sizeof *inner);
        *inner = routine;
        routine = (struct start_routine){ run_start_routine, inner };
    }
    return host_call(OP_THREAD_CREATE, &routine, id, 0, NULL, line);
}

static int posix_create(pthread_t *id, const void *attributes, void *(*body)(void *),
                        void *argument)
{
    (void)attributes;
    return start(id, body, argument, CALLER);
}

/* The int that a C11 thread returns is the low half of a pointer. */
static int c11_create(pthread_t *id, void *(*body)(void *), void *argument)
{
    return shim_c11(start(id, body, argument, CALLER));
}

static void *self(void)
{
    /* On the machine, threads are coroutines, so the address of the host serves as the id. */
    return loaded.instrumented ? host_current() : (void *)pthread_self(); // NOLINT(*-no-int-to-ptr)
}

static int join(void *id, void **result, int line)
{
    if ((uintptr_t)id < NULL_PAGE)
        shim_fault(line, "joins a thread that was never started");
    return id == self() ? EDEADLK : host_call(OP_THREAD_JOIN, id, result, 0, NULL, line);
}

static int posix_join(void *id, void **out)
{
    void *result = NULL;
    const int failure = join(id, &result, CALLER);
    if (out && !failure) {
        shim_write(out, sizeof *out, CALLER);
        *out = result;
    }
    return failure;
}

static int c11_join(void *id, int *out)
{
    void *result = NULL;
    const int failure = join(id, &result, CALLER);
    if (out && !failure) {
        shim_write(out, sizeof *out, CALLER);
        *out = (int)(intptr_t)result;
    }
    return shim_c11(failure);
}

static int equal(const void *left, const void *right)
{
    return left == right;
}

/* A sleep guarantees no order, so any length of sleep is one yield. */
static int yield(void)
{
    host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

/* Every clock is the one that libc's timed waits go by. The machine times a wait out when it
 * chooses, so there the clock stands still. */
static struct timespec now(void)
{
    struct timespec time = { .tv_sec = 1000000000 };
    if (!loaded.instrumented)
        clock_gettime(CLOCK_REALTIME, &time);
    return time;
}

static int read_clock(clockid_t clock, struct timespec *time)
{
    (void)clock;
    shim_write(time, sizeof *time, CALLER);
    *time = now();
    return 0;
}

static int read_c11_clock(struct timespec *time, int base)
{
    shim_write(time, sizeof *time, CALLER);
    *time = now();
    return base;
}

static int read_time_of_day(struct timeval *time)
{
    shim_write(time, sizeof *time, CALLER);
    const struct timespec exact = now();
    TIMESPEC_TO_TIMEVAL(time, &exact);
    return 0;
}

static time_t read_seconds(time_t *out)
{
    const time_t seconds = now().tv_sec;
    if (out) {
        shim_write(out, sizeof *out, CALLER);
        *out = seconds;
    }
    return seconds;
}

const struct shim thread_shims[] = {
    SHIM("pthread_create", posix_create),
    SHIM("pthread_join", posix_join),
    SHIM("pthread_detach pthread_attr_init pthread_attr_setdetachstate "
         "pthread_attr_setstacksize pthread_attr_destroy thrd_detach",
         shim_succeed),
    SHIM("pthread_exit thrd_exit", thread_exit),
    SHIM("pthread_self thrd_current", self),
    SHIM("pthread_equal thrd_equal", equal),
    SHIM("thrd_create", c11_create),
    SHIM("thrd_join", c11_join),
    SHIM("thrd_yield thrd_sleep sched_yield pthread_yield sleep usleep nanosleep "
         "clock_nanosleep",
         yield),
    SHIM("clock_gettime", read_clock),
    SHIM("timespec_get", read_c11_clock),
    SHIM("gettimeofday", read_time_of_day),
    SHIM("time", read_seconds),
    { 0 },
};
