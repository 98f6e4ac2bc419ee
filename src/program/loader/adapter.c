/* Loads a compiled solution, and presents it as a `struct program`, like a built-in strategy. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/events/scaffold.h"
#include "program/flow/guards.h"
#include "program/languages/interpreted.h"
#include "program/libc/heap.h"
#include "program/libc/main_arguments.h"
#include "program/libc/named_semaphores.h"
#include "program/loader/bond_sites.h"
#include "program/loader/instrument.h"
#include "program/loader/locals.h"
#include "program/loader/whole_program.h"

enum { STACK_SIZE = 1 << 20 }; /* and as much again for shadows */

struct water {
    void *object; /* what h2oCreate returned */
    struct named_semaphores named;
    pthread_mutex_t whole_bond; /* this and the rest are there only if they are used */
    pthread_mutex_t stream_locks[ARRAY_LEN(shim_streams)];
    char *strtok_rest;
    struct date_buffers dates;
    struct main_thread main;
};

static bool locks_streams(const struct image *image)
{
    return image_imports(image, "flockfile ftrylockfile");
}

static bool shares_dates(const struct image *image)
{
    return image_imports(image, "localtime gmtime ctime asctime");
}

static bool has_deadlines(const struct image *image)
{
    for (size_t i = 0; i < image->relocation_count; i++) {
        const char *name = image->relocations[i].import;
        if (name && (strstr(name, "timed") || strstr(name, "clock") || strstr(name, "nanosleep") ||
                     strstr(name, "thrd_sleep")))
            return true;
    }
    return false;
}

static const char *const release_names[ROLES] = { "releaseHydrogen", "releaseOxygen" };

static void release_hydrogen(void)
{
    bonds_release(HYDROGEN, CALLER);
}

static void release_oxygen(void)
{
    bonds_release(OXYGEN, CALLER);
}

static const procedure releases[ROLES] = { release_hydrogen, release_oxygen };

/* If the file defines a release function itself, entering it begins the release and leaving it
 * ends the release. */
static void report_release_edge(enum op edge, const void *function, const void *call_site)
{
    if (loaded.library && loaded.library[(uintptr_t)function - loaded.code.start])
        return;
    for (int role = 0; role < ROLES; role++)
        if (function == loaded.own_release[role]) {
            main_thread_before_bond();
            host_call(edge, NULL, NULL, loaded.element[role], NULL, shim_line(call_site));
        }
    if (loaded.bonds->count)
        bonds_at_function(edge, function, shim_line(call_site));
}

/* A frame begins with its caller's frame pointer. Only a stepped run needs the names of locals. */
static void enter_function(const void *function, const void *call_site)
{
    const struct arena *arena = host_current()->arena;
    if (loaded.solution->build == SOLUTION_INSTRUMENTED && (!arena || arena->notes_frames))
        host_prepare(OBJECT_FRAME, *(void **)__builtin_frame_address(0),
                     (int)((uintptr_t)function - loaded.code.start));
    report_release_edge(OP_BOND_BEGIN, function, call_site);
}

static void leave_function(const void *function, const void *call_site)
{
    report_release_edge(OP_BOND_END, function, call_site);
}

const struct shim release_shims[] = {
    SHIM("releaseHydrogen", release_hydrogen),
    SHIM("releaseOxygen", release_oxygen),
    SHIM("__cyg_profile_func_enter", enter_function),
    SHIM("__cyg_profile_func_exit", leave_function),
    { 0 },
};

static int bond_one(void)
{
    bonds_at_call(false, CALLER);
    return 0;
}

static int bond_all(void)
{
    bonds_at_call(true, CALLER);
    return 0;
}

static void clean_up(void)
{
    main_thread_clean_up(CALLER);
}

/* A function that is named as the bond need not be defined, nor one that main() cleans up with. */
static uintptr_t resolve(const char *name)
{
    const uintptr_t shim = shim_resolve(name);
    if (shim)
        return shim;
    if (bond_sites_name(loaded.solution, SHAPE_BOND_ALL, name))
        return (uintptr_t)bond_all;
    return bond_sites_name(loaded.solution, SHAPE_BOND, name) ? (uintptr_t)bond_one
                                                              : (uintptr_t)clean_up;
}

