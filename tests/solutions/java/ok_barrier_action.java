// The barrier's action issues the next molecule's permits.
class H2O {
    private final Semaphore hGate = new Semaphore(2);
    private final Semaphore oGate = new Semaphore(1);
    private final CyclicBarrier met = new CyclicBarrier(3);
    private int molecules;
    private final CyclicBarrier done = new CyclicBarrier(3, () -> {
        hGate.release(2);
        oGate.release();
        System.out.println("molecule " + ++molecules);
    });

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hGate.acquire();
        met.await();
        releaseHydrogen.run();
        done.await();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oGate.acquire();
        met.await();
        releaseOxygen.run();
        done.await();
    }
}
