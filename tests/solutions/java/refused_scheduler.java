// A scheduled pool is not modelled.
class H2O {
    private final Executor pool = Executors.newScheduledThreadPool(1);

    public void hydrogen(Runnable releaseHydrogen) {
        pool.execute(releaseHydrogen);
    }

    public void oxygen(Runnable releaseOxygen) {
        pool.execute(releaseOxygen);
    }
}