static char *in_memory(uintptr_t linked)
{
    return loaded.base + (linked - loaded.solution->image.whole.start);
}

/* Calls `function` through a type with its own parameters: `count` of them, with `object` at index
 * `object_at`, or nowhere if that is -1, and the release functions `a` and `b` as the others. */
#define AS(result, ...) ((result(*)(__VA_ARGS__))function)
#define CALL_RETURNING(result)                                                                     \
    (count == 0                     ? AS(result, void)()                                           \
     : count == 1 && object_at == 0 ? AS(result, void *)(object)                                   \
     : count == 1                   ? AS(result, procedure)(a)                                     \
     : count == 2 && object_at == 0 ? AS(result, void *, procedure)(object, a)                     \
     : count == 2 && object_at == 1 ? AS(result, procedure, void *)(a, object)                     \
     : count == 2                   ? AS(result, procedure, procedure)(a, b)                       \
     : object_at == 0               ? AS(result, void *, procedure, procedure)(object, a, b)       \
     : object_at == 1               ? AS(result, procedure, void *, procedure)(a, object, b)       \
                                    : AS(result, procedure, procedure, void *)(a, b, object))

/* Returns NULL unless the function returns a pointer. */
static void *call_entry(const struct entry_point *entry, void *object)
{
    const procedure function = (procedure)(void *)in_memory(entry->address);
    procedure a = NULL, b = NULL;
    int count = 0, object_at = -1;
    for (; count < MAX_PARAMETERS && entry->parameters[count] != PARAMETER_NONE; count++)
        if (entry->parameters[count] == PARAMETER_OBJECT)
            object_at = count;
        else
            *(a ? &b : &a) =
                releases[entry->parameters[count] == PARAMETER_RELEASE_H ? HYDROGEN : OXYGEN];
    if (entry->returns == RETURNS_POINTER)
        return CALL_RETURNING(void *);
    entry->returns == RETURNS_VOID ? CALL_RETURNING(void) : (void)CALL_RETURNING(int);
    return NULL;
}

static void *run_set_up(void *argument)
{
    struct water *water = argument;
    const struct solution *solution = loaded.solution;
    const struct span constructors = solution->image.constructors;
    for (uintptr_t at = constructors.start; at < constructors.end; at += sizeof(procedure))
        (*(const procedure *)in_memory(at))();
    const size_t size = solution->entries.zeroed_size;
    if (size)
        call_entry(&solution->entries.create, water->object = heap_allocate_zeroed(size));
    else if (solution->entries.create.address)
        water->object = call_entry(&solution->entries.create, NULL);
    else if (solution->runs_main)
        main_thread_run();
    return NULL;
}

static void *run_hydrogen(void *object)
{
    return call_entry(&loaded.solution->entries.atom[HYDROGEN], object);
}

static void *run_oxygen(void *object)
{
    return call_entry(&loaded.solution->entries.atom[OXYGEN], object);
}

static void init(struct water *water)
{
    loaded.named = &water->named;
    water->named.setting_up = host_current();
    loaded.stream_locks = locks_streams(&loaded.solution->image) ? water->stream_locks : NULL;
    for (size_t i = 0; loaded.stream_locks && i < ARRAY_LEN(water->stream_locks); i++)
        host_prepare(OBJECT_MUTEX, &water->stream_locks[i], PTHREAD_MUTEX_RECURSIVE);
    loaded.strtok_rest =
        image_imports(&loaded.solution->image, "strtok") ? &water->strtok_rest : NULL;
    loaded.dates = shares_dates(&loaded.solution->image) ? &water->dates : NULL;
    loaded.main = loaded.solution->runs_main ? &water->main : NULL;
    loaded.whole_bond = loaded.bonds->count ? &water->whole_bond : NULL;
    if (loaded.bonds->count)
        host_prepare(OBJECT_MUTEX, loaded.whole_bond, PTHREAD_MUTEX_DEFAULT);
    shim_run_thread(run_set_up, water);
    loaded.named->setting_up = NULL;
}

