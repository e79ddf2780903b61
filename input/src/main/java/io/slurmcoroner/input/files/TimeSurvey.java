package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.export.Export;
import io.slurmcoroner.input.files.export.ExportColumns;
import io.slurmcoroner.input.files.export.JsonExport;
import io.slurmcoroner.input.files.export.RowSink;
import io.slurmcoroner.input.files.unpack.Unpacker;
import io.slurmcoroner.input.parse.ClockOffset;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.input.parse.Stamp;
import io.slurmcoroner.input.summary.LogZone;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A first, quick look at all the input, for what its lines say about each other's times: the zone of those that state
 * none, and the year. What cannot be read is left for the real reading to report.
 */
public final class TimeSurvey {
    /** A file is read further only while it has lines with no year, or against the zone. */
    private static final int FIRST_LINES = 1000;

    /** Of what is packed or piped, so that no large input is unpacked or held twice. */
    private static final int MOST_BYTES = 16 << 20;

    /** How many characters of a line reach to its day, in either format. */
    private static final int DAY = "[2026-03-05".length();

    private final ReadOptions options;
    private final ZoneId zone;
    private final ZoneClues zones;
    private final YearClues years;

    private TimeSurvey(ReadOptions options) {
        this.options = options;
        this.zone = options.zoneOfHost().apply("");
        this.zones = new ZoneClues(zone);
        this.years = new YearClues(options.now());
    }

    /** Standard input is left as it was. A pipe by any other name can be read only once, and is passed over. */
    public static TimeSurvey of(List<Path> paths, ReadOptions options) {
        TimeSurvey survey = new TimeSurvey(options);
        for (Path file : LogFiles.expand(paths, unread -> {})) {
            try {
                if (file.equals(LogFiles.STANDARD_INPUT)) {
                    survey.stored("", new ByteArrayInputStream(Unpacker.peek(System.in, MOST_BYTES)));
                } else if (Files.isRegularFile(file)) {
                    try (InputStream in = Files.newInputStream(file)) {
                        survey.stored(file.toString(), in);
                    }
                }
            } catch (IOException ignored) {
                // The real reading meets the same fault.
            }
        }
        return survey;
    }

    /** {@code given} says that the operator chose the zone. */
    public LogZone zone(boolean given) {
        return zones.conclude(given);
    }

    /** The time from which a missing year is to be inferred. */
    public Instant latest() {
        return years.latest();
    }

    private void stored(String storedName, InputStream stored) throws IOException {
        InputStream in = new BufferedInputStream(stored);
        if (!Unpacker.isPacked(Unpacker.peek(in, 1024))) {
            new FileSurvey(new ReadCounter(), false).read(storedName, in);
            return;
        }
        ReadCounter counter = new ReadCounter();
        new Unpacker(new Unpacker.Contents() {
                    @Override
                    public boolean wants(String name, boolean isLink) {
                        return LogFiles.wantsMember(name, isLink, unread -> {});
                    }

                    @Override
                    public void read(String name, InputStream member) throws IOException {
                        new FileSurvey(counter, !name.equals(storedName)).read(name, member);
                    }

                    @Override
                    public long lines() {
                        return counter.lines;
                    }
                })
                .unpack(
                        storedName,
                        BoundedInputStream.builder()
                                .setInputStream(in)
                                .setMaxCount(MOST_BYTES)
                                .get(),
                        bytes -> {});
    }

    /** Looks at one file. */
    private final class FileSurvey implements LineSplitter.SplitLines, RowSink {
        private final ReadCounter counter;
        private final boolean inArchive;
        private final ExportColumns columns = new ExportColumns(options.fields());
        /** By the offset between a row's own time and the export's, how many rows have it. */
        private final Map<ZoneOffset, Integer> rowOffsets = new HashMap<>();

        private long seen;
        private boolean readOn;
        private String previous = "";
        private int rows;
        private Instant rowTime = Instant.EPOCH;

        /** What is left of an archive's member must be unpacked all the same, so its lines count against the limits. */
        FileSurvey(ReadCounter counter, boolean inArchive) {
            this.counter = counter;
            this.inArchive = inArchive;
        }

