#include "run/remote.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/duration.h"
#include "base/memory.h"
#include "run/wire.h"

/* How long to wait for a free run's next step before letting the caller look at its signals. */
enum { PATIENCE = 100 * MILLISECOND };

struct remote {
    struct run run;
    struct run_setup setup;
    void (*serve)(int socket, const struct run_setup *setup);
    struct child child;
    struct outlook outlook;
    struct event latest;
    bool started, closing, at_rest, ended;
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
    remote->at_rest = event->kind == EVENT_REST || (remote->at_rest && event->kind == EVENT_NOTE);
    remote->ended |= event->kind == EVENT_END;
    remote->setup.sink.emit(remote->setup.sink.context, event);
}

/* The child died without a word. */
static enum stepped bury(struct remote *remote, struct error *error)
{
    const int status = child_reap(&remote->child, true);
    remote->ended = true;
    remote->run.descriptor = -1;
    remote->outlook = (struct outlook){ .due = NEVER };
    error_limit(error, "the process that ran the threads ended early (%s)",
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return STEPPED_FAILED;
}

static enum stepped receive(struct remote *remote, struct error *error)
{
    struct dispatch dispatch;
    if (!child_receive(remote->child.socket, &dispatch, sizeof dispatch))
        return bury(remote, error);
    remote->body = memory_reserve(remote->body, &remote->capacity, dispatch.size + 1, 1);
    if (!child_receive(remote->child.socket, remote->body, dispatch.size))
        return bury(remote, error);
    remote->outlook = dispatch.outlook;
    if (dispatch.stepped == STEPPED_FAILED) {
        memcpy(error, remote->body, sizeof *error);
        return STEPPED_FAILED;
    }
    for (size_t at = 0; at < dispatch.size;) {
        struct wire_event item;
        memcpy(&item, remote->body + at, sizeof item);
        at += sizeof item;
        item.event.text = item.text_size ? keep_text(remote, remote->body + at) : NULL;
        at += item.text_size;
        deliver(remote, &item.event);
    }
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
    tdestroy(remote->texts, free);
    free(remote->body);
    free(remote);
}

static void work(int socket, void *context)
{
    const struct remote *remote = context;
    remote->serve(socket, &remote->setup);
}

struct run *remote_open(const struct run_setup *setup,
                        void (*serve)(int socket, const struct run_setup *setup),
                        struct error *error)
{
    struct remote *remote = memory_new(1, sizeof *remote);
    remote->run = (struct run){ obey, look, close_run, -1 };
    remote->setup = *setup;
    remote->serve = serve;
    if (!child_start(&remote->child, work, remote, CHILD_KEEPS_STDERR, error) ||
        receive(remote, error) == STEPPED_FAILED) {
        close_run(&remote->run);
        return NULL;
    }
    if (setup->free)
        remote->run.descriptor = remote->child.socket;
    return &remote->run;
}
