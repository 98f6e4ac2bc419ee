package h2oviz.library;

import java.util.concurrent.TimeUnit;

/** The base of every class. Only an object that the user's code may lock is given a monitor. */
class ObjectModel {
    Object monitor, waiters;

    @Override
    public boolean equals(Object other) {
        return Natives.same(this, other);
    }

    @Override
    public int hashCode() {
        return Natives.opaqueInt();
    }

    @Override
    public String toString() {
        return Natives.opaqueText();
    }

    // Object's own are final, so the linker drops the $ from these names.
    void $wait() {
        Support.await(waiters, monitor, false);
    }

    void $wait(long millis) {
        Support.require(!Support.isKnown(millis) || millis >= 0);
        Support.await(waiters, monitor, millis > 0);
    }

    void $notify() {
        Support.owned(monitor);
        Natives.signal(waiters);
    }

    void $notifyAll() {
        Support.owned(monitor);
        Natives.broadcast(waiters);
    }
}

final class ObjectsModel {
    static Object requireNonNull(Object value) {
        return Support.nonNull(value);
    }

    static Object requireNonNull(Object value, String message) {
        return Support.nonNull(value);
    }

    static boolean equals(Object a, Object b) {
        return Support.equal(a, b);
    }
}

final class ClassModel {
    String getName() { return Natives.opaqueText(); }
    String getSimpleName() { return Natives.opaqueText(); }

    /** As on a JVM that is started without -ea. */
    boolean desiredAssertionStatus() {
        return false;
    }
}

final class ArrayModel {
    final Object cells = Natives.vector();

    /** Only an enum's values(), whose array never changes, can be copied with no steps. */
    Object copy() {
        ArrayModel copy = new ArrayModel();
        for (int i = 0; i < Natives.length(cells); i++) {
            Natives.insert(copy.cells, i, Natives.newCell(Support.element(this, i)));
        }
        return copy;
    }
}

class EnumModel {
    private final String name;
    private final int ordinal;

    EnumModel(String name, int ordinal) {
        this.name = name;
        this.ordinal = ordinal;
    }

    String name() {
        return name;
    }

    int ordinal() {
        return ordinal;
    }

    @Override
    public String toString() {
        return name;
    }
}

class RecordModel { }

/** The base of the boxes, none of which ever changes. */
class BoxModel {
    long value;

    int intValue() {
        return (int) value;
    }

    long longValue() {
        return value;
    }

    BoxModel holding(long held) {
        value = held;
        return this;
    }
}

final class IntegerModel extends BoxModel {
    static Object valueOf(int value) {
        return new IntegerModel().holding(value);
    }

    static int sum(int a, int b) {
        return a + b;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof IntegerModel && ((BoxModel) other).value == value;
    }
}

final class LongModel extends BoxModel {
    static Object valueOf(long value) {
        return new LongModel().holding(value);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof LongModel && ((BoxModel) other).value == value;
    }
}

final class CharacterModel extends BoxModel {
    static Object valueOf(char value) {
        return new CharacterModel().holding(value);
    }

    char charValue() {
        return (char) value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CharacterModel && ((BoxModel) other).value == value;
    }
}

final class BooleanModel extends BoxModel {
    static final Object TRUE = valueOf(true), FALSE = valueOf(false);

    static Object valueOf(boolean value) {
        return new BooleanModel().holding(value ? 1 : 0);
    }

    boolean booleanValue() {
        return value != 0;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BooleanModel && ((BoxModel) other).value == value;
    }
}

final class MathModel {
    static int min(int a, int b) {
        return a < b ? a : b;
    }

    static int max(int a, int b) {
        return a > b ? a : b;
    }

    static int abs(int a) {
        return Support.isKnown(a) && a < 0 ? -a : a;
    }

    static double random() {
        return Natives.opaqueDouble();
    }
}

class RandomModel {
    RandomModel() { }

    RandomModel(long seed) { }

    int nextInt() {
        return Natives.opaqueInt();
    }

    int nextInt(int bound) {
        Support.require(bound > 0);
        return Natives.opaqueInt();
    }

    int nextInt(int origin, int bound) {
        Support.require(bound > origin);
        return Natives.opaqueInt();
    }

    double nextDouble() {
        return Natives.opaqueDouble();
    }
}

final class ThreadLocalRandomModel extends RandomModel {
    static Object current() {
        return new ThreadLocalRandomModel();
    }
}

/** A time limit may run out at any moment, so its unit does not matter. */
final class TimeUnitModel {
    static final Object SECONDS = new TimeUnitModel(), MILLISECONDS = new TimeUnitModel(),
        MICROSECONDS = new TimeUnitModel(), NANOSECONDS = new TimeUnitModel(),
        MINUTES = new TimeUnitModel(), HOURS = new TimeUnitModel(), DAYS = new TimeUnitModel();

    static int timed(TimeUnit unit) {
        Support.nonNull(unit);
        return Natives.TIMED;
    }

    void sleep(long duration) {
        Natives.pause();
    }
}
