/* Exercise 3: one at a time
 *
 * Gates and a barrier once more. A release takes time, and other threads run
 * meanwhile.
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
        hGate.release();
        releaseHydrogen.run();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oGate.acquire();
        barrier.await();
        releaseOxygen.run();
        oGate.release();
    }
}
