#include "program/loader/bond_sites.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "program/libc/shim.h"
#include "program/loader/assembly.h"
#include "program/loader/mangling.h"
#include "program/loader/source.h"
#include "program/loader/suggest.h"
#include "program/loader/whole_program.h"

static bool add_bond(struct solution *solution, struct bond_site site, struct error *error)
{
    if (solution->bonds.count == MAX_BONDS)
        return error_set(error, "has more than %d places where atoms bond", MAX_BONDS);
    solution->bonds.items[solution->bonds.count++] = site;
    return true;
}

/* How many chains of << on a C++ line print something. */
static int count_chains(const struct solution *solution, int line)
{
    const struct source_line text = source_line(solution->text, line);
    int count = 0;
    for (const char *at = text.text; solution->compiled.cpp && (at = strchr(at, 'c')); at++)
        count += source_line_matching(at, "^c(out|err|log) *<<") &&
                 !source_line_matching(at, "^c... *<< *(std::)?flush");
    return count;
}

/* How many more prints are sure to follow the first on a line. With a branch between them, a later
 * one could not be told from the next turn of a loop. */
static uint8_t count_later_prints(const struct solution *solution, int line)
{
    int prints = count_chains(solution, line);
    bool began = false, branched = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (at.line != line || !solution_links(solution, at.function))
            continue;
        branched |= began && assembly_branches(&at);
        if (!assembly_prints(&at))
            continue;
        if (branched)
            return 0;
        began = true;
        prints += !text_starts_with(assembly_callee(&at).name, "_Z");
    }
    return prints > 1 && prints <= UINT8_MAX ? (uint8_t)(prints - 1) : 0;
}

static bool add_line(struct solution *solution, struct bond_site site, struct error *error)
{
    int prints = 0, calls = 0;
    bool meets = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (at.line == site.line && solution_links(solution, at.function)) {
            prints += assembly_prints(&at);
            calls += solution_links(solution, assembly_callee(&at).name);
            meets |= !site.whole && assembly_calls(&at, "pthread_barrier_wait");
        }
    site.kind = prints ? BOND_OUTPUT : calls ? BOND_CALL : BOND_BARRIER;
    site.has_pieces = (prints ? prints : calls) > 1;
    site.later_prints = count_later_prints(solution, site.line);
    if (site.kind == BOND_BARRIER)
        solution_doubt(solution, RULE_QUORUM, site.line,
                       "an atom bonds before it waits for the others");
    return prints || calls || meets
               ? add_bond(solution, site, error)
               : error_set(error,
                           "line %d cannot be where atoms bond: no atom prints there, or calls a "
                           "function of this file%s",
                           site.line, site.whole ? "" : ", or waits at a barrier");
}

bool solution_bonds_early(const struct solution *solution)
{
    for (int i = 0; i < solution->bonds.count; i++)
        if (solution->bonds.items[i].kind == BOND_BARRIER)
            return true;
    return false;
}

bool bond_sites_name(const struct solution *solution, enum shape_part part, const char *function)
{
    char places[SHAPE_TEXT_SIZE];
    memcpy(places, solution->shape.parts[part], sizeof places);
    for (char *comma = places; (comma = strchr(comma, ','));)
        *comma = ' ';
    return *function && text_has_word(places, function, strlen(function));
}

/* A function of the file's own, one that a course's driver would define, or else every line that
 * prints with it. */
static bool add_function(struct solution *solution, const char *name, struct bond_site site,
                         struct error *error)
{
    const uintptr_t address = image_symbol(&solution->image, name);
    if (span_holds(solution->image.code, address)) {
        site.function = address - solution->image.code.start + 1;
        return add_bond(solution, site, error);
    }
    if (image_imports(&solution->image, name) && !shim_resolve(name)) {
        site.function = UINTPTR_MAX;
        return add_bond(solution, site, error);
    }
    site.kind = BOND_OUTPUT;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (at.line && assembly_prints(&at) && assembly_calls(&at, name) &&
            solution_links(solution, at.function) && strcmp(at.function, "main") != 0) {
            if (at.line == site.line) {
                solution->bonds.items[solution->bonds.count - 1].has_pieces = true;
                continue;
            }
            site.line = at.line;
            site.later_prints = count_later_prints(solution, site.line);
            if (!add_bond(solution, site, error))
                return false;
        }
    return site.line || error_set(error, "has no function %s() that an atom calls to bond", name);
}

/* A thread that cannot end makes atom after atom, and each would be blamed as one too many. */
static bool check_ends(const struct solution *solution, const char *function, struct error *error)
{
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (strcmp(at.function, function) == 0 && assembly_calls(&at, "__cyg_profile_func_exit"))
            return true;
    return image_imports(&solution->image, "pthread_exit thrd_exit") ||
           error_set(error,
                     "%s() never returns, but a search needs a thread to be one atom. Remove its "
                     "outer loop, or judge what it prints: " LOG_COMMAND,
                     function);
}

bool bond_sites_find(struct solution *solution, struct error *error)
{
    struct shape shape = solution->shape;
    for (int part = SHAPE_BOND; part <= SHAPE_BOND_ALL; part++) {
        char *rest = NULL;
        for (const char *item = strtok_r(shape.parts[part], ",", &rest); item;
             item = strtok_r(NULL, ",", &rest)) {
            const struct bond_site site = { .line = (int)strtol(item, NULL, 10),
                                            .whole = part == SHAPE_BOND_ALL };
            if (site.line ? !add_line(solution, site, error)
                          : !add_function(solution, item, site, error))
                return false;
        }
    }
    if (!solution->bonds.count)
        return true;
    return check_ends(solution, shape_function(&shape, SHAPE_HYDROGEN), error) &&
           check_ends(solution, shape_function(&shape, SHAPE_OXYGEN), error);
}

static bool takes_callback(const struct entry_point *entry)
{
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (entry->parameters[i] >= PARAMETER_RELEASE_H)
            return true;
    return false;
}

/* In the C++ library, only the call operator of std::function counts. */
static bool calls_callback(const struct assembly *at)
{
    return assembly_calls_pointer(at) &&
           (!mangling_is_library(at->function) || strstr(at->function, "EclE"));
}

bool bond_sites_check_releases(const struct solution *solution, struct error *error)
{
    static const char *const releases[ROLES] = { "releaseHydrogen", "releaseOxygen" };
    if (solution->language)
        return true;
    bool named = solution->bonds.count > 0, passed = takes_callback(&solution->entries.create);
    for (int role = 0; role < ROLES; role++) {
        named |= solution_links(solution, releases[role]) ||
                 image_imports(&solution->image, releases[role]);
        passed |= takes_callback(&solution->entries.atom[role]);
    }
    passed |= image_imports(&solution->image, "__h2oviz_release_hydrogen");
    for (struct assembly at = assembly_start(&solution->compiled);
         passed && !named && assembly_next(&at);)
        named = calls_callback(&at) && solution_links(solution, at.function);
    if (named)
        return true;
    error_set(error,
              "%s: never calls releaseHydrogen() or releaseOxygen(), so no atom is seen to bond. "
              "Call them, or name the place with --bond",
              solution->path);
    return suggest_options(solution, error);
}
