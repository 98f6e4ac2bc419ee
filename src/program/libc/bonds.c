#include "program/libc/bonds.h"

#include "program/libc/main_thread.h"
#include "program/libc/shim.h"

enum { HAS_BONDED = 1 << 8 }; /* a flag in host.role */

/* One call that makes a whole molecule is three releases, and no other such call may come between
 * them. `ends` is for a call that is over at once, as a print is. */
static void begin_whole(bool ends, int line)
{
    host_call(OP_LOCK, loaded.whole_bond, NULL, 0, NULL, line);
    for (int i = 0; i < 2; i++)
        host_release(NULL, loaded.element[HYDROGEN], line);
    host_call(OP_BOND_BEGIN, NULL, NULL, loaded.element[OXYGEN], NULL, line);
    if (ends)
        host_call(OP_BOND_END, NULL, NULL, loaded.element[OXYGEN], NULL, line);
    host_call(OP_UNLOCK, loaded.whole_bond, NULL, 0, NULL, line);
}

static void note_bond(bool whole)
{
    main_thread_before_bond();
    if (host_current()->role & HAS_BONDED)
        fault_raise(FAULT_WRONG_SHAPE, 0,
                    "bonds twice in one thread. Check --bond; if a thread is many atoms, "
                    "`h2oviz check --match` can judge what it prints");
    if (host_current()->role)
        host_current()->role |= HAS_BONDED;
    else if (!whole)
        fault_raise(FAULT_WRONG_SHAPE, 0,
                    "reaches its --bond in a thread that is no atom; if that call makes a whole "
                    "molecule, name it with --bond-all");
}

static void check_repeat(const struct bond_site *site)
{
    if (site->has_pieces && (host_current()->role & HAS_BONDED))
        fault_raise(FAULT_WRONG_SHAPE, 0,
                    "bonds twice in one thread. Check --bond: line %d %s more than once, so give "
                    "the bond a line of its own",
                    site->line, site->kind == BOND_OUTPUT ? "prints" : "makes a call");
}

static int own_element(void)
{
    return loaded.element[(host_current()->role & ~(uint32_t)HAS_BONDED) - 1];
}

static void report_edge(enum op edge, bool whole, int line)
{
    if (edge == OP_BOND_BEGIN)
        note_bond(whole);
    if (edge == OP_BOND_BEGIN && whole)
        begin_whole(false, line);
    else
        host_call(edge, NULL, NULL, whole ? loaded.element[OXYGEN] : own_element(), NULL, line);
}

/* `function` is as in a bond_site, or 0 unless it is a BOND_CALL. */
static const struct bond_site *site_at(enum bond_kind kind, uintptr_t function, int line)
{
    for (int i = 0; i < loaded.bonds->count; i++) {
        const struct bond_site *site = &loaded.bonds->items[i];
        if (site->function ? site->function == function : site->line == line && site->kind == kind)
            return site;
    }
    return NULL;
}

void bonds_at_function(enum op edge, const void *function, int line)
{
    const struct bond_site *site =
        site_at(BOND_CALL, (uintptr_t)function - loaded.code.start + 1, line);
    if (site && edge == OP_BOND_BEGIN)
        check_repeat(site);
    if (site)
        report_edge(edge, site->whole, line);
}

void bonds_release(enum role role, int line)
{
    main_thread_before_bond();
    host_release(NULL, loaded.element[role], line);
}

void bonds_at_call(bool whole, int line)
{
    note_bond(whole);
    if (whole)
        begin_whole(true, line);
    else
        host_release(NULL, own_element(), line);
}

/* Nothing orders the later pieces of a line's output differently from the first, unless the thread
 * synchronizes between them. */
void bonds_at_output(int line)
{
    const struct bond_site *site = site_at(BOND_OUTPUT, 0, line);
    if (!site)
        return;
    if (host_current()->printing) {
        host_current()->printing--;
        return;
    }
    check_repeat(site);
    bonds_at_call(site->whole, line);
    host_current()->printing = site->later_prints;
}

void bonds_at_barrier(int line)
{
    if (site_at(BOND_BARRIER, 0, line))
        bonds_at_call(false, line);
}
