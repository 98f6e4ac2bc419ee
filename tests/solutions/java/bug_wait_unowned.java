// It locks one object and waits on another.
class H2O {
    private final Object lock = new Object();
    private int hydrogens;

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        synchronized (lock) {
            while (hydrogens == 2) {
                wait();
            }
            releaseHydrogen.run();
            hydrogens++;
            notifyAll();
        }
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        synchronized (lock) {
            while (hydrogens < 2) {
                wait();
            }
            releaseOxygen.run();
            hydrogens = 0;
            notifyAll();
        }
    }
}
