// A latch stays open after the first molecule.
class H2O {
    private final Semaphore hGate = new Semaphore(2);
    private final Semaphore oGate = new Semaphore(1);
    private final CountDownLatch met = new CountDownLatch(3);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hGate.acquire();
        met.countDown();
        met.await();
        releaseHydrogen.run();
        hGate.release();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oGate.acquire();
        met.countDown();
        met.await();
        releaseOxygen.run();
        oGate.release();
    }
}
