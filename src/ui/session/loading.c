#include "ui/session/loading.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/memory.h"
#include "base/spawn.h"
#include "strategies/catalog.h"

enum { LARGE_FILE = 256 << 10, STACK_SIZE = 8 << 20, REPORT_EVERY = 20 * MILLISECOND };

/* The parser cannot be stopped, so a cancelled load runs on. The last of its two owners frees it.
 */
struct loading {
    atomic_int owners;
    atomic_bool finished;
    char *source;
    struct scenario *scenario; /* the thread's until `finished`, as is the error */
    struct error error;
};

static struct scenario *load(const char *source, struct error *error)
{
    const struct strategy_names known = catalog_names();
    return scenario_load(source, NULL, known.names, error);
}

static void release(struct loading *loading)
{
    if (--loading->owners)
        return;
    scenario_free(loading->scenario);
    free(loading->source);
    free(loading);
}

static void *load_and_release(void *argument)
{
    struct loading *loading = argument;
    loading->scenario = load(loading->source, &loading->error);
    loading->finished = true;
    release(loading);
    return NULL;
}

static struct scenario *await(struct loading *loading, struct meter *meter, struct error *error)
{
    const struct timespec interval = clock_span(REPORT_EVERY);
    do {
        if (!meter_advance(meter, error))
            return NULL;
        nanosleep(&interval, NULL);
    } while (!loading->finished);
    struct scenario *scenario = loading->scenario;
    loading->scenario = NULL;
    if (!scenario)
        *error = loading->error;
    return scenario;
}

struct scenario *loading_run(const char *source, struct meter meter, struct error *error)
{
    struct stat file;
    if (stat(source, &file) != 0 || file.st_size < LARGE_FILE)
        return load(source, error);
    meter.kind = METER_LOAD;
    meter.total = (uint64_t)file.st_size;

    struct loading *loading = memory_new(1, sizeof *loading);
    loading->owners = 2;
    loading->source = memory_string(source);
    struct scenario *scenario = NULL;
    pthread_t thread;
    if (spawn_thread(&thread, load_and_release, loading, STACK_SIZE, error)) {
        pthread_detach(thread);
        scenario = await(loading, &meter, error);
    } else {
        loading->owners--;
    }
    release(loading);
    return scenario;
}
