/* The main thread of a free run: it lets atoms arrive, takes requests, and notices rest. */
#include "engine/free/free_run.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/duration.h"
#include "base/memory.h"
#include "base/spawn.h"
#include "engine/free/free_threads.h"

enum {
    QUIET_TIME = 2 * MILLISECOND, /* how long the log must be quiet before the kernel is asked */
    POLL_INTERVAL = 50 * MILLISECOND,
    STALL_TIMEOUT = 2 * SECOND, /* for threads that stay awake and get nowhere */
};

struct free_run {
    struct free_threads threads;
    uint64_t quiet_step; /* the step when all were last seen in blocking calls */
    int64_t quiet_since;
    uint64_t rested_step;      /* plus one: the step at which it last came to rest */
    uint64_t stalled_releases; /* plus one: the stream was found stuck at this many releases */
};

static bool task_sleeps(pid_t task)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", (int)task);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    const ssize_t size = file < 0 ? 0 : read(file, text, sizeof text - 1);
    if (file >= 0)
        close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *name_end = strrchr(text, ')');
    return name_end && strncmp(name_end, ") S", 3) == 0;
}

/* Whether no thread can ever move by itself. That all are inside blocking calls is not enough, as
 * one may have been woken; so the kernel is asked, twice, while the log stays still. The lock is
 * let go meanwhile, or a thread that waits for it would pass for a sleeper. */
static bool all_asleep(struct free_run *run)
{
    struct free_threads *threads = &run->threads;
    const uint64_t step = threads->emitter.step;
    if (threads->awake > 0)
        return false;
    if (run->quiet_step != step) {
        run->quiet_step = step;
        run->quiet_since = clock_now();
    }
    if (thread_table_count(&threads->table) > 0 && clock_now() - run->quiet_since < QUIET_TIME)
        return false;

    pid_t *tasks = memory_new((size_t)threads->table.used, sizeof *tasks);
    int count = 0;
    for (int slot = 0; slot < threads->table.used; slot++)
        if (threads->table.slots[slot] && threads->table.slots[slot]->state != THREAD_GONE)
            tasks[count++] = ((const struct free_thread *)threads->table.slots[slot])->task;
    pthread_mutex_unlock(&threads->lock);
    bool asleep = true;
    for (int i = 0; i < 2 * count && asleep; i++)
        asleep = task_sleeps(tasks[i % count]);
    free(tasks);
    pthread_mutex_lock(&threads->lock);
    return asleep && threads->awake == 0 && threads->emitter.step == step;
}

static bool could_bond(const struct free_threads *threads)
{
    return molecule_pick(&threads->problem.molecule, threads->unbonded, 0) >= 0;
}

static bool has_rested(const struct free_run *run)
{
    return run->rested_step == run->threads.emitter.step + 1;
}

static int64_t stall_timeout(const struct free_threads *threads)
{
    const struct delays *delays = &threads->delays;
    return STALL_TIMEOUT + (threads->setup->real_time ? delays->bond + 20 * delays->step : 0);
}

static bool has_stalled(const struct free_threads *threads)
{
    return threads->awake > 0 && clock_now() - threads->last_progress > stall_timeout(threads);
}

/* Whether a user's thread has long made no call. It may be spinning on shared memory or looping
 * for ever, and a free run cannot tell which. */
static bool any_silent(const struct free_threads *threads)
{
    const int64_t long_ago = clock_now() - threads->epoch - stall_timeout(threads) / 2;
    for (int slot = 0; threads->crash_record && slot < threads->table.used; slot++) {
        const struct free_thread *self = (const struct free_thread *)threads->table.slots[slot];
        if (self && self->thread.state != THREAD_GONE && self->last_logged != NEVER &&
            self->last_logged < long_ago)
            return true;
    }
    return false;
}

/* The rule of POPULATION_CAP. Asking the kernel whether a thread can move is slow, so this first
 * asks whether a group could bond, which in a correct solution is the same. */
static bool delays_arrival(struct free_run *run, const struct arrival *arrival)
{
    struct free_threads *threads = &run->threads;
    if (arrival->batch->repeat == 1 || thread_table_count(&threads->table) < POPULATION_CAP ||
        !could_bond(threads) || run->stalled_releases == threads->shutdown.releases + 1)
        return false;
    if (!all_asleep(run) && !has_stalled(threads))
        return true;
    run->stalled_releases = threads->shutdown.releases + 1;
    return false;
}

