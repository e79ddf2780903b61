package io.slurmcoroner.engine.state;

import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What must be evaluated again, because evidence about it has come. A key that is still here at a save is stored with
 * that evidence, so a crash between the two loses nothing.
 */
public final class DirtyKeys {
    // Evaluating an item takes some tens of microseconds, so a large key gets a bounded share of its thread.
    private static final int ITEMS_PER_MILLISECOND_OF_REST = 10;
    private static final int LARGE = 1000;

    /** What a key names. */
    public enum Subject {
        /** The cancels of one name. */
        REQUESTS,
        JOB,
        /** The reservations of one name. */
        RESERVATION,
        NODE,
        /** One uid's cancels. */
        CANCELS,
        /** One family of incidents in one slot of time. */
        SLOT,
        /** The storm that begins in that slot. */
        STORM
    }

    /** An aggregate, by its name, its number or both. */
    public record Id(Subject subject, String cluster, String name, long number) {
        /** As an operator reads it in the log and the dead letters. */
        public String describe() {
            String which = switch (subject) {
                case REQUESTS -> "cancels of " + name;
                case JOB -> "job " + number;
                case RESERVATION -> "reservation " + name;
                case NODE -> "node " + name;
                case CANCELS -> "cancels by uid " + number;
                case SLOT, STORM -> "storm of " + name + " at " + Instant.ofEpochMilli(number);
            };
            return which + " in cluster " + cluster;
        }

        private Key key() {
            return Key.of(subject.name()).and(cluster).and(name).and(number);
        }
    }

    /**
     * A key that waits for its evaluation.
     *
     * @param from the earliest log time that has changed
     * @param notBefore the wall-clock time until which it is held back
     */
    public record Dirty(Id id, long from, long notBefore) {}

    private final State state;
    private final Table<Dirty> table;
    private final Map<Id, Dirty> all = new HashMap<>();
    private final Map<Subject, Set<Id>> due = new EnumMap<>(Subject.class);
    private final PriorityQueue<Dirty> held = new PriorityQueue<>(Comparator.comparingLong(Dirty::notBefore));
    private final Map<Id, Long> restingUntil = new HashMap<>();
    private final Set<Id> stored = new HashSet<>();
    private Set<Id> unsaved = new LinkedHashSet<>();

    public DirtyKeys(State state) {
        this.state = state;
        table = state.table(TableName.DIRTY_KEYS, "", Dirty.class);
        for (Dirty dirty : Table.values(table.under(Key.NONE))) {
            add(dirty);
            stored.add(dirty.id());
        }
        unsaved.clear();
    }

    public void mark(Id id, long from) {
        add(new Dirty(id, from, restingUntil.getOrDefault(id, 0L)));
    }

    /** Unless something marks it sooner. */
    public void markForLater(Id id, long from, long wallClock) {
        add(new Dirty(id, from, Math.max(wallClock, restingUntil.getOrDefault(id, 0L))));
    }

    /** After reading this many items a key rests, so that one with a long past holds up no other. */
    public void evaluated(Id id, int items) {
        if (items >= LARGE) {
            restingUntil.put(id, state.time() + items / ITEMS_PER_MILLISECOND_OF_REST);
        }
    }

    private void add(Dirty wanted) {
        Dirty old = all.get(wanted.id());
        if (old != null && old.from() <= wanted.from() && old.notBefore() <= wanted.notBefore()) {
            return;
        }
        Dirty dirty = old == null
                ? wanted
                : new Dirty(
                        old.id(), Math.min(old.from(), wanted.from()), Math.min(old.notBefore(), wanted.notBefore()));
        all.put(dirty.id(), dirty);
        unsaved.add(dirty.id());
        if (dirty.notBefore() == 0) {
            dueOf(dirty.id().subject()).add(dirty.id());
        } else if (old == null || old.notBefore() != dirty.notBefore()) {
            held.add(dirty);
        }
    }

    /** Takes the key of this subject that has been due for longest. */
    public @Nullable Dirty take(Subject subject) {
        release();
        Iterator<Id> ids = dueOf(subject).iterator();
        if (!ids.hasNext()) {
            return null;
        }
        Id id = ids.next();
        ids.remove();
        if (stored.contains(id)) {
            unsaved.add(id);
        } else {
            unsaved.remove(id);
        }
        return all.remove(id);
    }

    private void release() {
        while (!held.isEmpty() && held.peek().notBefore() <= state.time()) {
            Id id = held.remove().id();
            Dirty dirty = all.get(id);
            if (dirty != null && dirty.notBefore() <= state.time()) {
                dueOf(id.subject()).add(id);
            }
        }
    }

    private Set<Id> dueOf(Subject subject) {
        return due.computeIfAbsent(subject, unused -> new LinkedHashSet<>());
    }

    /** A key that was marked and evaluated since the last save costs no write. */
    public void save() {
        for (Id id : unsaved) {
            Dirty dirty = all.get(id);
            if (dirty != null) {
                table.put(id.key(), dirty, Table.FOR_EVER);
                stored.add(id);
            } else if (stored.remove(id)) {
                table.delete(id.key());
            }
        }
        unsaved = new LinkedHashSet<>();
        restingUntil.values().removeIf(until -> until <= state.time());
    }

    public int dueCount() {
        release();
        int count = 0;
        for (Set<Id> ids : due.values()) {
            count += ids.size();
        }
        return count;
    }

    /** With those that are held back. */
    public int size() {
        return all.size();
    }

    /** The wall-clock time at which a key may next become due. */
    public OptionalLong nextDue() {
        return held.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(held.peek().notBefore());
    }
}
