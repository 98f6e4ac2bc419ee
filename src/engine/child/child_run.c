#include "engine/child/child_run.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/duration.h"
#include "base/memory.h"
#include "engine/child/wire.h"

/* How long to wait for a free run's next step before letting the caller look at its signals. */
enum { PATIENCE = 100 * MILLISECOND };

/* How long one step of a user's file may compute, and how long it may do nothing at all. */
enum { BUSY_LIMIT = SECOND, IDLE_LIMIT = 5 * SECOND };

enum silence { SILENCE_OVER, SILENCE_BUSY, SILENCE_IDLE };

struct remote {
    struct run run;
    struct run_setup setup;
    struct child_setup child_setup;
    void (*child_main)(const struct child_setup *child_setup);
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

static const char *keep_text(struct remote *remote, const char *text)
{
    char **kept = tfind(text, &remote->texts, compare_texts);
    if (!kept)
        kept = memory_checked(tsearch(memory_string(text), &remote->texts, compare_texts));
    return *kept;
}

static void deliver(struct remote *remote, const struct event *event)
{
    remote->latest = *event;
    remote->at_rest = event_leaves_at_rest(event, remote->at_rest);
    remote->ended |= event->kind == EVENT_END;
    remote->setup.sink.emit(remote->setup.sink.context, event);
}

static void deliver_all(struct remote *remote, const char *events, size_t size)
{
    for (size_t at = 0; at < size;) {
        struct wire_event item;
        memcpy(&item, events + at, sizeof item);
        at += sizeof item;
        item.event.text = item.text_size ? keep_text(remote, events + at) : NULL;
        at += item.text_size;
        deliver(remote, &item.event);
    }
}

/* Finish the step that the child could not. */
static enum step_result tell_crash(struct remote *remote, const char *how)
{
    const struct crash_record *crash_record = remote->child_setup.crash_record;
    struct event event = {
        .step = remote->opened ? remote->latest.step + 1 : 0,
        .micros = remote->setup.free ? remote->latest.micros : crash_record->micros,
        .kind = EVENT_CRASH,
        .part = NO_PART,
        .line = crash_record->words.line ? crash_record->words.line : crash_record->line,
        .thread = crash_record->thread,
        .atom = crash_record->thread,
    };
    char text[sizeof crash_record->words.text + 64];
    if (event.line && !crash_record->words.text[0])
        snprintf(text, sizeof text, "%s (%s, at or after line %d)", how,
                 actor_name(&remote->setup.scenario->molecule, event.thread).text, event.line);
    else
        snprintf(text, sizeof text, "%.*s", (int)sizeof crash_record->words.text, how);
    event.text = keep_text(remote, text);

    remote->run_status.last = crash_record->move;
    deliver_all(remote, crash_record->events, crash_record->told);
    deliver(remote, &event);
    deliver(remote, &(struct event){ .step = event.step,
                                     .micros = event.micros,
                                     .kind = EVENT_END,
                                     .part = NO_PART,
                                     .thread = NOBODY,
                                     .atom = NOBODY });
    return STEPPED;
}

/* The child will not answer. */
static enum step_result bury(struct remote *remote, enum silence silence, struct error *error)
{
    const struct crash_record *crash_record = remote->child_setup.crash_record;
    const int status = child_reap(&remote->child, silence == SILENCE_OVER);
    remote->ended = true;
    remote->run.descriptor = -1;
    remote->run_status = (struct run_status){ .due = NEVER };
    if (silence == SILENCE_BUSY)
        return tell_crash(remote, FAULT_ENDLESS_LOOP);
    if (silence == SILENCE_IDLE)
        error_limit(error, "the solution has been blocked for %d seconds", IDLE_LIMIT / SECOND);
    else if (crash_record && crash_record->words.limit)
        error_limit(error, "%s: the solution %s", solution_path(remote->setup.solution),
                    crash_record->words.text);
    else if (crash_record && crash_record->words.text[0])
        return tell_crash(remote, crash_record->words.text);
    else if (crash_record && WIFSIGNALED(status))
        return tell_crash(remote, fault_of_signal(WTERMSIG(status)));
    else
        error_limit(error, "the process that ran the threads ended early (%s)",
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return STEPPED_FAILED;
}

/* Wait for a user's file to finish its step. The processor's time is what counts, so that a busy
 * machine is not taken for an endless loop. */
static enum silence await_answer(const struct remote *remote)
{
    unsigned beats = 0;
    int64_t used_before = NEVER, used = NEVER, idle = 0;
    while (!child_readable(remote->child.socket, PATIENCE)) {
        const unsigned beats_now = atomic_load(&remote->child_setup.crash_record->beats);
        const int64_t used_now = child_processor_time(&remote->child);
        if (used_before == NEVER || beats_now != beats)
            used_before = used_now;
        idle = used_now == used ? idle + PATIENCE : 0;
        beats = beats_now;
        used = used_now;
        if (used - used_before >= BUSY_LIMIT)
            return SILENCE_BUSY;
        if (idle >= IDLE_LIMIT)
            return SILENCE_IDLE;
    }
    return SILENCE_OVER;
}

static enum step_result receive(struct remote *remote, struct error *error)
{
    const enum silence silence =
        remote->child_setup.crash_record ? await_answer(remote) : SILENCE_OVER;
    struct wire_header wire_header;
    if (silence != SILENCE_OVER ||
        !child_receive(remote->child.socket, &wire_header, sizeof wire_header))
        return bury(remote, silence, error);
    remote->body = memory_reserve(remote->body, &remote->capacity, wire_header.size + 1, 1);
    if (!child_receive(remote->child.socket, remote->body, wire_header.size))
        return bury(remote, SILENCE_OVER, error);
    remote->run_status = wire_header.run_status;
    if (wire_header.stepped == STEPPED_FAILED) {
        memcpy(error, remote->body, sizeof *error);
        return STEPPED_FAILED;
    }
    deliver_all(remote, remote->body, wire_header.size);
    if (!remote->ended)
        return wire_header.stepped;
    remote->run.descriptor = -1;
    /* A sanitizer reports what it found in the child through the exit status. */
    if (child_reap(&remote->child, true) == 0)
        return wire_header.stepped;
    error_limit(error, "the process that ran the threads did not exit cleanly");
    return STEPPED_FAILED;
}

static enum step_result obey_free(struct remote *remote, const struct request *request,
                                  struct error *error)
{
    const bool steps = request->kind <= REQUEST_THREADS;
    if (request->kind == REQUEST_THREAD) {
        error_set(error, "in a free run the kernel chooses who moves");
        return STEPPED_FAILED;
    }
    /* The threads start at the first order, and otherwise need none. */
    if (!steps || !remote->started)
        child_send(remote->child.socket, request, sizeof *request);
    remote->started = true;
    remote->closing |= request->kind == REQUEST_CLOSE;
    if (request->kind == REQUEST_DELAYS)
        return STEPPED_NOTHING;

