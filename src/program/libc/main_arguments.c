#include "program/libc/main_arguments.h"

#include <string.h>

#include "program/libc/frames.h"
#include "program/libc/heap.h"

/* How many of the records that main() passed have some of these bytes. */
static unsigned records_at(const void *address, size_t size)
{
    const uintptr_t start = (uintptr_t)address;
    unsigned count = 0;
    for (int role = 0; role < ROLES; role++)
        for (unsigned i = 0; i < loaded.main->noted[role]; i++) {
            const uintptr_t record = (uintptr_t)loaded.main->arguments[role][i];
            count += start < record + loaded.plan.record.size && record < start + size;
        }
    return count;
}

static bool is_live(const void *argument, size_t size)
{
    return (uintptr_t)argument >= NULL_PAGE && !frames_is_dangling(argument) &&
           !frames_overrun(argument, size) && !shim_misplaced(argument, size);
}

/* If atoms free their arguments, copies would hide one that is no block, or is not its own. */
static bool is_safe_to_free(const void *argument)
{
    unsigned count = 0;
    for (int role = 0; role < ROLES; role++)
        for (unsigned i = 0; i < loaded.main->noted[role]; i++)
            count += loaded.main->arguments[role][i] == argument;
    return !loaded.plan.frees_argument || (count == 1 && heap_size(argument));
}

/* Whether it is a whole, live record that no other atom is given. */
static bool is_own_record(const void *record)
{
    const size_t size = loaded.plan.record.size;
    return is_live(record, size) && is_safe_to_free(record) && heap_size(record) % size == 0 &&
           records_at(record, size) == 1;
}

static bool act_alike(const char *first, const char *second)
{
    for (size_t i = 0; i < loaded.plan.record.size; i++)
        if (loaded.plan.record.steers[i] && first[i] != second[i])
            return false;
    return true;
}

static bool can_copy(void)
{
    if (!loaded.instrumented || !loaded.plan.record.size)
        return false;
    for (int role = 0; role < ROLES; role++) {
        void *const *records = loaded.main->arguments[role];
        for (unsigned i = 0; i < loaded.main->noted[role]; i++)
            if (!is_own_record(records[i]) || !act_alike(records[0], records[i]))
                return false;
    }
    return true;
}

/* The first stands for the rest only if each is sound. A small number is no pointer at all. */
static bool are_labels(void)
{
    for (int role = 0; role < ROLES && loaded.plan.label == LABEL_TARGET; role++)
        for (unsigned i = 0; i < loaded.main->noted[role]; i++)
            if (!is_live(loaded.main->arguments[role][i], 1) ||
                !is_safe_to_free(loaded.main->arguments[role][i]))
                return false;
    return loaded.plan.label != LABEL_NONE;
}

void main_arguments_prepare(void)
{
    struct main_thread *main_thread = loaded.main;
    main_thread->has_labels = are_labels();
    main_thread->copies_records = can_copy();
    for (enum role role = HYDROGEN; role < ROLES; role++) {
        const bool shared = main_accesses_use_first_argument(role);
        void *model = main_thread->arguments[role][shared ? main_thread->noted[role] - 1 : 0];
        const size_t size = main_thread->copies_records ? loaded.plan.record.size
                            : main_thread->has_labels   ? heap_size(model)
                                                        : 0;
        main_thread->shares_arguments[role] = shared;
        main_thread->models[role] = shared && size ? heap_duplicate(model, size) : model;
    }
}

/* A copy would hide a race with main(), so these first atoms get their own arguments. One molecule
 * is enough: whichever of its atoms main() starts last, nothing orders that one after main(). */
static unsigned uncopied(enum role role)
{
    const unsigned needed = role == HYDROGEN ? 2 : 1, noted = loaded.main->noted[role];
    return !loaded.main->shares_arguments[role] ? 0 : noted < needed ? noted : needed;
}

static bool is_in_shared_record(const void *address)
{
    for (enum role role = HYDROGEN; role < ROLES; role++)
        for (unsigned i = 0; i < uncopied(role); i++)
            if ((uintptr_t)address - (uintptr_t)loaded.main->arguments[role][i] <
                loaded.plan.record.size)
                return true;
    return false;
}

void main_arguments_guard(const void *address, size_t size)
{
    if (records_at(address, size) && !is_in_shared_record(address))
        fault_limit("reaches an atom's struct other than through that atom's argument; name a "
                    "set-up function with --setup");
}

static bool all_equal(void *const *arguments, unsigned count)
{
    while (count > 1 && arguments[count - 1] == arguments[0])
        count--;
    return count <= 1;
}

/* Labels are all one model, which keeps the atoms interchangeable. A label on the heap is copied,
 * since its atom may free it. */
void *main_arguments_take(enum role role)
{
    struct main_thread *main_thread = loaded.main;
    void *const *arguments = main_thread->arguments[role];
    const unsigned noted = main_thread->noted[role], arrived = main_thread->arrived[role]++;
    main_accesses_await(role, arrived);
    void *model = main_thread->models[role];
    if ((main_thread->has_labels || main_thread->copies_records) && arrived < uncopied(role))
        return arguments[arrived];
    if (main_thread->has_labels) {
        const size_t size = heap_size(model);
        /* main() writes the last label only after it has started the earlier atoms. */
        const bool early = main_thread->shares_arguments[role] && arrived < noted;
        return size ? heap_duplicate(model, size) : early ? arguments[arrived] : model;
    }
    if (main_thread->copies_records)
        return heap_duplicate(model, loaded.plan.record.size);
    const bool common = noted > 1 || arguments[0] == main_thread->arguments[!role][0];
    if (common && all_equal(arguments, noted))
        return arguments[0];
    atomic_uint *taken = &main_thread->taken[role];
    if (loaded.instrumented)
        host_call(OP_ATOMIC, taken, taken, sizeof *taken, NULL, 0);
    const unsigned turn = atomic_fetch_add(taken, 1);
    if (turn >= noted)
        fault_limit("gives each atom an argument of its own, and main() makes too few for this "
                    "many atoms");
    return arguments[turn];
}
