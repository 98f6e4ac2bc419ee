// Bounded queues as gates.
class H2O {
    private final BlockingQueue<Integer> hSeats = new ArrayBlockingQueue<>(2);
    private final BlockingQueue<Integer> oSeats = new LinkedBlockingQueue<>(1);
    private final CyclicBarrier barrier = new CyclicBarrier(3);

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hSeats.put(1);
        barrier.await();
        releaseHydrogen.run();
        hSeats.take();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oSeats.put(1);
        barrier.await();
        releaseOxygen.run();
        oSeats.take();
    }
}
