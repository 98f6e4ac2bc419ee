#include "engine/machine/thread_table.h"

int thread_table_next_slot(const struct thread_table *table, struct error *error)
{
    if (thread_table_count(table) < MAX_THREADS)
        return table->vacancies ? table->vacated[table->vacancies - 1] : table->used;
    error_limit(error, THREAD_LIMIT_MESSAGE);
    return -1;
}

void thread_table_add(struct thread_table *table, struct thread *thread, int slot)
{
    if (table->vacancies)
        table->vacancies--;
    else
        table->used++;
    table->slots[slot] = thread;
    thread->state = THREAD_READY;
    thread->actor = (struct actor){ .slot = (uint16_t)slot, .element = NO_ELEMENT };
}

void thread_table_remove(struct thread_table *table, const struct thread *thread)
{
    table->slots[thread->actor.slot] = NULL;
    table->vacated[table->vacancies++] = thread->actor.slot;
}

void thread_table_announce(struct thread_table *table, struct thread *thread, struct actor starter,
                           struct sink sink)
{
    if (thread->kind == THREAD_ATOM) {
        thread->actor.element = (int8_t)thread->atom.element;
        thread->actor.number = ++table->arrived[thread->atom.element];
        thread_emit(thread, EVENT_ARRIVE, thread->actor, sink);
    } else {
        thread->actor.number = ++table->started;
        struct event event = event_of(EVENT_START, starter, thread->actor, 0);
        event.value = thread->kind == THREAD_SET_UP ? START_SET_UP : START_HELPER;
        event.text = thread->host.call.op == OP_THREAD_START ? thread->host.call.name : NULL;
        sink.emit(sink.context, &event);
    }
}

/* A strategy's release names its atom. A user's names only an element, so it is credited to the
 * caller's own atom if it can be, and otherwise to the one that arrived first. */
static struct thread *credited_atom(const struct thread_table *table, struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (call->object)
        return thread_of_atom(call->object);
    if (thread_awaits_release(thread, call->argument))
        return thread;
    struct thread *first = NULL;
    for (int slot = 0; slot < table->used; slot++) {
        struct thread *atom = table->slots[slot];
        if (atom && thread_awaits_release(atom, call->argument) &&
            (!first || atom->actor.number < first->actor.number))
            first = atom;
    }
    return first;
}

struct thread *thread_table_release(const struct thread_table *table, struct thread *thread,
                                    struct sink sink)
{
    const bool begins = thread->host.call.op == OP_BOND_BEGIN;
    struct thread *atom = begins ? credited_atom(table, thread) : thread->releasing;
    const struct actor unknown = { .element = (int8_t)thread->host.call.argument };
    thread->releasing = begins ? atom : NULL;
    thread_emit(thread, begins ? EVENT_BOND_BEGIN : EVENT_BOND_END, atom ? atom->actor : unknown,
                sink);
    if (atom)
        atom->bond = begins ? BONDING : BONDED;
    return atom;
}

void thread_emit(const struct thread *thread, enum event_kind kind, struct actor atom,
                 struct sink sink)
{
    struct event event = event_of(kind, thread->actor, atom, thread->host.call.line);
    event.op = kind >= EVENT_BOND_BEGIN && kind <= EVENT_LEAD ? thread->host.call.op : OP_NONE;
    event.value = kind == EVENT_CANCEL && thread->state == THREAD_GONE && thread->atom.refused;
    sink.emit(sink.context, &event);
}

void thread_emit_return(struct thread *thread, struct sink sink)
{
    thread->host.call = (struct call){ .op = OP_NONE };
    if (thread->actor.number)
        thread_emit(thread, thread->atom.refused ? EVENT_CANCEL : EVENT_LEAVE, thread->actor, sink);
}
