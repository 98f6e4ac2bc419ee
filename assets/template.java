/* Building H2O: a starting point, in the shape of LeetCode 1117.
 *
 * Each atom is a thread that calls hydrogen() or oxygen() once. The threads arrive in any order
 * and run at any speed. Hold them back so that every three releases in a row are two hydrogens and
 * one oxygen, and so that all three have ended before the next molecule's first begins.
 *
 *     h2oviz verify mine.java                       try every interleaving
 *     h2oviz verify mine.java --save failure.yaml   keep the shortest one that fails
 *     h2oviz failure.yaml --strategy mine.java      step through it
 *     h2oviz --strategy mine.java --arrivals OOHHHH watch any other run
 *
 * As it stands nothing waits, so it fails. Verify it now to see how. */
class H2O {
    // Declare here what the threads share: semaphores, locks, barriers, atomics, counters. The
    // screen shows them under your names. A plain field that two threads use needs a lock.

    H2O() {
        // Runs once, before any atom arrives.
    }

    public void hydrogen(Runnable releaseHydrogen) throws InterruptedException {
        // Wait here. What stops a third hydrogen from joining this molecule?
        releaseHydrogen.run();
        // Who may go on, now that this release has ended?
    }

    public void oxygen(Runnable releaseOxygen) throws InterruptedException {
        // Wait here. What stops the next oxygen while this molecule's hydrogens are still bonding?
        releaseOxygen.run();
        // Who lets the next molecule in?
    }
}
