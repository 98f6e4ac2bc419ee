// Each ++ makes `count` another object, and so another lock.
class H2O {
    private Integer count = 0;

    public void hydrogen(Runnable releaseHydrogen) {
        synchronized (count) {
            count++;
        }
    }

    public void oxygen(Runnable releaseOxygen) { }
}