static void arrive(struct free_threads *threads, int element, const struct arrival *arrival)
{
    if (!free_threads_start(threads,
                            &(struct thread){ .kind = THREAD_ATOM, .atom.element = element },
                            NOBODY, NULL))
        return;
    if (arrival)
        emitter_arrived(&threads->emitter, arrival);
    arrivals_take(&threads->arrivals, arrival, threads->emitter.micros);
    free_threads_end_step(threads);
}

static void begin_shutdown(struct free_run *run)
{
    struct free_threads *threads = &run->threads;
    arrivals_stop(&threads->arrivals);
    const bool rested = has_rested(run);
    run->quiet_step = threads->emitter.step;
    run->quiet_since = 0;
    const bool still = rested || all_asleep(run);
    threads->last_progress = clock_now();
    free_threads_begin_step(threads);
    shutdown_begin(&threads->shutdown, &threads->emitter, still, rested);
    if (threads->program->close && thread_table_count(&threads->table) > 0) {
        free_threads_start(threads, &(struct thread){ .kind = THREAD_CLOSER }, NOBODY, NULL);
        threads->failed = false;
    }
    free_threads_end_step(threads);
}

/* The threads may still be running, so their calls are not read. They end with the process. */
static void cancel_all(void *context)
{
    const struct free_threads *threads = context;
    for (int slot = 0; slot < threads->table.used; slot++) {
        const struct thread *thread = threads->table.slots[slot];
        if (thread)
            thread_emit(&(struct thread){ .actor = thread->actor }, EVENT_CANCEL, thread->actor,
                        threads->sink);
    }
}

static _Noreturn void finish_shutdown(struct free_threads *threads)
{
    free_threads_begin_step(threads);
    shutdown_finish(&threads->shutdown, &threads->emitter, threads->held_back || threads->awake > 0,
                    cancel_all, threads);
    free_threads_end_step(threads);
    wire_flush(&threads->wire);
    _exit(0);
}

static void handle_request(struct free_run *run, const struct request *request)
{
    struct free_threads *threads = &run->threads;
    if (request->kind == REQUEST_DELAYS)
        threads->delays = request->delays;
    else if (request->kind == REQUEST_ADD && threads->shutdown.stage == SHUTDOWN_NOT_BEGUN)
        arrive(threads, request->element, NULL);
    else if (request->kind == REQUEST_CLOSE && threads->shutdown.stage == SHUTDOWN_NOT_BEGUN)
        begin_shutdown(run);
}

static void come_to_rest(struct free_run *run)
{
    struct free_threads *threads = &run->threads;
    free_threads_begin_step(threads);
    emitter_announce(&threads->emitter, EVENT_REST);
    free_threads_end_step(threads);
    run->rested_step = threads->emitter.step + 1;
}

/* Do the one thing that is due, and say how long it is until the next may be, or NEVER. */
static int64_t advance(struct free_run *run)
{
    struct free_threads *threads = &run->threads;
    const struct arrival *arrival = arrivals_next(&threads->arrivals);
    if (threads->failed) {
        threads->failed = false;
        arrivals_stop(&threads->arrivals);
        wire_end_message(&threads->wire, STEPPED_FAILED, &(struct run_status){ .due = NEVER },
                         &threads->failure);
        return 0;
    }
    if (arrival) {
        const int64_t wait = arrivals_due(&threads->arrivals, arrival, &threads->delays) -
                             (clock_now() - threads->epoch);
        if (threads->setup->real_time && wait > 0)
            return wait;
        if (delays_arrival(run, arrival))
            return threads->awake ? POLL_INTERVAL : QUIET_TIME;
        arrive(threads, arrival->element, arrival);
        return 0;
    }
    if (has_rested(run))
        return NEVER;
    const bool polling = has_stalled(threads);
    if (!polling && !all_asleep(run))
        return threads->awake ? POLL_INTERVAL : QUIET_TIME;

    if (threads->shutdown.stage == SHUTDOWN_UNDER_WAY)
        finish_shutdown(threads);
    if (!polling || !(could_bond(threads) || any_silent(threads)))
        come_to_rest(run);
    else
        threads->failed = !error_limit(&threads->failure,
                                       "threads are still running, and nothing has bonded for 2 "
                                       "seconds; `h2oviz verify` can tell whether it ever would");
    threads->last_progress = clock_now();
    return 0;
}

