#include "engine/bench/harness.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spawn.h"
#include "engine/bench/timed_library.h"
#include "engine/machine/thread.h"
#include "h2osync/h2osync.h"
#include "program/api/native.h"

/* A caller, a thread that the strategy started, or the one that sets up. */
struct bench_thread {
    struct thread thread; /* its `bond` counts only a release that it made itself */
    struct harness *harness;
    struct stopwatch *stopwatch; /* NULL unless it is a caller */
    atomic_bool unreleased;
    sem_t released; /* by another thread */
    sem_t *to_post; /* when the release that this thread is making ends */
    char padding[CACHE_LINE];
};

void harness_finish(struct harness *harness, const struct measurement *measurement)
{
    while (atomic_exchange(&harness->ending, true))
        pause();
    *harness->measurement = *measurement;
    _exit(0);
}

void harness_break(struct harness *harness, enum rule rule, const char *reason)
{
    struct measurement broken = { .end = TRIAL_BROKEN, .rule = rule };
    snprintf(broken.reason, sizeof broken.reason, "%s", reason);
    harness_finish(harness, &broken);
}

static _Noreturn void give_up(struct harness *harness, const char *reason)
{
    struct measurement limited = { .end = TRIAL_LIMITED };
    snprintf(limited.reason, sizeof limited.reason, "%.199s", reason);
    harness_finish(harness, &limited);
}

/* As in a run, a release by element is the caller's own if it can be. Otherwise it goes to any
 * caller of that element: finding the first to arrive would need a lock, and distort the figures.
 */
static void begin_release(struct bench_thread *self, struct atom *atom, int element)
{
    struct harness *harness = self->harness;
    bool owed, own;
    if (atom) {
        struct bench_thread *owner = (struct bench_thread *)thread_of_atom(atom);
        owed = atomic_exchange(&owner->unreleased, false);
        own = owner == self;
        self->to_post = own ? NULL : &owner->released;
    } else {
        owed = atomic_fetch_sub(&harness->accounts[element].unreleased, 1) > 0;
        own = thread_awaits_release(&self->thread, element);
        self->to_post = own ? NULL : &harness->accounts[element].released;
    }
    if (own)
        self->thread.bond = BONDED;
    if (!owed)
        harness_break(harness, RULE_ONCE, "there were more releases than atoms");
    enum rule rule;
    if (!atomic_validator_begin(&harness->atomic_validator, &harness->trial->problem.molecule,
                                element, &rule))
        harness_break(harness, rule,
                      rule == RULE_BOUNDARY ? "a release began before the last molecule's had ended"
                                            : "a group of releases was not a molecule");
}

static void end_release(struct bench_thread *self)
{
    atomic_validator_end(&self->harness->atomic_validator);
    if (self->to_post)
        sem_post(self->to_post);
}

static void release_for_library(void *argument)
{
    struct bench_thread *self = argument;
    begin_release(self, &self->thread.atom, self->thread.atom.element);
    end_release(self);
}

/* Molecules are counted once the clocks have stopped, on the library as people link it. */
static void join_library(struct bench_thread *self, const char *element)
{
    struct harness *harness = self->harness;
    if (harness->timing.closed)
        h2osync_join(harness->library, element, release_for_library, self);
    else
        timed_library_join(&harness->timing, self->stopwatch, harness->library, element,
                           release_for_library, self);
}

/* A caller has one atom outstanding at most, and its record stays until it has been released. */
static void join_once(struct bench_thread *self, int element)
{
    struct harness *harness = self->harness;
    const bool by_element = harness->trial->solution != NULL;
    self->thread.atom = (struct atom){ .element = element };
    self->thread.bond = UNBONDED;
    if (by_element)
        harness->accounts[element].unreleased++;
    else
        atomic_store_explicit(&self->unreleased, true, memory_order_release);

    if (harness->program)
        harness->program->join(harness->water, &self->thread.atom);
    else
        join_library(self, harness->trial->problem.molecule.symbol[element]);
    if (self->thread.bond == BONDED)
        return;
    timing_enter(&harness->timing, self->stopwatch, NULL, "(its release)");
    while (sem_wait(by_element ? &harness->accounts[element].released : &self->released) != 0)
        continue;
    timing_leave(&harness->timing, self->stopwatch);
}

static void *thread_entry(void *argument)
{
    struct bench_thread *self = argument;
    struct harness *harness = self->harness;
    host_enter(&self->thread.host);
    if (!self->stopwatch)
        return self->thread.routine.body(self->thread.routine.argument);
    pthread_barrier_wait(&harness->start);
    harness->running++;
    for (const int element = self->thread.atom.element;;) {
        const int64_t arrived = timing_stamp(&harness->timing);
        join_once(self, element);
        timing_served(&harness->timing, self->stopwatch, arrived);
    }
}

