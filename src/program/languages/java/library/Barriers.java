package h2oviz.library;

import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Usually this is the machine's barrier. Nobody may arrive while the action runs, so then arrivals
 * are also counted under a lock. The machine's cannot be broken, so in a file that could break one
 * the threads wait on the lock's condition instead.
 */
class CyclicBarrierModel {
    private final Object barrier;
    private final Guarded guard;
    private final int parties;
    private final Runnable action;
    private int waiting;
    private Trip trip;

    CyclicBarrierModel(int parties) {
        this(parties, null);
    }

    CyclicBarrierModel(int parties, Runnable action) {
        Support.require(parties > 0);
        this.parties = parties;
        this.action = action;
        barrier = Natives.watchesBarriers() ? null : Natives.barrier(parties);
        guard = barrier == null || action != null ? new Guarded(barrier == null) : null;
        trip = guard == null ? null : new Trip();
    }

    int getParties() {
        return parties;
    }

    int await() throws Exception {
        if (guard == null) {
            return parties - 1 - Natives.barrierWait(barrier, false, Natives.resultUsed());
        }
        return arrive(Natives.BLOCK, Natives.resultUsed());
    }

    int await(long time, TimeUnit unit) throws Exception {
        requireWatched();
        return arrive(TimeUnitModel.timed(unit), Natives.resultUsed());
    }

    private int arrive(int mode, boolean wantsIndex) throws Exception {
        guard.enter();
        if (trip.broken) {
            guard.leave();
            throw new BrokenBarrierException();
        }
        waiting++;
        if (waiting == parties) {
            complete();
            return 0;
        }
        int index = wantsIndex ? parties - waiting : 0;
        if (waitOut(mode)) {
            throw new BrokenBarrierException();
        }
        return index;
    }

    /** Returns whether the trip was broken. */
    private boolean waitOut(int mode) throws TimeoutException {
        Trip mine = trip;
        if (barrier != null) {
            guard.leave();
            Natives.barrierWait(barrier, false, false);
            return mine.broken;
        }
        while (mine == trip && !mine.broken) {
            if (!guard.sleep(mode) && mine == trip && !mine.broken) {
                finish(true);
                guard.leave();
                throw new TimeoutException();
            }
        }
        guard.leave();
        return mine.broken;
    }

    private void complete() {
        boolean failed = true;
        try {
            if (action != null) {
                action.run();
            }
            failed = false;
        } finally {
            finish(failed);
            guard.leave();
        }
    }

    private void finish(boolean broken) {
        waiting = 0;
        if (broken) {
            trip.broken = true;
        } else {
            trip = new Trip();
        }
        if (barrier == null) {
            guard.wake();
        } else {
            Natives.barrierWait(barrier, false, false);
        }
    }

    private void requireWatched() {
        if (barrier != null) {
            throw Natives.refuse("resets or watches a barrier through a subclass");
        }
    }

    void reset() {
        requireWatched();
        guard.enter();
        finish(true);
        trip = new Trip();
        guard.leave();
    }

    int getNumberWaiting() {
        requireWatched();
        guard.enter();
        int count = waiting;
        guard.leave();
        return count;
    }

    boolean isBroken() {
        if (guard == null) {
            return false;
        }
        guard.enter();
        boolean broken = trip.broken;
        guard.leave();
        return broken;
    }

    private static final class Trip {
        private boolean broken;
    }
}

class CountDownLatchModel {
    /** Stands for a latch of one that is only waited for: it has far fewer states. */
    private final Object turnstile;
    private final Guarded guard;
    private int count;

    CountDownLatchModel(int count) {
        Support.require(count >= 0);
        boolean simple = count == 1 && !Natives.watchesBarriers();
        turnstile = simple ? Natives.semaphore(0) : null;
        guard = simple ? null : new Guarded();
        this.count = count;
    }

    void await() { pass(Natives.BLOCK); }
    boolean await(long time, TimeUnit unit) { return pass(TimeUnitModel.timed(unit)); }

    private boolean pass(int mode) {
        if (turnstile != null) {
            return Natives.semWait(turnstile, 1, mode) && Natives.semPost(turnstile, 1);
        }
        guard.enter();
        boolean inTime = true;
        while (count > 0 && inTime) {
            inTime = guard.sleep(mode);
        }
        boolean open = count == 0;
        guard.leave();
        return open;
    }

    void countDown() {
        if (turnstile != null) {
            Natives.semPost(turnstile, 1);
            return;
        }
        guard.enter();
        if (count > 0) {
            count--;
            if (count == 0) {
                guard.wake();
            }
        }
        guard.leave();
    }

    long getCount() {
        if (turnstile != null) {
            throw Natives.refuse("asks for a latch's count through a subclass");
        }
        guard.enter();
        int left = count;
        guard.leave();
        return left;
    }
}

/**
 * The last arrival and the advance are two steps, as in the JDK: a party too many that arrives
 * between them gets an IllegalStateException. A terminated phaser's phase is negative.
 */
class PhaserModel {
    private final Guarded guard = new Guarded();
    private int parties, unarrived, phase;
    private boolean advancing;

    PhaserModel() { }

    PhaserModel(int parties) {
        Support.require(parties >= 0 && parties <= Character.MAX_VALUE);
        this.parties = parties;
        unarrived = parties;
    }

    protected boolean onAdvance(int ending, int registered) {
        return registered == 0;
    }

    int register() { return bulkRegister(1); }
    int arrive() { return arrive(0); }
    int arriveAndDeregister() { return arrive(1); }
    boolean isTerminated() { return look(0) < 0; }
    int getPhase() { return look(0); }
    int getRegisteredParties() { return look(1); }
    int getUnarrivedParties() { return look(2); }
    int getArrivedParties() { return look(3); }
    int awaitAdvanceInterruptibly(int arrived) { return awaitAdvance(arrived); }

    private int look(int which) {
        guard.enter();
        int seen = which == 0 ? phase : which == 1 ? parties
            : which == 2 ? unarrived : parties - unarrived;
        guard.leave();
        return seen;
    }

    int bulkRegister(int count) {
        Support.require(count >= 0);
        guard.enter();
        while (advancing && phase >= 0 && count > 0) {
            guard.sleep(Natives.BLOCK);
        }
        int current = phase;
        if (current >= 0) {
            parties += count;
            unarrived += count;
        }
        guard.leave();
        return current;
    }

    private int arrive(int leaving) {
        guard.enter();
        int current = phase;
        if (current >= 0 && unarrived == 0) {
            guard.leave();
            throw new IllegalStateException("Attempted arrival of unregistered party");
        }
        if (current >= 0) {
            parties -= leaving;
            unarrived--;
            advancing = unarrived == 0;
        }
        boolean last = current >= 0 && advancing;
        guard.leave();
        if (last) {
            advance(onAdvance(current, parties));
        }
        return current;
    }

    private void advance(boolean terminates) {
        guard.enter();
        if (phase >= 0) {
            phase = phase + 1 | (terminates ? Integer.MIN_VALUE : 0);
            unarrived = terminates ? 0 : parties;
        }
        advancing = false;
        guard.wake();
        guard.leave();
    }

    int arriveAndAwaitAdvance() {
        return awaitAdvance(arrive(0));
    }

    int awaitAdvance(int arrived) {
        if (arrived < 0) {
            return arrived;
        }
        guard.enter();
        while (phase == arrived) {
            guard.sleep(Natives.BLOCK);
        }
        int current = phase;
        guard.leave();
        return current;
    }

    void forceTermination() {
        guard.enter();
        phase |= Integer.MIN_VALUE;
        guard.wake();
        guard.leave();
    }
}