    const bool live = remote->setup.real_time;
    if (steps && !live && remote->at_rest && !remote->closing)
        return STEPPED_NOTHING;
    if (child_readable(remote->child.socket, steps && live ? 0 : PATIENCE))
        return receive(remote, error);
    return live ? STEPPED_NOTHING : STEPPED;
}

static enum step_result handle(struct run *run, const struct request *request, struct error *error)
{
    struct remote *remote = (struct remote *)run;
    if (request->kind == REQUEST_ADD && (remote->closing || remote->ended)) {
        error_set(error, "the run has been shut down; restart it");
        return STEPPED_FAILED;
    }
    if (remote->ended)
        return STEPPED_NOTHING;
    if (remote->setup.free)
        return obey_free(remote, request, error);
    child_send(remote->child.socket, request, sizeof *request);
    return receive(remote, error);
}

static void get_status(struct run *run, struct run_status *run_status)
{
    *run_status = ((struct remote *)run)->run_status;
}

static void close_run(struct run *run)
{
    struct remote *remote = (struct remote *)run;
    if (remote->child.pid > 0)
        child_reap(&remote->child, false);
    if (remote->child_setup.crash_record)
        munmap(remote->child_setup.crash_record, sizeof(struct crash_record));
    tdestroy(remote->texts, free);
    free(remote->body);
    free(remote);
}

static void work(int socket, void *context)
{
    struct remote *remote = context;
    struct child_setup *child_setup = &remote->child_setup;
    child_setup->socket = socket;
    struct error error;
    if (child_setup->crash_record) {
        const struct problem problem = run_problem(remote->setup.scenario);
        fault_listen(&child_setup->crash_record->words);
        child_setup->program = solution_load(remote->setup.solution, &problem, &error);
    }
    if (child_setup->program) {
        remote->child_main(child_setup);
        return;
    }
    struct wire wire = { .socket = socket };
    wire_end_message(&wire, STEPPED_FAILED, &(struct run_status){ .due = NEVER }, &error);
    wire_flush(&wire);
}

static struct crash_record *share_crash_record(void)
{
    struct crash_record *crash_record = memory_shared(sizeof *crash_record);
    crash_record->thread = NOBODY;
    return crash_record;
}

struct run *child_run_open(const struct run_setup *setup, const struct program *program,
                           void (*child_main)(const struct child_setup *child_setup),
                           struct error *error)
{
    struct remote *remote = memory_new(1, sizeof *remote);
    remote->run = (struct run){ handle, get_status, close_run, -1 };
    remote->setup = *setup;
    remote->child_setup =
        (struct child_setup){ -1, &remote->setup, program, program ? NULL : share_crash_record() };
    remote->child_main = child_main;
    if (!child_start(&remote->child, work, remote, program ? CHILD_KEEPS_STDERR : CHILD_SILENT,
                     error) ||
        receive(remote, error) == STEPPED_FAILED) {
        close_run(&remote->run);
        return NULL;
    }
    remote->opened = true;
    if (setup->free)
        remote->run.descriptor = remote->child.socket;
    return &remote->run;
}
