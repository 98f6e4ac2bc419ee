#include "engine/stepped/possible_moves.h"

static void add(struct possible_moves *moves, enum move_effect effect, struct actor thread,
                struct actor sleeper)
{
    if (moves->count < MOST_POSSIBLE_MOVES)
        moves->items[moves->count++] = (struct possible_move){ effect, thread, sleeper };
}

static void add_thread(struct possible_moves *moves, const struct stepper *stepper,
                       const struct thread *thread)
{
    const struct wait_queue *queue = machine_choices(stepper->machine, thread);
    for (const struct thread *sleeper = queue ? queue->oldest : NULL; sleeper;
         sleeper = sleeper->newer)
        add(moves, EFFECT_WAKES, thread->actor, sleeper->actor);
    if (thread->state == THREAD_READY && !queue)
        add(moves, machine_would_block(thread) ? EFFECT_BLOCKS : EFFECT_RUNS, thread->actor,
            NOBODY);
    if (machine_can_time_out(thread))
        add(moves, EFFECT_TIMES_OUT, thread->actor, NOBODY);
    if (stepper->scenario->spurious && machine_awaits_signal(thread))
        add(moves, EFFECT_WAKES_SPURIOUSLY, thread->actor, NOBODY);
    if (machine_can_fail(thread))
        add(moves, EFFECT_FAILS_SPURIOUSLY, thread->actor, NOBODY);
}

void possible_moves_list(const struct stepper *stepper, struct possible_moves *moves)
{
    const struct machine *machine = stepper->machine;
    moves->count = 0;
    if (!stepper->scenario->goal || stepper->shutdown.stage != SHUTDOWN_NOT_BEGUN)
        return;
    const struct arrival *arrival = arrivals_next(&stepper->arrivals);
    if (arrival && !machine->setting_up)
        add(moves, EFFECT_ARRIVES,
            (struct actor){ .number = machine->threads.arrived[arrival->element] + 1,
                            .element = (int8_t)arrival->element },
            NOBODY);
    for (int slot = 0; slot < machine->threads.used; slot++)
        if (machine->threads.slots[slot])
            add_thread(moves, stepper, machine->threads.slots[slot]);
}