/* Sleep until there is a request, `wakeup_fd` is written or the time is up. True for a request. */
static bool await_request(const struct free_threads *threads, int64_t wait)
{
    struct pollfd fds[] = { { threads->wire.socket, POLLIN, 0 },
                            { threads->wakeup_fd, POLLIN, 0 } };
    const struct timespec span = clock_span(wait);
    ppoll(fds, ARRAY_LEN(fds), wait == NEVER ? NULL : &span, NULL);
    eventfd_t count;
    if (fds[1].revents)
        eventfd_read(threads->wakeup_fd, &count);
    return fds[0].revents != 0;
}

static void record_faulting_thread(int number)
{
    const struct free_thread *self = (const struct free_thread *)host_current();
    if (self) {
        self->threads->crash_record->thread = self->thread.actor;
        self->threads->crash_record->line =
            self->thread.actor.number ? self->thread.host.call.line : 0;
    }
    raise(number);
}

static void catch_faults(void)
{
    static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
    const struct sigaction once = { .sa_handler = record_faulting_thread,
                                    .sa_flags = (int)SA_RESETHAND };
    for (size_t i = 0; i < ARRAY_LEN(faults); i++)
        sigaction(faults[i], &once, NULL);
}

/* The events of the threads' lives, from which the main thread learns how the run is going. */
static void on_event(void *context, const struct event *event)
{
    struct free_threads *threads = context;
    const enum event_kind kind = event->kind;
    const bool atom = event->atom.number && event->atom.element != NO_ELEMENT;
    threads->shutdown.releases += kind == EVENT_BOND_BEGIN;
    if (kind == EVENT_ARRIVE) {
        threads->unbonded[event->atom.element]++;
    } else if (kind == EVENT_BOND_BEGIN && atom) {
        threads->unbonded[event->atom.element]--;
        eventfd_write(threads->wakeup_fd, 1);
    }
    /* A user's file can start and end threads for ever, so there only atoms count as progress. */
    if ((kind == EVENT_ARRIVE || (kind >= EVENT_BOND_BEGIN && kind <= EVENT_CANCEL)) &&
        (atom || !threads->crash_record))
        threads->last_progress = clock_now();
    emitter_emit(&threads->emitter, event);
}

void free_run_main(const struct child_context *context)
{
    const struct run_setup *setup = context->setup;
    struct free_run *run = memory_new(1, sizeof *run);
    struct free_threads *threads = &run->threads;
    threads->setup = setup;
    threads->program = context->program;
    threads->crash_record = context->crash_record;
    threads->problem = run_problem(setup->scenario);
    threads->water = memory_new(1, threads->program->size);
    threads->wakeup_fd = eventfd(0, EFD_NONBLOCK);
    pthread_mutex_init(&threads->lock, NULL);
    pthread_cond_init(&threads->set_up, NULL);
    threads->wire.socket = context->socket;
    threads->emitter = emitter_start(setup->scenario, (struct sink){ wire_emit, &threads->wire });
    threads->sink = (struct sink){ on_event, threads };
    threads->arrivals = arrivals_start(setup->scenario);
    threads->delays = setup->scenario->delays;
    threads->epoch = threads->last_progress = clock_now();
    spawn_expect_many();
    if (threads->crash_record)
        catch_faults();
    free_threads_set_up(threads);

    struct request request;
    if (!child_receive(context->socket, &request, sizeof request))
        return;
    pthread_mutex_lock(&threads->lock);
    threads->epoch = clock_now() - threads->emitter.micros;
    for (;;) {
        handle_request(run, &request);
        const int64_t wait = advance(run);
        if (wait != 0)
            wire_flush(&threads->wire);
        pthread_mutex_unlock(&threads->lock);
        request.kind = REQUEST_CLOCK;
        if (await_request(threads, wait) &&
            !child_receive(context->socket, &request, sizeof request))
            return;
        pthread_mutex_lock(&threads->lock);
    }
}
