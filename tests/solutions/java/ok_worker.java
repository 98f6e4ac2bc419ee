// The constructor starts a thread that puts molecules together.
class H2O {
    private enum Element { HYDROGEN, OXYGEN }

    private final Semaphore hGo = new Semaphore(0), oGo = new Semaphore(0);
    private final Semaphore bonded = new Semaphore(0);

    H2O() {
        Thread worker = new Thread(this::assemble);
        worker.setDaemon(true);
        worker.start();
    }

    public void hydrogen(Runnable releaseHydrogen) throws Exception {
        bond(Element.HYDROGEN, releaseHydrogen);
    }

    public void oxygen(Runnable releaseOxygen) throws Exception {
        bond(Element.OXYGEN, releaseOxygen);
    }

    private void bond(Element element, Runnable release) throws InterruptedException {
        switch (element) {
            case HYDROGEN -> hGo.acquire();
            default -> oGo.acquire();
        }
        release.run();
        bonded.release();
    }

    private void assemble() {
        while (true) {
            hGo.release(2);
            oGo.release();
            bonded.acquireUninterruptibly(3);
        }
    }
}
