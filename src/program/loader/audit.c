/* What cannot be modelled is refused by name, so that it never gives a false proof. Only code that
 * the entry points can reach is checked. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/flow.h"
#include "program/libc/shim.h"
#include "program/loader/assembly.h"
#include "program/loader/bond_sites.h"
#include "program/loader/cpp_outline.h"
#include "program/loader/mangling.h"
#include "program/loader/suggest.h"
#include "program/loader/whole_program.h"
#include "program/loader/words.h"

/* Why an import is refused: the first row whose `start` begins its name. */
static const struct {
    const char *start, *reason;
} reasons[] = {
    { "pthread_rwlockattr_setkind", "only a lock that prefers readers, the default, is modelled" },
    { "pthread_cancel", "cancellation is not modelled" },
    { "pthread_key", "thread-local storage is not modelled" },
    { "pthread_getspecific", "thread-local storage is not modelled" },
    { "pthread_setspecific", "thread-local storage is not modelled" },
    { "tss_", "thread-local storage is not modelled" },
    { "__atomic_", "an atomic object of this size is not modelled" },
    { "", "the file does not define it, and it is not a library function that is modelled" },
};

static const char *const initializers[] = { "sem_init", "pthread_barrier_init",
                                            "mtx_init", "pthread_spin_init",
                                            "sem_open", NULL };

static bool refuse_at(const struct solution *solution, int line, struct error *error)
{
    return line ? error_prefix(error, "%s:%d: ", solution->path, line)
                : error_prefix(error, "%s: ", solution->path);
}

static bool is_reachable(const struct solution *solution, const struct assembly *assembly)
{
    return !assembly->function[0] || image_symbol(&solution->image, assembly->function);
}

static const char *calls_any(const struct assembly *assembly, const char *const *names)
{
    for (; *names; names++)
        if (assembly_mentions(assembly, *names))
            return *names;
    return NULL;
}

static int first_use(const struct solution *solution, const char *name, int callers);

/* gcc defines a constructor as C2, and calls it by its alias C1. */
static int first_call(const struct solution *solution, char *function, int callers)
{
    const int line = first_use(solution, function, callers);
    char *constructor = line ? NULL : strstr(function, "C2");
    if (!constructor)
        return line;
    constructor[1] = '1';
    return first_use(solution, function, callers);
}

/* A use inside a C++ header is followed up through `callers` functions to the user's line. */
static int first_use(const struct solution *solution, const char *name, int callers)
{
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (assembly_mentions(&at, name) && is_reachable(solution, &at))
            return at.line || !callers ? at.line : first_call(solution, at.function, callers - 1);
    return 0;
}

static bool refuse_use(const struct solution *solution, const char *name, struct error *error)
{
    enum { MOST_CALLERS = 20 };
    return refuse_at(solution, first_use(solution, name, solution->compiled.cpp ? MOST_CALLERS : 0),
                     error);
}

/* program/flow reads only C. In C++ the headers give such values a type of their own. */
static bool check_cpp_flow(struct solution *solution, struct error *error)
{
    const struct image *image = &solution->image;
    for (size_t i = 0; i < image->relocation_count; i++) {
        const char *name = image->relocations[i].import;
        if (name && strcmp(name, "__h2oviz_steers") == 0)
            error_set(error, "uses a random number, a time or a thread's id as a plain number, "
                             "which is refused: in C++ it may only lead to a sleep, a "
                             "deadline or output");
        else if (name && flow_is_source(name) && strcmp(name, "pthread_create") != 0)
            error_set(error, "uses %s, which is refused in C++: use <chrono>, <random> or rand()",
                      name);
        else
            continue;
        return refuse_use(solution, name, error);
    }
    char *code = cpp_outline_code(solution->text);
    bool labels = true;
    for (enum shape_part part = SHAPE_HYDROGEN; part <= SHAPE_OXYGEN; part++)
        labels &=
            cpp_outline_only_prints(cpp_outline_find(code, shape_function(&solution->shape, part)));
    solution->flow.label = labels ? LABEL_ARGUMENT : LABEL_NONE;
    free(code);
    return true;
}

