/* The lives of a free run's threads. free_calls.c has what they do in between. */
#include "engine/free/free_threads.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/spawn.h"
#include "program/api/native.h"

enum { BATCH_BYTES = 32 * 1024 };

void free_threads_begin_step(struct free_threads *threads)
{
    if (!threads->ready)
        return;
    threads->emitter.step++;
    threads->emitter.micros = clock_now() - threads->epoch;
}

void free_threads_end_step(struct free_threads *threads)
{
    if (!threads->ready)
        return;
    struct run_status run_status = { .due = NEVER };
    if (threads->setup->real_time)
        run_status.upcoming_count =
            arrivals_upcoming(&threads->arrivals, run_status.upcoming, UPCOMING);
    emitter_end_step(&threads->emitter);
    wire_end_message(&threads->wire, STEPPED, &run_status, NULL);
    /* A user's file may crash at any moment, and take the unsent steps with it. */
    if (threads->setup->real_time || threads->crash_record || threads->wire.complete >= BATCH_BYTES)
        wire_flush(&threads->wire);
}

void free_threads_note_blocked(struct free_threads *threads)
{
    if (--threads->awake == 0)
        eventfd_write(threads->wakeup_fd, 1);
}

void free_threads_vacate_if_done(struct free_threads *threads, struct thread *thread)
{
    if (!thread_is_done(thread))
        return;
    thread_table_remove(&threads->table, thread);
    if (thread_table_count(&threads->table) == POPULATION_CAP - 1)
        eventfd_write(threads->wakeup_fd, 1);
    free(thread);
}

/* A user's set-up may wait for a thread that it starts, whose doings are then part of step 0. */
static bool may_run(const struct free_threads *threads)
{
    return threads->ready || threads->crash_record;
}

static void *thread_entry(void *argument)
{
    struct free_thread *self = argument;
    struct thread *thread = &self->thread;
    struct free_threads *threads = self->threads;
    host_enter(&thread->host);
    pthread_mutex_lock(&threads->lock);
    self->task = gettid();
    while (!may_run(threads))
        pthread_cond_wait(&threads->set_up, &threads->lock);
    pthread_mutex_unlock(&threads->lock);

    thread_run(thread, threads->program, threads->water);
    void *result = thread->routine.argument;

    pthread_mutex_lock(&threads->lock);
    thread->state = THREAD_GONE;
    free_threads_begin_step(threads);
    thread_emit_return(thread, threads->sink);
    free_threads_end_step(threads);
    free_threads_vacate_if_done(threads, thread);
    free_threads_note_blocked(threads);
    pthread_mutex_unlock(&threads->lock);
    return result;
}

static struct free_thread new_record(struct free_threads *threads, const struct thread *model)
{
    struct free_thread self = { *model, threads, .last_logged = clock_now() - threads->epoch };
    self.thread.host = (struct host){ .type = &free_calls_host, .problem = &threads->problem };
    return self;
}

bool free_threads_start(struct free_threads *threads, const struct thread *model,
                        struct actor starter, pthread_t *id)
{
    struct free_thread *self = memory_new(1, sizeof *self);
    *self = new_record(threads, model);
    const int slot = thread_table_next_slot(&threads->table, &threads->failure);
    pthread_t thread;
    if (slot < 0 || !spawn_thread(&thread, thread_entry, self, threads->program->stack_size,
                                  &threads->failure)) {
        threads->failed = true;
        eventfd_write(threads->wakeup_fd, 1);
        free(self);
        return false;
    }
    if (id)
        *id = thread;
    else
        pthread_detach(thread);

    thread_table_add(&threads->table, &self->thread, slot);
    threads->awake++;
    if (model->kind == THREAD_ATOM)
        free_threads_begin_step(threads);
    if (may_run(threads))
        thread_table_announce(&threads->table, &self->thread, starter, threads->sink);
    return true;
}

static int inspect(void *context, const struct part *part)
{
    const struct parts *barriers = &((const struct free_threads *)context)->barriers;
    if (part->role != PART_BARRIER)
        return native_value(part->role == PART_LOCK ? OBJECT_MUTEX : OBJECT_SEMAPHORE,
                            (void *)part->address);
    const int barrier = parts_find(barriers, part->address);
    return barrier == NO_PART ? 0 : barriers->items[barrier].initial;
}

void free_threads_set_up(struct free_threads *threads)
{
    struct free_thread self =
        new_record(threads, &(struct thread){ .kind = THREAD_SET_UP, .actor = NOBODY });
    parts_list(&threads->parts, threads->program, threads->water, &threads->problem.molecule);
    host_enter(&self.thread.host);
    thread_run(&self.thread, threads->program, threads->water);
    host_enter(NULL);

    pthread_mutex_lock(&threads->lock);
    parts_add_variables(&threads->parts, inspect, threads);
    parts_declare(&threads->parts, threads->sink);
    for (int i = 0; i < threads->parts.count; i++)
        threads->values[i] =
            threads->parts.items[i].role == PART_BARRIER ? 0 : threads->parts.items[i].initial;
    for (int slot = 0; !may_run(threads) && slot < threads->table.used; slot++)
        thread_table_announce(&threads->table, threads->table.slots[slot], NOBODY, threads->sink);
    threads->ready = true;
    free_threads_end_step(threads);
    wire_flush(&threads->wire);
    pthread_cond_broadcast(&threads->set_up);
    pthread_mutex_unlock(&threads->lock);
}
