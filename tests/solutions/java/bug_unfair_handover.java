// The oxygen takes the lock again before those that it signalled.
class H2O {
    private final Semaphore seats = new Semaphore(2);
    private final Semaphore leader = new Semaphore(1);
    private final Semaphore seated = new Semaphore(0);
    private final Lock lock = new ReentrantLock();
    private final Condition called = lock.newCondition();

    public void hydrogen(Runnable releaseHydrogen) throws InterruptedException {
        seats.acquire();
        lock.lock();
        seated.release();
        called.await();
        releaseHydrogen.run();
        lock.unlock();
    }

    public void oxygen(Runnable releaseOxygen) throws InterruptedException {
        leader.acquire();
        seated.acquire(2);
        lock.lock();
        called.signalAll();
        lock.unlock();
        lock.lock();
        seats.release(2);
        releaseOxygen.run();
        lock.unlock();
        leader.release();
    }
}
