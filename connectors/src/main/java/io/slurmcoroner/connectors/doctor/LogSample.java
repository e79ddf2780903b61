package io.slurmcoroner.connectors.doctor;

import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.files.LineSink;
import io.slurmcoroner.input.files.OutputFinder;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.DropReason;
import io.slurmcoroner.input.parse.Level;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.LineSkimmer;
import io.slurmcoroner.input.parse.LineZone;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.parse.Stamp;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.input.summary.UnreadFile;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads records as the service does, but keeps counts in place of facts. */
final class LogSample implements LineSink {
    private static final int MAX_CLUSTERS = 200;
    private static final int MAX_HOSTS = 100_000;
    private static final int LONGEST_SHAPE = 160;
    private static final Pattern KILL_LIKE =
            Pattern.compile("(?i)kill|drain|terminat|cancel|not responding|state set to|reason set to");
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Set<Kind> VERBOSE_ONLY =
            EnumSet.of(Kind.SIGNAL_SENT, Kind.SIGKILL_SENT, Kind.TASK_EXITED, Kind.JOB_SIGNALLED);

    final NameCounts formats = new NameCounts();
    final NameCounts unreadable = new NameCounts();
    final NameCounts deadLetters = new NameCounts();
    final NameCounts unknown = new NameCounts();
    final Map<DropReason, Long> drops = new EnumMap<>(DropReason.class);
    final Map<String, ClusterSample> clusters = new TreeMap<>();
    final List<UnreadFile> unreadFiles = new ArrayList<>();
    LogZone zone = LogZone.KNOWN;
    long lines;
    long timeless;
    long joined;
    long overflow;
    long newestLive = Long.MIN_VALUE;

    private final EnvelopeDecoder decoder;
    private final ParseOptions options;
    private final LineParser parser;
    private final OutputFinder output;
    private final Instant now;
    private LineSkimmer<Counted> skimmer;
    private int hosts;
    private boolean fileGaveFact;

    /** Where a line of a daemon was counted. */
    private record Counted(ClusterSample cluster, @Nullable HostSample host, SampledLine line) {}

    LogSample(EnvelopeOptions envelopes, ParseOptions options, Instant now) {
        this.decoder = new EnvelopeDecoder(envelopes, LineSieve.EVERYTHING);
        this.options = options;
        this.parser = new LineParser(options);
        this.now = now;
        this.skimmer = new LineSkimmer<>(options, now, "");
        // The file commands tell of output that is cut off.
        this.output = new OutputFinder(options, this::addWord, warning -> {});
    }

    void addRecord(byte @Nullable [] key, byte @Nullable [] value, Carrier carrier, @Nullable Instant recordTime) {
        boolean accounting = AccountingJson.isAccounting(key, value);
        if (value == null || !(accounting || PollJson.isPoll(key, value))) {
            addRecord(value, carrier, recordTime);
            return;
        }
        try {
            if (accounting) {
                var unused = AccountingJson.read(value, options.defaultCluster());
            } else {
                addWord(PollJson.read(value, options.defaultCluster()));
            }
        } catch (IllegalArgumentException e) {
            unreadable.add(String.valueOf(e.getMessage()));
        }
    }

    private void addWord(Snapshot snapshot) {
        ClusterSample cluster = cluster(snapshot.cluster());
        if (cluster != null) {
            cluster.polls.add(snapshot);
            snapshot.nodes().forEach(cluster.reasons::add);
        }
    }

    void addRecord(byte @Nullable [] value, Carrier carrier, @Nullable Instant recordTime) {
        Decoded decoded = decoder.decode(value, carrier);
        if (decoded instanceof Decoded.Unreadable refusal) {
            unreadable.add(refusal.reason());
        } else if (decoded instanceof Decoded.Lines batch) {
            formats.add(batch.format().title());
            batch.lines().forEach(line -> addLine(line, line.backfill() ? null : recordTime));
            if (batch.refused() != null) {
                unreadable.add(batch.refused());
            }
        }
    }

    @Override
    public void beginFile(String name) {
        fileGaveFact = false;
        output.beginFile(name);
        skimmer = new LineSkimmer<>(options, now, name);
    }

    @Override
    public void savedText(String text, long number) {
        output.line(text, number);
    }

    @Override
    public void savedJson(InputStream text) throws IOException {
        output.json(text);
    }

    @Override
    public void line(RawLine line) {
        addLine(line, null);
    }

    @Override
    public void verbatimLine(RawLine line, LineHead head) {
        Parsed parsed = parser.parse(line, head, now);
        Counted counted = addLine(line, head, parsed, null);
        if (counted != null && parsed instanceof Parsed.Recognised known && skimmer.wants(line, head, known.fact())) {
            skimmer.learn(line, known.fact(), counted);
        }
    }

    @Override
    public boolean skim(byte[] bytes, int from, int to, long offset) {
        LineSkimmer.Skimmed<Counted> found = skimmer.read(bytes, from, to);
        if (found != null) {
            lines++;
            count(found.alike(), found.line().fact(), found.line().fact().at());
        }
        return found != null;
    }

    @Override
    public boolean endFile() {
        return output.endFile() || fileGaveFact;
    }

