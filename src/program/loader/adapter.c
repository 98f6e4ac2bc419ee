/* A loaded solution in the shape of a program. */
#include <string.h>

#include "program/libc/shim.h"
#include "program/loader/solution_private.h"
#include "program/loader/variables.h"

enum { STACK_SIZE = 1 << 20 };

struct water {
    void *object; /* what h2oCreate returned */
};

static const char *const release_names[ROLES] = { "releaseHydrogen", "releaseOxygen" };

static void release_hydrogen(void)
{
    host_release(NULL, loaded.element[HYDROGEN], CALLER);
}

static void release_oxygen(void)
{
    host_release(NULL, loaded.element[OXYGEN], CALLER);
}

static const procedure releases[ROLES] = { release_hydrogen, release_oxygen };

/* The body of a release function that the file defines runs between the edges of the release. */
static void pass_edge(enum op edge, const void *function, const void *call_site)
{
    for (int role = 0; role < ROLES; role++)
        if (function == loaded.own_release[role])
            host_call(edge, NULL, NULL, loaded.element[role], NULL, shim_line(call_site));
}

static void enter_function(const void *function, const void *call_site)
{
    pass_edge(OP_BOND_BEGIN, function, call_site);
}

static void leave_function(const void *function, const void *call_site)
{
    pass_edge(OP_BOND_END, function, call_site);
}

const struct shim release_shims[] = {
    SHIM("releaseHydrogen", release_hydrogen),
    SHIM("releaseOxygen", release_oxygen),
    SHIM("__cyg_profile_func_enter", enter_function),
    SHIM("__cyg_profile_func_exit", leave_function),
    { 0 },
};

static char *in_memory(uintptr_t linked)
{
    return loaded.base + (linked - loaded.solution->image.whole.start);
}

static uintptr_t argument_for(enum parameter parameter, const struct water *water)
{
    if (parameter == PARAMETER_OBJECT)
        return (uintptr_t)water->object;
    return parameter == PARAMETER_NONE
               ? 0
               : (uintptr_t)releases[parameter == PARAMETER_RELEASE_H ? HYDROGEN : OXYGEN];
}

/* Arguments travel in registers, so a function takes no notice of those that it lacks. */
static void *call_entry(const struct entry *entry, const struct water *water)
{
    void *(*const function)(uintptr_t, uintptr_t, uintptr_t) = (void *)in_memory(entry->address);
    return function(argument_for(entry->parameters[0], water),
                    argument_for(entry->parameters[1], water),
                    argument_for(entry->parameters[2], water));
}

static void *run_set_up(void *argument)
{
    struct water *water = argument;
    const struct solution *solution = loaded.solution;
    const struct span constructors = solution->image.constructors;
    for (uintptr_t at = constructors.start; at < constructors.end; at += sizeof(procedure))
        (*(const procedure *)in_memory(at))();
    if (solution->entries.create.address) {
        void *object = call_entry(&solution->entries.create, water);
        water->object = solution->entries.has_object ? object : NULL;
    }
    return NULL;
}

static void *run_hydrogen(void *water)
{
    return call_entry(&loaded.solution->entries.atom[HYDROGEN], water);
}

static void *run_oxygen(void *water)
{
    return call_entry(&loaded.solution->entries.atom[OXYGEN], water);
}

static void init(struct water *water)
{
    shim_run_thread(run_set_up, water);
}

static void join(struct water *water, struct atom *me)
{
    shim_run_thread(me->element == loaded.element[HYDROGEN] ? run_hydrogen : run_oxygen, water);
}

static void survey(const struct water *water, struct parts *parts)
{
    variables_list(loaded.solution, loaded.base, water->object, parts);
}

static struct variable_name name_of(const struct water *water, const void *address)
{
    return variables_name(loaded.solution, loaded.base, water->object, address);
}

static struct span span_in_memory(uintptr_t start, uintptr_t end)
{
    return (struct span){ (uintptr_t)in_memory(start), (uintptr_t)in_memory(end) };
}

/* The name may also be that of a pointer, which the file's own main would have set. */
static void find_own_release(const struct image *image, enum role role)
{
    const uintptr_t address = image_symbol(image, release_names[role]);
    if (span_holds(image->code, address))
        loaded.own_release[role] = in_memory(address);
    else if (span_holds(image->globals, address) &&
             image->globals.end - address >= sizeof(procedure))
        memcpy(in_memory(address), &releases[role], sizeof(procedure));
}

const struct program *solution_load(const struct solution *solution, const struct problem *problem,
                                    struct error *error)
{
    static struct program program;
    const struct image *image = &solution->image;
    char *base = solution_accepts(problem, error) ? image_map(image, shim_resolve, error) : NULL;
    if (!base)
        return NULL;
    loaded = (struct loaded){
        .solution = solution,
        .base = base,
        .lines = solution->lines,
        .instrumented = solution->build == SOLUTION_INSTRUMENTED,
        .exits_threads = image_imports(image, "pthread_exit") || image_imports(image, "thrd_exit"),
        .element = { molecule_element(&problem->molecule, "H"),
                     molecule_element(&problem->molecule, "O") },
    };
    loaded.whole = span_in_memory(image->whole.start, image->whole.end);
    loaded.constants = span_in_memory(image->whole.start, image->globals.start);
    loaded.code = span_in_memory(image->code.start, image->code.end);
    find_own_release(image, HYDROGEN);
    find_own_release(image, OXYGEN);
    /* In whole words: the mapping ends with a page, so the last is there. */
    const size_t globals_size = (image->globals.end - image->globals.start + 7) & ~(size_t)7;
    program = (struct program){
        .size = sizeof(struct water),
        .init = init,
        .join = join,
        .instrumented = loaded.instrumented,
        .stack_size = STACK_SIZE,
        .globals = in_memory(image->globals.start),
        .globals_size = globals_size,
        .list_variables = survey,
        .name_of = name_of,
    };
    return &program;
}