        void read(String name, InputStream stored) throws IOException {
            Daemon daemon = LogName.of(name).daemon();
            // A job's output is whatever its owner wrote.
            if (daemon == Daemon.JOB) {
                return;
            }
            InputStream text = TextFiles.asUtf8(stored);
            String start = TextReader.peek(text, 1024);
            LineHead first = LineHead.of(start.lines().findFirst().orElse(""));
            Stamp own = first.syslogTime() == null ? first.ownTime() : null;
            try {
                // In a daemon's own log all times are alike, and any other is a user's.
                if (daemon != Daemon.UNKNOWN && own != null && own.hasYear()) {
                    note(own, LogName.of(name).node());
                    return;
                }
                Export export =
                        TextReader.isPlainLog(start) ? null : Export.in(TextReader.peek(text, Export.SAMPLE), columns);
                if (export == null) {
                    TextReader.requireText(start);
                    new LineSplitter(Sieve::mayMatter, counter, new UserTexts(name, options, counter, this))
                            .split(text, () -> inArchive || readOn || seen < FIRST_LINES);
                } else {
                    text.skipNBytes(export.start());
                    export.reader().read(new ByteArrayInputStream(text.readNBytes(4 * Export.SAMPLE)), this);
                }
            } finally {
                years.endFile();
                // A shipper that catches up is late by a whole zone now and then, but not for most rows.
                rowOffsets.forEach((offset, count) -> {
                    if (2 * count > rows) {
                        zones.add(offset, rowTime);
                    }
                });
            }
        }

        @Override
        public void line(String text, long offset, long number, LineSplitter.Form form) {
            boolean sameDay = text.regionMatches(0, previous, 0, DAY) || text.length() < DAY;
            if (++seen > FIRST_LINES && sameDay && seen % FIRST_LINES != 0) {
                return;
            }
            previous = text;
            if (text.startsWith("{") && new JsonExport(columns).readLine(text, number, this)) {
                return;
            }
            LineHead head = LineCleaner.clean(text).head();
            Stamp header = head.syslogTime();
            Stamp stamp = head.ownTime() == null || (header != null && header.hasZone()) ? header : head.ownTime();
            // A line with only a time dates Slurm's output below it. Any other must be a log's.
            if (stamp != null && (head.beginsLogLine() || head.text().isEmpty() || Sieve.mayMatter(text))) {
                note(stamp, head.host());
                if (head.ownTime() != null && !head.ownTime().hasZone()) {
                    zones.addTimeWithNoZone();
                }
            }
        }

        private void note(Stamp stamp, @Nullable String host) {
            if (!stamp.hasYear()) {
                years.add(stamp);
                readOn = true;
            }
            ZoneOffset offset = stamp.offset();
            // A host with a zone of its own says nothing about the others.
            if (!zoneOf(Objects.requireNonNullElse(host, "")).equals(zone)) {
                return;
            }
            if (offset == null) {
                zones.addTimeWithNoZone();
            } else {
                readOn |= zones.add(offset, stamp.local().toInstant(offset));
            }
        }

        /** A search tool shows times in its user's zone, so only their distance from the line's own time tells. */
        @Override
        public void row(RawLine line, @Nullable Stamp time, long number) {
            LineHead head = LineHead.of(line.message());
            Stamp own = head.time();
            if (line.timezone() != null || (own == null && (time == null || time.hasZone()))) {
                return;
            }
            if (own == null || own.hasZone() || time == null || !time.hasZone()) {
                note(own != null ? own : Objects.requireNonNull(time), line.host());
            } else if (zoneOf(Objects.requireNonNullElse(line.host(), "")).equals(zone)) {
                zones.addTimeWithNoZone();
                rows++;
                rowTime = Instant.ofEpochMilli(time.toMillis(zone, null));
                long ahead =
                        own.inYearOf(rowTime, ZoneOffset.UTC).toMillis(ZoneOffset.UTC, null) - rowTime.toEpochMilli();
                long seconds = ClockOffset.asZone(ahead) / 1000;
                if (seconds != 0 && Math.abs(seconds) <= 14 * 3600) {
                    rowOffsets.merge(ZoneOffset.ofTotalSeconds((int) seconds), 1, Integer::sum);
                }
            }
        }

        @Override
        public void empty() {}

        @Override
        public void unreadable(long number, String cause) {}

        @Override
        public ZoneId zoneOf(String host) {
            return options.zoneOfHost().apply(host);
        }
    }
}
