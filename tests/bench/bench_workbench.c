/* From a save to its verdict on the screen. assets/docs/benchmarks.md has the method.
 * Exits 1 if a figure misses its target. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/figure.h"
#include "support/process.h"
#include "support/pty.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/threads.h"

enum { SAVES = 5, QUIET_MS = 300, IDLE_MS = 3000 };

static void await_quiet(struct pty pty, int quiet_ms)
{
    char block[1 << 16];
    while (poll(&(struct pollfd){ .fd = pty.master, .events = POLLIN }, 1, quiet_ms) == 1)
        REQUIRE(read(pty.master, block, sizeof block) > 0);
}

static bool bench_saves(struct pty pty, const char *folder, const char *sample, const char *verdict)
{
    char *text = scratch_read(".", sample);
    double waits[SAVES], commands[SAVES];
    for (int i = 0; i < SAVES; i++) {
        char *edited = test_format("%s/* %d */\n", text, i);
        const double began = process_clock();
        scratch_write(folder, "mine.c", edited);
        pty_await(pty, verdict);
        waits[i] = process_clock() - began;
        await_quiet(pty, QUIET_MS);
        const struct figure_run run = figure_measure(
            LIST("sh", "-c", "\"$0\" verify mine.c; true", process_h2oviz()), folder, verdict);
        commands[i] = run.seconds;
        free(run.output);
        free(edited);
    }
    free(text);
    const double wait = figure_median(waits, SAVES);
    return figure_at_most(sample, wait, 1, "s",
                          test_format("%s, in %.1f times what `verify` takes", verdict,
                                      wait / figure_median(commands, SAVES)));
}

static bool bench_idle(struct pty pty)
{
    const long before = threads_context_switches(pty.program);
    await_quiet(pty, IDLE_MS);
    return figure_at_most("idle wake-ups", (double)(threads_context_switches(pty.program) - before),
                          0, "", test_format("in %d ms, with a failure on show", IDLE_MS));
}

int main(void)
{
    char *folder = scratch_create();
    scratch_write(folder, "mine.c", "");
    const struct pty pty = pty_start(folder, LIST(process_h2oviz(), "mine.c"));
    pty_await(pty, "ERROR");
    bool met = bench_saves(pty, folder, "tests/solutions/ok_barrier.c", "PASS");
    met &= bench_saves(pty, folder, "tests/solutions/ok_monitor.c", "PASS");
    met &= bench_saves(pty, folder, "tests/solutions/ok_downey.c", "PASS");
    met &= bench_saves(pty, folder, "assets/exercises/01-gates.c", "FAIL");
    met &= bench_saves(pty, folder, "assets/exercises/06-monitor.c", "FAIL");
    met &= bench_saves(pty, folder, "assets/exercises/11-textbook.c", "FAIL");
    met &= bench_idle(pty);
    pty_hang_up(pty);
    scratch_remove(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
