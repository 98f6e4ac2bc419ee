/* Threads that a solution starts, and time: sleeps and clocks. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/time.h>

#include "program/libc/heap.h"
#include "program/libc/shim.h"

/* Not a jmp_buf, whose scrambled pointers would make a search tell like threads apart. */
struct way_out {
    void *jump[5];
    void *volatile result;
};

/* host.exit_offset has room for only the low half of the distance from the host to the way out.
 * That is enough, because the way out is also known to be a little way up the stack. */
UNCHECKED __attribute__((noinline)) static void *run_with_way_out(void *(*body)(void *),
                                                                  void *argument)
{
    struct way_out way_out = { 0 };
    host_current()->exit_offset = (uint32_t)((uintptr_t)&way_out - (uintptr_t)host_current());
    if (__builtin_setjmp(way_out.jump) == 0)
        way_out.result = body(argument);
    return way_out.result;
}

void *shim_run_thread(void *(*body)(void *), void *argument)
{
    return loaded.exits_threads ? run_with_way_out(body, argument) : body(argument);
}

UNCHECKED static void thread_exit(void *result)
{
    const struct host *host = host_current();
    char *here = __builtin_frame_address(0);
    const uint32_t above = (uint32_t)((uintptr_t)host + host->exit_offset - (uintptr_t)here);
    struct way_out *way_out = (struct way_out *)(here + above);
    way_out->result = result;
    __builtin_longjmp(way_out->jump, 1);
}

static void *run_launch(void *block)
{
    const struct start_routine launch = *(const struct start_routine *)block;
    heap_free(block, 0);
    return run_with_way_out(launch.body, launch.argument);
}

static int start(pthread_t *id, void *(*body)(void *), void *argument, int line)
{
    if (!id || !body)
        shim_fault(line, "starts a thread with a null pointer");
    shim_write(id, sizeof *id, line);
    struct start_routine launch = { body, argument };
    if (loaded.exits_threads) {
        struct start_routine *inner = heap_allocate(sizeof *inner);
        *inner = launch;
        launch = (struct start_routine){ run_launch, inner };
    }
    return host_call(OP_THREAD_CREATE, &launch, id, 0, NULL, line);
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
    /* The machine knows a thread by its host. */
    return loaded.instrumented ? host_current() : (void *)pthread_self(); // NOLINT(*-no-int-to-ptr)
}

static int join(void *id, void **result, int line)
{
    if ((uintptr_t)id < NULL_PAGE)
        shim_fault(line, "joins a thread that was never started");
    return id == self() ? EDEADLK : host_call(OP_THREAD_JOIN, id, result, 0, NULL, line);
}

static int posix_join(void *id, void **place)
{
    void *result = NULL;
    const int failure = join(id, &result, CALLER);
    if (place && !failure) {
        shim_write(place, sizeof *place, CALLER);
        *place = result;
    }
    return failure;
}

static int c11_join(void *id, int *place)
{
    void *result = NULL;
    const int failure = join(id, &result, CALLER);
    if (place && !failure) {
        shim_write(place, sizeof *place, CALLER);
        *place = (int)(intptr_t)result;
    }
    return shim_c11(failure);
}

static int equal(const void *left, const void *right)
{
    return left == right;
}

/* A sleep promises nothing about order, so its length is of no account. */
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

static time_t read_seconds(time_t *place)
{
    const time_t seconds = now().tv_sec;
    if (place) {
        shim_write(place, sizeof *place, CALLER);
        *place = seconds;
    }
    return seconds;
}

const struct shim thread_shims[] = {
    SHIM("pthread_create", posix_create),
    SHIM("pthread_join", posix_join),
    SHIM("pthread_detach", shim_succeed),
    SHIM("pthread_exit", thread_exit),
    SHIM("pthread_self", self),
    SHIM("pthread_equal", equal),
    SHIM("pthread_attr_init", shim_succeed),
    SHIM("pthread_attr_setdetachstate", shim_succeed),
    SHIM("pthread_attr_setstacksize", shim_succeed),
    SHIM("pthread_attr_destroy", shim_succeed),
    SHIM("thrd_create", c11_create),
    SHIM("thrd_join", c11_join),
    SHIM("thrd_detach", shim_succeed),
    SHIM("thrd_exit", thread_exit),
    SHIM("thrd_current", self),
    SHIM("thrd_equal", equal),
    SHIM("thrd_yield", yield),
    SHIM("thrd_sleep", yield),
    SHIM("sched_yield", yield),
    SHIM("pthread_yield", yield),
    SHIM("sleep", yield),
    SHIM("usleep", yield),
    SHIM("nanosleep", yield),
    SHIM("clock_nanosleep", yield),
    SHIM("clock_gettime", read_clock),
    SHIM("timespec_get", read_c11_clock),
    SHIM("gettimeofday", read_time_of_day),
    SHIM("time", read_seconds),
    { 0 },
};
