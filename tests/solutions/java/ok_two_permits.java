// The oxygen takes two permits at once.
package edu.example.water;

import java.util.concurrent.*;

public class Water {
    private Semaphore h = new Semaphore(2, true);
    private Semaphore o = new Semaphore(0, true);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        h.acquire();
        releaseHydrogen.run();
        o.release();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        o.acquire(2);
        releaseOxygen.run();
        h.release(2);
    }

    public static void main(String[] arguments) {
        Executors.newWorkStealingPool().shutdown();
    }
}
