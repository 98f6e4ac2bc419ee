package h2oviz.library;

/** A string is a text of the form, which has no methods; so the receiver is passed here. */
final class StringModel {
    static boolean equals(String self, Object other) {
        return Natives.same(Support.nonNull(self), other);
    }

    static int length(String self) {
        return Natives.length(Support.nonNull(self));
    }

    static boolean isEmpty(String self) {
        return length(self) == 0;
    }

    static String valueOf(Object value) {
        return Support.format(value);
    }

    static String valueOf(int value) {
        return Natives.opaqueText();
    }

    static String format(String format, Object[] values) {
        for (Object value : values) {
            Support.format(value);
        }
        return Natives.opaqueText();
    }
}

/** What is built at run time may be printed, but nothing may depend on it. */
class StringBuilderModel {
    StringBuilderModel() { }

    StringBuilderModel(String start) { }

    Object changed() {
        Natives.write(this);
        return this;
    }

    Object append(Object value) {
        Support.format(value);
        return changed();
    }

    Object append(String value) { return changed(); }
    Object append(int value) { return changed(); }
    Object append(long value) { return changed(); }
    Object append(char value) { return changed(); }
    Object append(boolean value) { return changed(); }
    Object append(double value) { return changed(); }
    Object append(float value) { return changed(); }

    @Override
    public String toString() {
        Natives.read(this);
        return Natives.opaqueText();
    }
}

final class StringBufferModel extends StringBuilderModel {
    @Override
    Object changed() {
        return this;
    }

    @Override
    public String toString() {
        return Natives.opaqueText();
    }
}

/** Output is dropped. */
final class PrintStreamModel {
    void print(Object value) { Support.format(value); }
    void print(String value) { }
    void print(int value) { }
    void print(long value) { }
    void print(char value) { }
    void print(boolean value) { }
    void print(double value) { }
    void print(float value) { }
    void println(Object value) { Support.format(value); }
    void println(String value) { }
    void println(int value) { }
    void println(long value) { }
    void println(char value) { }
    void println(boolean value) { }
    void println(double value) { }
    void println(float value) { }
    void println() { }
    void flush() { }

    Object printf(String format, Object[] values) {
        StringModel.format(format, values);
        return this;
    }

    Object format(String format, Object[] values) {
        return printf(format, values);
    }
}

final class SystemModel {
    static final Object out = new PrintStreamModel(), err = out;

    static long currentTimeMillis() {
        return Natives.opaqueLong();
    }

    static long nanoTime() {
        return Natives.opaqueLong();
    }
}
