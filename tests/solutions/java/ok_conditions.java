// A lock with a condition for each element.
class H2O {
    private final Lock lock = new ReentrantLock();
    private final Condition hTurn = lock.newCondition();
    private final Condition oTurn = lock.newCondition();
    private int hydrogens;

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        lock.lock();
        try {
            while (hydrogens == 2) {
                hTurn.await();
            }
            releaseHydrogen.run();
            hydrogens++;
            oTurn.signalAll();
        } finally {
            lock.unlock();
        }
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        lock.lock();
        try {
            while (hydrogens < 2) {
                oTurn.await();
            }
            releaseOxygen.run();
            hydrogens = 0;
            hTurn.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
