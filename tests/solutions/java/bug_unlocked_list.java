// A LinkedList is added to outside the lock.
class H2O {
    private final Queue<Runnable> hydrogens = new LinkedList<>();
    private final Queue<Runnable> oxygens = new LinkedList<>();

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        hydrogens.add(releaseHydrogen);
        form();
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        oxygens.add(releaseOxygen);
        form();
    }

    private synchronized void form() {
        if (hydrogens.size() >= 2 && !oxygens.isEmpty()) {
            hydrogens.remove().run();
            hydrogens.remove().run();
            oxygens.remove().run();
        }
    }
}
