package h2oviz.library;

import java.util.concurrent.TimeUnit;

/**
 * Fairness does not change what can happen, since any thread may be delayed just before it asks.
 * What does is that waiters form one line, in which a large request holds up the small ones behind
 * it. So where requests differ in size, a waiter first takes `line`, and is then at its head.
 */
class SemaphoreModel {
    private static final int NONE = 0, MIXED = -1;

    private final Object permits;
    private final boolean fair;
    private Object line;
    private int request = NONE;

    SemaphoreModel(int initial) {
        this(initial, false);
    }

    SemaphoreModel(int initial, boolean fair) {
        permits = Natives.semaphore(initial);
        this.fair = fair;
        expect(Natives.commonRequest());
    }

    /** Some call may wait for this many. */
    final void expect(int count) {
        if (count != NONE && count != request && request != MIXED) {
            request = request == NONE ? count : MIXED;
            line = request == MIXED ? Natives.mutex(Natives.REENTRANT) : null;
        }
    }

    private boolean take(int count, int mode) {
        Support.require(count >= 0);
        if (count == 0) {
            throw Natives.refuse("asks a semaphore for no permits");
        }
        if (mode == Natives.TRY || count == request) {
            return Natives.semWait(permits, count, mode);
        }
        if (line == null) {
            throw Natives.refuse("waits on a semaphore through a subclass or a renamed field");
        }
        if (!fair && Natives.semWait(permits, count, Natives.TRY)) {
            return true;
        }
        if (!Natives.lock(line, mode)) {
            return false;
        }
        boolean taken = Natives.semWait(permits, count, mode);
        Natives.unlock(line);
        return taken;
    }

    void acquire() { take(1, Natives.BLOCK); }
    void acquire(int count) { take(count, Natives.BLOCK); }
    void acquireUninterruptibly() { take(1, Natives.BLOCK); }
    void acquireUninterruptibly(int count) { take(count, Natives.BLOCK); }
    boolean tryAcquire() { return take(1, Natives.TRY); }
    boolean tryAcquire(int count) { return take(count, Natives.TRY); }
    boolean tryAcquire(long time, TimeUnit unit) { return take(1, TimeUnitModel.timed(unit)); }
    int availablePermits() { return Natives.semValue(permits); }
    boolean isFair() { return fair; }
    void release() { give(1); }
    void release(int count) { give(count); }

    boolean tryAcquire(int count, long time, TimeUnit unit) {
        return take(count, TimeUnitModel.timed(unit));
    }

    private void give(int count) {
        Support.require(count >= 0);
        if (count > 0 && !Natives.semPost(permits, count)) {
            throw new Error("Maximum permit count exceeded");
        }
    }

    int drainPermits() {
        while (true) {
            int count = Natives.semValue(permits);
            if (count < 0) {
                throw Natives.refuse("drains a semaphore that is below zero");
            }
            if (count == 0 || Natives.semWait(permits, count, Natives.TRY)) {
                return count;
            }
        }
    }
}

class ReentrantLockModel {
    private final Object mutex;

    ReentrantLockModel() {
        this(false);
    }

    /** The order of waiters multiplies the states, so it is kept only where it can matter. */
    ReentrantLockModel(boolean fair) {
        mutex = Natives.mutex(fair ? Natives.FAIR
            : Natives.signalsOne() ? Natives.ORDERED : Natives.REENTRANT);
    }

    void lock() { Natives.lock(mutex, Natives.BLOCK); }
    void lockInterruptibly() { Natives.lock(mutex, Natives.BLOCK); }
    boolean tryLock() { return Natives.lock(mutex, Natives.TRY); }
    boolean isLocked() { return Natives.locked(mutex); }
    boolean isHeldByCurrentThread() { return Natives.holds(mutex) > 0; }
    int getHoldCount() { return Natives.holds(mutex); }
    Object newCondition() { return new Condition(mutex); }

    boolean tryLock(long time, TimeUnit unit) {
        return Natives.lock(mutex, TimeUnitModel.timed(unit));
    }

    void unlock() {
        Support.owned(mutex);
        Natives.unlock(mutex);
    }
}

final class Condition {
    private final Object waiters = Natives.condition();
    private final Object mutex;

    Condition(Object mutex) {
        this.mutex = mutex;
    }

    void await() { Support.await(waiters, mutex, false); }
    void awaitUninterruptibly() { Support.await(waiters, mutex, false); }
    boolean await(long time, TimeUnit unit) { return Support.await(waiters, mutex, true); }

    void signal() {
        Support.owned(mutex);
        Natives.signal(waiters);
    }

    void signalAll() {
        Support.owned(mutex);
        Natives.broadcast(waiters);
    }
}

/** A mutex and one condition, for the classes that are built on them. */
class Guarded {
    private final Object changed;
    private final Object lock = Natives.mutex(Natives.REENTRANT);

    Guarded() {
        this(true);
    }

    /** A condition that nobody sleeps on would only clutter the picture. */
    Guarded(boolean hasSleepers) {
        changed = hasSleepers ? Natives.condition() : null;
    }

    final void enter() { Natives.lock(lock, Natives.BLOCK); }
    final void leave() { Natives.unlock(lock); }
    final void wake() { Natives.broadcast(changed); }

    /** False if its time ran out. */
    final boolean sleep(int mode) {
        return mode != Natives.TRY && Support.await(changed, lock, mode == Natives.TIMED);
    }
}
