#include "bench/rig.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/spawn.h"
#include "h2osync/h2osync.h"
#include "sync/native.h"

/* A caller, a thread that the strategy started, or the one that sets up. */
struct player {
    struct host host;
    struct rig *rig;
    struct launch launch;
    struct stopwatch *watch; /* NULL unless it is a caller */
    struct atom atom;
    atomic_bool unreleased;
    bool released_own;
    sem_t released; /* by another thread */
    sem_t *to_tell; /* when the release that this thread is making ends */
    char apart[CACHE_LINE];
};

void rig_finish(struct rig *rig, const struct measurement *measurement)
{
    while (atomic_exchange(&rig->ending, true))
        pause();
    *rig->measurement = *measurement;
    _exit(0);
}

void rig_break(struct rig *rig, enum rule rule, const char *reason)
{
    struct measurement broken = { .end = CELL_BROKEN, .rule = rule };
    snprintf(broken.reason, sizeof broken.reason, "%s", reason);
    rig_finish(rig, &broken);
}

static _Noreturn void give_up(struct rig *rig, const char *reason)
{
    struct measurement limited = { .end = CELL_LIMITED };
    snprintf(limited.reason, sizeof limited.reason, "%.199s", reason);
    rig_finish(rig, &limited);
}

static void begin_release(struct player *player, struct atom *atom, int element)
{
    struct rig *rig = player->rig;
    bool owed, own;
    if (atom) {
        struct player *owner = (struct player *)((char *)atom - offsetof(struct player, atom));
        owed = atomic_exchange(&owner->unreleased, false);
        own = owner == player;
        player->to_tell = own ? NULL : &owner->released;
    } else {
        owed = atomic_fetch_sub(&rig->accounts[element].unreleased, 1) > 0;
        own = player->watch && player->atom.element == element && !player->released_own;
        player->to_tell = own ? NULL : &rig->accounts[element].released;
    }
    player->released_own |= own;
    if (!owed)
        rig_break(rig, RULE_ONCE, "there were more releases than atoms");
    enum rule rule;
    if (!referee_begin(&rig->referee, &rig->cell->recipe.molecule, element, &rule))
        rig_break(rig, rule,
                  rule == RULE_BOUNDARY ? "a release began before the last molecule's had ended"
                                        : "a group of releases was not a molecule");
}

static void end_release(struct player *player)
{
    referee_end(&player->rig->referee);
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
    struct rig *rig = player->rig;
    const bool by_element = rig->cell->solution != NULL;
    player->atom = (struct atom){ .element = element };
    player->released_own = false;
    if (by_element)
        rig->accounts[element].unreleased++;
    else
        atomic_store_explicit(&player->unreleased, true, memory_order_release);

    if (rig->program)
        rig->program->join(rig->water, &player->atom);
    else
        h2osync_join(rig->library, rig->cell->recipe.molecule.symbol[element], release_for_library,
                     player);
    if (player->released_own)
        return;
    timing_enter(&rig->timing, player->watch, NULL, "(its release)");
    while (sem_wait(by_element ? &rig->accounts[element].released : &player->released) != 0)
        continue;
    timing_leave(&rig->timing, player->watch);
}

static void *live(void *argument)
{
    struct player *player = argument;
    struct rig *rig = player->rig;
    host_enter(&player->host);
    if (!player->watch)
        return player->launch.body(player->launch.argument);
    pthread_barrier_wait(&rig->start);
    rig->running++;
    for (const int element = player->atom.element;;) {
        const int64_t arrived = timing_stamp(&rig->timing);
        bring_atom(player, element);
        timing_served(&rig->timing, player->watch, arrived);
    }
}

static struct player *new_player(const struct player *parent)
{
    struct player *player = memory_new(1, sizeof *player);
    player->host = (struct host){ .type = parent->host.type, .recipe = parent->host.recipe };
    player->rig = parent->rig;
    sem_init(&player->released, 0, 0);
    return player;
}

static void start(struct player *player, pthread_t *id)
{
    struct rig *rig = player->rig;
    struct error error;
    pthread_t thread;
    if (!spawn_thread(&thread, live, player, rig->program ? rig->program->stack_size : 0, &error))
        give_up(rig, error.text);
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
        started->launch = *(const struct launch *)call->object;
        start(started, call->other);
    } else if (player->watch && blocks_at[call->op]) {
        struct timing *timing = &player->rig->timing;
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

static void set_up(struct rig *rig)
{
    const struct cell *cell = rig->cell;
    const struct molecule *molecule = &cell->recipe.molecule;
    struct error error;
    rig->program = cell->program;
    if (cell->solution) {
        rig->program = solution_load(cell->solution, &cell->recipe, &error);
        if (!rig->program)
            give_up(rig, error.text);
    }
    if (!rig->program) {
        rig->library = h2osync_new(molecule_formula(molecule, 0, FORMULA_PLAIN).text);
        if (!rig->library)
            give_up(rig, strerror(errno));
        return;
    }
    rig->water = memory_new(1, rig->program->size);
    parts_list(&rig->timing.parts, rig->program, rig->water, molecule);
    if (rig->program->init)
        rig->program->init(rig->water);
    if (rig->program->survey)
        rig->program->survey(rig->water, &rig->timing.parts);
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

void rig_start(struct rig *rig)
{
    static const struct host_type type = { perform, prepare };
    const struct cell *cell = rig->cell;
    struct player self = { .host = { .type = &type, .recipe = &cell->recipe }, .rig = rig };
    for (int e = 0; e < MAX_ELEMENTS; e++)
        sem_init(&rig->accounts[e].released, 0, 0);
    spawn_expect_crowd();
    host_enter(&self.host);
    set_up(rig);
    host_enter(NULL);

    rig->watches = memory_new((size_t)cell->threads, sizeof *rig->watches);
    pthread_barrier_init(&rig->start, NULL, (unsigned)cell->threads);
    for (int i = 0; i < cell->threads; i++) {
        struct player *caller = new_player(&self);
        caller->watch = &rig->watches[i];
        caller->atom.element = element_of(&cell->recipe.molecule, i);
        start(caller, NULL);
    }
}
