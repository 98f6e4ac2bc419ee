// The third to bond issues new permits.
class H2O {
    private final Semaphore hGate = new Semaphore(2);
    private final Semaphore oGate = new Semaphore(1);
    private final AtomicInteger bonded = new AtomicInteger();

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hGate.acquire();
        releaseHydrogen.run();
        count();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oGate.acquire();
        releaseOxygen.run();
        count();
    }

    private void count() {
        if (bonded.incrementAndGet() == 3) {
            bonded.set(0);
            hGate.release(2);
            oGate.release();
        }
    }
}
