package io.slurmcoroner.topology.service;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.rocksdb.NativeLibraryLoader;

/** Keeps a second service off a data folder: two brokers on one would ruin it. */
public final class DataFolder implements AutoCloseable {
    private final Path folder;
    private final FileChannel lock;

    private DataFolder(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    public static DataFolder lock(Path folder) {
        try {
            Files.createDirectories(folder);
            FileChannel lock =
                    FileChannel.open(folder.resolve("run.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!acquire(lock)) {
                lock.close();
                throw Failure.of("another coroner is running on " + folder + "; stop it, or choose another --data-dir");
            }
            return new DataFolder(folder, lock);
        } catch (IOException e) {
            throw Failure.of("cannot write to " + folder + "; choose another --data-dir", e);
        }
    }

    /**
     * Unpacks RocksDB's native code here, under a fixed name. Left to itself it uses the temporary folder, which may
     * forbid execution, and where each stop by a signal would leave one more copy.
     */
    public void loadRocksDb() {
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