/* No stack is ever unwound, so neither a handler nor pthread_exit() can run destructors. */
static bool check_unwinding(struct solution *solution, struct error *error)
{
    bool destroys = false;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        const struct assembly_symbol callee = assembly_callee(&at);
        const bool catches = strcmp(callee.name, "__cxa_begin_catch") == 0;
        const bool ends = strstr(callee.name, "D1Ev") || strstr(callee.name, "D2Ev");
        if ((!catches && !ends) || mangling_is_library(at.function) ||
            text_starts_with(at.function, "__") || !is_reachable(solution, &at))
            continue;
        solution->catches |= catches;
        destroys |= ends;
    }
    if (!destroys || !image_imports(&solution->image, "pthread_exit"))
        return true;
    error_set(error, "uses pthread_exit, which is refused beside destructors: it would run them, "
                     "and that is not modelled; return instead");
    return refuse_use(solution, "pthread_exit", error);
}

static bool check_imports(const struct solution *solution, struct error *error)
{
    const struct image *image = &solution->image;
    for (size_t i = 0; i < image->relocation_count; i++) {
        const char *name = image->relocations[i].import;
        if (!name || shim_resolve(name) || bond_sites_name(solution, SHAPE_BOND, name) ||
            bond_sites_name(solution, SHAPE_BOND_ALL, name) ||
            whole_program_only_cleans_up(solution, name))
            continue;
        size_t r = 0;
        while (!text_starts_with(name, reasons[r].start))
            r++;
        error_set(error, "uses %s, which is refused: %s", mangling_readable(name).text,
                  reasons[r].reason);
        if (!solution->bonds.count && !solution->compiled.cpp && words_may_name_bond(name))
            suggest_options(solution, error);
        return refuse_use(solution, name, error);
    }
    return true;
}

/* Hints to the processor, and fences, touch no memory. */
static bool is_harmless(const struct assembly *assembly)
{
    static const char words[] = "pause nop rep yield mfence lfence sfence isb dmb ish";
    const char *end = assembly->text + assembly->length;
    for (const char *at = assembly->text; (at += strspn(at, " \t;")) < end;) {
        const size_t length = strcspn(at, " \t;\n");
        if (!text_has_word(words, at, length))
            return false;
        at += length;
    }
    return true;
}

static bool check_assembly(const struct solution *solution, struct error *error)
{
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);)
        if (at.inline_asm && !is_harmless(&at) && is_reachable(solution, &at)) {
            error_set(error, "uses inline assembly, which is refused: what it does to memory "
                             "cannot be seen; use <stdatomic.h>");
            return refuse_at(solution, at.line, error);
        }
    return true;
}

/* A timespec or timeval is exempt: while the clock stands still, nothing depends on its value. */
static bool is_copied(Dwarf_Die *die)
{
    Dwarf_Die type;
    const char *name = debug_info_bare_type(die, &type) ? dwarf_diename(&type) : NULL;
    return debug_info_is_aggregate(die) &&
           !(name && text_has_word("timespec timeval", name, strlen(name)));
}

/* The compiler has no hook for the copy that a call makes of a struct. instrument() adds one. */
static void doubt_copies(struct solution *solution)
{
    Dwarf_Die unit = solution->debug.unit, function, child;
    FOR_EACH_CHILD (function, &unit) {
        const char *name = dwarf_diename(&function);
        if (dwarf_tag(&function) != DW_TAG_subprogram || !name)
            continue;
        bool copies = is_copied(&function);
        FOR_EACH_CHILD (child, &function)
            copies |= dwarf_tag(&child) == DW_TAG_formal_parameter && is_copied(&child);
        if (copies && image_symbol(&solution->image, name)) {
            int line = 0;
            dwarf_decl_line(&function, &line);
            solution_doubt(solution, RULE_RACE, line,
                           "a struct is passed by value, and a race on that copy cannot be seen");
        }
    }
}

