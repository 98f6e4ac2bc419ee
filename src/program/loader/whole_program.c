#include "program/loader/whole_program.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/shim.h"
#include "program/loader/mangling.h"
#include "program/loader/source.h"

bool whole_program_calls(const struct assembly *at, const char *names)
{
    const struct assembly_symbol callee = assembly_callee(at);
    return *callee.name && text_has_word(names, callee.name, strlen(callee.name));
}

bool whole_program_prints(const struct assembly *at)
{
    /* The second is a member of C++'s ostream. */
    return text_starts_with(assembly_callee(at).name, "_ZNSo") ||
           whole_program_calls(
               at, "printf fprintf vprintf vfprintf puts fputs putchar putc fputc fwrite "
                   "write dprintf");
}

static bool is_linked(const struct solution *solution, const char *name)
{
    return image_symbol(&solution->image, name) != 0;
}

static bool mentions_shared_variable(const struct solution *solution, const struct assembly *at)
{
    struct assembly_symbol symbol = { 0 };
    while (assembly_next_symbol(at, &symbol))
        if (!text_starts_with(symbol.name, "release") &&
            span_holds(solution->image.globals, image_symbol(&solution->image, symbol.name)))
            return true;
    return false;
}

/* Whether the instruction takes the address of a function of the file that the atoms do not reach,
 * as starting a helper thread does. */
static bool takes_other_function(const struct solution *solution, const struct assembly *at)
{
    for (struct assembly_symbol symbol = { 0 }; assembly_next_symbol(at, &symbol);) {
        char section[sizeof symbol.name + sizeof ".text.,"];
        snprintf(section, sizeof section, ".text.%s,", symbol.name);
        if (strcmp(symbol.name, at->function) != 0 && !is_linked(solution, symbol.name) &&
            strstr(solution->compiled.assembly, section))
            return true;
    }
    return false;
}

/* In the assembly a variable's address is followed by the call that it is for. */
enum main_use whole_program_main(const struct solution *solution)
{
    static const char changes_nothing[] =
        "__tsan_read1 __tsan_read2 __tsan_read4 __tsan_read8 printf puts fprintf sem_destroy "
        "pthread_mutex_init pthread_mutex_destroy pthread_cond_init pthread_cond_destroy "
        "pthread_barrier_destroy";
    const char *hydrogen = shape_function(&solution->shape, SHAPE_HYDROGEN);
    const char *oxygen = shape_function(&solution->shape, SHAPE_OXYGEN);
    if (is_linked(solution, shape_function(&solution->shape, SHAPE_SETUP)))
        return MAIN_UNUSED;
    const bool named = *solution->shape.parts[SHAPE_BOND] || *solution->shape.parts[SHAPE_BOND_ALL];
    bool has_main = false, creates = false, takes_atom = false, pending = false, sets_up = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (is_linked(solution, at.function) || strcmp(at.function, "h2oFree") == 0)
            continue;
        has_main |= strcmp(at.function, "main") == 0;
        creates |= whole_program_calls(&at, "pthread_create thrd_create");
        sets_up |= whole_program_calls(&at, "pthread_mutexattr_settype");
        if (*assembly_callee(&at).name) {
            sets_up |= pending && !whole_program_calls(&at, changes_nothing);
            pending = false;
        } else {
            takes_atom |= assembly_mentions(&at, hydrogen) || assembly_mentions(&at, oxygen);
            sets_up |=
                named && strcmp(at.function, "main") == 0 && takes_other_function(solution, &at);
            pending |= mentions_shared_variable(solution, &at);
        }
    }
    if (!has_main || !creates || (!takes_atom && !solution->compiled.cpp))
        return MAIN_UNUSED;
    if (sets_up)
        return MAIN_SETS_UP;
    char passes[SHAPE_TEXT_SIZE * 2] = "";
    text_append(passes, sizeof passes, "\\( *&?%s *,", hydrogen); /* std::thread(hydrogen, i) */
    if (solution->compiled.cpp && source_line_matching(solution->text, passes))
        return MAIN_PASSES_ARGUMENTS;
    const char *last_is_not_null = "(pthread|thrd)_create *\\([^;]*[^L0 ] *\\) *(;|\\)|[!=]=)";
    return source_line_matching(solution->text, last_is_not_null) ? MAIN_PASSES_ARGUMENTS
                                                                  : MAIN_UNUSED;
}

