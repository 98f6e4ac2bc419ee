/* The main thread of a free run: it lets atoms arrive, takes orders, and notices rest. */
#include "engine/free/free_run.h"

#include <fcntl.h>
#include <poll.h>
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
    GLANCE = 2 * MILLISECOND, /* how long the log must be quiet before the kernel is asked */
    HEARTBEAT = 50 * MILLISECOND,
    POLLING_PATIENCE = 2 * SECOND, /* for threads that stay awake and get nowhere */
};

struct director {
    struct crowd crowd;
    uint64_t glanced_step; /* the step when all were last seen in blocking calls */
    int64_t glanced_at;
    uint64_t rested_step;      /* plus one: the step at which it last came to rest */
    uint64_t stalled_releases; /* plus one: the stream was found stuck at this many releases */
    bool judged;               /* it came to rest before it was closed */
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
static bool all_asleep(struct director *director)
{
    struct crowd *crowd = &director->crowd;
    const uint64_t step = crowd->emitter.step;
    if (crowd->awake > 0)
        return false;
    if (director->glanced_step != step) {
        director->glanced_step = step;
        director->glanced_at = clock_now();
    }
    if (crowd_population(crowd) > 0 && clock_now() - director->glanced_at < GLANCE)
        return false;

    pid_t *tasks = memory_new((size_t)crowd->slots_used, sizeof *tasks);
    int count = 0;
    for (int slot = 0; slot < crowd->slots_used; slot++)
        if (crowd->slots[slot] && !crowd->slots[slot]->gone)
            tasks[count++] = crowd->slots[slot]->task;
    pthread_mutex_unlock(&crowd->log);
    bool asleep = true;
    for (int i = 0; i < 2 * count && asleep; i++)
        asleep = task_sleeps(tasks[i % count]);
    free(tasks);
    pthread_mutex_lock(&crowd->log);
    return asleep && crowd->awake == 0 && crowd->emitter.step == step;
}

static bool could_bond(const struct crowd *crowd)
{
    return molecule_pick(&crowd->problem.molecule, crowd->unbonded, 0) >= 0;
}

static bool has_rested(const struct director *director)
{
    return director->rested_step == director->crowd.emitter.step + 1;
}

static int64_t patience(const struct crowd *crowd)
{
    const struct delays *delays = &crowd->delays;
    return POLLING_PATIENCE + (crowd->setup->real_time ? delays->bond + 20 * delays->step : 0);
}

static bool out_of_patience(const struct crowd *crowd)
{
    return crowd->awake > 0 && clock_now() - crowd->last_news > patience(crowd);
}

/* Nothing here can tell a thread that waits in a loop on shared memory from one that is lost. */
static bool any_silent(const struct crowd *crowd)
{
    const int64_t long_ago = clock_now() - crowd->epoch - patience(crowd) / 2;
    for (int slot = 0; crowd->crash_record && slot < crowd->slots_used; slot++) {
        const struct runner *runner = crowd->slots[slot];
        if (runner && !runner->gone && runner->last_heard != NEVER && runner->last_heard < long_ago)
            return true;
    }
    return false;
}

/* A correct solution has a thread that can move exactly while a group could bond. */
static bool holds_back(struct director *director, const struct arrival *arrival)
{
    struct crowd *crowd = &director->crowd;
    if (arrival->batch->repeat == 1 || crowd_population(crowd) < POPULATION_CAP ||
        !could_bond(crowd) || director->stalled_releases == crowd->releases + 1)
        return false;
    if (!all_asleep(director) && !out_of_patience(crowd))
        return true;
    director->stalled_releases = crowd->releases + 1;
    return false;
}

static void arrive(struct crowd *crowd, int element, const struct arrival *arrival)
{
    if (!crowd_start(crowd, element, (struct start_routine){ NULL, NULL }, NOBODY, NULL))
        return;
    if (arrival)
        emitter_arrived(&crowd->emitter, arrival);
    arrivals_take(&crowd->arrivals, arrival, crowd->emitter.micros);
    crowd_end_step(crowd);
}

static void *close_solution(void *argument)
{
    const struct crowd *crowd = argument;
    crowd->program->close(crowd->water);
    return NULL;
}

static void begin_shutdown(struct director *director)
{
    struct crowd *crowd = &director->crowd;
    arrivals_stop(&crowd->arrivals);
    const bool rested = has_rested(director);
    director->glanced_step = crowd->emitter.step;
    director->glanced_at = 0;
    director->judged = rested || all_asleep(director);
    crowd->closing = true;
    crowd->last_news = clock_now();
    crowd_begin_step(crowd);
    if (director->judged && !rested)
        emitter_announce(&crowd->emitter, EVENT_REST);
    emitter_announce(&crowd->emitter, EVENT_CLOSE);
    if (crowd->program->close && crowd_population(crowd) > 0) {
        crowd_start(crowd, NO_ELEMENT, (struct start_routine){ close_solution, crowd }, NOBODY,
                    NULL);
        crowd->failed = false;
    }
    crowd_end_step(crowd);
}

/* As in a stepped run, threads that went to sleep by themselves are judged before the cancels. */
static _Noreturn void finish_shutdown(struct director *director)
{
    struct crowd *crowd = &director->crowd;
    const bool cut_short = crowd->held_back || crowd->awake > 0;
    crowd_begin_step(crowd);
    if (!director->judged && !cut_short)
        emitter_announce(&crowd->emitter, EVENT_REST);
    crowd_cancel(crowd);
    if (!director->judged && cut_short)
        emitter_announce(&crowd->emitter, EVENT_REST);
    emitter_end_step(&crowd->emitter);
    emitter_announce(&crowd->emitter, EVENT_END);
    crowd_end_step(crowd);
    wire_flush(&crowd->wire);
    _exit(0);
}

static void take_order(struct director *director, const struct request *request)
{
    struct crowd *crowd = &director->crowd;
    if (request->kind == REQUEST_DELAYS)
        crowd->delays = request->delays;
    else if (request->kind == REQUEST_ADD && !crowd->closing)
        arrive(crowd, request->element, NULL);
    else if (request->kind == REQUEST_CLOSE && !crowd->closing)
        begin_shutdown(director);
}

static void come_to_rest(struct director *director)
{
    struct crowd *crowd = &director->crowd;
    crowd_begin_step(crowd);
    emitter_announce(&crowd->emitter, EVENT_REST);
    crowd_end_step(crowd);
    director->rested_step = crowd->emitter.step + 1;
}

/* Do the one thing that is due, and say how long it is until the next may be, or NEVER. */
static int64_t direct(struct director *director)
{
    struct crowd *crowd = &director->crowd;
    const struct arrival *arrival = arrivals_next(&crowd->arrivals);
    if (crowd->failed) {
        crowd->failed = false;
        arrivals_stop(&crowd->arrivals);
        wire_end_message(&crowd->wire, STEPPED_FAILED, &(struct run_status){ .due = NEVER },
                         &crowd->failure);
        return 0;
    }
    if (arrival) {
        const int64_t wait =
            arrivals_due(&crowd->arrivals, arrival, &crowd->delays) - (clock_now() - crowd->epoch);
        if (crowd->setup->real_time && wait > 0)
            return wait;
        if (holds_back(director, arrival))
            return crowd->awake ? HEARTBEAT : GLANCE;
        arrive(crowd, arrival->element, arrival);
        return 0;
    }
    if (has_rested(director))
        return NEVER;
    const bool polling = out_of_patience(crowd);
    if (!polling && !all_asleep(director))
        return crowd->awake ? HEARTBEAT : GLANCE;

    if (crowd->closing)
        finish_shutdown(director);
    if (!polling || !(could_bond(crowd) || any_silent(crowd)))
        come_to_rest(director);
    else
        crowd->failed = !error_limit(&crowd->failure,
                                     "threads are still running, and nothing has bonded for 2 "
                                     "seconds; `h2oviz verify` can tell whether it ever would");
    crowd->last_news = clock_now();
    return 0;
}

/* Sleep until there is an order, the doorbell rings or the time is up. True for an order. */
static bool await_news(const struct crowd *crowd, int64_t wait)
{
    struct pollfd watched[] = { { crowd->wire.socket, POLLIN, 0 }, { crowd->doorbell, POLLIN, 0 } };
    const struct timespec span = clock_span(wait);
    ppoll(watched, ARRAY_LEN(watched), wait == NEVER ? NULL : &span, NULL);
    eventfd_t rings;
    if (watched[1].revents)
        eventfd_read(crowd->doorbell, &rings);
    return watched[0].revents != 0;
}

static void note_culprit(int number)
{
    const struct runner *runner = (const struct runner *)host_current();
    if (runner) {
        runner->crowd->crash_record->thread = runner->actor;
        runner->crowd->crash_record->line = runner->actor.number ? runner->host.call.line : 0;
    }
    raise(number);
}

static void watch_for_faults(void)
{
    static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
    const struct sigaction once = { .sa_handler = note_culprit, .sa_flags = (int)SA_RESETHAND };
    for (size_t i = 0; i < ARRAY_LEN(faults); i++)
        sigaction(faults[i], &once, NULL);
}

void free_run_main(const struct child_setup *child_setup)
{
    const struct run_setup *setup = child_setup->setup;
    struct director *director = memory_new(1, sizeof *director);
    struct crowd *crowd = &director->crowd;
    crowd->setup = setup;
    crowd->program = child_setup->program;
    crowd->crash_record = child_setup->crash_record;
    crowd->problem = run_problem(setup->scenario);
    crowd->water = memory_new(1, crowd->program->size);
    crowd->doorbell = eventfd(0, EFD_NONBLOCK);
    pthread_mutex_init(&crowd->log, NULL);
    pthread_cond_init(&crowd->set_up, NULL);
    crowd->wire.socket = child_setup->socket;
    crowd->emitter = emitter_start(setup->scenario, (struct sink){ wire_emit, &crowd->wire });
    crowd->arrivals = arrivals_start(setup->scenario);
    crowd->delays = setup->scenario->delays;
    crowd->epoch = crowd->last_news = clock_now();
    spawn_expect_many();
    if (crowd->crash_record)
        watch_for_faults();
    crowd_set_up(crowd);

    struct request request;
    if (!child_receive(child_setup->socket, &request, sizeof request))
        return;
    pthread_mutex_lock(&crowd->log);
    crowd->epoch = clock_now() - crowd->emitter.micros;
    for (;;) {
        take_order(director, &request);
        const int64_t wait = direct(director);
        if (wait != 0)
            wire_flush(&crowd->wire);
        pthread_mutex_unlock(&crowd->log);
        request.kind = REQUEST_CLOCK;
        if (await_news(crowd, wait) &&
            !child_receive(child_setup->socket, &request, sizeof request))
            return;
        pthread_mutex_lock(&crowd->log);
    }
}
