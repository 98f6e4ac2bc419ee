#include "program/loader/call_graph.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/source.h"
#include "program/loader/words.h"

/* The calls by which a thread lets others go on, in C and in the mangled names of C++. */
#define LETS_GO "_post|unlock|_signal|_broadcast|7release|notify_|(lock_guard|_lock).*D[12]Ev"
#define WAITS "_wait|7acquire|4wait"

struct function *call_graph_find(struct call_graph *graph, const char *name)
{
    for (int i = 0; i < graph->count; i++)
        if (strcmp(graph->functions[i].symbol.name, name) == 0)
            return &graph->functions[i];
    return NULL;
}

/* A C++ function that is still mangled is a member or a lambda, which no option names so. */
static void add_function(struct call_graph *graph, const char *name)
{
    if (graph->count < MOST_FUNCTIONS && !text_starts_with(name, "_Z") &&
        !call_graph_find(graph, name))
        text_append(graph->functions[graph->count++].symbol.name,
                    sizeof graph->functions->symbol.name, "%s", name);
}

/* One that takes a format, or that one function calls with text on more than one line. */
static void find_loggers(struct call_graph *graph)
{
    struct {
        const struct function *caller;
        int line;
        bool repeats, prints;
    } calls[MOST_FUNCTIONS] = { 0 };
    for (struct assembly at = assembly_start(&graph->solution->compiled); assembly_next(&at);) {
        struct function *caller = call_graph_find(graph, at.function);
        const struct function *callee = call_graph_find(graph, assembly_callee(&at).name);
        if (!caller)
            continue;
        caller->logs |= assembly_calls(&at, "vprintf vfprintf vdprintf vsnprintf vsprintf vsyslog");
        calls[caller - graph->functions].prints |= assembly_prints(&at);
        if (!callee || !strchr(source_line(graph->solution->text, at.line).text, '"'))
            continue;
        const ptrdiff_t i = callee - graph->functions;
        calls[i].repeats |= calls[i].caller == caller && calls[i].line != at.line;
        calls[i].caller = caller;
        calls[i].line = at.line;
    }
    for (int i = 0; i < graph->count; i++)
        graph->functions[i].logs |= calls[i].repeats && calls[i].prints;
}

static void read_calls(struct call_graph *graph)
{
    const struct compiled *compiled = &graph->solution->compiled;
    for (struct assembly at = assembly_start(compiled); assembly_next(&at);)
        if (at.line) {
            const struct assembly_symbol callee = assembly_callee(&at);
            add_function(graph, at.function);
            if (*callee.name && words_may_name_bond(callee.name) && !shim_resolve(callee.name))
                add_function(graph, callee.name); /* which a course's driver may define */
        }
    for (struct assembly at = assembly_start(compiled); assembly_next(&at);) {
        struct function *caller = call_graph_find(graph, at.function);
        const struct assembly_symbol callee = assembly_callee(&at);
        if (!caller)
            continue;
        caller->starts |= assembly_calls(&at, "pthread_create thrd_create");
        graph->forks |= strcmp(callee.name, "fork") == 0;
        caller->synchronizes |= strstr(callee.name, "_wait") || strstr(callee.name, "_post");
        if (!caller->first_wait && strstr(callee.name, "_wait"))
            caller->first_wait = strstr(callee.name, "barrier") ? -1 : at.line;
        for (struct assembly_symbol symbol = { 0 }; assembly_next_symbol(&at, &symbol);) {
            struct function *other = call_graph_find(graph, symbol.name);
            if (other && *callee.name) {
                caller->callees |= (uint64_t)1 << (other - graph->functions);
                other->by_each |= !words_complete_molecule(graph->solution->text, at.line);
            } else if (other && other != caller) {
                other->address_taken = true;
                caller->handed |= (uint64_t)1 << (other - graph->functions);
            }
        }
    }
}

/* A call of a function that synchronizes counts, whichever is defined first. */
static void find_last_calls(struct call_graph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (struct assembly at = assembly_start(&graph->solution->compiled); assembly_next(&at);) {
            struct function *caller = call_graph_find(graph, at.function);
            const struct assembly_symbol name = assembly_callee(&at);
            if (!caller || !*name.name || at.line <= caller->last_call)
                continue;
            const struct function *callee = call_graph_find(graph, name.name);
            if (callee ? !callee->last_call || callee->logs
                       : !source_line_matching(name.name, LETS_GO "|" WAITS))
                continue;
            caller->last_call = at.line;
            caller->ends_waiting =
                callee ? callee->ends_waiting : source_line_matching(name.name, WAITS);
            changed = true;
        }
    }
}

struct call_graph *call_graph_of(const struct solution *solution)
{
    struct call_graph *graph = memory_new(1, sizeof *graph);
    graph->solution = solution;
    read_calls(graph);
    find_loggers(graph);
    find_last_calls(graph);
    return graph;
}

void call_graph_reach(struct call_graph *graph, struct function *function, unsigned by)
{
    if (!function || (function->reached_by & by))
        return;
    function->reached_by |= by;
    for (int i = 0; i < graph->count; i++)
        if ((function->callees | (function->starts ? 0 : function->handed)) >> i & 1)
            call_graph_reach(graph, &graph->functions[i], by);
}
