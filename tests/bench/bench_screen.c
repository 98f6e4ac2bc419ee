/* What the screen costs, on a pseudo-terminal of its own. assets/docs/benchmarks.md has the method.
 * Exits 1 if a figure misses its target. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "support/figure.h"
#include "support/process.h"
#include "support/pty.h"
#include "support/scratch.h"
#include "support/test.h"
#include "support/threads.h"

enum {
    STARTS = 21,
    PAUSED_SECONDS = 3,
    PLAYING_WINDOWS = 5,
    WINDOW_SECONDS = 2,
    FRAME_GAP_MS = 5,
    SETTLED_MS = 1000,
    SETTLING_SECONDS = 20,
};

/* curses paints from the top down, and these words end the last row. */
#define H2OVIZ_LAST_WORD "quit"
#define HTOP_LAST_WORD "Quit"

struct traffic {
    double bytes, frames;
};

/* Read for `seconds`, or until nothing has come for `quiet_ms`. */
static struct traffic watch(struct pty pty, int seconds, int quiet_ms)
{
    struct pollfd master = { .fd = pty.master, .events = POLLIN };
    struct traffic traffic = { 0 };
    char block[1 << 16];
    const double end = process_clock() + seconds;

    while (process_clock() < end && poll(&master, 1, quiet_ms) == 1) {
        do {
            ssize_t length = read(pty.master, block, sizeof block);

            REQUIRE(length > 0);
            traffic.bytes += (double)length;
        } while (process_clock() < end && poll(&master, 1, FRAME_GAP_MS) == 1);
        traffic.frames++;
    }
    return traffic;
}

static struct traffic settle(struct pty pty)
{
    return watch(pty, SETTLING_SECONDS, SETTLED_MS);
}

static double first_frame_ms(const char *folder, const char *const *command, const char *last_word)
{
    const double began = process_clock();
    struct pty pty = pty_start(folder, command);

    pty_await(pty, last_word);
    double elapsed = process_clock() - began;
    pty_hang_up(pty);
    return elapsed * 1000;
}

static bool bench_first_frame(const char *folder)
{
    double ours[STARTS], htops[STARTS];

    for (int i = 0; i < STARTS; i++) {
        ours[i] =
            first_frame_ms(folder, LIST(process_h2oviz(), "third-hydrogen"), H2OVIZ_LAST_WORD);
        htops[i] = first_frame_ms(folder, LIST("htop"), HTOP_LAST_WORD);
    }
    double our = figure_median(ours, STARTS), htop = figure_median(htops, STARTS);
    return figure_at_most("first frame", our / htop, 1, "x",
                          test_format("%.1f ms against htop's %.1f ms", our, htop));
}

static bool bench_paused(const char *folder)
{
    struct pty pty = pty_start(folder, LIST(process_h2oviz(), "--paused", "--arrivals", "HHHO"));

    pty_await(pty, H2OVIZ_LAST_WORD);
    for (int hydrogens = 0; hydrogens < 3; hydrogens++) {
        pty_press(pty, 'n');
        settle(pty);
    }
    long before = threads_context_switches(pty.program);
    watch(pty, PAUSED_SECONDS, PAUSED_SECONDS * 1000);
    long wakeups = threads_context_switches(pty.program) - before;
    pty_hang_up(pty);
    return figure_at_most("paused wake-ups", (double)wakeups, 0, "",
                          test_format("in %d s, with three atoms asleep", PAUSED_SECONDS));
}

static double processor_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used;

    REQUIRE(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* A resize makes curses paint every cell. */
static double full_redraw_bytes(struct pty pty)
{
    struct winsize size;

    REQUIRE(ioctl(pty.master, TIOCGWINSZ, &size) == 0);
    struct winsize wider = { .ws_row = size.ws_row, .ws_col = (unsigned short)(size.ws_col + 1) };
    REQUIRE(ioctl(pty.master, TIOCSWINSZ, &wider) == 0);
    settle(pty);
    REQUIRE(ioctl(pty.master, TIOCSWINSZ, &size) == 0);
    return settle(pty).bytes;
}

static bool bench_playing(const char *folder, bool side_by_side)
{
    struct pty pty =
        pty_start(folder, LIST(process_h2oviz(), "--arrivals", "HHO", "--repeat", "forever",
                               "--shuffle", side_by_side ? "--compare=monitor" : NULL));
    double shares[PLAYING_WINDOWS];
    struct traffic total = { 0 };

    pty_await(pty, H2OVIZ_LAST_WORD);
    for (int i = 0; i < PLAYING_WINDOWS; i++) {
        const double began = process_clock(), used = processor_seconds(pty.program);
        struct traffic traffic = watch(pty, WINDOW_SECONDS, WINDOW_SECONDS * 1000);

        if (traffic.frames == 0)
            test_fail("nothing was drawn for %d s, so the run is not playing", WINDOW_SECONDS);
        shares[i] = 100 * (processor_seconds(pty.program) - used) / (process_clock() - began);
        total.bytes += traffic.bytes;
        total.frames += traffic.frames;
    }
    pty_press(pty, ' ');
    settle(pty);
    double frame = total.bytes / total.frames, full = full_redraw_bytes(pty);
    pty_hang_up(pty);

    bool light = figure_at_most(side_by_side ? "playing side by side" : "playing",
                                figure_median(shares, PLAYING_WINDOWS), side_by_side ? 6 : 3, "%",
                                test_format("of a core, at %.0f frames a second",
                                            total.frames / (PLAYING_WINDOWS * WINDOW_SECONDS)));
    bool sparing =
        figure_at_most(side_by_side ? "bytes, side by side" : "bytes per frame", frame / full, 0.25,
                       "x", test_format("%.0f against a full redraw's %.0f", frame, full));
    return light && sparing;
}

/* Frames a second while molecules form from a queue of this many hydrogens. */
static double frame_rate(const char *folder, int hydrogens, bool free_running)
{
    char *yaml = test_format("delays: {arrival: 0, step: 40ms, bond: 100ms}\n"
                             "arrivals: [%*s, {atoms: O, after: 1s}, %*s]\n",
                             hydrogens, "H", hydrogens / 2 - 1, "O");
    memset(strchr(yaml, '[') + 1, 'H', (size_t)hydrogens);
    memset(strchr(yaml, ']') - (hydrogens / 2 - 1), 'O', (size_t)hydrogens / 2 - 1);
    scratch_write(folder, "crowd.yaml", yaml);
    free(yaml);

    struct pty pty =
        pty_start(folder, LIST(process_h2oviz(), "crowd.yaml", free_running ? "--free" : NULL));
    pty_await(pty, "made");
    const double began = process_clock();
    struct traffic traffic = watch(pty, 2 * WINDOW_SECONDS, WINDOW_SECONDS * 1000);
    const double elapsed = process_clock() - began;
    pty_hang_up(pty);
    return traffic.frames / elapsed;
}

static bool bench_crowd(const char *folder, bool free_running)
{
    const double few = frame_rate(folder, 40, free_running);
    const double many = frame_rate(folder, 4000, free_running);

    return figure_at_least(
        free_running ? "crowd, free" : "crowd, stepped", many / few, 0.8, "x",
        test_format("%.0f frames a second with 4,000 waiting, %.0f with 40", many, few));
}

int main(void)
{
    char *folder = scratch_create();
    bool met = bench_first_frame(folder);

    met &= bench_paused(folder);
    met &= bench_playing(folder, false);
    met &= bench_playing(folder, true);
    met &= bench_crowd(folder, false);
    met &= bench_crowd(folder, true);
    scratch_remove(folder);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
