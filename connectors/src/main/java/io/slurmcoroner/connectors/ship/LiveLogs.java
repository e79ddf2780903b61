package io.slurmcoroner.connectors.ship;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.Names;
import io.slurmcoroner.input.files.LiveReader;
import io.slurmcoroner.input.files.LogFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which files to follow for the paths on a command line, and whose they are. */
final class LiveLogs {
    private LiveLogs() {}

    /** A file stands for itself, and a folder for the logs in it that are not rotations. */
    static List<Path> find(List<Path> paths, boolean strict) {
        Set<Path> logs = new LinkedHashSet<>();
        for (Path given : paths) {
            Path path = given.toAbsolutePath().normalize();
            if (Files.isDirectory(path)) {
                logs.addAll(logsIn(path));
            } else if (Files.isRegularFile(path)
                    && !Rotations.isCompressed(path)
                    && (!strict || LiveReader.canFollow(path))) {
                logs.add(path);
            } else if (strict) {
                throw Failure.usage(
                        given
                                + (Files.exists(path) || given.equals(LogFiles.STANDARD_INPUT)
                                        ? " cannot be followed, as it is packed, an export or no plain file; ship it without --follow"
                                        : ": no such file or folder; to wait for a log that is not there yet, follow its folder"));
            }
        }
        return List.copyOf(logs);
    }

    private static List<Path> logsIn(Path folder) {
        try {
            return LogFiles.expand(List.of(folder), skipped -> {}).stream()
                    // The follower's own positions are JSON, and may lie in the folder.
                    .filter(file -> !file.toString().endsWith(".json")
                            && !file.toString().endsWith(".conf"))
                    .filter(file -> !Rotations.isRotated(file) && LiveReader.canFollow(file))
                    .toList();
        } catch (Failure noLogYet) {
            return List.of();
        }
    }

    /**
     * The host of lines that name none: this machine. Where files of one name lie in several folders, as on a log
     * server, it is the folder's name.
     */
    static @Nullable String fallbackHost(Path log, Map<Path, Long> filesByName) {
        Path folder = requireNonNull(log.getParent()).getFileName();
        String host = filesByName.getOrDefault(log.getFileName(), 0L) > 1 ? String.valueOf(folder) : ThisMachine.name();
        return Names.isHost(host) ? host : null;
    }
}
