package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.files.export.Export;
import io.slurmcoroner.input.files.export.ExportColumns;
import io.slurmcoroner.input.files.unpack.Unpacker;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.read.NodesJson;
import io.slurmcoroner.input.snapshot.read.SavedOutput;
import io.slurmcoroner.input.text.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one file that is not packed through the stages: as lines of text, or as the rows of an export. */
final class TextReader {
    private static final int FIRST_LINE = 1024;

    private final @Nullable String file;
    private final ReadOptions options;
    private final ReadCounter counter;
    private final LineSink sink;
    private final LineStage hosts;
    private final LineStage first;
    private int piecesLeft;
    private boolean allPassed;

    /** The name is null for standard input. */
    TextReader(
            @Nullable String file,
            ReadOptions options,
            Supplier<Optional<String>> firstNode,
            ReadCounter counter,
            LineSink sink) {
        this.file = file;
        this.options = options;
        this.counter = counter;
        this.sink = sink;
        LineStage times = new TimeFinder(
                options,
                options::latest,
                counter,
                new LastStage(sink.sought() == null ? options.sieve() : null, counter, sink));
        hosts = new HostFinder(options.node(), firstNode, counter, times);
        first = new Unwrapper(counter, new HeadlessLines(LogName.of(file).daemon(), counter, hosts));
    }

    /** If reading fails, the lines before the fault have been passed on. */
    void read(InputStream stored) throws IOException {
        InputStream text = TextFiles.asUtf8(stored);
        String start = peek(text, FIRST_LINE);
        // A job's output is whatever its owner wrote, and need hold no line of Slurm's.
        boolean isOutput = LogName.of(file).daemon() == Daemon.JOB;
        counter.understood = isOutput;
        if (!counter.understood && NodesJson.isSlurms(start)) {
            String refusal = NodesJson.refusal(peek(text, Export.SAMPLE));
            if (refusal != null) {
                throw new Export.UnknownFormException(refusal);
            }
            sink.savedJson(text);
            return;
        }
        Export export = counter.understood || isPlainLog(start) || SavedOutput.isNoExport(start)
                ? null
                : Export.in(peek(text, Export.SAMPLE), new ExportColumns(options.fields()));
        if (export == null) {
            requireText(start);
        }
        counter.holdsText = export != null;
        TextLines lines = new TextLines(file, options, counter, first, hosts);
        UserTexts texts = new UserTexts(file, options, counter, (line, offset, number, form) -> {
            sink.savedText(line, number);
            allPassed = false;
            if (isOutput && !mayBeSlurms(line)) {
                counter.skip(ReadCounts.Skip.NOISE);
            } else if (!PollJson.begins(line)) {
                lines.line(line, offset, number, form);
            }
        });
        try {
            new LineSplitter(isOutput ? null : options.sieve(), counter, texts)
                    .seeking(sink.sought())
                    .skimming((bytes, from, to, offset) -> !isOutput && passAll() && sink.skim(bytes, from, to, offset))
                    .split(export == null ? text : new ByteArrayInputStream(text.readNBytes(export.start())));
            if (export != null) {
                export.reader().read(text, new ExportLines(file, options, counter, true, hosts));
            }
        } finally {
            texts.finish();
            first.finish();
        }
    }

    private boolean passAll() {
        allPassed = allPassed || first.passAll();
        return allPassed;
    }

    /** Spares a job's own lines, of which there can be millions, every stage. One of Slurm's may have been wrapped. */
    private boolean mayBeSlurms(String line) {
        boolean begins = Sieve.mayMatter(line) || line.contains("slurmstepd") || line.contains("*** ");
        piecesLeft = begins ? Unwrapper.MAX_PIECES : Math.max(0, piecesLeft - 1);
        return piecesLeft > 0;
    }

    static String peek(InputStream text, int bytes) throws IOException {
        return new String(Unpacker.peek(text, bytes), StandardCharsets.ISO_8859_1);
    }

    static boolean isExport(String file, byte[] start) throws IOException {
        String text = new String(start, StandardCharsets.ISO_8859_1);
        // A line of JSON that is longer than the sample would look like a whole answer.
        return (LogName.of(file).daemon() == Daemon.UNKNOWN || file.endsWith(".csv"))
                && !isPlainLog(text)
                && !text.startsWith("{\"")
                && Export.in(text, new ExportColumns(EnvelopeOptions.defaults("file"))) != null;
    }

    static boolean isPlainLog(String start) {
        String line = start.lines().findFirst().orElse("");
        return line.indexOf('\t') < 0 && LineHead.of(line).beginsLogLine();
    }

    static void requireText(String start) throws IOException {
        if (start.startsWith("LPKSHHRH")) {
            throw new IOException("it is a binary journal; pipe journalctl -o export --file into -");
        }
        if (Bytes.isBinary(start)) {
            throw new IOException("it is binary data, or UTF-16 with no byte order mark; a log is read as UTF-8");
        }
    }
}
