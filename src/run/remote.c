#include "run/remote.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/duration.h"
#include "base/memory.h"
#include "run/wire.h"

/* How long to wait for a free run's next step before letting the caller look at its signals. */
enum { PATIENCE = 100 * MILLISECOND };

/* How long one step of a user's file may compute, and how long it may do nothing at all. */
enum { BUSY_LIMIT = SECOND, IDLE_LIMIT = 5 * SECOND };

enum silence { SILENCE_OVER, SILENCE_BUSY, SILENCE_IDLE };

struct remote {
    struct run run;
    struct run_setup setup;
    struct service service;
    void (*serve)(const struct service *service);
    struct child child;
    struct outlook outlook;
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
static enum stepped tell_crash(struct remote *remote, const char *how)
{
    const struct vigil *vigil = remote->service.vigil;
    struct event event = {
        .step = remote->opened ? remote->latest.step + 1 : 0,
        .micros = remote->setup.free ? remote->latest.micros : vigil->micros,
        .kind = EVENT_CRASH,
        .part = NO_PART,
        .line = vigil->words.line ? vigil->words.line : vigil->line,
        .thread = vigil->thread,
        .atom = vigil->thread,
    };
    char text[sizeof vigil->words.text + 64];
    if (event.line && !vigil->words.text[0])
        snprintf(text, sizeof text, "%s (%s, at or after line %d)", how,
                 actor_name(&remote->setup.scenario->molecule, event.thread).text, event.line);
    else
        snprintf(text, sizeof text, "%.*s", (int)sizeof vigil->words.text, how);
    event.text = keep_text(remote, text);

    remote->outlook.last = vigil->move;
    deliver_all(remote, vigil->events, vigil->told);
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
static enum stepped bury(struct remote *remote, enum silence silence, struct error *error)
{
    const struct vigil *vigil = remote->service.vigil;
    const int status = child_reap(&remote->child, silence == SILENCE_OVER);
    remote->ended = true;
    remote->run.descriptor = -1;
    remote->outlook = (struct outlook){ .due = NEVER };
    if (silence == SILENCE_BUSY)
        return tell_crash(remote, FAULT_ENDLESS_LOOP);
    if (silence == SILENCE_IDLE)
        error_limit(error, "the solution has been blocked for %d seconds", IDLE_LIMIT / SECOND);
    else if (vigil && vigil->words.limit)
        error_limit(error, "%s: the solution %s", solution_path(remote->setup.solution),
                    vigil->words.text);
    else if (vigil && vigil->words.text[0])
        return tell_crash(remote, vigil->words.text);
    else if (vigil && WIFSIGNALED(status))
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
        const unsigned beats_now = atomic_load(&remote->service.vigil->beats);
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

static enum stepped receive(struct remote *remote, struct error *error)
{
    const enum silence silence = remote->service.vigil ? await_answer(remote) : SILENCE_OVER;
    struct dispatch dispatch;
    if (silence != SILENCE_OVER || !child_receive(remote->child.socket, &dispatch, sizeof dispatch))
        return bury(remote, silence, error);
    remote->body = memory_reserve(remote->body, &remote->capacity, dispatch.size + 1, 1);
    if (!child_receive(remote->child.socket, remote->body, dispatch.size))
        return bury(remote, SILENCE_OVER, error);
    remote->outlook = dispatch.outlook;
    if (dispatch.stepped == STEPPED_FAILED) {
        memcpy(error, remote->body, sizeof *error);
        return STEPPED_FAILED;
    }
    deliver_all(remote, remote->body, dispatch.size);
    if (!remote->ended)
        return dispatch.stepped;
    remote->run.descriptor = -1;
    /* A sanitizer reports what it found in the child through the exit status. */
    if (child_reap(&remote->child, true) == 0)
        return dispatch.stepped;
    error_limit(error, "the process that ran the threads did not exit cleanly");
    return STEPPED_FAILED;
}

static enum stepped obey_free(struct remote *remote, const struct order *order, struct error *error)
{
    const bool steps = order->kind <= ORDER_THREADS;
    if (order->kind == ORDER_THREAD) {
        error_set(error, "in a free run the kernel chooses who moves");
        return STEPPED_FAILED;
    }
    /* The threads start at the first order, and otherwise need none. */
    if (!steps || !remote->started)
        child_send(remote->child.socket, order, sizeof *order);
    remote->started = true;
    remote->closing |= order->kind == ORDER_CLOSE;
    if (order->kind == ORDER_DELAYS)
        return STEPPED_NOTHING;

    const bool live = remote->setup.real_time;
    if (steps && !live && remote->at_rest && !remote->closing)
        return STEPPED_NOTHING;
    if (child_readable(remote->child.socket, steps && live ? 0 : PATIENCE))
        return receive(remote, error);
    return live ? STEPPED_NOTHING : STEPPED;
}

static enum stepped obey(struct run *run, const struct order *order, struct error *error)
{
    struct remote *remote = (struct remote *)run;
    if (order->kind == ORDER_ADD && (remote->closing || remote->ended)) {
        error_set(error, "the run has been shut down; restart it");
        return STEPPED_FAILED;
    }
    if (remote->ended)
        return STEPPED_NOTHING;
    if (remote->setup.free)
        return obey_free(remote, order, error);
    child_send(remote->child.socket, order, sizeof *order);
    return receive(remote, error);
}

static void look(struct run *run, struct outlook *outlook)
{
    *outlook = ((struct remote *)run)->outlook;
}

static void close_run(struct run *run)
{
    struct remote *remote = (struct remote *)run;
    if (remote->child.pid > 0)
        child_reap(&remote->child, false);
    if (remote->service.vigil)
        munmap(remote->service.vigil, sizeof(struct vigil));
    tdestroy(remote->texts, free);
    free(remote->body);
    free(remote);
}

static void work(int socket, void *context)
{
    struct remote *remote = context;
    struct service *service = &remote->service;
    service->socket = socket;
    struct error error;
    if (service->vigil) {
        const struct recipe recipe = run_recipe(remote->setup.scenario);
        fault_listen(&service->vigil->words);
        service->program = solution_load(remote->setup.solution, &recipe, &error);
    }
    if (service->program) {
        remote->serve(service);
        return;
    }
    struct wire wire = { .socket = socket };
    wire_dispatch(&wire, STEPPED_FAILED, &(struct outlook){ .due = NEVER }, &error);
    wire_flush(&wire);
}

static struct vigil *share_vigil(void)
{
    struct vigil *vigil = memory_shared(sizeof *vigil);
    vigil->thread = NOBODY;
    return vigil;
}

struct run *remote_open(const struct run_setup *setup, const struct program *program,
                        void (*serve)(const struct service *service), struct error *error)
{
    struct remote *remote = memory_new(1, sizeof *remote);
    remote->run = (struct run){ obey, look, close_run, -1 };
    remote->setup = *setup;
    remote->service =
        (struct service){ -1, &remote->setup, program, program ? NULL : share_vigil() };
    remote->serve = serve;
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
