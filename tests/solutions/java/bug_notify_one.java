// notify() may wake a thread that cannot go on.
class H2O {
    private int hydrogens;

    public synchronized void hydrogen(Runnable releaseHydrogen) throws Exception {
        while (hydrogens == 2) {
            wait();
        }
        releaseHydrogen.run();
        hydrogens++;
        notify();
    }

    public synchronized void oxygen(Runnable releaseOxygen) throws Exception {
        while (hydrogens < 2) {
            wait();
        }
        releaseOxygen.run();
        hydrogens = 0;
        notify();
    }
}
