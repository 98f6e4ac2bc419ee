package h2oviz.library;

/** What the JVM's own instructions do. The translator calls these by name. */
final class Support {
    private Support() { }

    static boolean is(String kind, Object value) {
        return Natives.same(Natives.kind(value), kind);
    }

    static boolean isKnown(long value) {
        return !Natives.same(Natives.kind(value), "opaque");
    }

    static <T> T nonNull(T value) {
        if (value == null) {
            throw new NullPointerException();
        }
        return value;
    }

    static void require(boolean validArgument) {
        if (!validArgument) {
            throw new IllegalArgumentException();
        }
    }

    static Throwable error(String kind) {
        if (Natives.same(kind, "attribute")) {
            return new NullPointerException();
        }
        if (Natives.same(kind, "zero")) {
            return new ArithmeticException("/ by zero");
        }
        throw Natives.refuse(Natives.same(kind, "unset")
            ? "reads a field before its one assignment" : "uses a value as another type");
    }

    static Object cast(Object value, Object type) {
        if (is("instance", value) && !Natives.instanceOf(value, type)) {
            throw new ClassCastException();
        }
        return value;
    }

    /** The language promises one box for each small value, and says nothing of the others. */
    static boolean identical(Object a, Object b) {
        if (a instanceof BoxModel && b instanceof BoxModel && !Natives.same(a, b) && a.equals(b)) {
            long value = ((BoxModel) a).longValue();
            if (value < Byte.MIN_VALUE || value > Byte.MAX_VALUE) {
                throw Natives.refuse("compares large boxed numbers with ==");
            }
            return true;
        }
        if (a instanceof CurrentThread || b instanceof CurrentThread) {
            throw Natives.refuse("compares the current thread with another");
        }
        return Natives.same(a, b);
    }

    static boolean equal(Object a, Object b) {
        return is("instance", a) ? a.equals(b) : Natives.same(a, b);
    }

    /** What formatting does to an object, since the user's toString() may take steps. */
    static String format(Object value) {
        if (is("instance", value)) {
            value.toString();
        }
        return Natives.opaqueText();
    }

    static double divisor(double value) {
        if (!Natives.same(Natives.kind(value), "opaque") && value == 0) {
            throw Natives.refuse("divides a double by zero");
        }
        return value;
    }

    static int saturated(long value) {
        if (isKnown(value) && value != (int) value) {
            return value < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        }
        return (int) value;
    }

    static Object boxC(char value) {
        return Character.valueOf(value);
    }

    static Object boxI(int value) {
        return Integer.valueOf(value);
    }

    static Object boxJ(long value) {
        return Long.valueOf(value);
    }

    static Object boxZ(boolean value) {
        return Boolean.valueOf(value);
    }

    static Object newArray(int length, Object initial) {
        if (length < 0) {
            throw new NegativeArraySizeException();
        }
        ArrayModel array = new ArrayModel();
        for (int i = 0; i < length; i++) {
            Natives.insert(array.cells, i, Natives.newCell(initial));
        }
        return array;
    }

    static Object cell(ArrayModel array, int index) {
        if (index < 0 || index >= Natives.length(array.cells)) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return Natives.at(array.cells, index);
    }

    static Object element(ArrayModel array, int index) {
        return Natives.cellValue(cell(array, index));
    }

    static Object literal() {
        return new ClassModel();
    }

    /** Atoms share their callbacks if nothing could tell: a queue of them then has fewer states. */
    static Runnable callback(boolean oxygen) {
        if (!Natives.comparesObjects()) {
            return oxygen ? ReleaseOxygen.SHARED : ReleaseHydrogen.SHARED;
        }
        return oxygen ? new ReleaseOxygen() : new ReleaseHydrogen();
    }

    static Object withRequest(Object semaphore, int permits) {
        if (semaphore instanceof SemaphoreModel) {
            ((SemaphoreModel) semaphore).expect(permits);
        }
        return semaphore;
    }

    static Object withMonitor(Object value) {
        if (is("str", value)) {
            TextMonitors.add(value);
        }
        if (is("instance", value) && !(value instanceof BoxModel || value instanceof CurrentThread)
            && ((ObjectModel) value).monitor == null) {
            ((ObjectModel) value).monitor = Natives.mutex(Natives.REENTRANT);
            ((ObjectModel) value).waiters = Natives.condition();
        }
        return value;
    }

    static ObjectModel monitorOf(Object value) {
        return (ObjectModel) (is("str", value) ? TextMonitors.find(value) : value);
    }

    static void enter(Object value) {
        ObjectModel object = monitorOf(nonNull(value));
        if (value instanceof BoxModel) {
            throw Natives.refuse("synchronizes on a boxed value (each value is another lock)");
        }
        if (!is("instance", object) || object.monitor == null) {
            throw Natives.refuse("synchronizes on a new string or a library's own object");
        }
        Natives.lock(object.monitor, Natives.BLOCK);
    }

    static void exit(Object value) {
        Natives.unlock(monitorOf(value).monitor);
    }

    /** Returns how many times the caller holds it. */
    static int owned(Object mutex) {
        int depth = mutex == null ? 0 : Natives.holds(mutex);
        if (depth == 0) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
        return depth;
    }

    /** Gives up every level of the mutex, and takes them again. False if its time ran out. */
    static boolean await(Object condition, Object mutex, boolean timed) {
        int depth = owned(mutex);
        for (int i = 1; i < depth; i++) {
            Natives.unlock(mutex);
        }
        boolean signalled = Natives.condWait(condition, mutex, timed);
        for (int i = 1; i < depth; i++) {
            Natives.lock(mutex, Natives.BLOCK);
        }
        return signalled;
    }
}

/** Equal literals are one object, and so share a monitor. */
final class TextMonitors {
    /** Public, so that the picture shows the monitors, under this name, once there is one. */
    public static Object string;
    private static final Object TEXTS = Natives.vector();

    /** The text itself, if it has none. */
    static Object find(Object text) {
        for (int i = 0; i < Natives.length(TEXTS); i++) {
            if (Natives.same(Natives.at(TEXTS, i), text)) {
                return Natives.at(string, i);
            }
        }
        return text;
    }

    static void add(Object text) {
        if (Support.is("str", find(text))) {
            string = string == null ? Natives.vector() : string;
            Natives.insert(TEXTS, 0, text);
            Natives.insert(string, 0, Support.withMonitor(new Object()));
        }
    }
}

final class ReleaseHydrogen implements Runnable {
    static final Runnable SHARED = new ReleaseHydrogen();

    @Override
    public void run() {
        Natives.releaseHydrogen();
    }
}

final class ReleaseOxygen implements Runnable {
    static final Runnable SHARED = new ReleaseOxygen();

    @Override
    public void run() {
        Natives.releaseOxygen();
    }
}
