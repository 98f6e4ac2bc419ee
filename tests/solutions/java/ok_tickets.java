// Correct only because signal() wakes the longest waiter, who has the earliest ticket.
class H2O {
    private final Lock lock = new ReentrantLock();
    private final Condition hydrogens = lock.newCondition();
    private final Condition oxygens = lock.newCondition();
    private int nextH, nextO, doneH, doneO;

    public void hydrogen(Runnable releaseHydrogen) throws InterruptedException {
        lock.lock();
        for (int ticket = nextH++; ticket / 2 > doneO;) {
            hydrogens.await();
        }
        releaseHydrogen.run();
        if (++doneH % 2 == 0) {
            oxygens.signal();
        }
        lock.unlock();
    }

    public void oxygen(Runnable releaseOxygen) throws InterruptedException {
        lock.lock();
        for (int ticket = nextO++; doneH < 2 * (ticket + 1);) {
            oxygens.await();
        }
        releaseOxygen.run();
        doneO++;
        hydrogens.signal();
        hydrogens.signal();
        lock.unlock();
    }
}
