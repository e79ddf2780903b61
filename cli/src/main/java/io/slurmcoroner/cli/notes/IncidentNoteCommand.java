package io.slurmcoroner.cli.notes;

import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.notes.NoteTarget;
import io.slurmcoroner.connectors.notes.NoteTargets;
import io.slurmcoroner.connectors.notes.NoteTopic;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner ack}, {@code note} and {@code close}. */
public abstract class IncidentNoteCommand implements Callable<Integer> {
    @Mixin
    SettingsOptions shared;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    NoteOptions options;

    @Parameters(index = "0", paramLabel = "ID|NODE", description = "An incident, or a node for its open incidents.")
    String target = "";

    @Parameters(index = "1..*", paramLabel = "TEXT", description = "What others should know.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "How long to wait for the incident to show it (default: 15s; 0 for not at all).")
    Duration patience = Duration.ofSeconds(15);

    private final Verb verb;
    private final String done;

    private IncidentNoteCommand(Verb verb, String done) {
        this.verb = verb;
        this.done = done;
    }

    /** {@code coroner ack}. */
    @Command(name = "ack", description = "Says that you have an incident: reminders and commands stop.")
    public static final class AckCommand extends IncidentNoteCommand {
        public AckCommand() {
            super(Verb.ACK, "Acknowledged");
        }
    }

    /** {@code coroner note}. */
    @Command(name = "note", description = "Adds text to an incident.")
    public static final class NoteCommand extends IncidentNoteCommand {
        public NoteCommand() {
            super(Verb.NOTE, "Noted on");
        }
    }

    /** {@code coroner close}. */
    @Command(name = "close", description = "Resolves an incident that the logs never will, such as a retired node's.")
    public static final class CloseCommand extends IncidentNoteCommand {
        public CloseCommand() {
            super(Verb.CLOSE, "Closed");
        }
    }

    @Override
    public Integer call() {
        String text = NoteOptions.text(words);
        if (verb == Verb.NOTE && text == null) {
            throw Failure.usage("a note needs a text, as in: coroner note cn01 waiting for a DIMM");
        }
        Kafka kafka = KafkaSettings.kafka(shared.settings());
        kafka.reach();
        try (NoteTargets known = new NoteTargets(kafka, options::warn)) {
            List<NoteTarget> targets = known.find(target.strip(), options.cluster, verb);
            Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
            for (NoteTarget each : targets) {
                new NoteTopic(kafka).write(each.note(verb, now, options.by, text));
                options.say(done + " " + each.id() + (each.status() == Status.open ? "" : ", which is resolved") + ": "
                        + each.summary());
            }
            if (!patience.isZero() && !known.awaitNoted(targets, now, patience)) {
                options.warn("this is stored, but has no effect until `coroner run` has read it; check that it runs,"
                        + " and that it did not warn of " + kafka.topics().notes() + " at its start");
            }
        }
        return 0;
    }
}
