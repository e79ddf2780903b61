package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.files.export.Export;
import io.slurmcoroner.input.files.unpack.Unpacker;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.input.summary.UnreadFile.Fate;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file as people save, export or pack it into lines that each stand alone, so that they mean the same in any
 * order and after a trip through Kafka. It keeps nothing between files, so several threads may share it.
 */
public final class LogReader {
    private static final String STANDARD_INPUT = "standard input";

    private final ReadOptions options;

    public LogReader(ReadOptions options) {
        this.options = options;
    }

    /** Passes on a file's lines in order; {@code -} is standard input. The result tells what could not be read. */
    public ReadCounts read(Path path, LineSink sink) {
        if (path.equals(LogFiles.STANDARD_INPUT)) {
            return read(System.in, STANDARD_INPUT, sink);
        }
        StoredFile file = new StoredFile(path.toString(), () -> HostFinder.firstNodeIn(path), sink);
        try (InputStream stored = Files.newInputStream(path)) {
            file.unpack(stored);
        } catch (IOException e) {
            file.failed(path.toString(), e);
        }
        return file.counts();
    }

    /** Reads a stream as the file of this name, and leaves it open. */
    public ReadCounts read(InputStream stored, String name, LineSink sink) {
        StoredFile file = new StoredFile(name, Optional::empty, sink);
        file.unpack(stored);
        return file.counts();
    }

    /** Reads what one stored file holds, and keeps the account of it. */
    private final class StoredFile implements Unpacker.Contents {
        private final String storedName;
        private final Supplier<Optional<String>> firstNode;
        private final LineSink sink;
        private final Unpacker unpacker = new Unpacker(this);
        private final Map<Skip, Long> skipped = new EnumMap<>(Skip.class);
        private final List<String> warnings = new ArrayList<>();
        private final List<UnreadFile> unread = new ArrayList<>();
        private ReadCounter counter = new ReadCounter();
        private long linesBefore;
        private int files;
        private boolean understoodAny;

        StoredFile(String storedName, Supplier<Optional<String>> firstNode, LineSink sink) {
            this.storedName = storedName;
            this.firstNode = firstNode;
            this.sink = sink;
        }

        void unpack(InputStream stored) {
            try {
                if (LogFiles.isSpreadsheet(storedName)) {
                    throw new IOException(LogFiles.SPREADSHEET);
                }
                unpacker.unpack(storedName, stored, options.progress());
                if (files == 0 && unread.isEmpty()) {
                    throw new IOException("it is an archive with no file in it");
                }
            } catch (IOException e) {
                failed(storedName, e);
            }
        }

        @Override
        public boolean wants(String member, boolean isLink) {
            return LogFiles.wantsMember(member, isLink, unread::add);
        }

        @Override
        public void read(String name, InputStream in) throws IOException {
            linesBefore = lines();
            counter = new ReadCounter();
            sink.beginFile(name);
            IOException fault = null;
            try {
                Supplier<Optional<String>> node = name.equals(storedName) ? firstNode : Optional::empty;
                new TextReader(name.equals(STANDARD_INPUT) ? null : name, options, node, counter, sink).read(in);
            } catch (IOException e) {
                fault = e;
            }
            boolean understood = sink.endFile() || counter.understood;
            understoodAny |= understood;
            counter.addSkippedTo(skipped);
            if (fault != null && counter.lines == 0 && !(fault instanceof Export.UnknownFormException)) {
                throw fault;
            }
            files++;
            if (understood) {
                counter.warnings().forEach(warning -> warnings.add(name + ": " + warning));
            }
            gap(name, understood, fault).ifPresent(unread::add);
        }

        private Optional<UnreadFile> gap(String name, boolean understood, @Nullable IOException fault) {
            if (fault instanceof Export.UnknownFormException) {
                return Optional.of(new UnreadFile(name, Fate.NOT_UNDERSTOOD, TextFiles.causeOf(fault)));
            }
            if (fault != null) {
                String why = "it breaks off after line " + counter.lines + ": " + TextFiles.causeOf(fault);
                return Optional.of(new UnreadFile(name, Fate.READ_IN_PART, why));
            }
            Optional<String> why = counter.loss();
            if (!understood && counter.holdsText) {
                why = why.or(() -> Optional.of("no line has the form of Slurm's logs or of syslog; if it is an export,"
                        + " name the field with the line in the setting field.message"));
            }
            return why.map(cause -> new UnreadFile(name, understood ? Fate.READ_IN_PART : Fate.NOT_UNDERSTOOD, cause));
        }

        @Override
        public void failed(String name, IOException cause) {
            boolean inPart = name.equals(storedName) && files > 0;
            unread.add(new UnreadFile(name, inPart ? Fate.READ_IN_PART : Fate.SKIPPED, TextFiles.causeOf(cause)));
        }

        @Override
        public long lines() {
            return linesBefore + counter.lines;
        }

        ReadCounts counts() {
            boolean refused = files == 0 || (unpacker.passedLimit() && (unpacker.sawArchive() || !understoodAny));
            return new ReadCounts(
                    files, lines(), skipped, warnings, unread, refused ? unread.get(unread.size() - 1) : null);
        }
    }
}
