#include "engine/checker/caveats.h"

void caveats_note_order(struct caveats *caveats, const struct host *host)
{
    const struct atomic_call *atomic = &host->atomic;
    const int line = host->call.line;
    if (atomic->order == __ATOMIC_SEQ_CST &&
        (atomic->use != ATOMIC_COMPARES || atomic->failure_order == __ATOMIC_SEQ_CST))
        return;
    if (!caveats->weak_line)
        caveats->weak_line = line;
    if (atomic->use == ATOMIC_STORES ? order_releases(atomic->order)
                                     : order_acquires(atomic->order))
        return;
    for (int i = 0; i < caveats->unordered_count; i++)
        if (caveats->unordered_lines[i] == line)
            return;
    if (caveats->unordered_count < MAX_UNORDERED_LINES)
        caveats->unordered_lines[caveats->unordered_count++] = line;
}
