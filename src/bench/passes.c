#include "bench/passes.h"

#include <sys/resource.h>

#include "base/clock.h"
#include "base/duration.h"
#include "bench/rig.h"

/* Percentages of a cell's time. */
enum { WARM_UP = 20, TIMED = 35, SETTLING = 5, COUNTED = 40 };
enum { GLANCE = 5 * MILLISECOND, LONG_GLANCE = 250 * MILLISECOND, PATIENCE = 2 * SECOND };

struct reading {
    uint64_t molecules;
    int64_t micros;
    long switches;
};

static struct reading take_reading(const struct rig *rig)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (struct reading){ rig->referee.molecules, clock_now(),
                             usage.ru_nvcsw + usage.ru_nivcsw };
}

static void nap(int64_t micros)
{
    const struct timespec span = clock_span(micros);
    nanosleep(&span, NULL);
}

/* Patience is counted in naps, so that a process that was suspended is not taken for hung. */
static void await_molecules(struct rig *rig, uint64_t wanted)
{
    uint64_t seen = rig->referee.molecules;
    for (int64_t idle = 0; seen < wanted;) {
        if (idle >= PATIENCE)
            rig_break(rig, RULE_PROGRESS, "it hangs: no molecule for 2 seconds");
        nap(GLANCE);
        const uint64_t made = rig->referee.molecules;
        idle = made == seen ? idle + GLANCE : 0;
        seen = made;
    }
}

/* It lasts for at least two molecules, so that some atom has been served from start to end. */
static void let_run(struct rig *rig, int percent)
{
    const int64_t end = clock_now() + rig->cell->micros * percent / 100;
    int64_t left = end - clock_now();
    do {
        const uint64_t before = rig->referee.molecules;
        if (left > 0)
            nap(left < LONG_GLANCE ? left : LONG_GLANCE);
        await_molecules(rig, before + 2);
        left = end - clock_now();
    } while (left > 0);
}

void passes_run(const struct cell *cell, struct measurement *measurement)
{
    struct rig rig = { .cell = cell, .measurement = measurement };
    struct measurement found = { .end = CELL_MEASURED };
    rig_start(&rig);
    while (rig.running < cell->threads)
        nap(GLANCE);
    let_run(&rig, WARM_UP);

    timing_open(&rig.timing);
    let_run(&rig, TIMED);
    timing_close(&rig.timing, rig.watches, cell->threads, &found.figures);
    let_run(&rig, SETTLING);

    const struct reading first = take_reading(&rig);
    let_run(&rig, COUNTED);
    const struct reading last = take_reading(&rig);
    /* A strategy that hung part of the way through gets no figure. */
    await_molecules(&rig, last.molecules + 2);

    const double molecules = (double)(last.molecules - first.molecules);
    found.figures.rate = molecules * SECOND / (double)(last.micros - first.micros);
    found.figures.switches = (double)(last.switches - first.switches) / molecules;
    rig_finish(&rig, &found);
}
