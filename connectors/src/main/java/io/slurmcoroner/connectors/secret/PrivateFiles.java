package io.slurmcoroner.connectors.secret;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Folders and files that other users of the machine cannot read. */
public final class PrivateFiles {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private PrivateFiles() {}

    /** Creates a missing folder with mode 0700. One that is there keeps its mode. */
    public static void create(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            // The folders above it are not ours to close.
            Files.createDirectories(requireNonNull(folder.toAbsolutePath().getParent()));
            Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        }
    }

    public static boolean isClosed(Path folder) throws IOException {
        return OWNER_ONLY.containsAll(Files.getPosixFilePermissions(folder));
    }

    /** Gives a folder mode 0700, and creates it if need be. */
    public static void close(Path folder) throws IOException {
        create(folder);
        if (!isClosed(folder)) {
            Files.setPosixFilePermissions(folder, OWNER_ONLY);
        }
    }

    /**
     * Replaces a file at once. The group may read it only where an administrator has opened the folder to the group
     * and to nobody else.
     */
    public static void write(Path file, String text) throws IOException {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        create(folder);
        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(folder);
        boolean forGroup =
                mode.contains(PosixFilePermission.GROUP_EXECUTE) && !mode.contains(PosixFilePermission.OTHERS_EXECUTE);
        Path next = Files.createTempFile(folder, ".", ".new");
        try {
            Files.writeString(next, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.setPosixFilePermissions(next, PosixFilePermissions.fromString(forGroup ? "rw-r-----" : "rw-------"));
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(next);
        }
    }
}
