/* Sleeps, clocks and random numbers. On the machine no time passes and every draw is the same, so
 * they add no states. That hides nothing, since program/flow refuses a file in which their values
 * steer what the threads do. */
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/random.h"
#include "program/libc/main_thread.h"

/* The greatest remainder by any round number, so a random deadline is as late as it can be. Without
 * one a draw is small, since it may be the length of a busy loop. */
enum { FIXED_DRAW = 1999999999, SMALL_DRAW = 1 };

/* The greatest that Linux gives, and so the longest in print. */
enum { FIXED_ID = 4194303 };

enum { YEAR = 365 * 24 * 60 * 60 };

/* Every clock but the wall's counts from the boot. */
static time_t fixed_seconds(clockid_t clock)
{
    const bool wall =
        clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return wall || loaded.version_1 ? WALL_SECONDS : BOOT_SECONDS;
}

/* It comes of a negative length, or of a time from another clock. main() may well rest for ever. */
static void refuse_endless_sleep(time_t seconds, int line)
{
    if (seconds > YEAR && loaded.instrumented && !loaded.version_1 && !main_thread_is_caller())
        fault_raise(FAULT_LIMIT, line,
                    "sleeps for over a year at line %d, which is as good as a hang", line);
}

/* A sleep guarantees no order, so any length of sleep is one yield. */
static int yield(void)
{
    main_thread_before(MAIN_SLEEPS);
    host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

static int sleep_seconds(unsigned seconds)
{
    main_thread_before(MAIN_SLEEPS);
    refuse_endless_sleep(seconds, CALLER);
    host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

/* `from` is the clock's reading if the time is absolute, and otherwise 0. */
static int sleep_for(const struct timespec *span, time_t from, int line)
{
    main_thread_before(MAIN_SLEEPS);
    if (span && !loaded.version_1)
        (loaded.rewritten ? shim_read_value : shim_read)(span, sizeof *span, line);
    host_call(OP_YIELD, NULL, NULL, 0, NULL, line);
    if (!span)
        return EFAULT;
    if (span->tv_sec < 0 || !shim_is_normalized(span))
        return EINVAL;
    refuse_endless_sleep(span->tv_sec - from, line);
    return 0;
}

static int posix_sleep(const struct timespec *span)
{
    return shim_errno(sleep_for(span, 0, CALLER));
}

static int clock_sleep(clockid_t clock, int flags, const struct timespec *span)
{
    return sleep_for(span, flags & TIMER_ABSTIME ? fixed_seconds(clock) : 0, CALLER);
}

static int c11_sleep(const struct timespec *span)
{
    return sleep_for(span, 0, CALLER) ? -2 : 0;
}

static int sleep_on_descriptors(bool any, bool ends, int line)
{
    main_thread_before(ends ? MAIN_SLEEPS : MAIN_ENDS);
    if (any || !ends)
        fault_limit("calls select() or poll() for more than a sleep, which cannot be modelled");
    host_call(OP_YIELD, NULL, NULL, 0, NULL, line);
    return 0;
}

/* Linux leaves in `span` the time that was not slept. */
static int select_sleep(int count, const void *in, const void *out, const void *errors,
                        struct timeval *span)
{
    if (span) {
        shim_read_value(span, sizeof *span, CALLER);
        shim_write(span, sizeof *span, CALLER);
        timerclear(span);
    }
    return sleep_on_descriptors(count && (in || out || errors), span, CALLER);
}

static int poll_sleep(const void *descriptors, unsigned long count, int milliseconds)
{
    (void)descriptors;
    return sleep_on_descriptors(count, milliseconds >= 0, CALLER);
}

/* On free threads every clock is the one that timed waits go by. On the machine each stands at the
 * last nanosecond of a second, so that a deadline that is not normalized overflows. After that it
 * reads once as the start of the next second, as it soon would for a loop that tries again. */
static struct timespec now(clockid_t clock)
{
    struct timespec time = { fixed_seconds(clock), LAST_NANOSECOND };
    struct host *host = host_current();
    if (!loaded.instrumented)
        clock_gettime(CLOCK_REALTIME, &time);
    else if (loaded.version_1)
        time.tv_nsec = 0;
    else if (host->deadline_overflowed)
        time = (struct timespec){ .tv_sec = time.tv_sec + 1 };
    host->deadline_overflowed = false;
    return time;
}

static int read_clock(clockid_t clock, struct timespec *time)
{
    shim_write(time, sizeof *time, CALLER);
    *time = now(clock);
    return 0;
}

static int read_c11_clock(struct timespec *time, int base)
{
    shim_write(time, sizeof *time, CALLER);
    *time = now(CLOCK_REALTIME);
    return base;
}

static int read_time_of_day(struct timeval *time)
{
    shim_write(time, sizeof *time, CALLER);
    const struct timespec exact = now(CLOCK_REALTIME);
    TIMESPEC_TO_TIMEVAL(time, &exact);
    return 0;
}

static time_t read_seconds(time_t *out)
{
    const time_t seconds = loaded.instrumented ? WALL_SECONDS : time(NULL);
    if (out) {
        shim_write(out, sizeof *out, CALLER);
        *out = seconds;
    }
    return seconds;
}

static clock_t read_ticks(void)
{
    return loaded.instrumented ? 0 : clock();
}

/* Dates are only ever printed, and output is discarded, so one date serves. */
static const struct tm fixed_date = {
    .tm_mday = 1, .tm_year = 100, .tm_wday = 6, .tm_zone = "UTC"
};
static const char fixed_date_text[] = "Sat Jan  1 00:00:00 2000\n";

static struct tm *fill_date(const time_t *time, struct tm *date)
{
    shim_read_value(time, sizeof *time, CALLER);
    shim_write(date, sizeof *date, CALLER);
    return memcpy(date, &fixed_date, sizeof *date);
}

static struct tm *static_date(const time_t *time)
{
    struct tm *date = &loaded.dates->date;
    shim_read_value(time, sizeof *time, CALLER);
    shim_write(date, sizeof *date, CALLER);
    return memcpy(date, &fixed_date, sizeof *date);
}

static char *static_date_text(void)
{
    char *text = loaded.dates->text;
    shim_write(text, sizeof fixed_date_text, CALLER);
    return memcpy(text, fixed_date_text, sizeof fixed_date_text);
}

static char *fill_date_text(const void *time, char *text)
{
    (void)time;
    shim_write(text, sizeof fixed_date_text, CALLER);
    return memcpy(text, fixed_date_text, sizeof fixed_date_text);
}

static size_t format_date(char *text, size_t room, const char *format, const struct tm *date)
{
    shim_read_string(format, WHOLE_STRING, CALLER);
    shim_read(date, sizeof *date, CALLER);
    shim_write(text, room, CALLER);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    return strftime(text, room, format, &fixed_date);
#pragma GCC diagnostic pop
}

static long draw(void)
{
    /* main() may draw the kind of each atom, and must start both. */
    if (loaded.instrumented && main_thread_is_caller())
        return (long)random_draw(0, DRAW_RAND, loaded.main->draws++) & RAND_MAX;
    if (!loaded.instrumented)
        return random();
    return loaded.has_deadlines || loaded.version_1 ? FIXED_DRAW : SMALL_DRAW;
}

static double draw_fraction(void)
{
    return (double)draw() / ((double)RAND_MAX + 1);
}

/* The seed is left as it is, but two threads that share one still race on it. */
static int draw_with_seed(unsigned *seed)
{
    shim_read(seed, sizeof *seed, CALLER);
    shim_write(seed, sizeof *seed, CALLER);
    return (int)draw();
}

static double draw_fraction_with_seed(unsigned short seed[3])
{
    shim_write(seed, 3 * sizeof *seed, CALLER);
    return draw_fraction();
}

static uint32_t draw_below(uint32_t limit)
{
    return limit ? (uint32_t)draw() % limit : 0;
}

static pid_t task_id(void)
{
    return loaded.instrumented ? FIXED_ID : gettid();
}

static long system_call(long number)
{
    if (number != SYS_gettid && number != SYS_getpid)
        fault_limit("makes a system call through syscall(), which cannot be modelled");
    return task_id();
}

const struct shim time_shims[] = {
    SHIM("thrd_yield sched_yield pthread_yield usleep", yield),
    SHIM("sleep", sleep_seconds),
    SHIM("select", select_sleep),
    SHIM("poll", poll_sleep),
    SHIM("nanosleep", posix_sleep),
    SHIM("clock_nanosleep", clock_sleep),
    SHIM("thrd_sleep", c11_sleep),
    SHIM("clock_gettime __h2oviz_clock", read_clock),
    SHIM("timespec_get", read_c11_clock),
    SHIM("gettimeofday", read_time_of_day),
    SHIM("time", read_seconds),
    SHIM("clock", read_ticks),
    SHIM("difftime", difftime),
    SHIM("localtime gmtime", static_date),
    SHIM("localtime_r gmtime_r", fill_date),
    SHIM("ctime asctime", static_date_text),
    SHIM("ctime_r asctime_r", fill_date_text),
    SHIM("strftime", format_date),
    SHIM("srand srandom srand48 tzset", shim_succeed),
    SHIM("rand random lrand48 mrand48 arc4random __h2oviz_draw", draw),
    SHIM("drand48", draw_fraction),
    SHIM("rand_r", draw_with_seed),
    SHIM("erand48", draw_fraction_with_seed),
    SHIM("arc4random_uniform", draw_below),
    SHIM("gettid getpid getppid", task_id),
    SHIM("sched_getcpu", shim_succeed),
    SHIM("syscall", system_call),
    { 0 },
};
