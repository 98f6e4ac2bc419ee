/* Exercise 1: gates
 *
 * An atom takes a permit at its gate, and waits at the barrier for two others.
 * A Semaphore's number is how many permits a gate starts with. Change one
 * line.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;

class H2O {
    private final Semaphore hGate = new Semaphore(3);
    private final Semaphore oGate = new Semaphore(1);
    private final CyclicBarrier barrier = new CyclicBarrier(3);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hGate.acquire();
        barrier.await();
        releaseHydrogen.run();
        hGate.release();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oGate.acquire();
        barrier.await();
        releaseOxygen.run();
        oGate.release();
    }
}
