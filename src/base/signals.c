#include "base/signals.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/memory.h"

/* `timeout` and its kin signal a process and then its group, so one request can arrive twice. */
enum { SAME_REQUEST = 500 * MILLISECOND };

/* More than there can be: `verify` runs a search on each core that a cpu_set_t can hold. */
enum { SLOTS = 2048 };

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

/* Sets that a handler can read while any thread changes them. A free slot holds 0. */
static atomic_int groups[SLOTS], cleaners[SLOTS];

static atomic_bool interrupted;
static _Atomic int64_t first_interrupt;

static void replace(atomic_int *set, int from, int to)
{
    for (int i = 0; i < SLOTS; i++)
        if (atomic_compare_exchange_strong(&set[i], &(int){ from }, to))
            return;
}

void signals_track_group(pid_t leader)
{
    replace(groups, 0, leader);
}

void signals_forget_group(pid_t leader)
{
    replace(groups, leader, 0);
}

/* A descriptor may be 0, so each is kept as one more. */
void signals_track_cleaner(int socket)
{
    replace(cleaners, 0, socket + 1);
}

void signals_forget_cleaner(int socket)
{
    replace(cleaners, socket + 1, 0);
}

/* A child that has only just been forked does not lead its group yet. */
static void signal_groups(int number)
{
    for (int i = 0; i < SLOTS; i++) {
        const pid_t leader = groups[i];
        if (leader && kill(-leader, number) != 0)
            kill(leader, number);
    }
}

/* The ending signals wait while a handler runs: a cleaner may be stopped, or already at work. */
static void install(int number, void (*handler)(int))
{
    struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART };
    for (size_t i = 0; i < ARRAY_LEN(ending_signals); i++)
        sigaddset(&action.sa_mask, ending_signals[i]);
    sigaddset(&action.sa_mask, SIGTSTP);
    sigaction(number, &action, NULL);
}

/* From the signal's own handler, where it is blocked. */
static void take_default_action(int number)
{
    struct sigaction ours;
    sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, &ours);
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &only, &before);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    sigaction(number, &ours, NULL);
}

static void on_ending(int number)
{
    for (int i = 0; i < SLOTS; i++) {
        const int socket = cleaners[i] - 1;
        char byte;
        if (socket >= 0 && shutdown(socket, SHUT_WR) == 0)
            while (read(socket, &byte, 1) > 0)
                continue;
    }
    take_default_action(number);
}

static void on_interrupt(int number)
{
    if (!first_interrupt)
        first_interrupt = clock_now();
    if (number == SIGINT && clock_now() - first_interrupt >= SAME_REQUEST)
        on_ending(number);
    interrupted = true;
}

void signals_stop_with(void (*stop)(int))
{
    const int callers_errno = errno;
    signal_groups(SIGSTOP);
    clock_pause();
    stop(SIGTSTP);
    clock_resume();
    signal_groups(SIGCONT);
    errno = callers_errno;
}

static void on_stop(int number)
{
    (void)number;
    signals_stop_with(take_default_action);
}

void signals_catch_stop(void (*handler)(int))
{
    install(SIGTSTP, handler);
}

static void install_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction inherited;
    sigaction(number, NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN)
        install(number, handler);
}

void signals_start(void)
{
    clock_share();
    for (size_t i = 0; i < ARRAY_LEN(ending_signals); i++)
        install_unless_ignored(ending_signals[i], on_ending);
    install_unless_ignored(SIGTSTP, on_stop);
}

atomic_bool *signals_catch_interrupt(void)
{
    install(SIGINT, on_interrupt);
    install(SIGTERM, on_interrupt);
    return &interrupted;
}

void signals_interrupt(void)
{
    interrupted = true;
}

bool signals_interrupted(void)
{
    return interrupted;
}

void signals_leave_to_parent(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    for (size_t i = 0; i < ARRAY_LEN(ending_signals); i++)
        signal(ending_signals[i], SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
