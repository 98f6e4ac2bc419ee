/* The threads of a run, stepped or free: their slots, their names, and the events of their lives.
 */
#ifndef ENGINE_MACHINE_THREAD_TABLE_H
#define ENGINE_MACHINE_THREAD_TABLE_H

#include "engine/machine/thread.h"

struct thread_table {
    struct thread *slots[MAX_THREADS];
    uint16_t vacated[MAX_THREADS];
    int used, vacancies; /* slots that have ever been taken, and how many of them are empty now */
    uint32_t arrived[MAX_ELEMENTS], started;
};

static inline int thread_table_count(const struct thread_table *table)
{
    return table->used - table->vacancies;
}

/* The slot that thread_table_add() will fill; -1, with the error, if the table is full. */
int thread_table_next_slot(const struct thread_table *table, struct error *error);
void thread_table_add(struct thread_table *table, struct thread *thread, int slot);
void thread_table_remove(struct thread_table *table, const struct thread *thread);

/* Number the thread and emit EVENT_ARRIVE for an atom, or else EVENT_START from `starter`. */
void thread_table_announce(struct thread_table *table, struct thread *thread, struct actor starter,
                           struct sink sink);

/* Carry out the thread's OP_BOND_BEGIN or OP_BOND_END. Returns the thread whose atom it is credited
 * to, or NULL if no atom awaits it. */
struct thread *thread_table_release(const struct thread_table *table, struct thread *thread,
                                    struct sink sink);

/* Emit an event by the thread, about `atom`, at the line of the thread's call. */
void thread_emit(const struct thread *thread, enum event_kind kind, struct actor atom,
                 struct sink sink);

/* Emit EVENT_LEAVE, or EVENT_CANCEL for an atom that the solution turned away. */
void thread_emit_return(struct thread *thread, struct sink sink);

#endif
