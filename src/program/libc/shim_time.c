/* Sleeps, clocks and random numbers. On the machine no time passes and every draw is the same, so
 * they add no states. That hides nothing, since loader/flow.c refuses a file in which their values
 * reach anything but a sleep, a deadline or output. */
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "program/libc/shim.h"

/* The greatest remainder by any round number, so a random delay is as long as it can be. */
enum { FIXED_DRAW = 1999999999, FIXED_SECONDS = 1000000000, FIXED_ID = 1000 };

/* A sleep guarantees no order, so any length of sleep is one yield. */
static int yield(void)
{
    host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

static int sleep_for(const struct timespec *span, int line)
{
    if (span && !shim_steps_as_released())
        shim_read(span, sizeof *span, line);
    host_call(OP_YIELD, NULL, NULL, 0, NULL, line);
    if (!span)
        return EFAULT;
    return span->tv_sec >= 0 && shim_is_normalized(span) ? 0 : EINVAL;
}

static int posix_sleep(const struct timespec *span)
{
    return shim_errno(sleep_for(span, CALLER));
}

static int clock_sleep(clockid_t clock, int flags, const struct timespec *span)
{
    (void)clock, (void)flags;
    return sleep_for(span, CALLER);
}

static int c11_sleep(const struct timespec *span)
{
    return sleep_for(span, CALLER) ? -2 : 0;
}

/* Every clock is the one that libc's timed waits go by. On the machine it stands at the last
 * nanosecond of a second, so that a deadline that is not normalized overflows. After that it reads
 * once as the start of the next second, as it soon would for a loop that tries again. */
static struct timespec now(void)
{
    struct timespec time = { FIXED_SECONDS, LAST_NANOSECOND };
    struct host *host = host_current();
    if (!loaded.instrumented)
        clock_gettime(CLOCK_REALTIME, &time);
    else if (shim_steps_as_released())
        time.tv_nsec = 0;
    else if (host->second_turns)
        time = (struct timespec){ .tv_sec = FIXED_SECONDS + 1 };
    host->second_turns = false;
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
    const time_t seconds = loaded.instrumented ? FIXED_SECONDS : time(NULL);
    if (out) {
        shim_write(out, sizeof *out, CALLER);
        *out = seconds;
    }
    return seconds;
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

static const struct tm *static_date(const time_t *time)
{
    shim_read_value(time, sizeof *time, CALLER);
    return &fixed_date;
}

static const char *static_date_text(void)
{
    return fixed_date_text;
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

const struct shim time_shims[] = {
    SHIM("thrd_yield sched_yield pthread_yield sleep usleep", yield),
    SHIM("nanosleep", posix_sleep),
    SHIM("clock_nanosleep", clock_sleep),
    SHIM("thrd_sleep", c11_sleep),
    SHIM("clock_gettime", read_clock),
    SHIM("timespec_get", read_c11_clock),
    SHIM("gettimeofday", read_time_of_day),
    SHIM("time", read_seconds),
    SHIM("difftime", difftime),
    SHIM("localtime gmtime", static_date),
    SHIM("localtime_r gmtime_r", fill_date),
    SHIM("ctime asctime", static_date_text),
    SHIM("ctime_r asctime_r", fill_date_text),
    SHIM("strftime", format_date),
    { 0 },
};
