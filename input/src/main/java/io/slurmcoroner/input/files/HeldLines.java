package io.slurmcoroner.input.files;

import java.util.ArrayList;
import java.util.List;

/** Lines that wait for one further down, within a bound. */
final class HeldLines {
    static final int MAX_LINES = 20_000;
    private static final int MAX_CHARACTERS = 4_000_000;

    private List<SavedLine> entries = new ArrayList<>();
    private long characters;

    void add(SavedLine entry) {
        entries.add(entry);
        characters += entry.text().length();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    int size() {
        return entries.size();
    }

    boolean isFull() {
        return entries.size() >= MAX_LINES || characters >= MAX_CHARACTERS;
    }

    List<SavedLine> release() {
        List<SavedLine> released = entries;
        entries = new ArrayList<>();
        characters = 0;
        return released;
    }
}
