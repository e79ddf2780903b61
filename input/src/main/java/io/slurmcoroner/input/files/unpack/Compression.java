package io.slurmcoroner.input.files.unpack;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/** The compressed formats that are read. */
final class Compression {
    /** The library knows more, but by so few bytes that text can look like them. */
    private static final Set<String> FORMATS = Set.of(
            CompressorStreamFactory.GZIP,
            CompressorStreamFactory.BZIP2,
            CompressorStreamFactory.XZ,
            CompressorStreamFactory.ZSTANDARD,
            CompressorStreamFactory.LZ4_FRAMED);

    /** {@code xz -9} needs 65 MiB. The inner layers get less, so that all together fit a heap of 512 MB. */
    private static final int MEMORY_KIB = 96 * 1024;

    private static final int INNER_MEMORY_KIB = 32 * 1024;
    private static final int OUTER_LAYERS = 3;

    private Compression() {}

    static @Nullable String of(byte[] start) {
        try {
            String format = CompressorStreamFactory.detect(new ByteArrayInputStream(start));
            return FORMATS.contains(format) ? format : null;
        } catch (CompressorException none) {
            return null;
        }
    }

    static InputStream open(String format, InputStream in, int layer) throws IOException {
        if (!format.equals(CompressorStreamFactory.GZIP)) {
            return new CompressorStreamFactory(true, layer < OUTER_LAYERS ? MEMORY_KIB : INNER_MEMORY_KIB)
                    .createCompressorInputStream(format, in);
        }
        // The JDK's reader, like gzip itself, takes the padding that some tars leave at the end.
        InputStream endless = new FilterInputStream(in) {
            /** Older JDKs look for a further gzip member only if this is positive, which a pipe does not promise. */
            @Override
            public int available() {
                return 1;
            }
        };
        return new GZIPInputStream(endless, 64 * 1024);
    }
}
