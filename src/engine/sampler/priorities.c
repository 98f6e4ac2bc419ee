#include "engine/sampler/priorities.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    TOP = 1 << 20,       /* first priorities are between 0 and this; lowered ones are negative */
    LONGEST_TURN = 40,   /* steps, after which a thread is taken to be polling */
    OUTSIDE_ONE_IN = 64, /* steps is a spurious wake-up or the close, where those are allowed */
};

enum arrival_order { ORDER_SHUFFLED, ORDER_BY_ELEMENT, ORDER_IN_PROPORTION, ORDERS };
enum arrival_pace { PACE_AT_ONCE, PACE_WHEN_IDLE, PACE_RANKED, PACES };
enum ranking { RANK_RANDOM, RANK_NEWEST_FIRST, RANK_OLDEST_FIRST, RANKINGS };

struct priorities {
    uint64_t seed, draws;
    enum arrival_order order;
    enum arrival_pace pace;
    enum ranking ranking;
    int first_element;               /* of ORDER_BY_ELEMENT */
    int change_one_in;               /* steps lowers its thread */
    int arrival, lowest;             /* priorities */
    int ranked;                      /* slots that have a priority */
    int last, turn;                  /* the slot that moved last, and for how many steps */
    struct call calls[LONGEST_TURN]; /* of that turn */
    int of_slot[MAX_THREADS];
};

static int draw(struct priorities *state, int below)
{
    return (int)(random_draw(state->seed, DRAW_TIE, state->draws++) % (uint64_t)below);
}

static void rank_new_threads(struct priorities *state, int slots)
{
    for (; state->ranked < slots; state->ranked++) {
        const int age = state->ranked * (TOP / MAX_THREADS);
        state->of_slot[state->ranked] = state->ranking == RANK_RANDOM         ? 1 + draw(state, TOP)
                                        : state->ranking == RANK_NEWEST_FIRST ? TOP / 2 + age
                                                                              : TOP / 2 - age;
        if (state->pace == PACE_RANKED)
            state->arrival = draw(state, TOP);
    }
}

/* What settles a tie: which element arrives, and which sleeper wakes. */
static int preference(struct priorities *state, const struct execution *exec, struct choice choice)
{
    if (choice.kind != CHOICE_ARRIVE)
        return choice.sleeper < 0 ? 0 : state->of_slot[choice.sleeper];
    const int all = exec->search->atoms[choice.who];
    const int left = all - (int)exec->aux.rules.of[choice.who].arrived;
    if (state->order == ORDER_BY_ELEMENT)
        return (choice.who + state->first_element) % exec->config.molecule.elements;
    return state->order == ORDER_SHUFFLED ? draw(state, left * MAX_SEARCH_ATOMS)
                                          : left * MAX_SEARCH_ATOMS / all;
}

/* A thread that comes back to a lock or an atomic within its turn is probably waiting for another.
 */
static bool polls(const struct priorities *state, const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    for (int i = 0; call->op != OP_READ && call->op != OP_WRITE && i < state->turn; i++)
        if (state->calls[i].op == call->op && state->calls[i].line == call->line &&
            state->calls[i].object == call->object)
            return true;
    return call->op == OP_YIELD || machine_can_time_out(thread) || state->turn == LONGEST_TURN;
}

static void before_step(struct priorities *state, const struct thread *thread, int slot)
{
    if (slot != state->last)
        state->turn = 0;
    state->last = slot;
    if (polls(state, thread) || draw(state, state->change_one_in) == 0) {
        state->of_slot[slot] = --state->lowest;
        state->turn = 0;
    } else {
        state->calls[state->turn++] = thread->host.call;
    }
}

static const struct choice *choose(void *context, const struct execution *exec,
                                   const struct choice_list *list)
{
    struct priorities *state = context;
    rank_new_threads(state, exec->aux.slots);
    const struct choice *best = &list->choices[draw(state, (int)list->count)];
    if (!choice_is_due(*best) && draw(state, OUTSIDE_ONE_IN) == 0)
        return best;
    int64_t best_score = INT64_MIN;
    for (const struct choice *choice = list->choices; choice < list->choices + list->count;
         choice++) {
        if (!choice_is_due(*choice))
            continue;
        const int64_t priority =
            choice->kind == CHOICE_ARRIVE ? state->arrival : state->of_slot[choice->who];
        const int64_t score = priority * INT32_MAX + preference(state, exec, *choice);
        if (score > best_score) {
            best_score = score;
            best = choice;
        }
    }
    if (best->kind == CHOICE_STEP)
        before_step(state, exec->machine->threads.slots[best->who], best->who);
    return best;
}

struct playout priorities_run(struct playouts *playouts, const int atoms[MAX_ELEMENTS],
                              uint64_t seed)
{
    static const int change_rates[] = { 2, 8, 30, 120 };
    struct priorities *state = memory_new(1, sizeof *state);
    state->seed = seed;
    state->order = (enum arrival_order)draw(state, ORDERS);
    state->pace = (enum arrival_pace)draw(state, PACES);
    state->ranking = (enum ranking)draw(state, RANKINGS);
    state->first_element = draw(state, MAX_GROUP_SIZE);
    state->change_one_in = change_rates[draw(state, ARRAY_LEN(change_rates))];
    state->arrival = state->pace == PACE_WHEN_IDLE ? 0 : 2 * TOP;
    const struct playout playout = playout_run(playouts, atoms, choose, state);
    free(state);
    return playout;
}
