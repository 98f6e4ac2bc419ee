/* Building H2O: a starting point, in the shape of LeetCode 1117.
 *
 * Each atom is a thread that calls hydrogen() or oxygen() once. The threads arrive in any order
 * and run at any speed. Hold them back so that every three releases in a row are two hydrogens and
 * one oxygen, and so that all three have ended before the next molecule's first begins.
 *
 *     h2oviz verify mine.cpp                          try every interleaving
 *     h2oviz verify mine.cpp --save failure.yaml      keep the shortest one that fails
 *     h2oviz failure.yaml --strategy mine.cpp         step through it
 *     h2oviz --strategy mine.cpp --arrivals OOHHHH    watch any other run
 *
 * As it stands nothing waits, so it fails. Verify it now to see how. */
#include <barrier>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <semaphore>

class H2O {
    /* What the threads share: semaphores, mutexes, condition variables, barriers, atomics,
     * counters. The screen shows them under your names. A plain variable that two threads use needs
     * a lock; `volatile` is not one. */

  public:
    /* Runs once, before any atom arrives. */
    H2O() {}

    /* A release takes time, and other threads run meanwhile. */
    void hydrogen(std::function<void()> releaseHydrogen)
    {
        /* Wait here. What stops a third hydrogen from joining this molecule? */
        releaseHydrogen();
        /* Who may go on, now that this release has ended? */
    }

    void oxygen(std::function<void()> releaseOxygen)
    {
        /* Wait here. What stops the next oxygen while this molecule's hydrogens are bonding? */
        releaseOxygen();
        /* Who lets the next molecule in? */
    }
};