static void join(struct water *water, struct atom *me)
{
    const enum role role = me->element == loaded.element[HYDROGEN] ? HYDROGEN : OXYGEN;
    if (loaded.bonds->count)
        host_current()->role = role + 1;
    shim_run_thread(role == HYDROGEN ? run_hydrogen : run_oxygen,
                    loaded.main ? main_arguments_take(role) : water->object);
}

static void list_variables(const struct water *water, struct parts *parts)
{
    variables_list(loaded.solution, loaded.base, water->object, parts);
}

static enum scaffold scaffold_at(const struct water *water, const void *address)
{
    if (loaded.whole_bond && address == loaded.whole_bond)
        return SCAFFOLD_WHOLE_BOND;
    if (!loaded.main || (uintptr_t)address - (uintptr_t)&water->main >= sizeof water->main)
        return SCAFFOLD_NONE;
    if (address == &water->main.set_up)
        return SCAFFOLD_SET_UP;
    if (address == &water->main.never)
        return SCAFFOLD_MAIN_STOPS;
    return address >= (const void *)&water->main.accesses ? SCAFFOLD_ATOM_START : SCAFFOLD_ARGUMENT;
}

/* The one thread that starts outside the file's code runs its main(). */
static const char *function_of(const struct start_routine *routine)
{
    const uintptr_t address = shim_thread_function(routine);
    if (!span_holds(loaded.code, address))
        return loaded.main ? "main" : NULL;
    return variables_function(loaded.solution, address - loaded.code.start);
}

static struct variable_name name_of(const struct water *water, const struct name_query *query)
{
    static const struct variable_name streams[] = { { "file" }, { "stdout" }, { "stderr" } };
    for (size_t i = 0; loaded.stream_locks && i < ARRAY_LEN(streams); i++)
        if (query->address == &loaded.stream_locks[i])
            return streams[i];
    if (loaded.strtok_rest && query->address == loaded.strtok_rest)
        return (struct variable_name){ "strtok()'s position" };
    if (loaded.dates && (uintptr_t)query->address - (uintptr_t)loaded.dates < sizeof *loaded.dates)
        return (char *)query->address < loaded.dates->text
                   ? (struct variable_name){ "localtime()'s result" }
                   : (struct variable_name){ "ctime()'s result" };
    const char *scaffold = scaffold_names[scaffold_at(water, query->address)];
    if (scaffold) {
        struct variable_name name = { "" };
        text_append(name.text, sizeof name.text, "%s", scaffold);
        return name;
    }
    return locals_name(loaded.solution, query,
                       variables_name(loaded.solution, loaded.base, water->object, query->address));
}

static struct span span_in_memory(uintptr_t start, uintptr_t end)
{
    return (struct span){ (uintptr_t)in_memory(start), (uintptr_t)in_memory(end) };
}

/* A file may define releaseHydrogen as a function, or as a function pointer for its own main to
 * set. That main may not run, so the pointer is set here. A --bond overrides such a function. */
static void find_own_release(const struct image *image, enum role role)
{
    const uintptr_t address = image_symbol(image, release_names[role]);
    if (span_holds(image->code, address))
        loaded.own_release[role] = loaded.bonds->count ? NULL : in_memory(address);
    else if (span_holds(image->globals, address) &&
             image->globals.end - address >= sizeof(procedure))
        memcpy(in_memory(address), &releases[role], sizeof(procedure));
}

