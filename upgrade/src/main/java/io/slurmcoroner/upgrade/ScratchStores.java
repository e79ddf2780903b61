package io.slurmcoroner.upgrade;

import io.slurmcoroner.engine.format.StateFailure;
import io.slurmcoroner.engine.state.ByteStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteOptions;

/** Stores on the local disk, for a state that is larger than the heap. They are gone once this is closed. */
final class ScratchStores implements AutoCloseable {
    private final Path folder;
    private final Options options;
    private final WriteOptions unlogged;
    private final RocksDB database;

    ScratchStores(Path folder) {
        this.folder = folder;
        RocksDB.loadLibrary();
        options = new Options().setCreateIfMissing(true).setCompressionType(CompressionType.LZ4_COMPRESSION);
        unlogged = new WriteOptions().setDisableWAL(true);
        try {
            Files.createDirectories(folder);
            // An upgrade that was killed has left its own.
            RocksDB.destroyDB(folder.toString(), options);
            database = RocksDB.open(options, folder.toString());
        } catch (IOException | RocksDBException e) {
            throw failure(e);
        }
    }

    ByteStore named(String name) {
        byte[] prefix = (name + "\0").getBytes(StandardCharsets.UTF_8);
        UnaryOperator<byte[]> whole = key -> ByteBuffer.allocate(prefix.length + key.length)
                .put(prefix)
                .put(key)
                .array();
        return new ByteStore() {
            @Override
            public byte @Nullable [] get(byte[] key) {
                try {
                    return database.get(whole.apply(key));
                } catch (RocksDBException e) {
                    throw failure(e);
                }
            }

            @Override
            public void put(byte[] key, byte @Nullable [] value) {
                try {
                    if (value == null) {
                        database.delete(unlogged, whole.apply(key));
                    } else {
                        database.put(unlogged, whole.apply(key), value);
                    }
                } catch (RocksDBException e) {
                    throw failure(e);
                }
            }

            @Override
            public void scan(byte[] from, byte[] to, boolean descending, BiPredicate<byte[], byte[]> visitor) {
                scanWhole(
                        whole.apply(from),
                        whole.apply(to),
                        descending,
                        (key, value) -> visitor.test(Arrays.copyOfRange(key, prefix.length, key.length), value));
            }
        };
    }

    private void scanWhole(byte[] from, byte[] to, boolean descending, BiPredicate<byte[], byte[]> visitor) {
        try (Slice lower = new Slice(from);
                Slice upper = new Slice(to);
                ReadOptions range =
                        new ReadOptions().setIterateLowerBound(lower).setIterateUpperBound(upper);
                RocksIterator rows = database.newIterator(range)) {
            Runnable first = descending ? rows::seekToLast : rows::seekToFirst;
            Runnable next = descending ? rows::prev : rows::next;
            first.run();
            while (rows.isValid() && visitor.test(rows.key(), rows.value())) {
                next.run();
            }
            rows.status();
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    private StateFailure failure(Exception cause) {
        return new StateFailure("the upgrade cannot use " + folder + "; it needs room for twice the state", cause);
    }

    @Override
    public void close() {
        try (options;
                unlogged) {
            database.close();
            RocksDB.destroyDB(folder.toString(), options);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }
}
