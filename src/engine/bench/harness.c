#include "engine/bench/harness.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spawn.h"
#include "h2osync/h2osync.h"
#include "program/api/native.h"

/* A caller, a thread that the strategy started, or the one that sets up. */
struct player {
    struct host host;
    struct harness *harness;
    struct start_routine routine;
    struct stopwatch *watch; /* NULL unless it is a caller */
    struct atom atom;
    atomic_bool unreleased;
    bool released_own;
    sem_t released; /* by another thread */
    sem_t *to_tell; /* when the release that this thread is making ends */
    char apart[CACHE_LINE];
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

static void begin_release(struct player *player, struct atom *atom, int element)
{
    struct harness *harness = player->harness;
    bool owed, own;
    if (atom) {
        struct player *owner = (struct player *)((char *)atom - offsetof(struct player, atom));
        owed = atomic_exchange(&owner->unreleased, false);
        own = owner == player;
        player->to_tell = own ? NULL : &owner->released;
    } else {
        owed = atomic_fetch_sub(&harness->accounts[element].unreleased, 1) > 0;
        own = player->watch && player->atom.element == element && !player->released_own;
        player->to_tell = own ? NULL : &harness->accounts[element].released;
    }
    player->released_own |= own;
    if (!owed)
        harness_break(harness, RULE_ONCE, "there were more releases than atoms");
    enum rule rule;
    if (!atomic_validator_begin(&harness->atomic_validator, &harness->trial->problem.molecule,
                                element, &rule))
        harness_break(harness, rule,
                      rule == RULE_BOUNDARY ? "a release began before the last molecule's had ended"
                                            : "a group of releases was not a molecule");
}

static void end_release(struct player *player)
{
    atomic_validator_end(&player->harness->atomic_validator);
    if (player->to_tell)
        sem_post(player->to_tell);
}

static void release_for_library(void *argument)
{
    struct player *player = argument;
    begin_release(player, &player->atom, player->atom.element);
    end_release(player);
}

/* A caller has one atom outstanding at most, and its record stays until it has been released. */
static void bring_atom(struct player *player, int element)
{
    struct harness *harness = player->harness;
    const bool by_element = harness->trial->solution != NULL;
    player->atom = (struct atom){ .element = element };
    player->released_own = false;
    if (by_element)
        harness->accounts[element].unreleased++;
    else
        atomic_store_explicit(&player->unreleased, true, memory_order_release);

    if (harness->program)
        harness->program->join(harness->water, &player->atom);
    else
        h2osync_join(harness->library, harness->trial->problem.molecule.symbol[element],
                     release_for_library, player);
    if (player->released_own)
        return;
    timing_enter(&harness->timing, player->watch, NULL, "(its release)");
    while (sem_wait(by_element ? &harness->accounts[element].released : &player->released) != 0)
        continue;
    timing_leave(&harness->timing, player->watch);
}

static void *live(void *argument)
{
    struct player *player = argument;
    struct harness *harness = player->harness;
    host_enter(&player->host);
    if (!player->watch)
        return player->routine.body(player->routine.argument);
    pthread_barrier_wait(&harness->start);
    harness->running++;
    for (const int element = player->atom.element;;) {
        const int64_t arrived = timing_stamp(&harness->timing);
        bring_atom(player, element);
        timing_served(&harness->timing, player->watch, arrived);
    }
}

static struct player *new_player(const struct player *parent)
{
    struct player *player = memory_new(1, sizeof *player);
    player->host = (struct host){ .type = parent->host.type, .problem = parent->host.problem };
    player->harness = parent->harness;
    sem_init(&player->released, 0, 0);
    return player;
}

static void start(struct player *player, pthread_t *id)
{
    struct harness *harness = player->harness;
    struct error error;
    pthread_t thread;
    if (!spawn_thread(&thread, live, player, harness->program ? harness->program->stack_size : 0,
                      &error))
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
    struct player *player = (struct player *)host;
    const struct call *call = &host->call;
    if (call->op == OP_BOND_BEGIN) {
        begin_release(player, call->object, (int)call->argument);
    } else if (call->op == OP_BOND_END) {
        end_release(player);
    } else if (call->op == OP_THREAD_CREATE) {
        struct player *started = new_player(player);
        started->routine = *(const struct start_routine *)call->object;
        start(started, call->other);
    } else if (player->watch && blocks_at[call->op]) {
        struct timing *timing = &player->harness->timing;
        timing_enter(timing, player->watch, call->object,
                     call->name ? call->name : blocks_at[call->op]);
        const int result = native_perform(host);
        timing_leave(timing, player->watch);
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
    static const struct host_type type = { perform, prepare };
    const struct trial *trial = harness->trial;
    struct player self = { .host = { .type = &type, .problem = &trial->problem },
                           .harness = harness };
    for (int e = 0; e < MAX_ELEMENTS; e++)
        sem_init(&harness->accounts[e].released, 0, 0);
    spawn_expect_many();
    host_enter(&self.host);
    set_up(harness);
    host_enter(NULL);

    harness->watches = memory_new((size_t)trial->threads, sizeof *harness->watches);
    pthread_barrier_init(&harness->start, NULL, (unsigned)trial->threads);
    for (int i = 0; i < trial->threads; i++) {
        struct player *caller = new_player(&self);
        caller->watch = &harness->watches[i];
        caller->atom.element = element_of(&trial->problem.molecule, i);
        start(caller, NULL);
    }
}
