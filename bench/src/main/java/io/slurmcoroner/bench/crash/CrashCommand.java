package io.slurmcoroner.bench.crash;

import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code bench/run crash}. */
@Command(
        name = "crash",
        mixinStandardHelpOptions = true,
        description = "Breaks things under load, and fails unless the topics and the index then equal analyze.")
public final class CrashCommand implements Callable<Integer> {
    // Past the transaction timeout, which is the longest that a dead instance holds readers back.
    private static final int SECONDS_TO_SETTLE = 90;
    private static final int MOST_SHOWN = 20;

    enum Plant {
        NO_CHANGELOG;

        @Override
        public String toString() {
            return "no-changelog";
        }
    }

    @Spec
    CommandSpec spec;

    @Option(names = "--seed", paramLabel = "S", description = "Picks the lines and the faults (default: 1).")
    long seed = 1;

    @Option(names = "--faults", paramLabel = "N", description = "Every seven hold each kind once (default: 30).")
    int faults = 30;

    @Option(names = "--rate", paramLabel = "N", description = "Lines a second (default: 300).")
    int rate = 300;

    @Option(names = "--plant", paramLabel = "FAULT", description = "no-changelog: a fault that must make the run fail.")
    @Nullable
    Plant plant;

    private final long began = System.nanoTime();

    @Override
    public Integer call() throws IOException {
        if (faults < 1 || rate < 1) {
            throw Failure.usage("--faults and --rate must be at least 1");
        }
        Scratch scratch = new Scratch();
        say("Seed " + seed + "; logs are in " + scratch.root());
        List<String> wrong;
        List<String> ownExits;
        try (Deployment system = new Deployment(scratch, plant == Plant.NO_CHANGELOG)) {
            system.start();
            Path logs = scratch.fresh("logs");
            Load load = new Load(system.kafka, logs, rate, seed);
            sabotage(system, load);
            system.until("everything to be back", system::isWhole);
            load.stop();
            say("Everything is back, and the load has stopped after " + load.lines() + " lines");
            try (Audit audit = new Audit(system, load, logs, scratch)) {
                wrong = settle(system, audit);
                say(audit.summary());
            }
            ownExits =
                    system.all().flatMap(process -> process.ownExits().stream()).toList();
        }
        ownExits.forEach(log -> say("A process ended by itself and was started again: " + log));
        if (!wrong.isEmpty()) {
            wrong.stream().limit(MOST_SHOWN).forEach(this::say);
            throw Failure.of(wrong.size() + " things are lost, doubled or wrong: "
                    + Files.write(scratch.fresh("wrong.txt"), wrong));
        }
        say("Nothing lost, doubled or wrong after " + faults + " faults");
        if (ownExits.isEmpty()) {
            Scratch.delete(scratch.root());
        }
        return 0;
    }

    private void sabotage(Deployment system, Load load) {
        Random random = new Random(seed);
        Saboteur saboteur = new Saboteur(system, load, random);
        int count = 0;
        for (Fault fault : Fault.deal(faults, random)) {
            say("Fault " + ++count + ": " + saboteur.strike(fault));
        }
    }

    /** Waits until all is right or nothing changes any more. Then it stops the product, and looks a last time. */
    private static List<String> settle(Deployment system, Audit audit) {
        system.until("the input to be committed", () -> system.observer.hasCommittedAll(Deployment.APPLICATION));
        List<String> seen = new ArrayList<>();
        AtomicLong changedAt = new AtomicLong(System.nanoTime());
        system.until("the output to settle", () -> {
            Wait.pause(Duration.ofSeconds(2));
            List<String> now = audit.faults();
            if (!now.equals(seen)) {
                seen.clear();
                seen.addAll(now);
                changedAt.set(System.nanoTime());
            }
            return now.isEmpty() || Wait.secondsSince(changedAt.get()) > SECONDS_TO_SETTLE;
        });
        system.instances.forEach(Supervised::switchOff);
        system.until("the instances to stop", () -> system.instances.stream().allMatch(Supervised::isOff));
        return audit.faults();
    }

    private void say(String text) {
        spec.commandLine()
                .getOut()
                .printf(Locale.ROOT, "%4.0f s  %s%n", Wait.secondsSince(began), text)
                .flush();
    }
}
