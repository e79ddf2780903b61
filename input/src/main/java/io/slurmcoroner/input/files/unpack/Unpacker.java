package io.slurmcoroner.input.files.unpack;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Finds the files inside one stored file, whatever its first bytes say that it is packed in. Everything is read as a
 * stream, and nothing is written.
 */
public final class Unpacker {
    private static final int SAMPLE = 1024;
    private static final int LONGEST_NAME = 300;

    /** Takes the files that are found; by default, no member of an archive. One is named {@code ARCHIVE!/PATH}. */
    public interface Contents {
        /** Whether a member is worth opening. */
        default boolean wants(String name, boolean isLink) {
            return false;
        }

        /** A file that is not packed. Its stream can be marked, and need not be read to its end. */
        void read(String name, InputStream in) throws IOException;

        /** A member that could not be unpacked. The others still follow. */
        default void failed(String name, IOException cause) {}

        /** How many lines all the files have given so far. */
        default long lines() {
            return 0;
        }
    }

    private final Contents contents;
    private final UnpackLimits limits;
    private boolean sawArchive;

    public Unpacker(Contents contents) {
        this.contents = contents;
        this.limits = new UnpackLimits(contents::lines);
    }

    /** Leaves {@code stored} open; {@code progress} hears how many more of its bytes were read. */
    public void unpack(String name, InputStream stored, LongConsumer progress) throws IOException {
        InputStream counted = new MeteredStream(stored, bytes -> {
            limits.countStored(bytes);
            progress.accept(bytes);
        });
        unpack(name, counted, 0);
    }

    public boolean sawArchive() {
        return sawArchive;
    }

    public boolean passedLimit() {
        return limits.isPassed();
    }

    /** Whether a file that begins so is compressed or an archive. */
    public static boolean isPacked(byte[] start) {
        return Compression.of(start) != null || Archive.formatOf(start) != null;
    }

    /** The first bytes, which stay to be read. A fault among them is left for the reader to meet. */
    public static byte[] peek(InputStream in, int most) throws IOException {
        in.mark(most);
        byte[] sample = new byte[most];
        int size = 0;
        try {
            for (int count = 0; count >= 0 && size < most; count = in.read(sample, size, most - size)) {
                size += count;
            }
        } catch (IOException damaged) {
            if (size == 0) {
                throw damaged;
            }
        }
        in.reset();
        return Arrays.copyOf(sample, size);
    }

    private void unpack(String name, InputStream source, int layer) throws IOException {
        InputStream in = new BufferedInputStream(source);
        byte[] start = peek(in, SAMPLE);
        String compression = Compression.of(start);
        String format = Archive.formatOf(start);
        if (compression == null && format == null) {
            contents.read(name, in);
            return;
        }
        if (layer == UnpackLimits.LAYERS) {
            limits.refuse("it is packed in over " + UnpackLimits.LAYERS + " layers");
        }

        if (format != null) {
            members(name, new Archive(format, in, limits), layer);
            // A checksum of the layer above comes after the archive's end.
            in.transferTo(OutputStream.nullOutputStream());
        } else if (compression != null) {
            try (InputStream inner = Compression.open(compression, in, layer)) {
                unpack(name, metered(inner, layer), layer + 1);
            }
        }
    }

    private void members(String name, Archive archive, int layer) throws IOException {
        sawArchive = true;
        try (archive) {
            while (archive.next()) {
                limits.countEntry();
                String path = archive.path();
                String member = name + "!/" + path.substring(Math.max(path.length() - LONGEST_NAME, 0));
                InputStream in = metered(archive.content(), layer);
                if (!archive.isFolder() && contents.wants(member, archive.isLink())) {
                    try {
                        archive.requireReadable();
                        unpack(member, in, layer + 1);
                    } catch (IOException e) {
                        if (limits.isPassed()) {
                            throw e;
                        }
                        contents.failed(member, e);
                    }
                }
                if (archive.isReadable()) {
                    // Here, and not inside the library, so that what is passed over counts against the limits.
                    in.transferTo(OutputStream.nullOutputStream());
                }
            }
        }
    }

    private InputStream metered(InputStream unpacked, int layer) {
        return new MeteredStream(unpacked, bytes -> limits.countUnpacked(layer, bytes));
    }
}
