package io.slurmcoroner.cli;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.schemas.Codec;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Set;

/** Sets the rules' tables up on another core, while this one reads the command line. */
final class Preload {
    private static final Set<String> COMMANDS = Set.of("analyze", "why", "status", "node", "show", "report", "doctor");

    private Preload() {}

    static void startFor(String[] args) {
        if (args.length > 0 && COMMANDS.contains(args[0])) {
            Thread thread = new Thread(Preload::load, "preload");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void load() {
        try {
            for (Class<?> type : List.of(Rules.class, Sieve.class, Codec.class)) {
                MethodHandles.lookup().ensureInitialized(type);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("they are public", e);
        }
    }
}
