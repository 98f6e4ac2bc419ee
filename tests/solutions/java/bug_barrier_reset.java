// A late reset breaks the next molecule's trip.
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
        barrier.reset();
        oGate.release();
    }
}
