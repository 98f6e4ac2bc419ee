package org.slf4j;

public final class LoggerFactory {
    private LoggerFactory() { }

    public static Logger getLogger(Object nameOrClass) {
        return new Logger();
    }
}