static struct bench_thread *new_thread(const struct bench_thread *parent)
{
    struct bench_thread *self = memory_new(1, sizeof *self);
    self->thread.host =
        (struct host){ .type = parent->thread.host.type, .problem = parent->thread.host.problem };
    self->harness = parent->harness;
    sem_init(&self->released, 0, 0);
    return self;
}

static void start(struct bench_thread *self, pthread_t *id)
{
    struct harness *harness = self->harness;
    struct error error;
    pthread_t thread;
    if (!spawn_thread(&thread, thread_entry, self,
                      harness->program ? harness->program->stack_size : 0, &error))
        give_up(harness, error.text);
    if (id)
        *id = thread;
    else
        pthread_detach(thread);
}

static int perform(struct host *host)
{
    static const char *const blocks_at[OP_COUNT] = {
        [OP_SEM_WAIT] = "(a semaphore)",  [OP_LOCK] = "(a mutex)",
        [OP_COND_WAIT] = "(a condition)", [OP_BARRIER_WAIT] = "(a barrier)",
        [OP_THREAD_JOIN] = "(a join)",    [OP_YIELD] = "(yielding)",
    };
    struct bench_thread *self = (struct bench_thread *)host;
    const struct call *call = &host->call;
    if (call->op == OP_BOND_BEGIN) {
        begin_release(self, call->object, (int)call->argument);
    } else if (call->op == OP_BOND_END) {
        end_release(self);
    } else if (call->op == OP_THREAD_CREATE) {
        struct bench_thread *started = new_thread(self);
        started->thread.routine = *(const struct start_routine *)call->object;
        start(started, call->other);
    } else if (self->stopwatch && blocks_at[call->op]) {
        struct timing *timing = &self->harness->timing;
        timing_enter(timing, self->stopwatch, call->object,
                     call->name ? call->name : blocks_at[call->op]);
        const int result = native_perform(host);
        timing_leave(timing, self->stopwatch);
        return result;
    } else {
        return native_perform(host);
    }
    return 0;
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    (void)host;
    native_prepare(kind, object, value);
}

static void set_up(struct harness *harness)
{
    const struct trial *trial = harness->trial;
    const struct molecule *molecule = &trial->problem.molecule;
    struct error error;
    harness->program = trial->program;
    if (trial->solution) {
        harness->program = solution_load(trial->solution, &trial->problem, &error);
        if (!harness->program)
            give_up(harness, error.text);
    }
    if (!harness->program) {
        harness->library = h2osync_new(molecule_formula(molecule, 0, FORMULA_PLAIN).text);
        if (!harness->library)
            give_up(harness, strerror(errno));
        return;
    }
    harness->water = memory_new(1, harness->program->size);
    parts_list(&harness->timing.parts, harness->program, harness->water, molecule);
    if (harness->program->init)
        harness->program->init(harness->water);
    if (harness->program->list_variables)
        harness->program->list_variables(harness->water, &harness->timing.parts);
}

/* Callers come a molecule at a time, and the allowed compositions take turns. */
static int element_of(const struct molecule *molecule, int caller)
{
    const uint8_t *need = molecule->need[caller / molecule->size % molecule->compositions];
    int element = 0;
    for (int rank = caller % molecule->size; rank >= need[element]; element++)
        rank -= need[element];
    return element;
}

void harness_start(struct harness *harness)
{
    static const struct host_type type = { .perform = perform, .prepare = prepare };
    const struct trial *trial = harness->trial;
    struct bench_thread self = { .thread.host = { .type = &type, .problem = &trial->problem },
                                 .harness = harness };
    for (int e = 0; e < MAX_ELEMENTS; e++)
        sem_init(&harness->accounts[e].released, 0, 0);
    spawn_expect_many();
    host_enter(&self.thread.host);
    set_up(harness);
    host_enter(NULL);

    harness->stopwatches = memory_new((size_t)trial->threads, sizeof *harness->stopwatches);
    pthread_barrier_init(&harness->start, NULL, (unsigned)trial->threads);
    for (int i = 0; i < trial->threads; i++) {
        struct bench_thread *caller = new_thread(&self);
        caller->thread.kind = THREAD_ATOM;
        caller->stopwatch = &harness->stopwatches[i];
        caller->thread.atom.element = element_of(&trial->problem.molecule, i);
        start(caller, NULL);
    }
}
