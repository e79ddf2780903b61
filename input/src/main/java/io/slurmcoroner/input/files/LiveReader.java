package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.unpack.Unpacker;
import io.slurmcoroner.input.parse.LogName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log that is still growing, piece by piece, with the stages of {@link LogReader} that need not look ahead. No
 * mail client has wrapped such a log, and its host must not change with what happens to have been read.
 */
public final class LiveReader {
    private static final int BUFFER = 64 * 1024;

    private final String file;
    private final ReadCounter counter = new ReadCounter();
    private final LineStage first;
    private final UserTexts texts;
    private final Consumer<String> warnings;
    private final Set<String> warned = new HashSet<>();

    /** The {@code fallbackHost} is for lines whose header and file name give none. */
    public LiveReader(
            ReadOptions options,
            InstantSource clock,
            String file,
            @Nullable String fallbackHost,
            Consumer<RawLine> lines,
            Consumer<String> warnings) {
        this.file = file;
        this.warnings = warnings;
        LineStage times = new TimeFinder(options, clock::instant, counter, new LastStage(null, counter, lines::accept));
        LineStage hosts = new HostFinder(options.node(), Optional::empty, counter, times);
        LineStage fallback = new LineStage() {
            @Override
            public void accept(SavedLine line) {
                if (!line.exported || line.host == null) {
                    line.host = line.name.node() == null && line.head.node() == null && options.node() == null
                            ? fallbackHost
                            : null;
                }
                hosts.accept(line);
            }

            @Override
            public void finish() {
                hosts.finish();
            }
        };
        first = new HeadlessLines(LogName.of(file).daemon(), counter, fallback);
        texts = new UserTexts(file, options, counter, new TextLines(file, options, counter, first, fallback));
    }

    /**
     * Passes on these whole lines before it returns; the first lies at this offset of the file.
     *
     * @param mayWait whether a user's text that is still open at their end is left to be read again
     * @return the index up to which the lines were taken
     */
    public int read(byte[] bytes, int from, int to, long offset, boolean mayWait) {
        try {
            new LineSplitter(null, counter, (line, at, number, form) -> texts.line(line, offset + at, number, form))
                    .split(new ByteArrayInputStream(bytes, from, to - from));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        int taken = mayWait ? from + (int) (texts.putBack().orElse(offset + to - from) - offset) : to;
        texts.finish();
        first.finish();
        // Reading may have begun anywhere, so a line's number would mislead.
        Stream.concat(counter.warnings().stream(), counter.firstLoss().stream())
                .filter(warned::add)
                .forEach(warning -> warnings.accept(file + ": " + warning.replaceFirst("line \\d+ ", "a line ")));
        return taken;
    }

    /** Whether a file is text that stays as it is when it grows: not packed, not binary, and not a table or the like. */
    public static boolean canFollow(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes(1024);
            TextReader.requireText(new String(start, StandardCharsets.ISO_8859_1));
            return !Unpacker.isPacked(start) && !TextReader.isExport(file.toString(), start);
        } catch (IOException e) {
            // Its mode may yet be put right, and the follower says so.
            return !Files.isReadable(file);
        }
    }

    /** Writes a compressed log's text to another file. Of a damaged one it keeps what can be read, and says so. */
    public static void unpack(Path packed, Path plain, Consumer<String> warnings) throws IOException {
        try (InputStream stored = Files.newInputStream(packed);
                OutputStream out = Files.newOutputStream(plain)) {
            try {
                new Unpacker((name, text) -> copy(text, out)).unpack(packed.toString(), stored, bytes -> {});
            } catch (UncheckedIOException e) {
                throw new IOException(e.getMessage(), e);
            } catch (IOException e) {
                if (Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                warnings.accept(packed + ": read only in part: " + TextFiles.causeOf(e));
            }
        }
    }

    /** A fault in writing is unchecked, so that it is not taken for damage. */
    private static void copy(InputStream text, OutputStream out) throws IOException {
        byte[] buffer = new byte[BUFFER];
        for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
            try {
                out.write(buffer, 0, count);
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
        }
    }
}
