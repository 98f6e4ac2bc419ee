// Whoever completes a molecule runs its three callbacks.
class H2O {
    private final Queue<Runnable> hydrogens = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> oxygens = new ConcurrentLinkedQueue<>();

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
