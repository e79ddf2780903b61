package io.slurmcoroner.connectors.poll;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeGroups;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import io.slurmcoroner.input.snapshot.read.FreshOutput;
import io.slurmcoroner.input.text.Text;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks {@code scontrol} for one poll. Only PrivateData makes a question need a privilege. */
final class SlurmQuestions {
    private record Config(SlurmConfig timeouts, boolean hidesReservations) {}

    private final PollOptions options;
    private final InstantSource clock;
    private final TimedCommand command;

    SlurmQuestions(PollOptions options, InstantSource clock, BooleanSupplier stop) {
        this.clock = clock;
        this.options = options;
        this.command = new TimedCommand(options.timeout(), stop, TimedCommand.Daemon.SLURMCTLD);
    }

    /** Without the nodes there is no poll. Any other part that fails is left out, and told to {@code gaps}. */
    Snapshot ask(boolean withUsers, Consumer<PollTrouble> gaps) throws PollTrouble {
        // Dated before the question, so that the poll outranks no line logged after its answer.
        Instant at = clock.instant();
        FreshOutput.Nodes nodes = nodes();
        // A drain during the question would seem older than its own line, and so somebody else's.
        if (hasReasonSince(nodes, at)) {
            at = clock.instant();
            nodes = nodes();
        }
        if (nodes.unreadable() > 0) {
            gaps.accept(
                    new PollTrouble(
                            PollTrouble.Kind.UNREADABLE,
                            "scontrol shows " + Text.count(nodes.unreadable(), "node")
                                    + " with no known name or state, of which nothing is sent; report it with your Slurm version"));
        }
        Config config = new Config(SlurmConfig.UNKNOWN, true);
        try {
            config = show(
                    "config", output -> new Config(FreshOutput.config(output), FreshOutput.hidesReservations(output)));
        } catch (PollTrouble trouble) {
            gaps.accept(trouble);
        }
        List<Reservation> reservations = List.of();
        boolean all = false;
        try {
            reservations = show("reservation", output -> FreshOutput.reservations(output, options.zone()));
            all = !config.hidesReservations();
        } catch (PollTrouble trouble) {
            gaps.accept(trouble);
        }
        return new Snapshot(
                options.cluster(),
                at.toEpochMilli(),
                null,
                NodeGroups.of(nodes.byName()),
                reservations,
                all,
                config.timeouts(),
                withUsers ? users() : List.of(),
                List.of(),
                nodes.unreadable() == 0 ? HostList.fold(nodes.byName().keySet()) : null);
    }

    ControllerConfig controller() throws PollTrouble {
        return show("config", ControllerConfig::read);
    }

    private FreshOutput.Nodes nodes() throws PollTrouble {
        return show("nodes", output -> FreshOutput.nodes(output, options.zone()));
    }

    /** Slurm gives a reason's time in whole seconds. */
    private static boolean hasReasonSince(FreshOutput.Nodes nodes, Instant time) {
        return nodes.byName().values().stream()
                .anyMatch(node -> node.reasonAt() != null && node.reasonAt() / 1000 >= time.getEpochSecond());
    }

    private <T> T show(String what, Function<String, T> reader) throws PollTrouble {
        String output = command.output(List.of(options.scontrol(), "--all", "--oneliner", "show", what));
        try {
            return reader.apply(output);
        } catch (IllegalArgumentException e) {
            throw new PollTrouble(
                    PollTrouble.Kind.UNREADABLE,
                    "the output of `scontrol show " + what + "` " + e.getMessage()
                            + "; try it as this user, from whom PrivateData may hide it");
        }
    }

    /** A directory service often lists nobody, and a site without accounting has no users in Slurm. */
    private List<UserName> users() {
        Map<Long, UserName> byUid = new TreeMap<>();
        Stream.of(
                        List.of(options.scontrol(), "--oneliner", "show", "assoc_mgr", "flags=users"),
                        List.of("getent", "passwd"))
                .flatMap(words -> usersFrom(words).stream())
                .limit(HostList.MAX_NAMES)
                .forEach(user -> byUid.putIfAbsent(user.uid(), user));
        return List.copyOf(byUid.values());
    }

    private List<UserName> usersFrom(List<String> words) {
        try {
            return FreshOutput.users(command.output(words));
        } catch (PollTrouble noSuchSource) {
            return List.of();
        }
    }
}
