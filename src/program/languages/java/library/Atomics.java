package h2oviz.library;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

class AtomicIntegerModel {
    private volatile int value;

    AtomicIntegerModel() { }

    AtomicIntegerModel(int initial) {
        value = initial;
    }

    int get() {
        return value;
    }

    void set(int next) {
        value = next;
    }

    int getAndSet(int next) {
        int old = Natives.claimInt(this);
        Natives.store(this, next);
        return old;
    }

    boolean compareAndSet(int expected, int next) {
        int old = Natives.claimInt(this);
        boolean found = old == expected;
        Natives.store(this, found ? next : old);
        return found;
    }

    private int change(IntUnaryOperator function, boolean returnsOld) {
        while (true) {
            int old = get(), next = function.applyAsInt(old);
            if (compareAndSet(old, next)) {
                return returnsOld ? old : next;
            }
        }
    }

    int getAndUpdate(IntUnaryOperator function) { return change(function, true); }
    int updateAndGet(IntUnaryOperator function) { return change(function, false); }

    int getAndAccumulate(int x, IntBinaryOperator function) {
        return change(old -> function.applyAsInt(old, x), true);
    }

    int accumulateAndGet(int x, IntBinaryOperator function) {
        return change(old -> function.applyAsInt(old, x), false);
    }

    int addAndGet(int delta) {
        int sum = Natives.claimInt(this) + delta;
        Natives.store(this, sum);
        return sum;
    }

    int getAndAdd(int delta) { return addAndGet(delta) - delta; }
    int getAndIncrement() { return getAndAdd(1); }
    int getAndDecrement() { return getAndAdd(-1); }
    int incrementAndGet() { return addAndGet(1); }
    int decrementAndGet() { return addAndGet(-1); }
    int intValue() { return get(); }
    long longValue() { return get(); }
}

class AtomicLongModel {
    private volatile long value;

    AtomicLongModel() { }

    AtomicLongModel(long initial) {
        value = initial;
    }

    long get() {
        return value;
    }

    void set(long next) {
        value = next;
    }

    long getAndSet(long next) {
        long old = Natives.claimLong(this);
        Natives.store(this, next);
        return old;
    }

    boolean compareAndSet(long expected, long next) {
        long old = Natives.claimLong(this);
        boolean found = old == expected;
        Natives.store(this, found ? next : old);
        return found;
    }

    private long change(LongUnaryOperator function, boolean returnsOld) {
        while (true) {
            long old = get(), next = function.applyAsLong(old);
            if (compareAndSet(old, next)) {
                return returnsOld ? old : next;
            }
        }
    }

    long getAndUpdate(LongUnaryOperator function) { return change(function, true); }
    long updateAndGet(LongUnaryOperator function) { return change(function, false); }

    long getAndAccumulate(long x, LongBinaryOperator function) {
        return change(old -> function.applyAsLong(old, x), true);
    }

    long accumulateAndGet(long x, LongBinaryOperator function) {
        return change(old -> function.applyAsLong(old, x), false);
    }

    long addAndGet(long delta) {
        long sum = Natives.claimLong(this) + delta;
        Natives.store(this, sum);
        return sum;
    }

    long getAndAdd(long delta) { return addAndGet(delta) - delta; }
    long getAndIncrement() { return getAndAdd(1); }
    long getAndDecrement() { return getAndAdd(-1); }
    long incrementAndGet() { return addAndGet(1); }
    long decrementAndGet() { return addAndGet(-1); }
    int intValue() { return (int) get(); }
    long longValue() { return get(); }
}

class AtomicBooleanModel {
    private volatile boolean value;

    AtomicBooleanModel() { }

    AtomicBooleanModel(boolean initial) {
        value = initial;
    }

    boolean get() {
        return value;
    }

    void set(boolean next) {
        value = next;
    }

    boolean getAndSet(boolean next) {
        boolean old = Natives.claimBoolean(this);
        Natives.store(this, next);
        return old;
    }

    boolean compareAndSet(boolean expected, boolean next) {
        boolean old = Natives.claimBoolean(this);
        boolean found = old == expected;
        Natives.store(this, found ? next : old);
        return found;
    }
}

class AtomicReferenceModel {
    private volatile Object value;

    AtomicReferenceModel() { }

    AtomicReferenceModel(Object initial) {
        value = initial;
    }

    Object get() {
        return value;
    }

    void set(Object next) {
        value = next;
    }

    Object getAndSet(Object next) {
        Object old = Natives.claimObject(this);
        Natives.store(this, next);
        return old;
    }

    boolean compareAndSet(Object expected, Object next) {
        Object old = Natives.claimObject(this);
        boolean found = Support.identical(old, expected);
        Natives.store(this, found ? next : old);
        return found;
    }

    private Object change(UnaryOperator<Object> function, boolean returnsOld) {
        while (true) {
            Object old = get(), next = function.apply(old);
            if (compareAndSet(old, next)) {
                return returnsOld ? old : next;
            }
        }
    }

    Object getAndUpdate(UnaryOperator<Object> function) { return change(function, true); }
    Object updateAndGet(UnaryOperator<Object> function) { return change(function, false); }
}
