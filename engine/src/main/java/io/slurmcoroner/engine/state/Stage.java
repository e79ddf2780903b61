package io.slurmcoroner.engine.state;

import io.slurmcoroner.engine.format.StateFailure;
import io.slurmcoroner.input.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;

/**
 * What Sessionize and Correlate share: evidence is filed and marks keys dirty, and dirty keys are then evaluated.
 *
 * @param <I> the items of evidence
 * @param <T> the tables of one cluster
 */
public abstract class Stage<I, T> {
    /** Is told of a key that could not be worked on. */
    public interface FailureLog {
        void failed(String key, RuntimeException error);
    }

    protected final State state;
    protected final DirtyKeys dirty;
    private final FailureLog failures;
    private final Map<String, T> clusters = new HashMap<>();

    protected Stage(State state, FailureLog failures) {
        this.state = state;
        this.failures = failures;
        dirty = new DirtyKeys(state);
    }

    protected abstract T open(String cluster);

    protected abstract FirstHeard firstHeard(T tables);

    protected abstract void file(T tables, I item);

    protected abstract void evaluate(BooleanSupplier mayGoOn);

    /** Names an item that could not be filed. */
    protected String describe(I item) {
        return Text.shorten(item.toString(), 300);
    }

    /** Files a cluster's items, which arrive now. */
    public final void add(String cluster, List<I> items, long now) {
        state.advanceTo(now);
        T tables = tablesOf(cluster);
        firstHeard(tables).note(now);
        for (I item : items) {
            isolated(() -> describe(item) + " in cluster " + cluster, () -> file(tables, item));
        }
    }

    /** Evaluates what is due, for as long as it may go on. */
    public final void evaluate(long now, BooleanSupplier mayGoOn) {
        state.advanceTo(now);
        do {
            evaluate(mayGoOn);
        } while (dirty.dueCount() > 0 && mayGoOn.getAsBoolean());
    }

    public final boolean isDue(long now) {
        state.advanceTo(now);
        return dirty.dueCount() > 0;
    }

    public final DirtyKeys dirtyKeys() {
        return dirty;
    }

    /** Until this is called, the store may lack what has been filed and evaluated. */
    public final void save() {
        dirty.save();
        state.save(failures::failed);
        clusters.clear();
    }

    public final void sweep(long now) {
        state.advanceTo(now);
        state.sweep();
    }

    protected final T tablesOf(String cluster) {
        return clusters.computeIfAbsent(cluster, this::open);
    }

    /** One bad key harms only itself. Aggregates apply the rules before they write, so nothing is left half done. */
    protected final void isolated(Supplier<String> key, Runnable work) {
        try {
            work.run();
        } catch (StateFailure everybodys) {
            throw everybodys;
        } catch (RuntimeException e) {
            failures.failed(key.get(), e);
        }
    }

    /** Evaluates at least one of the due keys of a subject. An evaluation returns the number of items that it read. */
    protected final void evaluateDue(
            DirtyKeys.Subject subject, BooleanSupplier mayGoOn, ToIntBiFunction<T, DirtyKeys.Dirty> evaluation) {
        for (DirtyKeys.Dirty next = dirty.take(subject);
                next != null;
                next = mayGoOn.getAsBoolean() ? dirty.take(subject) : null) {
            DirtyKeys.Dirty key = next;
            isolated(
                    key.id()::describe,
                    () -> dirty.evaluated(
                            key.id(), evaluation.applyAsInt(tablesOf(key.id().cluster()), key)));
        }
    }
}
