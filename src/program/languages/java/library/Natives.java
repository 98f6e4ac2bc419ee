package h2oviz.library;

/**
 * The common form's natives, and the few that writer.c spells out.
 *
 * <p>This folder models the JDK's classes: XModel stands for X, and whatever it lacks is refused.
 * It is compiled with the user's file and never runs on a JVM. Its reads and writes are no steps,
 * unless a field is volatile, so each method holds a lock or first announces one access.
 */
final class Natives {
    /** How a lock or a permit is waited for. */
    static final int BLOCK = 0, TRY = 1, TIMED = 2;

    /** What a mutex promises. ORDERED: a signal wakes the longest waiter. */
    static final int REENTRANT = 1, ORDERED = 2, FAIR = 3;

    private Natives() { }

    static native void read(Object whole);
    static native void write(Object whole);
    static native void update(Object whole);

    /** An atomic update of the field `value`: the claim is the step, and a store follows. */
    static native int claimInt(Object atomic);
    static native long claimLong(Object atomic);
    static native boolean claimBoolean(Object atomic);
    static native Object claimObject(Object atomic);
    static native void store(Object atomic, int value);
    static native void store(Object atomic, long value);
    static native void store(Object atomic, boolean value);
    static native void store(Object atomic, Object value);

    static native Object semaphore(int permits);
    static native boolean semWait(Object semaphore, int permits, int mode);
    static native boolean semPost(Object semaphore, int permits);
    static native int semValue(Object semaphore);

    static native Object mutex(int type);
    static native boolean lock(Object mutex, int mode);
    static native boolean unlock(Object mutex);
    static native int holds(Object mutex);
    static native boolean locked(Object mutex);

    static native Object condition();
    static native boolean condWait(Object condition, Object mutex, boolean timed);
    static native void signal(Object condition);
    static native void broadcast(Object condition);

    static native Object barrier(int parties);
    static native int barrierWait(Object barrier, boolean hasAction, boolean wantsIndex);

    static native Object thread(Runnable body);
    static native boolean join(Object thread);
    static native void pause();
    static native void releaseHydrogen();
    static native void releaseOxygen();

    static native Object vector();
    static native int length(Object vectorOrText);
    static native Object at(Object vector, int index);
    static native void put(Object vector, int index, Object item);
    static native void insert(Object vector, int index, Object item);
    static native Object remove(Object vector, int index);
    static native Object newCell(Object value);
    static native Object cellValue(Object cell);

    static native String kind(Object value);
    static native String kind(long value);
    static native String kind(double value);
    static native boolean same(Object a, Object b);
    static native boolean instanceOf(Object value, Object type);
    static native boolean resultUsed();
    static native Error refuse(String deed);

    /** A value that may be passed on and printed, but that nothing may depend on. */
    static native int opaqueInt();
    static native long opaqueLong();
    static native double opaqueDouble();
    static native String opaqueText();

    /** What usage.c found in the user's code. */
    static native boolean watchesBarriers();
    static native boolean comparesObjects();
    static native boolean signalsOne();
    static native int commonRequest();
}
