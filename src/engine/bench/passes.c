/* The passes of one trial, in its own process. */
#include <sys/resource.h>

#include "base/clock.h"
#include "base/duration.h"
#include "engine/bench/harness.h"

/* Percentages of a trial's time. */
enum { WARM_UP = 20, TIMED = 35, SETTLING = 5, COUNTED = 40 };
enum {
    POLL_INTERVAL = 5 * MILLISECOND,
    LONG_POLL_INTERVAL = 250 * MILLISECOND,
    HANG_TIMEOUT = 2 * SECOND
};

struct sample {
    uint64_t molecules;
    int64_t micros;
    long switches;
};

static struct sample take_sample(const struct harness *harness)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (struct sample){ harness->atomic_validator.molecules, clock_now(),
                            usage.ru_nvcsw + usage.ru_nivcsw };
}

static void sleep_for(int64_t micros)
{
    const struct timespec span = clock_span(micros);
    nanosleep(&span, NULL);
}

/* The timeout counts sleeps, not the clock, so that a process that was suspended is not taken for
 * hung. */
static void await_molecules(struct harness *harness, uint64_t wanted)
{
    uint64_t seen = harness->atomic_validator.molecules;
    for (int64_t idle = 0; seen < wanted;) {
        if (idle >= HANG_TIMEOUT)
            harness_break(harness, RULE_PROGRESS, "it hangs: no molecule for 2 seconds");
        sleep_for(POLL_INTERVAL);
        const uint64_t made = harness->atomic_validator.molecules;
        idle = made == seen ? idle + POLL_INTERVAL : 0;
        seen = made;
    }
}

/* It lasts for at least two molecules, so that some atom has been served from start to end. */
static void let_run(struct harness *harness, int percent)
{
    const int64_t end = clock_now() + harness->trial->micros * percent / 100;
    int64_t left = end - clock_now();
    do {
        const uint64_t before = harness->atomic_validator.molecules;
        if (left > 0)
            sleep_for(left < LONG_POLL_INTERVAL ? left : LONG_POLL_INTERVAL);
        await_molecules(harness, before + 2);
        left = end - clock_now();
    } while (left > 0);
}

void passes_run(const struct trial *trial, struct measurement *measurement)
{
    struct harness harness = { .trial = trial, .measurement = measurement };
    struct measurement found = { .end = TRIAL_MEASURED };
    harness_start(&harness);
    while (harness.running < trial->threads)
        sleep_for(POLL_INTERVAL);
    let_run(&harness, WARM_UP);

    timing_open(&harness.timing);
    let_run(&harness, TIMED);
    timing_close(&harness.timing, harness.stopwatches, trial->threads, &found.figures);
    let_run(&harness, SETTLING);

    const struct sample first = take_sample(&harness);
    let_run(&harness, COUNTED);
    const struct sample last = take_sample(&harness);
    /* A strategy that hung part of the way through gets no figure. */
    await_molecules(&harness, last.molecules + 2);

    const double molecules = (double)(last.molecules - first.molecules);
    found.figures.rate = molecules * SECOND / (double)(last.micros - first.micros);
    found.figures.switches = (double)(last.switches - first.switches) / molecules;
    harness_finish(&harness, &found);
}
