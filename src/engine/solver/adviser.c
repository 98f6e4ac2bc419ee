#include "engine/solver/adviser.h"

#include <stdlib.h>

#include "base/child.h"
#include "base/memory.h"
#include "engine/run/run.h"
#include "strategies/catalog.h"

struct adviser {
    struct child child;    /* its pid is 0 once it has failed, and then the advice says why */
    struct move *question; /* the latest; NULL before any */
    size_t length;
    bool waiting;
    struct advice advice;
};

static struct advice unknown(const char *reason)
{
    struct advice advice = { .outlook = OUTLOOK_UNKNOWN };
    snprintf(advice.reason, sizeof advice.reason, "%.*s", (int)sizeof advice.reason - 1, reason);
    return advice;
}

static void serve(int socket, void *context)
{
    const struct run_setup *setup = context;
    const struct problem problem = run_problem(setup->scenario);
    struct error error;
    const struct program *program = setup->solution
                                        ? solution_load(setup->solution, &problem, &error)
                                        : catalog_find(setup->scenario->strategy)->program;
    struct solver *solver = program ? solver_new(setup->scenario, program, false) : NULL;
    for (size_t count; child_receive(socket, &count, sizeof count);) {
        struct move *moves = memory_new(count, sizeof *moves);
        if (child_receive(socket, moves, count * sizeof *moves)) {
            const struct advice advice =
                solver ? solver_advise(solver, moves, count) : unknown(error.text);
            child_send(socket, &advice, sizeof advice);
        }
        free(moves);
    }
    if (solver)
        solver_free(solver);
}

struct adviser *adviser_start(const struct scenario *scenario, const struct solution *solution)
{
    struct adviser *adviser = memory_new(1, sizeof *adviser);
    struct run_setup setup = { .scenario = scenario };
    struct error error;
    if ((solution &&
         !(setup.solution = solution_rebuilt(solution, SOLUTION_INSTRUMENTED, &error))) ||
        !child_start(&adviser->child, serve, &setup, solution ? CHILD_SILENT : CHILD_KEEPS_STDERR,
                     &error)) {
        adviser->child.pid = 0;
        adviser->advice = unknown(error.text);
    }
    return adviser;
}

void adviser_free(struct adviser *adviser)
{
    if (!adviser)
        return;
    if (adviser->child.pid)
        child_reap(&adviser->child, false);
    free(adviser->question);
    free(adviser);
}

static bool was_asked(const struct adviser *adviser, const struct move *moves, size_t count)
{
    bool same = adviser->question && adviser->length == count;
    for (size_t i = 0; same && i < count; i++)
        same = move_same(&adviser->question[i], &moves[i]);
    return same;
}

/* One question is open at a time, so positions that the player has left behind are skipped. */
const struct advice *adviser_consult(struct adviser *adviser, const struct move *moves,
                                     size_t count)
{
    const int socket = adviser->child.socket;
    if (adviser->waiting && !child_readable(socket, 0))
        return NULL;
    if (adviser->waiting && !child_receive(socket, &adviser->advice, sizeof adviser->advice)) {
        child_reap(&adviser->child, false);
        adviser->advice = unknown("the search ended early");
    }
    adviser->waiting = adviser->child.pid && !was_asked(adviser, moves, count);
    if (!adviser->waiting)
        return &adviser->advice;
    free(adviser->question);
    adviser->question = memory_copy(moves, count * sizeof *moves);
    adviser->length = count;
    if (child_send(socket, &count, sizeof count))
        child_send(socket, moves, count * sizeof *moves);
    return NULL;
}

int adviser_descriptor(const struct adviser *adviser)
{
    return adviser->waiting ? adviser->child.socket : -1;
}
