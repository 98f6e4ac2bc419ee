#include "engine/detect/race.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "engine/machine/machine.h"

enum {
    LANES = 64, /* threads take them in turn; those that share one seem to be in order */
    WORD = 8,
    RECORDS = 6,        /* accesses remembered for each word */
    MOST_WORDS = 16384, /* past this many, all are forgotten */
    LONGEST_ACCESS = 4096,
};

struct clock {
    uint64_t lanes[LANES];
};

struct access {
    uintptr_t start, end; /* equal for none */
    bool writes, atomic;
};

struct record {
    uint64_t time;
    struct actor thread;
    int line;
    uint8_t lane, bytes; /* a mask within the word; 0 for no record */
    bool writes, atomic;
};

/* What a primitive or an atomic has been told. */
struct relay {
    struct clock given;   /* by posts, unlocks and stores */
    struct clock touched; /* by any call: even a try that fails learns that somebody was there */
};

struct cell {
    uintptr_t word;
    struct record records[RECORDS];
    unsigned evictions;
    struct relay *relay;
};

struct party {
    struct clock clock;
    const struct thread *thread; /* NULL once it has ended */
    struct access pending[2];    /* a condition wait has two objects */
    int standing;                /* its index in `standing` plus one, or 0 */
    uint8_t lane;
};

struct races {
    void (*found)(void *context, const struct race *race);
    void *context;
    struct map told;  /* pairs of lines */
    struct map index; /* from a word to its cell, plus one */
    struct cell *cells;
    size_t capacity;
    struct clock latest; /* the last time issued in each lane */
    struct clock set_up; /* where an atom starts */
    struct clock handed; /* the mover's, for the threads that it wakes or starts */
    unsigned births;
    int standing_count, writers; /* before or in an access; and how many of them write */
    struct party *standing[MAX_THREADS];
    struct party parties[MAX_THREADS]; /* by slot */
};

struct races *races_new(void (*found)(void *context, const struct race *race), void *context)
{
    struct races *races = memory_new(1, sizeof *races);
    races->found = found;
    races->context = context;
    return races;
}

/* Relays may be dropped only together with every access that they put in order. */
static void forget_all(struct races *races)
{
    for (size_t i = 0; i < races->index.count; i++)
        free(races->cells[i].relay);
    map_clear(&races->index);
}

void races_free(struct races *races)
{
    forget_all(races);
    map_clear(&races->told);
    free(races->cells);
    free(races);
}

static void wipe(struct cell *cell)
{
    free(cell->relay);
    *cell = (struct cell){ .word = cell->word };
}

void races_forget(struct races *races, const void *start, size_t size)
{
    const uintptr_t first = (uintptr_t)start / WORD;
    const size_t words = ((uintptr_t)start + size + WORD - 1) / WORD - first;
    if (words > races->index.count) {
        for (size_t i = 0; i < races->index.count; i++)
            if (races->cells[i].word - first < words)
                wipe(&races->cells[i]);
        return;
    }
    for (size_t i = 0; i < words; i++) {
        const uint64_t place = map_get(&races->index, first + i);
        if (place)
            wipe(&races->cells[place - 1]);
    }
}

static struct cell *cell_of(struct races *races, uintptr_t word)
{
    size_t place = map_get(&races->index, word);
    if (!place) {
        place = races->index.count + 1;
        map_put(&races->index, word, place);
        races->cells = memory_reserve(races->cells, &races->capacity, place, sizeof *races->cells);
        races->cells[place - 1] = (struct cell){ .word = word };
    }
    return &races->cells[place - 1];
}

static struct relay *relay_of(struct races *races, const void *object)
{
    struct cell *cell = cell_of(races, (uintptr_t)object / WORD);
    if (!cell->relay)
        cell->relay = memory_new(1, sizeof *cell->relay);
    return cell->relay;
}

static void learn(struct clock *clock, const struct clock *from)
{
    for (int lane = 0; lane < LANES; lane++)
        if (from->lanes[lane] > clock->lanes[lane])
            clock->lanes[lane] = from->lanes[lane];
}

static void tick(struct races *races, struct party *party)
{
    party->clock.lanes[party->lane] = ++races->latest.lanes[party->lane];
}

static void synchronize(struct races *races, const struct thread *mover, struct clock *clock)
{
    const struct call *call = &mover->host.call;
    const enum op op = call->op;
    const bool times_out = mover->state == THREAD_ASLEEP;
    struct relay *relay = relay_of(races, op == OP_COND_WAIT ? call->other : call->object);
    if (times_out || op == OP_SEM_TRYWAIT || op == OP_TRYLOCK || op == OP_SEM_GETVALUE)
        learn(clock, &relay->touched);
    else if (op != OP_SEM_POST && op != OP_UNLOCK && op != OP_COND_WAIT)
        learn(clock, &relay->given);

    if (op == OP_SEM_POST || op == OP_UNLOCK || op == OP_COND_WAIT || op == OP_BARRIER_WAIT ||
        (op == OP_ATOMIC && call->other))
        learn(&relay->given, clock);
    learn(&relay->touched, clock);
}

void races_step(struct races *races, const struct thread *mover)
{
    if (races->index.count > MOST_WORDS)
        forget_all(races);
    races->handed = (struct clock){ { 0 } };
    if (!mover || (mover->state == THREAD_READY && machine_would_block(mover)))
        return;
    struct party *party = &races->parties[mover->actor.slot];
    const struct call *call = &mover->host.call;
    if (call->op == OP_THREAD_JOIN) {
        const struct thread *joined = call->object;
        learn(&party->clock, &races->parties[joined->actor.slot].clock);
    } else if (call->op == OP_ATOMIC ||
               (op_uses_primitive(call->op) && call->op != OP_SIGNAL && call->op != OP_BROADCAST)) {
        synchronize(races, mover, &party->clock);
    }
    races->handed = party->clock;
    tick(races, party);
}

