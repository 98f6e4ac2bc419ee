#include "program/libc/main_accesses.h"

#include <string.h>

#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

enum { ON_STACK = 1, AFTER_SLEEP = 2 };

/* A loop over an array would fill the list, and its first turns stand for the rest. */
enum { MOST_OF_A_LINE = 6 };

static bool same_starts(const struct late_access *first, const struct late_access *second)
{
    return memcmp(first->started, second->started, sizeof first->started) == 0;
}

static struct late_access after_starts_so_far(void)
{
    const unsigned *noted = loaded.main->noted;
    return (struct late_access){ .started = { (uint8_t)noted[HYDROGEN], (uint8_t)noted[OXYGEN] } };
}

static void drop(struct main_accesses *accesses, struct late_access *access)
{
    struct late_access *last = &accesses->items[--accesses->count];
    memmove(access, access + 1, (size_t)(last - access) * sizeof *access);
    memset(last, 0, sizeof *last);
}

/* Of two alike, the later is beside more atoms. */
static void keep(void *address, size_t size, bool writes, int line)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    if (!main_thread_has_atom() || accesses->locks_held > 0)
        return;
    const uintptr_t at = (uintptr_t)address;
    const bool on_stack =
        at >= (uintptr_t)__builtin_frame_address(0) && at < (uintptr_t)accesses->stack_top;
    bool after_sleep = loaded.main->slept, is_new = true;
    struct late_access access = after_starts_so_far();
    int of_line = 0;
    for (unsigned i = accesses->count; i-- > 0;) {
        struct late_access *other = &accesses->items[i];
        of_line += other->line == line && other->writes == writes;
        if (other->address == address && other->size == size && other->writes == writes) {
            if (same_starts(other, &access))
                return;
            drop(accesses, other);
            after_sleep = is_new = false;
        }
    }
    if (accesses->count == MOST_LATE_ACCESSES || (is_new && of_line >= MOST_OF_A_LINE))
        return;
    access.address = address;
    access.size = (uint32_t)size;
    access.line = line;
    access.writes = writes;
    access.flags = (uint8_t)((on_stack ? ON_STACK : 0) | (after_sleep ? AFTER_SLEEP : 0));
    accesses->items[accesses->count++] = access;
}

/* Until main() starts a helper no other thread runs, so its accesses need be no steps, and what
 * only it writes counts as constant. A loop that waits for the atoms must still show its reads. */
static bool is_step(const struct call *call)
{
    if (loaded.main->has_helper || call_retires(call))
        return true;
    return call->op == OP_READ ? main_thread_has_atom() : call->op != OP_WRITE;
}

static void begin_section(struct main_accesses *accesses, const struct call *call)
{
    if (accesses->locks_held++ == 0)
        accesses->section = (struct critical_section){ .write.lock = call->object };
    accesses->section.does_more |= accesses->locks_held > 1 || call->op != OP_LOCK;
}

static void write_in_section(struct critical_section *section, const struct call *call)
{
    section->does_more |= section->write.address && section->write.address != call->object;
    section->write.address = call->object;
    section->write.size = (uint32_t)call->argument;
    section->write.line = call->line;
}

static void end_section(struct main_accesses *accesses)
{
    const struct critical_section *section = &accesses->section;
    const struct late_access *write = &section->write;
    if (accesses->locks_held == 0)
        accesses->section.does_more = true;
    else if (--accesses->locks_held > 0)
        return;
    if (!write->address && !section->does_more)
        return;
    accesses->count = 0;
    if (!section->does_more && write->address == accesses->last_written) {
        keep(write->address, write->size, true, write->line);
        if (accesses->count)
            accesses->items[0].lock = write->lock;
    }
    accesses->last_written = write->address;
}

static int perform(struct host *host)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    const struct call *call = &host->call;
    if (!accesses->locks_held &&
        (call->op == OP_READ || call->op == OP_ATOMIC || call->op == OP_LOCK || call_polls(call)))
        main_thread_before_poll(call->line);
    const bool writes = call->op == OP_WRITE && !call_retires(call);
    if (writes && accesses->locks_held) {
        write_in_section(&accesses->section, call);
    } else if (call->op == OP_READ || writes) {
        keep(call->object, (size_t)call->argument, writes, call->line);
    } else if (call->op == OP_LOCK || call->op == OP_TRYLOCK || call->op == OP_WRLOCK) {
        begin_section(accesses, call);
    } else if (call->op == OP_UNLOCK || call->op == OP_RWUNLOCK) {
        end_section(accesses);
    } else if (call->op != OP_YIELD) {
        accesses->count = 0;
        accesses->section.does_more = true;
    }
    return is_step(call) ? accesses->own_type->perform(host) : 0;
}

