#include "program/loader/whole_program.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/shim.h"
#include "program/loader/source.h"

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
        if (strcmp(symbol.name, at->function) != 0 && !solution_links(solution, symbol.name) &&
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
    if (solution_links(solution, shape_function(&solution->shape, SHAPE_SETUP)))
        return MAIN_UNUSED;
    const bool named = *solution->shape.parts[SHAPE_BOND] || *solution->shape.parts[SHAPE_BOND_ALL];
    bool has_main = false, creates = false, takes_atom = false, pending = false, sets_up = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (solution_links(solution, at.function) || strcmp(at.function, "h2oFree") == 0)
            continue;
        has_main |= strcmp(at.function, "main") == 0;
        creates |= assembly_calls(&at, "pthread_create thrd_create");
        sets_up |= assembly_calls(&at, "pthread_mutexattr_settype");
        if (*assembly_callee(&at).name) {
            sets_up |= pending && !assembly_calls(&at, changes_nothing);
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

bool whole_program_main_shares(const struct solution *solution)
{
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (strcmp(at.function, "main") == 0 && mentions_shared_variable(solution, &at))
            return true;
    return false;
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
