// A waiting acquire(3) holds up the acquire() behind it, though permits are free.
class H2O {
    private final Semaphore seats = new Semaphore(2, true);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        seats.acquire();
        releaseHydrogen.run();
        seats.release(2);
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        seats.acquire(3);
        releaseOxygen.run();
    }
}