void main_accesses_watch(const void *stack_top)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    struct host *host = host_current();
    const struct host_type *type = accesses->own_type ? accesses->own_type : host->type;
    *accesses =
        (struct main_accesses){ .stack_top = stack_top, .own_type = type, .watching = *type };
    accesses->watching.perform = perform;
    if (loaded.instrumented)
        host->type = &accesses->watching;
}

void main_accesses_destroys(void *object, size_t size, int line)
{
    if (main_thread_is_caller() && loaded.instrumented && (uintptr_t)object >= NULL_PAGE)
        keep(object, size, true, line);
}

void main_accesses_note_start(const void *id)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    accesses->section.does_more = true;
    if (accesses->count && accesses->items[accesses->count - 1].address == id)
        drop(accesses, &accesses->items[accesses->count - 1]);
}

/* After its last start and a sleep, main() is taken to be shutting down. */
static bool still_counts(const struct late_access *access, const void *frame)
{
    const struct late_access now = after_starts_so_far();
    return !(access->flags & AFTER_SLEEP && same_starts(access, &now)) &&
           !(access->flags & ON_STACK && (uintptr_t)access->address < (uintptr_t)frame);
}

void main_accesses_stop(void)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    host_current()->type = accesses->own_type;
    for (unsigned i = accesses->count; i-- > 0;)
        if (still_counts(&accesses->items[i], __builtin_frame_address(0)))
            accesses->items[i].repeated = ONCE_RUNNING;
        else
            drop(accesses, &accesses->items[i]);
    /* An atom that takes the lock sees what was written, so it must come after the write. */
    struct late_access *first = accesses->items;
    if (accesses->count && first->lock &&
        host_call(OP_TRYLOCK, first->lock, NULL, 0, NULL, first->line) != 0)
        drop(accesses, first);
}

void main_accesses_repeat(void)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    const struct late_access *end = accesses->items + accesses->count;
    for (struct late_access *at = accesses->items; at < end; at++) {
        host_call(at->writes ? OP_WRITE : OP_READ, at->address, NULL, at->size, NULL, at->line);
        if (at->lock)
            host_call(OP_UNLOCK, at->lock, NULL, 0, NULL, at->line);
        if (at + 1 == end || !same_starts(at, at + 1))
            shim_once_end(&at->repeated, 0);
    }
}

bool main_accesses_has(const struct call *write)
{
    for (unsigned i = 0; loaded.main && i < loaded.main->accesses.count; i++)
        if (loaded.main->accesses.items[i].address == write->object &&
            loaded.main->accesses.items[i].line == write->line)
            return true;
    return false;
}

void main_accesses_await(enum role role, unsigned turn)
{
    struct main_accesses *accesses = &loaded.main->accesses;
    unsigned earlier = 0;
    while (earlier < accesses->count && accesses->items[earlier].started[role] <= turn)
        earlier++;
    if (earlier)
        shim_once_begin(&accesses->items[earlier - 1].repeated, 0);
}

static bool has_own_blocks(enum role role)
{
    void *const *arguments = loaded.main->arguments[role];
    const unsigned noted = loaded.main->noted[role];
    return (noted == 1 || arguments[0] != arguments[noted - 1]) && heap_size(arguments[noted - 1]);
}

bool main_accesses_use_first_argument(enum role role)
{
    const struct main_accesses *accesses = &loaded.main->accesses;
    const uintptr_t argument = (uintptr_t)loaded.main->arguments[role][0];
    const size_t size = loaded.plan.record.size ? loaded.plan.record.size : 1;
    const bool own_blocks = has_own_blocks(role);
    for (unsigned i = 0; i < accesses->count; i++) {
        const struct late_access *access = &accesses->items[i];
        const uintptr_t start = (uintptr_t)access->address;
        if ((access->writes || own_blocks) && access->started[role] && start < argument + size &&
            argument < start + access->size)
            return true;
    }
    return false;
}
