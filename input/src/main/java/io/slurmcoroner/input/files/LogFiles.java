package io.slurmcoroner.input.files;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.summary.UnreadFile;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Says which files are read for the paths on a command line, and which members of an archive. */
public final class LogFiles {
    public static final Path STANDARD_INPUT = Path.of("-");

    static final String SPREADSHEET = "it is a spreadsheet; save it as CSV";

    private static final List<String> NOT_LOGS =
            List.of(".md", ".html", ".conf", ".yml", ".yaml", ".xml", ".properties", ".sh", ".py", ".pid", ".pdf");
    private static final List<String> SPREADSHEETS = List.of(".xlsx", ".xlsm", ".xls", ".ods", ".numbers");

    private LogFiles() {}

    /**
     * A file stands for itself, and a folder for the files anywhere in it that may be logs, sorted.
     *
     * @throws Failure if a path does not exist, or a folder is empty
     */
    public static List<Path> expand(List<Path> paths, Consumer<UnreadFile> skipped) {
        Set<Path> files = new LinkedHashSet<>();
        for (Path path : paths) {
            if (!path.equals(STANDARD_INPUT) && Files.isDirectory(path)) {
                files.addAll(logsIn(path, skipped));
            } else if (path.equals(STANDARD_INPUT) || Files.exists(path)) {
                files.add(path);
            } else {
                throw Failure.usage(
                        path + ": no such file or folder; give log files, folders, or - for standard input");
            }
        }
        return List.copyOf(files);
    }

    static boolean wantsMember(String member, boolean isLink, Consumer<UnreadFile> skipped) {
        for (String name : member.substring(member.lastIndexOf("!/") + 2).split("/", -1)) {
            if (isHidden(name)) {
                return false;
            }
        }
        return wants(member, isLink, skipped);
    }

    static boolean isSpreadsheet(String name) {
        return endsWithAny(name, SPREADSHEETS);
    }

    private static boolean wants(String name, boolean isLink, Consumer<UnreadFile> skipped) {
        if (isLink) {
            // A support bundle is full of links, and only one to a daemon's log is worth a word.
            if (LogName.of(name).daemon() != Daemon.UNKNOWN && !name.endsWith(".service")) {
                skipped.accept(UnreadFile.skipped(name, "it is only a link; give the file that it points to"));
            }
        } else if (isSpreadsheet(name)) {
            skipped.accept(UnreadFile.skipped(name, SPREADSHEET));
        } else if (endsWithAny(name, NOT_LOGS) && !name.endsWith("slurm.conf")) {
            skipped.accept(UnreadFile.skipped(name, "its name is no log's; give it by name to have it read"));
        } else {
            return true;
        }
        return false;
    }

    private static boolean endsWithAny(String name, List<String> endings) {
        String lower = name.toLowerCase(Locale.ROOT);
        for (String ending : endings) {
            if (lower.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }

    private static Set<Path> logsIn(Path folder, Consumer<UnreadFile> skipped) {
        Set<Path> files = new TreeSet<>();
        Set<UnreadFile> left = new TreeSet<>((one, other) -> one.name().compareTo(other.name()));
        try {
            Files.walkFileTree(
                    folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                            return !inner.equals(folder)
                                            && isHidden(inner.getFileName().toString())
                                    ? FileVisitResult.SKIP_SUBTREE
                                    : FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            if (!attributes.isOther()
                                    && !isHidden(file.getFileName().toString())
                                    && wants(file.toString(), attributes.isSymbolicLink(), left::add)) {
                                files.add(file);
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException cause) {
                            left.add(UnreadFile.skipped(file.toString(), TextFiles.causeOf(cause)));
                            return FileVisitResult.CONTINUE;
                        }
                    });
        } catch (IOException unreadable) {
            throw Failure.usage(folder + ": " + TextFiles.causeOf(unreadable));
        }
        if (files.isEmpty() && left.isEmpty()) {
            throw Failure.usage(folder + ": no log files in this folder");
        }
        left.forEach(skipped);
        return files;
    }

    private static boolean isHidden(String name) {
        return (name.startsWith(".") && !name.equals(".") && !name.equals("..")) || name.equals("__MACOSX");
    }
}
