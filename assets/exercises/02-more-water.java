/* Exercise 2: more water
 *
 * Gates and a barrier again. This should go on making water for as long as
 * atoms arrive.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;

class H2O {
    private final Semaphore hGate = new Semaphore(2);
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
    }
}