    /** A line with no time of arrival, from a file or a backfill, says nothing about clocks. */
    private void addLine(RawLine line, @Nullable Instant arrivedAt) {
        addLine(
                line,
                LineHead.of(line.message().stripLeading()),
                parser.parse(line, arrivedAt != null ? arrivedAt : now),
                arrivedAt);
    }

    private @Nullable Counted addLine(RawLine line, LineHead head, Parsed parsed, @Nullable Instant arrivedAt) {
        lines++;
        Fact fact = parsed instanceof Parsed.Recognised known ? known.fact().fact() : null;
        fileGaveFact |= fact != null;
        SampledLine read = SampledLine.of(line, head, fact);
        if (parsed instanceof Parsed.Dropped dropped) {
            // A client's line need not name its job, and no way of shipping would add it.
            if (dropped.reason() != DropReason.NO_JOB || read.isDaemons()) {
                drops.merge(dropped.reason(), 1L, Long::sum);
            }
            noteUnknown(read, dropped.reason());
        }
        if (fact != null && fact.line().timing().compareTo(Timing.APPROXIMATE) >= 0 && read.isDaemons()) {
            timeless++;
        }
        joined += line.message().contains("\\n[") ? 1 : 0;
        if (arrivedAt != null) {
            newestLive = Math.max(newestLive, arrivedAt.toEpochMilli());
        }
        ClusterSample cluster = cluster(Objects.requireNonNullElse(line.cluster(), options.defaultCluster()));
        return cluster != null && read.isDaemons() ? add(cluster, read, arrivedAt) : null;
    }

    private Counted add(ClusterSample cluster, SampledLine line, @Nullable Instant arrivedAt) {
        HostSample host = line.host().isEmpty() ? null : host(cluster, line.host());
        RawLine raw = line.raw();
        ZoneId zone =
                LineZone.of(line.head(), raw, options.zoneOfClusterAndHost().apply(cluster.name, line.host()));
        Instant shipped = arrivedAt == null ? null : line.shippedAt(zone);
        Instant own = line.loggedAt(zone, arrivedAt != null ? arrivedAt : now);
        // For a live line, a time that no wrong zone can have moved.
        Instant seen = shipped != null ? shipped : arrivedAt != null ? arrivedAt : own;
        long seenAt = seen == null ? Long.MIN_VALUE : seen.toEpochMilli();
        Counted counted = new Counted(cluster, host, line);
        count(counted, line.fact(), seenAt);
        if (host == null) {
            return counted;
        }
        Stamp stamp = line.head().time();
        if (own != null && stamp != null && !stamp.hasZone()) {
            host.readAs = zone.getRules().getOffset(own);
            host.shipperNamesZone = raw.timezone() != null;
        }
        if (own != null && arrivedAt != null) {
            host.againstKafka.add(own.toEpochMilli(), arrivedAt.toEpochMilli());
        }
        if (own != null && shipped != null && stamp != null) {
            host.againstShipper.add(own.toEpochMilli(), shipped.toEpochMilli());
        }
        return counted;
    }

    private static void count(Counted counted, @Nullable Fact fact, long seenAt) {
        ClusterSample cluster = counted.cluster();
        HostSample host = counted.host();
        SampledLine line = counted.line();
        if (line.isControllers()) {
            cluster.controllerLines++;
            cluster.controllerSeenAt = Math.max(cluster.controllerSeenAt, seenAt);
        } else {
            cluster.nodeLines++;
            cluster.nodeSeenAt = Math.max(cluster.nodeSeenAt, seenAt);
            cluster.hostlessNodeLines += line.host().isEmpty() ? 1 : 0;
        }
        if (fact != null) {
            cluster.add(fact, host, seenAt);
        }
        if (host == null) {
            return;
        }

        host.lines++;
        host.nodeLines += line.isControllers() ? 0 : 1;
        host.stepLines += line.daemon() == Daemon.SLURMSTEPD ? 1 : 0;
        host.launches += fact != null && (fact.is(Kind.BATCH_LAUNCHED) || fact.is(Kind.STEP_LAUNCHED)) ? 1 : 0;
        if (line.head().level().compareTo(Level.DEBUG) >= 0) {
            host.saw(HostSample.LogDetail.DEBUG);
        } else if (fact != null && VERBOSE_ONLY.contains(fact.kind())) {
            host.saw(HostSample.LogDetail.VERBOSE);
        }
    }

    private void noteUnknown(SampledLine line, DropReason reason) {
        LineHead head = line.head();
        boolean candidate =
                reason == DropReason.NOISE && line.mayBeSlurms() && head.level().compareTo(Level.INFO) <= 0;
        if (candidate && KILL_LIKE.matcher(head.message()).find()) {
            String shape = NUMBER.matcher(head.message()).replaceAll("N");
            unknown.add(shape.substring(0, Math.min(shape.length(), LONGEST_SHAPE)));
        }
    }

    private @Nullable ClusterSample cluster(String name) {
        if (clusters.size() >= MAX_CLUSTERS && !clusters.containsKey(name)) {
            overflow++;
            return null;
        }
        return clusters.computeIfAbsent(name, ClusterSample::new);
    }

    private @Nullable HostSample host(ClusterSample cluster, String name) {
        HostSample host = cluster.hosts.get(name);
        if (host == null && hosts < MAX_HOSTS) {
            hosts++;
            host = new HostSample(name);
            cluster.hosts.put(name, host);
        }
        overflow += host == null ? 1 : 0;
        return host;
    }
}
