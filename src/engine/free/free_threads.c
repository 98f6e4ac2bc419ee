/* The lives of a free run's threads. crowd_calls.c has what they do in between. */
#include "engine/free/free_threads.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/spawn.h"
#include "program/api/native.h"

enum { BATCH_BYTES = 32 * 1024 };

void crowd_begin_step(struct crowd *crowd)
{
    if (!crowd->ready)
        return;
    crowd->emitter.step++;
    crowd->emitter.micros = clock_now() - crowd->epoch;
}

void crowd_end_step(struct crowd *crowd)
{
    if (!crowd->ready)
        return;
    struct run_status run_status = { .due = NEVER };
    if (crowd->setup->real_time)
        run_status.upcoming_count =
            arrivals_upcoming(&crowd->arrivals, run_status.upcoming, UPCOMING);
    emitter_end_step(&crowd->emitter);
    wire_end_message(&crowd->wire, STEPPED, &run_status, NULL);
    /* A user's file may crash at any moment, and take the unsent steps with it. */
    if (crowd->setup->real_time || crowd->crash_record || crowd->wire.whole >= BATCH_BYTES)
        wire_flush(&crowd->wire);
}

void crowd_tell(struct runner *runner, enum event_kind kind, struct actor atom, int value)
{
    struct crowd *crowd = runner->crowd;
    const bool in_call = kind >= EVENT_BOND_BEGIN && kind <= EVENT_LEAD;
    if (atom.number && !(crowd->crash_record && atom.element == NO_ELEMENT))
        crowd->last_news = clock_now();
    emitter_emit(&crowd->emitter, &(struct event){ .kind = kind,
                                                   .op = in_call ? runner->host.call.op : OP_NONE,
                                                   .part = NO_PART,
                                                   .line = in_call ? runner->host.call.line : 0,
                                                   .value = value,
                                                   .thread = runner->actor,
                                                   .atom = atom });
}

void crowd_doze(struct crowd *crowd)
{
    if (--crowd->awake == 0)
        eventfd_write(crowd->doorbell, 1);
}

void crowd_vacate_if_done(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    if (!runner->gone || !(runner->routine.body || runner->bonded || runner->atom.refused))
        return;
    crowd->slots[runner->actor.slot] = NULL;
    crowd->vacated[crowd->vacancies++] = runner->actor.slot;
    if (crowd_population(crowd) == POPULATION_CAP - 1)
        eventfd_write(crowd->doorbell, 1);
    free(runner);
}

/* A user's set-up may wait for a thread that it starts, whose doings are then part of step 0. */
static bool may_run(const struct crowd *crowd)
{
    return crowd->ready || crowd->crash_record;
}

static void *live(void *argument)
{
    struct runner *runner = argument;
    struct crowd *crowd = runner->crowd;
    host_enter(&runner->host);
    pthread_mutex_lock(&crowd->log);
    runner->task = gettid();
    while (!may_run(crowd))
        pthread_cond_wait(&crowd->set_up, &crowd->log);
    pthread_mutex_unlock(&crowd->log);

    void *result = NULL;
    if (runner->routine.body)
        result = runner->routine.body(runner->routine.argument);
    else
        crowd->program->join(crowd->water, &runner->atom);

    pthread_mutex_lock(&crowd->log);
    crowd_begin_step(crowd);
    crowd_tell(runner, runner->atom.refused ? EVENT_CANCEL : EVENT_LEAVE, runner->actor,
               runner->atom.refused);
    crowd_end_step(crowd);
    runner->gone = true;
    crowd_vacate_if_done(runner);
    crowd_doze(crowd);
    pthread_mutex_unlock(&crowd->log);
    return result;
}

static void announce_start(struct crowd *crowd, const struct runner *runner, struct actor starter)
{
    emitter_emit(&crowd->emitter, &(struct event){ .kind = EVENT_START,
                                                   .part = NO_PART,
                                                   .thread = starter,
                                                   .atom = runner->actor });
}

bool crowd_start(struct crowd *crowd, int element, struct start_routine routine,
                 struct actor starter, pthread_t *id)
{
    struct runner *runner = memory_new(1, sizeof *runner);
    *runner = (struct runner){
        .host = { .type = &crowd_host, .problem = &crowd->problem },
        .atom = { .element = element },
        .crowd = crowd,
        .routine = routine,
        .last_heard = clock_now() - crowd->epoch,
    };
    pthread_t thread;
    if ((crowd_population(crowd) == MAX_THREADS &&
         !error_limit(&crowd->failure, THREAD_LIMIT_MESSAGE)) ||
        !spawn_thread(&thread, live, runner, crowd->program->stack_size, &crowd->failure)) {
        crowd->failed = true;
        eventfd_write(crowd->doorbell, 1);
        free(runner);
        return false;
    }
    if (id)
        *id = thread;
    else
        pthread_detach(thread);

    runner->actor = (struct actor){
        .number = element == NO_ELEMENT ? ++crowd->started : ++crowd->arrived[element],
        .slot =
            crowd->vacancies ? crowd->vacated[--crowd->vacancies] : (uint16_t)crowd->slots_used++,
        .element = (int8_t)element,
    };
    crowd->slots[runner->actor.slot] = runner;
    crowd->awake++;
    if (element != NO_ELEMENT) {
        crowd->unbonded[element]++;
        crowd_begin_step(crowd);
        crowd_tell(runner, EVENT_ARRIVE, runner->actor, 0);
    } else if (may_run(crowd)) {
        announce_start(crowd, runner, starter);
    }
    return true;
}

static void report(void *emitter, const struct event *event)
{
    emitter_emit(emitter, event);
}

struct sink crowd_sink(struct crowd *crowd)
{
    return (struct sink){ report, &crowd->emitter };
}

static int inspect(void *context, const struct part *part)
{
    const struct parts *barriers = &((const struct crowd *)context)->barriers;
    if (part->role != PART_BARRIER)
        return native_value(part->role == PART_LOCK ? OBJECT_MUTEX : OBJECT_SEMAPHORE,
                            (void *)part->address);
    const int barrier = parts_find(barriers, part->address);
    return barrier == NO_PART ? 0 : barriers->items[barrier].initial;
}

void crowd_set_up(struct crowd *crowd)
{
    struct runner self = {
        .host = { .type = &crowd_host, .problem = &crowd->problem },
        .crowd = crowd,
        .actor = NOBODY,
    };
    parts_list(&crowd->parts, crowd->program, crowd->water, &crowd->problem.molecule);
    host_enter(&self.host);
    if (crowd->program->init)
        crowd->program->init(crowd->water);
    host_enter(NULL);

    pthread_mutex_lock(&crowd->log);
    parts_add_variables(&crowd->parts, inspect, crowd);
    parts_declare(&crowd->parts, crowd_sink(crowd));
    for (int i = 0; i < crowd->parts.count; i++)
        crowd->values[i] =
            crowd->parts.items[i].role == PART_BARRIER ? 0 : crowd->parts.items[i].initial;
    for (int slot = 0; !may_run(crowd) && slot < crowd->slots_used; slot++)
        announce_start(crowd, crowd->slots[slot], NOBODY);
    crowd->ready = true;
    crowd_end_step(crowd);
    wire_flush(&crowd->wire);
    pthread_cond_broadcast(&crowd->set_up);
    pthread_mutex_unlock(&crowd->log);
}

void crowd_cancel(struct crowd *crowd)
{
    for (int slot = 0; slot < crowd->slots_used; slot++)
        if (crowd->slots[slot])
            crowd_tell(crowd->slots[slot], EVENT_CANCEL, crowd->slots[slot]->actor, 0);
}
