package io.slurmcoroner.cli.respond;

import io.slurmcoroner.cli.analyze.FileAnalysis;
import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.ListenOption;
import io.slurmcoroner.cli.options.LogOptions;
import io.slurmcoroner.cli.options.Login;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.options.TimeOption;
import io.slurmcoroner.cli.options.TimeoutOptions;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.RespondSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.monitor.Monitor;
import io.slurmcoroner.connectors.monitor.WatchedLoop;
import io.slurmcoroner.connectors.notes.NoteTopic;
import io.slurmcoroner.engine.publish.Conclusions;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.respond.decide.IncidentFilter;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.replay.PastEvidence;
import io.slurmcoroner.respond.replay.ResponseReplay;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.store.ResponderTopics;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.text.Notices;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code coroner respond}. */
@Command(name = "respond", description = "Pages through Alertmanager or a webhook, and runs guarded commands.")
public final class RespondCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Mixin
    LogOptions logOptions;

    @Mixin
    TimeoutOptions timeoutOptions;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    ListenOption listen;

    @Parameters(paramLabel = "PATH", description = "With --replay: log files or folders, in place of Kafka.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--replay", description = "Say what in the past would have paged, what not, and why.")
    boolean replay;

    @Option(names = "--audit", description = "Print what has been done and refused, and what operators said.")
    boolean audit;

    @Option(names = "--test", description = "Send one page that is marked as a test, and clear it.")
    boolean test;

    @Option(names = "--lift-latch", paramLabel = "CLUSTER", description = "Let commands run again after a storm.")
    @Nullable
    String lift;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "With --replay or --audit: from this day, time or age.")
    @Nullable
    String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "With --replay or --audit: up to it. " + TimeOption.UNTIL)
    @Nullable
    String until;

    @Option(names = "--alertmanager", paramLabel = "URL,...", description = "Every instance of Alertmanager.")
    void alertmanager(String value) {
        shared.override("respond.alertmanager", value);
    }

    @Option(names = "--kind", paramLabel = "KIND,...", description = "Only incidents of these kinds.")
    void kind(String value) {
        shared.override("respond.kind", value);
    }

    @Option(names = "--severity", paramLabel = "LEAST", description = "info, warning (the default) or critical.")
    void severity(String value) {
        shared.override("respond.severity", value);
    }

    @Option(names = "--class", paramLabel = "CLASS,...", description = "Only these classes of reason.")
    void reasonClass(String value) {
        shared.override("respond.class", value);
    }

    @Override
    public Integer call() throws InterruptedException {
        if (Stream.of(replay, audit, test, lift != null).filter(asked -> asked).count() > 1) {
            throw Failure.usage("--replay, --audit, --test and --lift-latch do not go together; choose one");
        }
        if (!replay && !audit && (since != null || until != null)) {
            throw Failure.usage("--since and --until go with --replay or --audit");
        }
        if (!replay && !paths.isEmpty()) {
            throw Failure.usage("files go with --replay; to respond to a live log, use `coroner ship --follow`");
        }
        if (shared.overrides(RuleSettings.CLUSTER.key())) {
            shared.override("respond.cluster", shared.settings().get(RuleSettings.CLUSTER));
        }
        Settings settings = shared.settings();
        ReportedPeriod period =
                ReportedPeriod.of(since, until, ViewSettings.times(settings).zone(), Instant.now());
        if (replay) {
            replay(settings, period);
        } else if (audit) {
            printAudit(settings, period);
        } else if (test) {
            RouteCheck.run(settings, spec.commandLine().getOut());
        } else if (lift != null) {
            liftLatch(settings, lift);
        } else {
            respond(settings);
        }
        return 0;
    }

    private void respond(Settings settings) {
        PrintWriter err = spec.commandLine().getErr();
        Responding responding = new Responding(settings, spec.commandLine().getOut(), err);
        if (!responding.hasDestination()) {
            throw Failure.usage("there is nothing to respond with; give --alertmanager, or set respond.webhook or"
                    + " respond.command.resume");
        }
        BooleanSupplier stop = Shutdown.watch();
        if (!responding.kafka().await(stop)) {
            return;
        }
        try (Monitor monitor = listen.open(settings, err)) {
            WatchedLoop.run(
                    monitor,
                    responding.kafka(),
                    responding::obstacle,
                    stop,
                    turning -> responding.run(monitor.meters(), turning));
        }
    }

    private void replay(Settings settings, ReportedPeriod period) {
        PastEvidence past = paths.isEmpty()
                ? PastEvidence.ofTopic(published(KafkaSettings.kafka(settings)), Instant.now())
                : inFiles();
        Function<String, Rules> rules = RuleSettings.rules(settings);
        ResponsePolicy policy = RespondSettings.policy(settings);
        ResponseReplay replayed = ResponseReplay.of(
                past,
                policy,
                cluster -> rules.apply(cluster).storms().nodes(),
                Conclusions::ofPastRevision,
                period::holds);
        AuditText.print(replayed, spec.commandLine().getOut());
        spec.commandLine().getOut().flush();
        if (replayed.untimed() > 0) {
            warn(replayed.untimed() + " incidents are left out, as their logs have no times");
        }
        policy.filter()
                .doubt(past.latest().stream().map(Incident::getCluster).collect(Collectors.toSet()))
                .ifPresent(this::warn);
        RespondSettings.missingPrograms(settings).forEach(refusal -> warn(String.valueOf(refusal.getMessage())));
        if (replayed.audits().stream().anyMatch(each -> each.guard() == Guard.UNCONFIRMED)) {
            warn(
                    "commands run only for what Slurm has confirmed; those refused as unconfirmed had passed every other guard but the caps");
        } else if (policy.actions().isEmpty()) {
            warn(
                    "no command is set, so there are no actions, and a latch would stop nothing; set respond.command.resume to count them");
        }
    }

    private PastEvidence inFiles() {
        FileAnalysis.Result files =
                FileAnalysis.ofIncidents(paths, shared, spec.commandLine().getErr());
        return PastEvidence.ofFiles(files.findings().incidents(), files.snapshots());
    }

    private List<Incident> published(Kafka kafka) {
        kafka.reach();
        return TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, this::warn);
    }

    private void printAudit(Settings settings, ReportedPeriod period) {
        ResponderTopics topics = RespondSettings.topics(settings);
        topics.kafka().reach();
        IncidentFilter filter = RespondSettings.policy(settings).filter();
        Predicate<AuditRecord> asked = record -> period.holds(record.at()) && filter.watches(record.cluster());
        Deque<AuditRecord> said = notes(topics.kafka()).stream()
                .map(AuditRecord::of)
                .filter(asked)
                .sorted(Comparator.comparing(AuditRecord::at))
                .collect(Collectors.toCollection(ArrayDeque::new));
        topics.readAudit(
                record -> {
                    while (!said.isEmpty() && !said.getFirst().at().isAfter(record.at())) {
                        print(said.removeFirst());
                    }
                    if (asked.test(record)) {
                        print(record);
                    }
                },
                this::warn);
        said.forEach(this::print);
    }

    private List<OperatorNote> notes(Kafka kafka) {
        try {
            return new NoteTopic(kafka).read(this::warn);
        } catch (AuthorizationException e) {
            warn("operators' notes are left out, as Kafka does not let this client read "
                    + kafka.topics().notes());
            return List.of();
        }
    }

    private void liftLatch(Settings settings, String cluster) {
        ResponderTopics topics = RespondSettings.topics(settings);
        topics.kafka().reach();

        Latch latch = topics.lift(cluster, Login.name(), Instant.now())
                .orElseThrow(() -> Failure.of("cluster " + cluster + " is not latched; --audit shows what is"));
        spec.commandLine()
                .getOut()
                .println(SafeText.of("Lifted the latch that storm " + latch.lastStorm() + " put on " + cluster + "."));
    }

    private void print(AuditRecord record) {
        PrintWriter out = spec.commandLine().getOut();
        out.println(AuditText.line(record));
        out.flush();
    }

    private void warn(String text) {
        Notices.print(spec.commandLine().getErr(), text);
    }
}
