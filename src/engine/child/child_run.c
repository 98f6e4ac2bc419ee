#include "engine/child/child_run.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/child.h"
#include "base/duration.h"
#include "base/memory.h"
#include "engine/child/wire.h"

/* How long to wait for a free run's next step before letting the caller look at its signals. */
enum { POLL_INTERVAL = 100 * MILLISECOND };

/* How long one step of a user's file may compute, and how long it may do nothing at all. */
enum { BUSY_LIMIT = SECOND, IDLE_LIMIT = 5 * SECOND };

enum child_state { CHILD_READABLE, CHILD_LOOPING, CHILD_BLOCKED };

struct child_run {
    struct run run;
    struct run_setup setup;
    struct child_context context;
    void (*child_main)(const struct child_context *context);
    struct child child;
    struct run_status run_status;
    struct event latest;
    bool opened, started, closing, at_rest, ended;
    char *body;
    size_t capacity;
    void *texts; /* a tsearch() tree: each of the events' texts, kept once */
};

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

static const char *keep_text(struct child_run *self, const char *text)
{
    char **kept = tfind(text, &self->texts, compare_texts);
    if (!kept)
        kept = memory_checked(tsearch(memory_string(text), &self->texts, compare_texts));
    return *kept;
}

static void deliver(struct child_run *self, const struct event *event)
{
    self->latest = *event;
    self->at_rest = event_leaves_at_rest(event, self->at_rest);
    self->ended |= event->kind == EVENT_END;
    self->setup.sink.emit(self->setup.sink.context, event);
}

static void deliver_all(struct child_run *self, const char *events, size_t size)
{
    for (size_t at = 0; at < size;) {
        struct wire_event item;
        memcpy(&item, events + at, sizeof item);
        at += sizeof item;
        item.event.text = item.text_size ? keep_text(self, events + at) : NULL;
        at += item.text_size;
        deliver(self, &item.event);
    }
}

/* Finish the step that the child could not. */
static enum step_result report_crash(struct child_run *self, const char *how)
{
    const struct crash_record *crash_record = self->context.crash_record;
    const int line = crash_record->fault.line ? crash_record->fault.line : crash_record->line;
    struct event event = event_of(EVENT_CRASH, crash_record->thread, crash_record->thread, line);
    struct event end = event_of(EVENT_END, NOBODY, NOBODY, 0);
    event.step = end.step = self->opened ? self->latest.step + 1 : 0;
    event.micros = end.micros = self->setup.free ? self->latest.micros : crash_record->micros;
    char text[sizeof crash_record->fault.text + 64];
    if (event.line && !crash_record->fault.text[0])
        snprintf(text, sizeof text, "%s (%s, at or after line %d)", how,
                 actor_name(&self->setup.scenario->molecule, event.thread).text, event.line);
    else
        snprintf(text, sizeof text, "%.*s", (int)sizeof crash_record->fault.text, how);
    event.text = keep_text(self, text);

    self->run_status.last = crash_record->move;
    deliver_all(self, crash_record->events, crash_record->events_size);
    deliver(self, &event);
    deliver(self, &end);
    return STEPPED;
}

/* The child will not answer. */
static enum step_result handle_death(struct child_run *self, enum child_state state,
                                     struct error *error)
{
    const struct crash_record *crash_record = self->context.crash_record;
    const int status = child_reap(&self->child, state == CHILD_READABLE);
    self->ended = true;
    self->run.descriptor = -1;
    self->run_status = (struct run_status){ .due = NEVER };
    if (state == CHILD_LOOPING)
        return report_crash(self, FAULT_ENDLESS_LOOP);
    const struct death death = fault_diagnose(crash_record ? &crash_record->fault : NULL, status);
    if (state == CHILD_BLOCKED)
        error_limit(error, "the solution has been blocked for %d seconds", IDLE_LIMIT / SECOND);
    else if (death.cause == DEATH_CRASH)
        return report_crash(self, death.text);
    else if (death.cause == DEATH_LIMIT)
        error_limit(error, "%s: the solution %s", solution_path(self->setup.solution), death.text);
    else
        error_limit(error, "the process that ran the threads ended early (%s)",
                    child_ending(status).text);
    return STEPPED_FAILED;
}

/* Wait for a user's file to finish its step. The processor's time is what counts, so that a busy
 * machine is not taken for an endless loop. */
static enum child_state await_answer(const struct child_run *self)
{
    unsigned event_count = 0;
    int64_t used_before = NEVER, used = NEVER, idle = 0;
    while (!child_readable(self->child.socket, POLL_INTERVAL)) {
        const unsigned event_count_now = atomic_load(&self->context.crash_record->event_count);
        const int64_t used_now = child_processor_time(&self->child);
        if (used_before == NEVER || event_count_now != event_count)
            used_before = used_now;
        idle = used_now == used ? idle + POLL_INTERVAL : 0;
        event_count = event_count_now;
        used = used_now;
        if (used - used_before >= BUSY_LIMIT)
            return CHILD_LOOPING;
        if (idle >= IDLE_LIMIT)
            return CHILD_BLOCKED;
    }
    return CHILD_READABLE;
}

