package io.slurmcoroner.connectors.ship;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.connectors.secret.PrivateFiles;
import io.slurmcoroner.input.Failure;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps the progress of each followed log across restarts. The file is replaced whole, so a crash leaves the last one. */
final class ProgressFile implements AutoCloseable {
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    record Content(int version, Map<String, LogPositions> logs) {}

    private final Path file;
    private final FileChannel lock;
    private Map<String, LogPositions> saved;

    private ProgressFile(Path file, FileChannel lock) {
        this.file = file;
        this.lock = lock;
        this.saved = Map.of();
    }

    static ProgressFile open(Path dataDir, String topic) {
        Path file = dataDir.resolve("ship").resolve(topic + ".json");
        try {
            // A rotated log is unpacked there.
            PrivateFiles.create(dataDir);
            PrivateFiles.close(dataDir.resolve("ship"));
            ProgressFile opened = new ProgressFile(
                    file,
                    FileChannel.open(
                            file.resolveSibling(topic + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
            try {
                opened.lockAndRead();
            } catch (IOException | RuntimeException e) {
                opened.close();
                throw e;
            }
            return opened;
        } catch (IOException e) {
            throw cannotKeep(file, e);
        }
    }

    private void lockAndRead() throws IOException {
        boolean locked;
        try {
            locked = lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            locked = false;
        }
        if (!locked) {
            throw Failure.usage("another `coroner ship --follow` keeps its positions in " + file
                    + "; stop it, or give this one its own --data-dir");
        }
        if (Files.exists(file)) {
            saved = parse(Files.readAllBytes(file));
        }
    }

    private Map<String, LogPositions> parse(byte[] bytes) {
        String wayOut = "; delete it to ship the files from their start, as lines that come twice do no harm";
        try {
            JsonNode tree = JSON.readTree(bytes);
            if (tree.path("version").asInt() > VERSION) {
                throw Failure.usage(file + " is from a newer version of coroner" + wayOut);
            }
            Content content = JSON.readValue(bytes, Content.class);
            if (content == null || !content.logs().values().stream().allMatch(ProgressFile::isSound)) {
                throw Failure.usage(file + " is damaged" + wayOut);
            }
            return content.logs();
        } catch (IOException e) {
            throw Failure.usage(file + " is damaged" + wayOut);
        }
    }

    private static boolean isSound(@Nullable LogPositions progress) {
        return progress != null && progress.positions().stream().allMatch(each -> each != null && each.offset() >= 0);
    }

    /** A path that only the holder of this file uses. */
    Path scratch() {
        return file.resolveSibling(file.getFileName() + ".scratch");
    }

    @Nullable
    LogPositions of(Path log) {
        return saved.get(log.toString());
    }

    /** Logs that are not followed now keep their place for as long as they exist. */
    void save(Map<String, LogPositions> followed) {
        Map<String, LogPositions> all = new TreeMap<>(followed);
        saved.forEach((log, progress) -> {
            if (!all.containsKey(log) && Files.exists(Path.of(log))) {
                all.put(log, progress);
            }
        });
        if (all.equals(saved)) {
            return;
        }
        Path next = file.resolveSibling(file.getFileName() + ".new");
        try {
            try (FileOutputStream out = new FileOutputStream(next.toFile())) {
                out.write(JSON.writeValueAsBytes(new Content(VERSION, all)));
                out.getFD().sync();
            }
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw cannotKeep(file, e);
        }
        saved = all;
    }

    private static Failure cannotKeep(Path file, IOException cause) {
        return Failure.of("cannot keep positions in " + file + " (" + cause + "); choose a writable --data-dir", cause);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
