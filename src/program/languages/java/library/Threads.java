package h2oviz.library;

/** No thread is ever interrupted, since interrupt() is refused. */
class ThreadModel implements Runnable {
    private Runnable target;
    private boolean started;
    private Object thread;

    ThreadModel() { }

    ThreadModel(String name) { }

    ThreadModel(Runnable target) {
        this.target = target;
    }

    ThreadModel(Runnable target, String name) {
        this.target = target;
    }

    static Object currentThread() { return new CurrentThread(); }
    static boolean interrupted() { return false; }
    static void yield() { Natives.pause(); }
    static void onSpinWait() { Natives.pause(); }

    static void sleep(long millis) {
        Support.require(!Support.isKnown(millis) || millis >= 0);
        Natives.pause();
    }

    static boolean holdsLock(Object object) {
        Object monitor = ((ObjectModel) object).monitor;
        return monitor != null && Natives.holds(monitor) > 0;
    }

    @Override
    public void run() {
        if (target != null) {
            target.run();
        }
    }

    void start() {
        Natives.update(this);
        if (started) {
            throw new IllegalThreadStateException();
        }
        started = true;
        Object created = Natives.thread(this);
        Natives.update(this);
        thread = created;
    }

    void join() {
        Natives.update(this);
        if (started && (thread == null || !Natives.join(thread))) {
            throw Natives.refuse("joins itself, or a thread that is still being started");
        }
    }

    void setDaemon(boolean daemon) {
        Natives.update(this);
        if (started) {
            throw Natives.refuse("calls setDaemon() on a thread that has been started");
        }
    }

    void setName(String name) { }
    String getName() { return Natives.opaqueText(); }
    long getId() { return Natives.opaqueLong(); }
    boolean isInterrupted() { return false; }
}

/** All that may be asked of Thread.currentThread(). */
final class CurrentThread {
    /** It is the idiom for an InterruptedException, so it is refused only if it is reached. */
    void interrupt() {
        throw Natives.refuse("uses Thread.interrupt()");
    }

    void setName(String name) { }
    String getName() { return Natives.opaqueText(); }
    long getId() { return Natives.opaqueLong(); }
    boolean isInterrupted() { return false; }

    @Override
    public boolean equals(Object other) {
        return Support.identical(this, other);
    }
}

/** A timed park may return at any moment, so it is only a pause. */
final class LockSupportModel {
    static void parkNanos(long nanos) { Natives.pause(); }
}