static enum step_result receive(struct child_run *self, struct error *error)
{
    const enum child_state state = self->context.crash_record ? await_answer(self) : CHILD_READABLE;
    struct wire_header header;
    if (state != CHILD_READABLE || !child_receive(self->child.socket, &header, sizeof header))
        return handle_death(self, state, error);
    self->body = memory_reserve(self->body, &self->capacity, header.size + 1, 1);
    if (!child_receive(self->child.socket, self->body, header.size))
        return handle_death(self, CHILD_READABLE, error);
    self->run_status = header.run_status;
    if (header.stepped == STEPPED_FAILED) {
        memcpy(error, self->body, sizeof *error);
        return STEPPED_FAILED;
    }
    deliver_all(self, self->body, header.size);
    if (!self->ended)
        return header.stepped;
    self->run.descriptor = -1;
    /* A sanitizer reports what it found in the child through the exit status. */
    if (child_reap(&self->child, true) == 0)
        return header.stepped;
    error_limit(error, "the process that ran the threads did not exit cleanly");
    return STEPPED_FAILED;
}

static enum step_result handle_free(struct child_run *self, const struct request *request,
                                    struct error *error)
{
    const bool steps = request->kind <= REQUEST_THREADS;
    if (request->kind == REQUEST_THREAD) {
        error_set(error, "in a free run the kernel chooses who moves");
        return STEPPED_FAILED;
    }
    /* The threads start at the first request, and otherwise need none. */
    if (!steps || !self->started)
        child_send(self->child.socket, request, sizeof *request);
    self->started = true;
    self->closing |= request->kind == REQUEST_CLOSE;
    if (request->kind == REQUEST_DELAYS)
        return STEPPED_NOTHING;

    const bool live = self->setup.real_time;
    if (steps && !live && self->at_rest && !self->closing)
        return STEPPED_NOTHING;
    if (child_readable(self->child.socket, steps && live ? 0 : POLL_INTERVAL))
        return receive(self, error);
    return live ? STEPPED_NOTHING : STEPPED;
}

static enum step_result handle(struct run *run, const struct request *request, struct error *error)
{
    struct child_run *self = (struct child_run *)run;
    if (request->kind == REQUEST_ADD && (self->closing || self->ended)) {
        error_set(error, "the run has been shut down; restart it");
        return STEPPED_FAILED;
    }
    if (self->ended)
        return STEPPED_NOTHING;
    if (self->setup.free)
        return handle_free(self, request, error);
    child_send(self->child.socket, request, sizeof *request);
    return receive(self, error);
}

static void get_status(struct run *run, struct run_status *run_status)
{
    *run_status = ((struct child_run *)run)->run_status;
}

static void close_run(struct run *run)
{
    struct child_run *self = (struct child_run *)run;
    if (self->child.pid > 0)
        child_reap(&self->child, false);
    if (self->context.crash_record)
        munmap(self->context.crash_record, sizeof(struct crash_record));
    tdestroy(self->texts, free);
    free(self->body);
    free(self);
}

static void child_entry(int socket, void *argument)
{
    struct child_run *self = argument;
    struct child_context *context = &self->context;
    context->socket = socket;
    struct error error;
    if (context->crash_record) {
        const struct problem problem = run_problem(self->setup.scenario);
        fault_listen(&context->crash_record->fault);
        context->program = solution_load(self->setup.solution, &problem, &error);
    }
    if (context->program) {
        self->child_main(context);
        return;
    }
    struct wire wire = { .socket = socket };
    wire_end_message(&wire, STEPPED_FAILED, &(struct run_status){ .due = NEVER }, &error);
    wire_flush(&wire);
}

struct run *child_run_open(const struct run_setup *setup, const struct program *program,
                           void (*child_main)(const struct child_context *context),
                           struct error *error)
{
    struct child_run *self = memory_new(1, sizeof *self);
    self->run = (struct run){ handle, get_status, close_run, -1 };
    self->setup = *setup;
    self->context = (struct child_context){ -1, &self->setup, program, NULL };
    if (!program) {
        self->context.crash_record = memory_shared(sizeof(struct crash_record));
        self->context.crash_record->thread = NOBODY;
    }
    self->child_main = child_main;
    if (!child_start(&self->child, child_entry, self, program ? CHILD_KEEPS_STDERR : CHILD_SILENT,
                     error) ||
        receive(self, error) == STEPPED_FAILED) {
        close_run(&self->run);
        return NULL;
    }
    self->opened = true;
    if (setup->free)
        self->run.descriptor = self->child.socket;
    return &self->run;
}
