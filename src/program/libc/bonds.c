#include "program/libc/bonds.h"

#include "program/libc/shim.h"

enum { HAS_BONDED = 1 << 8 }; /* a flag in host.role */

static void report_edge(enum op edge, const struct bond_site *site, int line)
{
    const uint32_t role = host_current()->role & ~(uint32_t)HAS_BONDED;
    if (role && edge == OP_BOND_BEGIN) {
        if (host_current()->role & HAS_BONDED)
            fault_limit("bonds twice in one thread, but a search needs a thread to be one atom; "
                        "`h2oviz check --match` can judge what it prints");
        host_current()->role |= HAS_BONDED;
    }
    if (!site->whole && !role)
        fault_limit("reaches its --bond in a thread that is no atom; if that call makes a whole "
                    "molecule, name it with --bond-all");
    for (int i = 0; i < 2 && site->whole && edge == OP_BOND_BEGIN; i++)
        host_release(NULL, loaded.element[HYDROGEN], line);
    host_call(edge, NULL, NULL, loaded.element[site->whole ? OXYGEN : role - 1], NULL, line);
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
    if (site)
        report_edge(edge, site, line);
}

void bonds_at_call(bool whole, int line)
{
    const struct bond_site site = { .whole = whole };
    report_edge(OP_BOND_BEGIN, &site, line);
    report_edge(OP_BOND_END, &site, line);
}

void bonds_at_output(int line)
{
    const struct bond_site *site = site_at(BOND_OUTPUT, 0, line);
    if (site)
        bonds_at_call(site->whole, line);
}

void bonds_at_barrier(int line)
{
    if (site_at(BOND_BARRIER, 0, line))
        bonds_at_call(false, line);
}