int whole_program_argc(const struct solution *solution)
{
    const char *names[] = { "argc", "argv" };
    size_t named = 0;
    Dwarf_Die function, child;
    if (debug_info_function(&solution->debug, image_symbol(&solution->image, "main"), &function))
        FOR_EACH_CHILD (child, &function)
            if (dwarf_tag(&child) == DW_TAG_formal_parameter && dwarf_diename(&child) &&
                named < ARRAY_LEN(names))
                names[named++] = dwarf_diename(&child);
    char indexes[SHAPE_TEXT_SIZE], may[SHAPE_TEXT_SIZE], must[SHAPE_TEXT_SIZE];
    snprintf(indexes, sizeof indexes, "%s[", names[1]);
    snprintf(may, sizeof may, "\\b%s *(>|>=|==) *[1-9]", names[0]);
    snprintf(must, sizeof must, "\\b%s *(<|!=|== *1)", names[0]);
    long most = 1;
    for (const char *at = solution->text; (at = strstr(at, indexes)); at++) {
        const long index = strtol(at + strlen(indexes), NULL, 10);
        most = index >= most && index < INT8_MAX ? index + 1 : most;
    }
    /* A program that can do without arguments has its own numbers. */
    return source_line_matching(solution->text, may) && !source_line_matching(solution->text, must)
               ? 1
               : (int)most;
}

static bool add_bond(struct solution *solution, struct bond_site site, struct error *error)
{
    if (solution->bonds.count == MAX_BONDS)
        return error_set(error, "has more than %d places where atoms bond", MAX_BONDS);
    solution->bonds.items[solution->bonds.count++] = site;
    return true;
}

static bool add_line(struct solution *solution, struct bond_site site, struct error *error)
{
    bool prints = false, calls = false, meets = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (at.line == site.line && is_linked(solution, at.function)) {
            prints |= whole_program_prints(&at);
            calls |= is_linked(solution, assembly_callee(&at).name);
            meets |= !site.whole && whole_program_calls(&at, "pthread_barrier_wait");
        }
    site.kind = prints ? BOND_OUTPUT : calls ? BOND_CALL : BOND_BARRIER;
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

bool whole_program_names(const struct solution *solution, enum shape_part part,
                         const char *function)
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
        if (at.line && whole_program_prints(&at) && whole_program_calls(&at, name) &&
            is_linked(solution, at.function) && strcmp(at.function, "main") != 0) {
            site.line = at.line;
            if (!add_bond(solution, site, error))
                return false;
        }
    return site.line || error_set(error, "has no function %s() that an atom calls to bond", name);
}

/* A thread that cannot end makes atom after atom, and each would be blamed as one too many. */
static bool check_ends(const struct solution *solution, const char *function, struct error *error)
{
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (strcmp(at.function, function) == 0 &&
            whole_program_calls(&at, "__cyg_profile_func_exit"))
            return true;
    return image_imports(&solution->image, "pthread_exit thrd_exit") ||
           error_set(error,
                     "%s() never returns, but a search needs a thread to be one atom. Remove its "
                     "outer loop, or judge what it prints: " LOG_COMMAND,
                     function);
}

bool whole_program_find_bonds(struct solution *solution, struct error *error)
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
    whole_program_find_assumptions(solution);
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

bool solution_check_releases(const struct solution *solution, struct error *error)
{
    static const char *const releases[ROLES] = { "releaseHydrogen", "releaseOxygen" };
    if (solution->language)
        return true;
    bool named = solution->bonds.count > 0, passed = takes_callback(&solution->entries.create);
    for (int role = 0; role < ROLES; role++) {
        named |=
            is_linked(solution, releases[role]) || image_imports(&solution->image, releases[role]);
        passed |= takes_callback(&solution->entries.atom[role]);
    }
    passed |= image_imports(&solution->image, "__h2oviz_release_hydrogen");
    for (struct assembly at = assembly_start(&solution->compiled);
         passed && !named && assembly_next(&at);)
        named = calls_callback(&at) && is_linked(solution, at.function);
    if (named)
        return true;
    error_set(error,
              "%s: never calls releaseHydrogen() or releaseOxygen(), so no atom is seen to bond. "
              "Call them, or name the place with --bond",
              solution->path);
    return whole_program_suggest(solution, error);
}
