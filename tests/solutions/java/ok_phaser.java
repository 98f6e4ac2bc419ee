// A phaser in place of a barrier.
class H2O {
    private final Semaphore hGate = new Semaphore(2);
    private final Semaphore oGate = new Semaphore(1);
    private final Phaser phaser = new Phaser(3);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hGate.acquire();
        phaser.arriveAndAwaitAdvance();
        releaseHydrogen.run();
        hGate.release();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oGate.acquire();
        phaser.arriveAndAwaitAdvance();
        releaseOxygen.run();
        oGate.release();
    }
}
