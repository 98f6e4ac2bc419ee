package h2oviz.library;

/** Every exception is made by one of these constructors. */
class ThrowableModel {
    String message;
    Throwable cause;

    ThrowableModel() { }

    ThrowableModel(String message) {
        this.message = message;
    }

    ThrowableModel(Throwable cause) {
        this(Natives.opaqueText(), cause);
    }

    ThrowableModel(String message, Throwable cause) {
        this.message = message;
        this.cause = cause;
    }

    String getMessage() {
        return message == null ? Natives.opaqueText() : message;
    }

    Throwable getCause() {
        return cause;
    }

    void printStackTrace() { }
}

class ErrorModel extends ThrowableModel { }
class ExceptionModel extends ThrowableModel { }
class RuntimeExceptionModel extends ExceptionModel { }
class InterruptedExceptionModel extends ExceptionModel { }
class BrokenBarrierExceptionModel extends ExceptionModel { }
class TimeoutExceptionModel extends ExceptionModel { }
class ArithmeticExceptionModel extends RuntimeExceptionModel { }
class ClassCastExceptionModel extends RuntimeExceptionModel { }
class IllegalArgumentExceptionModel extends RuntimeExceptionModel { }
class IllegalMonitorStateExceptionModel extends RuntimeExceptionModel { }
class IllegalStateExceptionModel extends RuntimeExceptionModel { }
class IndexOutOfBoundsExceptionModel extends RuntimeExceptionModel { }
class NegativeArraySizeExceptionModel extends RuntimeExceptionModel { }
class NoSuchElementExceptionModel extends RuntimeExceptionModel { }
class NullPointerExceptionModel extends RuntimeExceptionModel { }
class UnsupportedOperationExceptionModel extends RuntimeExceptionModel { }
class ArrayIndexOutOfBoundsExceptionModel extends IndexOutOfBoundsExceptionModel { }
class IllegalThreadStateExceptionModel extends IllegalArgumentExceptionModel { }

/** javac ends an exhaustive switch with one of these two. */
class IncompatibleClassChangeErrorModel extends ErrorModel { }
class MatchExceptionModel extends RuntimeExceptionModel { }

class AssertionErrorModel extends ErrorModel {
    AssertionErrorModel(Object detail) {
        message = Support.is("str", detail) ? (String) detail : Support.format(detail);
    }
}
