package io.slurmcoroner.cli.settings;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The settings file of an installation: {@code coroner.conf} beside the jar, which the packages link into /etc. A
 * checkout or an unpacked archive has none, and so leaves an installed service alone.
 */
public final class InstalledSettings {
    private InstalledSettings() {}

    /** It may hold secrets, and a user who may not read it can still analyse files. */
    public static @Nullable Path ifReadable() {
        Path file = find();
        return file != null && Files.isReadable(file) ? file : null;
    }

    /** For a command that has no other way to the service. */
    static void refuseIfUnreadable() {
        Path file = find();
        if (file != null && !Files.isReadable(file)) {
            throw Failure.usage("cannot read " + file
                    + ", which leads to the service; join the group that may, with `sudo usermod -aG coroner "
                    + System.getProperty("user.name") + "` and log in again");
        }
    }

    private static @Nullable Path find() {
        String home = System.getProperty("coroner.home");
        try {
            return home == null ? null : Path.of(home, "coroner.conf").toRealPath();
        } catch (IOException none) {
            return null;
        }
    }
}
