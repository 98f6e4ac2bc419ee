#include "program/loader/whole_program.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/lexer.h"
#include "program/libc/shim.h"
#include "program/loader/cpp_outline.h"
#include "program/loader/mangling.h"
#include "program/loader/source.h"

static bool mentions_shared_variable(const struct solution *solution, const struct assembly *at)
{
    struct assembly_symbol symbol = { 0 };
    while (assembly_next_symbol(at, &symbol))
        if (!text_has_word("releaseHydrogen releaseOxygen", symbol.name, strlen(symbol.name)) &&
            span_holds(solution->image.globals, image_symbol(&solution->image, symbol.name)))
            return true;
    return false;
}

static bool defines_function(const struct solution *solution, const struct assembly_symbol *symbol)
{
    char section[sizeof symbol->name + sizeof ".text.,"];
    snprintf(section, sizeof section, ".text.%s,", symbol->name);
    return strstr(solution->compiled.assembly, section);
}

/* Whether the instruction takes the address of a function of the file that the atoms do not reach,
 * as starting a helper thread does. */
static bool takes_other_function(const struct solution *solution, const struct assembly *at)
{
    for (struct assembly_symbol symbol = { 0 }; assembly_next_symbol(at, &symbol);)
        if (strcmp(symbol.name, at->function) != 0 && !solution_links(solution, symbol.name) &&
            defines_function(solution, &symbol))
            return true;
    return false;
}

bool whole_program_mentions_atom(const struct solution *solution, const struct assembly *at)
{
    return assembly_mentions(at, shape_function(&solution->shape, SHAPE_HYDROGEN)) ||
           assembly_mentions(at, shape_function(&solution->shape, SHAPE_OXYGEN));
}

bool whole_program_calls_own(const struct solution *solution, const struct assembly *at)
{
    const struct assembly_symbol callee = assembly_callee(at);
    return *callee.name && solution_links(solution, callee.name) &&
           !whole_program_mentions_atom(solution, at) && !mangling_is_library(callee.name) &&
           defines_function(solution, &callee);
}

/* Whether a function may change a variable of the atoms; if NULL, any that they do not reach. In
 * the assembly a variable's address is followed by the call that it is for. */
static bool changes_shared(const struct solution *solution, const char *function, int depth)
{
    static const char changes_nothing[] =
        "__tsan_read1 __tsan_read2 __tsan_read4 __tsan_read8 printf puts fprintf sem_destroy "
        "pthread_mutex_init pthread_mutex_destroy pthread_cond_init pthread_cond_destroy "
        "pthread_barrier_destroy";
    bool pending = false, was_read = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (function ? strcmp(at.function, function) != 0
                     : solution_links(solution, at.function) || strcmp(at.function, "h2oFree") == 0)
            continue;
        const struct assembly_symbol callee = assembly_callee(&at);
        if (!*callee.name) {
            pending |= mentions_shared_variable(solution, &at);
            continue;
        }
        if ((pending && !assembly_calls(&at, changes_nothing)) ||
            (depth < DEEPEST_CALL && !mangling_is_library(at.function) &&
             whole_program_calls_own(solution, &at) &&
             changes_shared(solution, callee.name, depth + 1)))
            return true;
        /* A value that is printed has just been read. Otherwise the address may have been kept. */
        pending &= assembly_prints(&at) && !was_read;
        was_read = text_starts_with(callee.name, "__tsan_read");
    }
    return false;
}

/* Whether the last argument of the call that opens here is anything but a null pointer. */
static bool ends_with_value(const struct lexeme *opener)
{
    const struct lexeme *at = lexemes_after_group(opener) - 1;
    while (lexeme_is(at, "( ) * void NULL nullptr") || strcmp(at->text, "0") == 0)
        at--;
    return !lexeme_is(at, ",");
}

static bool passes_arguments(const struct solution *solution)
{
    const struct compiled *compiled = &solution->compiled;
    char *code = compiled->cpp ? cpp_outline_code(solution->text) : NULL;
    struct lexemes lexemes = lexemes_read(code ? code : compiled->preprocessed, compiled->name);
    const uint32_t hydrogen =
        lexemes_name(&lexemes, shape_function(&solution->shape, SHAPE_HYDROGEN));
    bool passes = false;
    for (const struct lexeme *at = lexemes.items + 1; at->kind != LEXEME_END; at++) {
        const struct lexeme *before = at - 1 - lexeme_is(at - 1, "&");
        passes |= lexeme_is(at, "pthread_create thrd_create") && !lexeme_is(at - 1, "int") &&
                  lexeme_is(at + 1, "(") && ends_with_value(at + 1);
        /* As in std::thread(hydrogen, i), perhaps chosen by "?". */
        passes |= code && hydrogen && at->name == hydrogen && lexeme_is(at + 1, ", :") &&
                  lexeme_is(before, "( { ? :") && !lexeme_is(before - 1, ":");
    }
    lexemes_free(&lexemes);
    free(code);
    return passes;
}

bool whole_program_has_in_data(const struct solution *solution, const char *function)
{
    char entry[SHAPE_TEXT_SIZE + sizeof "\t\n"];
    snprintf(entry, sizeof entry, "\t%s\n", function);
    for (const char *at = solution->compiled.assembly; (at = strstr(at, entry)); at++)
        if (text_starts_with(at - strlen("quad"), "quad") ||
            text_starts_with(at - strlen("xword"), "xword"))
            return true;
    return false;
}

enum main_use whole_program_main(const struct solution *solution)
{
    const char *hydrogen = shape_function(&solution->shape, SHAPE_HYDROGEN);
    if (solution_links(solution, shape_function(&solution->shape, SHAPE_SETUP)))
        return MAIN_UNUSED;
    const bool named = *solution->shape.parts[SHAPE_BOND] || *solution->shape.parts[SHAPE_BOND_ALL];
    bool has_main = false, creates = false, takes_atom = false, sets_up = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (solution_links(solution, at.function) || strcmp(at.function, "h2oFree") == 0)
            continue;
        has_main |= strcmp(at.function, "main") == 0;
        creates |= assembly_calls(&at, "pthread_create thrd_create");
        sets_up |= assembly_calls(&at, "pthread_mutexattr_settype");
        if (*assembly_callee(&at).name)
            continue;
        takes_atom |= whole_program_mentions_atom(solution, &at);
        sets_up |= named && strcmp(at.function, "main") == 0 && takes_other_function(solution, &at);
    }
    if (!has_main || !creates ||
        !(takes_atom || solution->compiled.cpp || whole_program_has_in_data(solution, hydrogen)))
        return MAIN_UNUSED;
    return sets_up || changes_shared(solution, NULL, 0) ? MAIN_SETS_UP
           : passes_arguments(solution)                 ? MAIN_PASSES_ARGUMENTS
                                                        : MAIN_UNUSED;
}

bool whole_program_only_cleans_up(const struct solution *solution, const char *import)
{
    if (!solution->runs_main)
        return false;
    const char *ends_threads = "pthread_cancel pthread_kill";
    bool joined = false, called = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        const bool in_main = strcmp(at.function, "main") == 0;
        joined |= in_main && assembly_calls(&at, "pthread_join thrd_join");
        if (!assembly_mentions(&at, import) || !solution_links(solution, at.function))
            continue;
        if (!in_main || !assembly_calls(&at, import) ||
            !(joined || assembly_calls(&at, ends_threads)))
            return false;
        called = true;
    }
    return called && !whole_program_has_in_data(solution, import);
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
