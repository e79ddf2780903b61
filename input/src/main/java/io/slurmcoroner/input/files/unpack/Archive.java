package io.slurmcoroner.input.files.unpack;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** A tar or zip archive, at one of its members. */
final class Archive implements Closeable {
    // What the library may take in without giving anything out, and so hold in memory: a tar's header, or a zip's
    // member that is not compressed and tells its size only at its end.
    private static final int TAR_HELD_MIB = 1;
    private static final int ZIP_HELD_MIB = 64;

    private final ArchiveInputStream<?> members;
    private final boolean isTar;
    private ArchiveEntry member = new TarArchiveEntry("");
    private long read;
    private long held;

    Archive(String format, InputStream in, UnpackLimits limits) throws IOException {
        isTar = format.equals(ArchiveStreamFactory.TAR);
        if (!isTar && !format.equals(ArchiveStreamFactory.ZIP)) {
            throw new IOException("it is a " + format + " archive, and only tar and zip are read; unpack it first");
        }
        long mostMib = isTar ? TAR_HELD_MIB : ZIP_HELD_MIB;
        InputStream source = new MeteredStream(in, bytes -> {
            read += bytes;
            held += bytes;
            if (held > mostMib << 20) {
                limits.refuse("a part of it needs over " + mostMib + " MiB of memory");
            }
        });
        String names = StandardCharsets.UTF_8.name();
        members =
                isTar ? new TarArchiveInputStream(source, names) : new ZipArchiveInputStream(source, names, true, true);
    }

    static @Nullable String formatOf(byte[] start) {
        try {
            return ArchiveStreamFactory.detect(new ByteArrayInputStream(start));
        } catch (ArchiveException none) {
            return null;
        }
    }

    boolean next() throws IOException {
        ArchiveEntry next;
        try {
            next = members.getNextEntry();
        } catch (RuntimeException e) {
            throw MeteredStream.damaged(e);
        }
        if (next != null) {
            member = next;
            held = 0;
        } else if (isTar && (read % TarConstants.DEFAULT_RCDSIZE != 0 || held < TarConstants.DEFAULT_RCDSIZE)) {
            // The library takes a tar that was cut off between two members for a whole one.
            throw new EOFException();
        }
        return next != null;
    }

    String path() {
        return member.getName().replace('\\', '/').replaceFirst("^\\.?/", "");
    }

    boolean isFolder() {
        return member.isDirectory();
    }

    boolean isLink() {
        return member instanceof TarArchiveEntry tar && (tar.isSymbolicLink() || tar.isLink());
    }

    boolean isReadable() {
        return members.canReadEntryData(member);
    }

    void requireReadable() throws IOException {
        if (!isReadable()) {
            throw new IOException("it is encrypted, or packed by a rare method; unpack the archive first");
        }
    }

    InputStream content() {
        return new MeteredStream(members, bytes -> held = 0);
    }

    @Override
    public void close() throws IOException {
        members.close();
    }
}
