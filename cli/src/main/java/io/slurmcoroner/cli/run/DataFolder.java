package io.slurmcoroner.cli.run;

import io.slurmcoroner.connectors.secret.PrivateFiles;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;

/** Keeps other users out of a data folder, and a second service: two brokers on one would ruin it. */
final class DataFolder implements AutoCloseable {
    private static final Set<String> OWN_FOLDERS = Set.of("state", "broker", "ship", "lost+found");
    private static final int STICKY = 01000;
    // A start unpacks RocksDB and opens Kafka's logs, which halts the process where it cannot write.
    private static final long LEAST_SPACE = 32 << 20;

    private final Path folder;
    private final FileChannel lock;

    private DataFolder(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    static DataFolder lock(Path folder) {
        try {
            PrivateFiles.create(folder);
            requireSpace(folder);
            makePrivate(folder);
            FileChannel lock =
                    FileChannel.open(folder.resolve("run.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!acquire(lock)) {
                lock.close();
                throw Failure.of("another coroner is running on " + folder + "; stop it, or choose another --data-dir");
            }
            return new DataFolder(folder, lock);
        } catch (IOException e) {
            String cause = e instanceof FileSystemException refusal && refusal.getReason() != null
                    ? refusal.getReason().toLowerCase(Locale.ROOT)
                    : e instanceof AccessDeniedException ? "permission denied" : "it is no folder";
            throw Failure.of(
                    "cannot keep private data in " + folder + " (" + cause
                            + "); choose a --data-dir of this user's, on a disk with room",
                    e);
        }
    }

    private static void requireSpace(Path folder) throws IOException {
        long free = Files.getFileStore(folder).getUsableSpace();
        if (free < LEAST_SPACE) {
            throw Failure.of("no space left on the disk of " + folder.toAbsolutePath() + ": " + (free >> 20)
                    + " MB are free, and a start needs " + (LEAST_SPACE >> 20)
                    + "; make room, or choose another --data-dir");
        }
    }

    /** To close a folder such as /tmp or /var/lib would break the machine. */
    private static void makePrivate(Path folder) throws IOException {
        if (!PrivateFiles.isClosed(folder) && isShared(folder)) {
            throw Failure.usage("other users can enter " + folder.toAbsolutePath()
                    + ", and it is not only coroner's; give --data-dir a folder of its own, or this one mode 0700");
        }
        PrivateFiles.close(folder);
    }

    private static boolean isShared(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return ((int) Files.getAttribute(folder, "unix:mode") & STICKY) != 0
                    || entries.filter(Files::isDirectory)
                            .map(entry -> String.valueOf(entry.getFileName()))
                            .anyMatch(name -> !OWN_FOLDERS.contains(name) && !name.startsWith("."));
        }
    }

    /**
     * Unpacks RocksDB's native code here, under a fixed name. Left to itself it uses the temporary folder, which may
     * forbid execution, and where each stop by a signal would leave one more copy.
     */
    void loadRocksDb() {
        try {
            NativeLibraryLoader.getInstance()
                    .loadLibrary(folder.toAbsolutePath().toString());
        } catch (IOException | UnsatisfiedLinkError e) {
            // This folder may forbid execution too. RocksDB then tries the temporary folder by itself.
        }
    }

    private static boolean acquire(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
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
