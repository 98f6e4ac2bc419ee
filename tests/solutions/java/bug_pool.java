// A pool of three runs its tasks in any order.
class H2O {
    private final ExecutorService pool = Executors.newFixedThreadPool(3);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        pool.execute(releaseHydrogen);
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        pool.execute(releaseOxygen);
    }
}