static bool is_linked(const void *context, const char *function)
{
    const struct image *image = &((const struct solution *)context)->image;
    return span_holds(image->code, image_symbol(image, function));
}

static bool is_bond(const void *context, const char *function, int line)
{
    const struct solution *solution = context;
    const uintptr_t offset = image_symbol(&solution->image, function) - solution->image.code.start;
    for (int i = 0; i < solution->bonds.count; i++) {
        const struct bond_site *site = &solution->bonds.items[i];
        if (site->function ? site->function == offset + 1 : site->line == line)
            return true;
    }
    return text_has_word("releaseHydrogen releaseOxygen", function, strlen(function));
}

/* A run of version 1 is only replayed, and was accepted when it was saved. Free threads have real
 * clocks and random numbers. */
static bool check_flow(struct solution *solution, struct error *error)
{
    const struct image *image = &solution->image;
    bool needed = false;
    for (size_t i = 0; i < image->relocation_count; i++)
        needed |= image->relocations[i].import && flow_is_source(image->relocations[i].import);
    if (!needed || solution->compiled.cpp || solution->build == SOLUTION_VERSION_1)
        return true;
    const struct flow_request request = {
        .text = solution->compiled.preprocessed,
        .file = solution->compiled.name,
        .set_up = shape_function(&solution->shape, SHAPE_SETUP),
        .atoms = { shape_function(&solution->shape, SHAPE_HYDROGEN),
                   shape_function(&solution->shape, SHAPE_OXYGEN) },
        .is_reachable = is_linked,
        .is_bond = is_bond,
        .context = solution,
    };
    struct flow_result result = { 0 };
    if (!flow_check(&request, &result, error))
        return solution->build == SOLUTION_PLAIN || refuse_at(solution, result.line, error);
    solution->only_prints_self = !result.compares_self && solution->build != SOLUTION_PLAIN;
    solution->flow = result;
    return true;
}

/* Whether the atoms wait on a kind of object that no code that runs initializes. */
static bool sets_up_nothing(const struct solution *solution, const char *initializer)
{
    const struct image *image = &solution->image;
    return !image_imports(image, initializer) &&
           ((strcmp(initializer, "sem_init") == 0 && image_imports(image, "sem_wait")) ||
            (strcmp(initializer, "pthread_barrier_init") == 0 &&
             image_imports(image, "pthread_barrier_wait")));
}

/* Without this, a file that sets up in its own main would be blamed for a deadlock. */
static bool check_set_up(const struct solution *solution, struct error *error)
{
    if (solution->runs_main)
        return true;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        const char *call = calls_any(&at, initializers);
        if (call && !mangling_is_library(at.function) && !is_reachable(solution, &at) &&
            (!solution->entries.create.address || sets_up_nothing(solution, call))) {
            error_set(error,
                      "calls %s in %s(), which is never run; set up in h2oCreate(), or name "
                      "a function that does with --setup",
                      call, mangling_readable(at.function).text);
            return refuse_at(solution, at.line, error);
        }
    }
    return true;
}

bool solution_audit(struct solution *solution, struct error *error)
{
    if (solution->image.thread_local_storage)
        return error_set(error,
                         "%s: uses a thread-local variable (_Thread_local or __thread), which is "
                         "refused: thread-local storage is not modelled",
                         solution->path);
    if ((solution->compiled.cpp &&
         !(check_cpp_flow(solution, error) && check_unwinding(solution, error))) ||
        !check_imports(solution, error) || !check_set_up(solution, error) ||
        !check_flow(solution, error))
        return false;
    /* Nearly every C++ file passes a std::function. solution_not_checked() speaks for those. */
    if (solution->build != SOLUTION_PLAIN && !solution->compiled.rewritten &&
        !solution->compiled.cpp)
        doubt_copies(solution);
    return solution->build == SOLUTION_PLAIN || check_assembly(solution, error);
}
