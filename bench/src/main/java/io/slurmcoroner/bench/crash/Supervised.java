package io.slurmcoroner.bench.crash;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process that is started again whenever it should be up and is not, as by systemd. Only {@link #tend} starts it. */
final class Supervised implements AutoCloseable {
    private static final Duration BACK_OFF = Duration.ofSeconds(2);
    private static final int MOST_OWN_EXITS = 10;

    final String name;
    private final Supplier<ProcessBuilder> command;
    private final String readySnapshots;
    private final Scratch scratch;
    private final List<String> ownExits = new ArrayList<>();
    private @Nullable ChildProcess child;
    private Path log;
    private State state = State.OFF;
    private long dueAt;

    private enum State {
        OFF,
        DOWN,
        UP,
        PAUSED,
        LEAVING
    }

    /** {@code readySnapshots} is what it prints once it is at work. */
    Supervised(String name, Supplier<ProcessBuilder> command, String readySnapshots, Scratch scratch) {
        this.name = name;
        this.command = command;
        this.readySnapshots = readySnapshots;
        this.scratch = scratch;
        log = scratch.root();
    }

    void switchOn() {
        enter(State.DOWN, Duration.ZERO);
    }

    void kill(Duration down) {
        close();
        enter(State.DOWN, down);
    }

    void pause(Duration time) {
        requireNonNull(child).signal("STOP");
        enter(State.PAUSED, time);
    }

    /** With SIGTERM. */
    void switchOff() {
        if (child != null) {
            child.askToStop();
        }
        enter(State.LEAVING, Duration.ZERO);
    }

    boolean isOff() {
        return state == State.OFF;
    }

    boolean isAtWork() {
        return state == State.UP && requireNonNull(child).hasSaid(readySnapshots);
    }

    /** The logs of the times that it ended with nobody asking. */
    List<String> ownExits() {
        return ownExits;
    }

    void tend() {
        boolean due = System.nanoTime() - dueAt >= 0;
        boolean alive = child != null && child.isAlive();
        if (state == State.DOWN && due) {
            log = scratch.fresh(name + ".log");
            child = new ChildProcess(command.get(), log);
            state = State.UP;
        } else if (state == State.PAUSED && due) {
            requireNonNull(child).signal("CONT");
            state = State.UP;
        } else if (state == State.LEAVING && !alive) {
            state = State.OFF;
        } else if (state == State.UP && !alive) {
            ownExits.add(log.toString());
            if (ownExits.size() > MOST_OWN_EXITS) {
                requireNonNull(child).requireAlive();
            }
            enter(State.DOWN, BACK_OFF);
        }
    }

    private void enter(State next, Duration time) {
        state = next;
        dueAt = System.nanoTime() + time.toNanos();
    }

    @Override
    public void close() {
        if (child != null) {
            child.close();
        }
    }
}
