package org.slf4j;

/** So that a file which logs with SLF4J compiles without it. The output is dropped. */
public class Logger {
    public void trace(String format, Object... values) { }
    public void debug(String format, Object... values) { }
    public void info(String format, Object... values) { }
    public void warn(String format, Object... values) { }
    public void error(String format, Object... values) { }
}