static void report(struct races *races, const struct party *party, uintptr_t address,
                   struct actor other, int other_line)
{
    const int line = party->thread->host.call.line;
    const uint64_t low = (uint64_t)(line < other_line ? line : other_line);
    const uint64_t high = (uint64_t)(line < other_line ? other_line : line);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever named */
    const void *place = (const void *)address;
    if (!map_put(&races->told, low << 32 | high, 1))
        races->found(races->context,
                     &(struct race){ place, party->thread->actor, other, line, other_line });
}

static void check_standing(struct races *races, const struct party *party, struct access mine)
{
    if (!mine.writes && !races->writers)
        return;
    for (int i = 0; i < races->standing_count; i++) {
        const struct party *other = races->standing[i];
        for (size_t k = 0; k < ARRAY_LEN(other->pending); k++) {
            const struct access theirs = other->pending[k];
            if (mine.start < theirs.end && theirs.start < mine.end &&
                (mine.writes || theirs.writes) && !(mine.atomic && theirs.atomic))
                report(races, party, mine.start > theirs.start ? mine.start : theirs.start,
                       other->thread->actor, other->thread->host.call.line);
        }
    }
}

static void check_word(struct races *races, const struct party *party, struct cell *cell,
                       struct record mine)
{
    struct record *room = NULL;
    for (struct record *old = cell->records; old < cell->records + RECORDS; old++) {
        const bool ordered = old->time <= party->clock.lanes[old->lane];
        const unsigned common = old->bytes & mine.bytes;
        if (!ordered && common && (mine.writes || old->writes) && !(mine.atomic && old->atomic))
            report(races, party, cell->word * WORD + (uintptr_t)__builtin_ctz(common), old->thread,
                   old->line);
        /* Whatever would race with a record that this one covers would race with this one. */
        if (ordered && common == old->bytes && mine.writes >= old->writes &&
            mine.atomic <= old->atomic)
            old->bytes = 0;
        if (!old->bytes)
            room = old;
    }
    *(room ? room : &cell->records[cell->evictions++ % RECORDS]) = mine;
}

static void check_past(struct races *races, const struct party *party, struct access access)
{
    const uintptr_t end =
        access.end - access.start < LONGEST_ACCESS ? access.end : access.start + LONGEST_ACCESS;
    for (uintptr_t at = access.start; at < end;) {
        const uintptr_t offset = at % WORD;
        const uintptr_t count = end - at < WORD - offset ? end - at : WORD - offset;
        check_word(races, party, cell_of(races, at / WORD),
                   (struct record){ .time = party->clock.lanes[party->lane],
                                    .thread = party->thread->actor,
                                    .line = party->thread->host.call.line,
                                    .lane = party->lane,
                                    .bytes = (uint8_t)(((1U << count) - 1) << offset),
                                    .writes = access.writes,
                                    .atomic = access.atomic });
        at += count;
    }
}

/* A call on a primitive reads it, so that setting up one that is in use is a race. */
static struct access access_of(const struct call *call, const void *object)
{
    const bool primitive = op_uses_primitive(call->op);
    const uintptr_t start = (uintptr_t)object;
    return (struct access){
        .start = start,
        .end = start + (primitive ? sizeof(int) : (size_t)call->argument),
        .writes = call->op == OP_WRITE || (call->op == OP_ATOMIC && call->other),
        .atomic = primitive || call->op == OP_ATOMIC,
    };
}

static void stand_up(struct races *races, struct party *party)
{
    races->standing[races->standing_count++] = party;
    party->standing = races->standing_count;
    races->writers += party->pending[0].writes;
}

static void stand(struct races *races, struct party *party)
{
    const struct call *call = &party->thread->host.call;
    party->pending[0] = access_of(call, call->object);
    party->pending[1] = call->op == OP_COND_WAIT ? access_of(call, call->other) : party->pending[0];
    for (int k = 0; k <= (call->op == OP_COND_WAIT); k++) {
        check_standing(races, party, party->pending[k]);
        check_past(races, party, party->pending[k]);
    }
    stand_up(races, party);
}

static void stand_down(struct races *races, struct party *party)
{
    if (!party->standing)
        return;
    struct party *last = races->standing[--races->standing_count];
    races->standing[party->standing - 1] = last;
    last->standing = party->standing;
    party->standing = 0;
    races->writers -= party->pending[0].writes;
}

void races_changed(struct races *races, const struct thread *thread)
{
    struct party *party = &races->parties[thread->actor.slot];
    const enum op op = thread->host.call.op;
    if (!party->thread) {
        party->thread = thread;
        party->clock = thread->kind == THREAD_ATOM ? races->set_up : races->handed;
        party->lane = (uint8_t)(races->births++ % LANES);
        tick(races, party);
    }
    stand_down(races, party);
    if (thread->state == THREAD_GONE) {
        if (thread->kind == THREAD_SET_UP)
            races->set_up = party->clock;
        party->thread = NULL;
    } else if (thread->state == THREAD_READY) {
        if (op == OP_RELOCK || op == OP_BARRIER_RETURN)
            learn(&party->clock, &races->handed);
        if (op_uses_primitive(op) || op_uses_memory(op))
            stand(races, party);
    } else if (op_uses_primitive(op)) {
        party->pending[1] =
            party->pending[0]; /* it sleeps on the one, and has let go of the other */
        stand_up(races, party);
    }
}
