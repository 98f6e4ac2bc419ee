// A woken thread does not look again.
class H2O {
    private int hydrogens;

    public synchronized void hydrogen(Runnable releaseHydrogen) throws Exception {
        if (hydrogens == 2) {
            wait();
        }
        releaseHydrogen.run();
        hydrogens++;
        notifyAll();
    }

    public synchronized void oxygen(Runnable releaseOxygen) throws Exception {
        if (hydrogens < 2) {
            wait();
        }
        releaseOxygen.run();
        hydrogens = 0;
        notifyAll();
    }
}
