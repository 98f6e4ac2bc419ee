#include "program/loader/suggest.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "program/loader/bond_guess.h"
#include "program/loader/source.h"
#include "program/loader/words.h"

/* A callback has its address taken too, but it does not synchronize. */
static int thread_likeness(const struct function *function)
{
    return function->address_taken + (function->address_taken && function->last_call);
}

static struct function *guess_atom(struct call_graph *graph, enum role role)
{
    static const char *const patterns[ROLES] = {
        "[hH][yYiI][dD][rR]?|^[hH]($|[_A-Z]|atom|thread|ready|func)|_[hH]($|_)|[a-z]H$",
        "[oO][xX][yYiI]|^[oO]($|[_A-Z]|atom|thread|ready|func)|_[oO]($|_)|[a-z]O$",
    };
    struct function *best =
        call_graph_find(graph, shape_function(&graph->solution->shape, (enum shape_part)role));
    if (best)
        return best;
    for (struct function *at = graph->functions; at < graph->functions + graph->count; at++)
        if (source_line_matching(at->symbol.name, patterns[role]) &&
            !text_starts_with(at->symbol.name, "release") &&
            (!best || thread_likeness(at) > thread_likeness(best)))
            best = at;
    return best;
}

static void suggest_bond(struct call_graph *graph, struct error *error)
{
    const struct shape *shape = &graph->solution->shape;
    /* One that waits is the solution itself, under the name of the release. */
    const struct function *release = call_graph_find(graph, "releaseHydrogen");
    if (*shape->parts[SHAPE_BOND])
        text_append(error->text, sizeof error->text, " --bond %s", shape->parts[SHAPE_BOND]);
    if (*shape->parts[SHAPE_BOND_ALL])
        text_append(error->text, sizeof error->text, " --bond-all %s",
                    shape->parts[SHAPE_BOND_ALL]);
    if (*shape->parts[SHAPE_BOND] || *shape->parts[SHAPE_BOND_ALL] ||
        (strstr(graph->solution->text, "releaseHydrogen") && !(release && release->first_wait) &&
         !graph->solution->entries.atom[0].address))
        return;
    const struct bond_guess guess = bond_guess_of(graph);
    const bool each = bond_guess_is_for_each(&guess) || !*guess.places;
    text_append(error->text, sizeof error->text, " --bond%s %s", each ? "" : "-all",
                *guess.places ? guess.places : "FUNCTION-OR-LINE");
}

static void suggest_command(struct call_graph *graph, struct function *const atoms[ROLES],
                            struct error *error)
{
    const struct solution *solution = graph->solution;
    char *path = text_for_shell(solution->path);
    text_append(error->text, sizeof error->text, ". This will probably work: h2oviz verify %s",
                path);
    free(path);
    for (int role = 0; role < ROLES; role++) {
        call_graph_reach(graph, atoms[role], 1U << role);
        atoms[role]->is_atom = true;
        if (strcmp(atoms[role]->symbol.name,
                   shape_function(&(struct shape){ 0 }, (enum shape_part)role)) != 0)
            text_append(error->text, sizeof error->text, " %s %s", shape_options[role],
                        atoms[role]->symbol.name);
    }
    const char *set_up = solution->shape.parts[SHAPE_SETUP];
    const bool needs_set_up =
        !call_graph_find(graph, "h2oCreate") && !atoms[HYDROGEN]->address_taken;
    for (struct function *at = graph->functions; at < graph->functions + graph->count; at++)
        if (at->address_taken && !at->reached_by)
            call_graph_reach(graph, at, BY_HELPER);
        else if (needs_set_up && !*set_up && !at->reached_by &&
                 source_line_matching(at->symbol.name, "[iI]nit|[sS]et_?[uU]p|[cC]reate|new"))
            set_up = at->symbol.name;
    if (*set_up)
        text_append(error->text, sizeof error->text, " --setup %s", set_up);
    suggest_bond(graph, error);
}

/* The function that every thread runs, unless it only chooses between two that could be atoms. */
static const struct function *find_shared_body(const struct call_graph *graph,
                                               struct function *const atoms[ROLES])
{
    if (atoms[HYDROGEN] && atoms[OXYGEN] && atoms[HYDROGEN] != atoms[OXYGEN] &&
        (atoms[HYDROGEN]->last_call || atoms[OXYGEN]->last_call || atoms[HYDROGEN]->address_taken))
        return NULL;
    const struct function *body = NULL;
    int count = 0;
    for (const struct function *at = graph->functions; at < graph->functions + graph->count; at++)
        if (at->address_taken && at->last_call)
            body = at, count++;
    return count == 1 && !words_say(body->symbol.name, "hydrogen|oxygen") ? body : NULL;
}

bool suggest_options(const struct solution *solution, struct error *error)
{
    struct call_graph *graph = call_graph_of(solution);
    struct function *const atoms[ROLES] = { guess_atom(graph, HYDROGEN),
                                            guess_atom(graph, OXYGEN) };
    const struct function *body = find_shared_body(graph, atoms);
    if (graph->forks)
        text_append(
            error->text, sizeof error->text,
            ". It makes processes, which cannot be searched. Judge what it prints: " LOG_COMMAND);
    else if (body)
        text_append(error->text, sizeof error->text,
                    ". Every atom runs %s(), but a search needs a function for each kind. Add "
                    "hydrogen() and oxygen() that call it, and have main() start those instead",
                    body->symbol.name);
    else if (atoms[HYDROGEN] && atoms[OXYGEN] && atoms[HYDROGEN] != atoms[OXYGEN])
        suggest_command(graph, atoms, error);
    else
        text_append(error->text, sizeof error->text,
                    ". Name its own with --hydrogen, --oxygen and --bond");
    free(graph);
    return false;
}

void suggest_log(const char *path, const char *text, struct error *error)
{
    if (strstr(error->text, LOG_COMMAND) || strstr(error->text, "h2oviz verify"))
        return;
    if (source_line_matching(text, "\\b(v?fork|shm_open|(shm|sem|msg)get|shmat|semop) *\\("))
        text_append(error->text, sizeof error->text,
                    ". Processes and what they share cannot be searched, but a log can be "
                    "judged: " LOG_COMMAND);
    else if (!solution_is_file(path) && !source_other_language(text))
        text_append(error->text, sizeof error->text,
                    ". It was read as C. For another language, judge what it prints: " LOG_COMMAND);
}
