// Nothing guards the counter.
class H2O {
    private final Semaphore hGate = new Semaphore(2);
    private final Semaphore oGate = new Semaphore(1);
    private int bonded;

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
        if (++bonded == 3) {
            bonded = 0;
            hGate.release(2);
            oGate.release();
        }
    }
}
