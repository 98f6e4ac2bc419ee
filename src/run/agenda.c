#include "run/agenda.h"

bool appointment_before(const struct appointment *a, const struct appointment *b)
{
    return a->due != b->due ? a->due < b->due : a->draw < b->draw;
}

static void put(struct agenda *agenda, int index, struct appointment appointment)
{
    agenda->heap[index] = appointment;
    agenda->place[appointment.seat] = index + 1;
}

/* Move the hole at `index` to where the appointment belongs, and fill it. */
static void settle(struct agenda *agenda, int index, struct appointment appointment)
{
    const struct appointment *heap = agenda->heap;
    for (; index > 0 && appointment_before(&appointment, &heap[(index - 1) / 2]);
         index = (index - 1) / 2)
        put(agenda, index, heap[(index - 1) / 2]);
    for (int child; (child = 2 * index + 1) < agenda->count; index = child) {
        if (child + 1 < agenda->count && appointment_before(&heap[child + 1], &heap[child]))
            child++;
        if (!appointment_before(&heap[child], &appointment))
            break;
        put(agenda, index, heap[child]);
    }
    put(agenda, index, appointment);
}

void agenda_add(struct agenda *agenda, struct appointment appointment)
{
    agenda->spurious += appointment.spurious;
    settle(agenda, agenda->count++, appointment);
}

void agenda_cancel(struct agenda *agenda, uint16_t seat)
{
    const int index = agenda->place[seat] - 1;
    if (index < 0)
        return;
    agenda->spurious -= agenda->heap[index].spurious;
    agenda->place[seat] = 0;
    if (index < --agenda->count)
        settle(agenda, index, agenda->heap[agenda->count]);
}

const struct appointment *agenda_find(const struct agenda *agenda, uint16_t seat)
{
    return agenda->place[seat] ? &agenda->heap[agenda->place[seat] - 1] : NULL;
}
