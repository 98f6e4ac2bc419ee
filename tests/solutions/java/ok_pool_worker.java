// A pool's one thread makes every molecule, and each atom waits for its own task.
class H2O {
    private final BlockingQueue<Runnable> hydrogens = new LinkedBlockingQueue<>();
    private final ExecutorService pool = Executors.newSingleThreadExecutor(body -> {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        return thread;
    });

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        FutureTask<Void> task = new FutureTask<>(releaseHydrogen, null);
        hydrogens.put(task);
        task.get();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        pool.submit(() -> {
            Runnable first = hydrogens.take(), second = hydrogens.take();
            first.run();
            second.run();
            releaseOxygen.run();
            return null;
        }).get();
    }
}
