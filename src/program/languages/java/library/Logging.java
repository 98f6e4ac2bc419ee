package h2oviz.library;

import java.util.logging.Level;

/** Of java.util.logging. Its output is dropped. */
final class LoggerModel {
    static Object getLogger(String name) { return new LoggerModel(); }
    static Object getGlobal() { return new LoggerModel(); }

    void fine(String message) { }
    void info(String message) { }
    void warning(String message) { }
    void severe(String message) { }
    void log(Level level, String message) { }
    void log(Level level, String message, Object value) { }
    void log(Level level, String message, Throwable thrown) { }
}

final class LevelModel {
    static final Object FINE = new LevelModel(), INFO = new LevelModel(),
        WARNING = new LevelModel(), SEVERE = new LevelModel();
}
