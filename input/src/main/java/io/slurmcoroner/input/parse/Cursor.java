package io.slurmcoroner.input.parse;

/** A position in a line. A method that finds nothing leaves it where it was. */
final class Cursor {
    static final long NONE = -1;
    private static final int MAX_DIGITS = 18;

    final String text;
    int at;

    Cursor(String text, int at) {
        this.text = text;
        this.at = at;
    }

    boolean atEnd() {
        return at >= text.length();
    }

    /** The next character, or NUL at the end. */
    char peek() {
        return peek(0);
    }

    char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
    }

    boolean sees(String literal) {
        return peek() == literal.charAt(0) && text.startsWith(literal, at);
    }

    boolean take(char c) {
        if (peek() != c) {
            return false;
        }
        at++;
        return true;
    }

    boolean take(String literal) {
        if (!sees(literal)) {
            return false;
        }
        at += literal.length();
        return true;
    }

    boolean takeAny(String[] literals) {
        for (String literal : literals) {
            if (take(literal)) {
                return true;
            }
        }
        return false;
    }

    void skipSpaces() {
        while (peek() == ' ' || peek() == '\t') {
            at++;
        }
    }

    /** A number that fits a long with room to spare, or {@link #NONE}. */
    long number() {
        int start = at;
        long value = 0;
        for (char c = peek(); isDigit(c); c = peek()) {
            if (at++ - start == MAX_DIGITS) {
                at = start;
                return NONE;
            }
            value = value * 10 + (c - '0');
        }
        return at == start ? NONE : value;
    }

    /** Exactly this many digits, or -1. */
    int digits(int count) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            char c = peek(i);
            if (!isDigit(c)) {
                return -1;
            }
            value = value * 10 + (c - '0');
        }
        at += count;
        return value;
    }

    /** Where the next space or the end is. */
    int endOfWord() {
        int space = text.indexOf(' ', at);
        return space < 0 ? text.length() : space;
    }

    String word() {
        return takeUpTo(endOfWord());
    }

    String takeUpTo(int end) {
        String taken = text.substring(at, end);
        at = end;
        return taken;
    }

    /** Goes back and says that nothing was found. */
    boolean backTo(int start) {
        at = start;
        return false;
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }
}
