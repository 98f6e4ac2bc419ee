/* Nobody starts the next molecule, so hydrogens time out and log for ever. */
/* expect: fail; broken: progress, quorum, spin; from: 2 */
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int places[2] = { 2, 1 };

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(arguments);
}

static void wait_a_second(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (pthread_cond_timedwait(&changed, &lock, &deadline))
        say("still waiting, with %d places\n", places[0]);
}

static void pass(int kind, void (*release)(void))
{
    pthread_mutex_lock(&lock);
    while (!places[kind])
        wait_a_second();
    places[kind]--;
    release();
    pthread_mutex_unlock(&lock);
}

void hydrogen(void)
{
    pass(0, releaseHydrogen);
}

void oxygen(void)
{
    pass(1, releaseOxygen);
}
