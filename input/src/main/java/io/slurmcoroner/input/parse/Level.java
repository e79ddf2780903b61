package io.slurmcoroner.input.parse;

/** A line's level. Slurm prints info and verbose alike. */
public enum Level {
    FATAL("fatal:"),
    ERROR("error:"),
    WARNING("warning:"),
    INFO(""),
    DEBUG("debug:"),
    DEBUG2("debug2:"),
    DEBUG3("debug3:"),
    DEBUG4("debug4:"),
    DEBUG5("debug5:");

    private static final Level[] ALL = values();

    private final String prefix;

    Level(String prefix) {
        this.prefix = prefix;
    }

    static Level at(String line, int at) {
        char first = at < line.length() ? line.charAt(at) : ' ';
        if (first >= 'd' && first <= 'w') {
            for (Level level : ALL) {
                if (level != INFO && line.startsWith(level.prefix, at)) {
                    return level;
                }
            }
        }
        return INFO;
    }

    int prefixLength() {
        return prefix.length();
    }
}