static struct main_plan plan_main(const struct solution *solution, size_t size)
{
    const struct entry_point *atoms = solution->entries.atom;
    const struct span globals = solution->image.globals;
    const bool constructs = solution->compiled.cpp || strstr(solution->text, "(constructor");
    return (struct main_plan){
        .main = (procedure)(void *)in_memory(image_symbol(&solution->image, "main")),
        .atoms = { (procedure)(void *)in_memory(atoms[HYDROGEN].address),
                   (procedure)(void *)in_memory(atoms[OXYGEN].address) },
        .argc = whole_program_argc(solution),
        .globals = in_memory(globals.start),
        .first_globals = constructs ? NULL : memory_copy(in_memory(globals.start), size),
        .globals_size = size,
        .label = solution->flow.label,
        .frees_argument = solution->flow.frees_argument,
        .has_exit_handlers = image_imports(&solution->image, "atexit __cxa_atexit"),
        .record = whole_program_record(solution),
    };
}

/* The later members of `struct water` are part of a state only if the file needs them. */
static size_t size_in_use(const struct solution *solution)
{
    const struct image *image = &solution->image;
    if (solution->runs_main)
        return sizeof(struct water);
    if (shares_dates(image))
        return offsetof(struct water, main);
    if (locks_streams(image) || image_imports(image, "strtok"))
        return offsetof(struct water, dates);
    return solution->bonds.count ? offsetof(struct water, stream_locks)
                                 : offsetof(struct water, whole_bond);
}

const struct program *solution_load(const struct solution *solution, const struct problem *problem,
                                    struct error *error)
{
    static struct program program;
    if (!solution_accepts(problem, error))
        return NULL;
    if (solution->language)
        return interpreted_load(solution->form, solution->language, problem);
    const struct image *image = &solution->image;
    loaded.solution = solution;
    /* Whole words. The shadow of the globals follows them, and is part of a state with them. */
    const size_t room = (image->globals.end - image->globals.start + 7) & ~(size_t)7;
    const size_t globals_size = room << solution->compiled.rewritten;
    char *base = image_map(image, globals_size, resolve, error);
    if (!base)
        return NULL;
    free(loaded.plan.first_globals);
    loaded = (struct loaded){
        .solution = solution,
        .base = base,
        .lines = solution->lines,
        .library = solution->library,
        .catches = solution->catches,
        .has_open_array = solution->open_array != NULL,
        .has_empty_array = solution->has_empty_array,
        .instrumented = solution->build != SOLUTION_PLAIN,
        .version_1 = solution->build == SOLUTION_VERSION_1,
        .rewritten = solution->compiled.rewritten,
        .transfers = solution->compiled.transfers,
        .all_frames_shadowed = !image_imports(image, INSTRUMENT_HIDDEN),
        .guards_locals = image_imports(image, GUARD_HOOK),
        .joins_threads = image_imports(image, "pthread_join thrd_join"),
        .locals = solution->locals,
        .gaps = solution->gaps,
        .exits_threads = image_imports(image, "pthread_exit thrd_exit"),
        .has_deadlines = has_deadlines(image),
        .compares_self = !solution->only_prints_self,
        .bonds = &solution->bonds,
        .element = { molecule_element(&problem->molecule, "H"),
                     molecule_element(&problem->molecule, "O") },
    };
    loaded.whole = span_in_memory(image->whole.start, image->whole.end);
    loaded.constants = span_in_memory(image->whole.start, image->globals.start);
    loaded.code = span_in_memory(image->code.start, image->code.end);
    if (loaded.rewritten)
        loaded.globals_shadow = (unsigned char *)in_memory(image->globals.start) + room;
    find_own_release(image, HYDROGEN);
    find_own_release(image, OXYGEN);
    if (solution->runs_main)
        loaded.plan = plan_main(solution, globals_size);
    program = (struct program){
        .size = size_in_use(solution),
        .init = init,
        .join = join,
        .instrumented = loaded.instrumented,
        .has_atomics = !loaded.version_1 && solution_has_atomics(solution),
        .stack_size = (size_t)STACK_SIZE << loaded.rewritten,
        .globals = in_memory(image->globals.start),
        .globals_size = globals_size,
        .list_variables = list_variables,
        .name_of = name_of,
        .function_of = function_of,
        .blame_early_end = loaded.instrumented && !loaded.version_1 ? shim_blame_early_end : NULL,
    };
    return &program;
}

struct own_atoms solution_own_atoms(void)
{
    return main_thread_own_atoms();
}
