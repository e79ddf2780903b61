package io.slurmcoroner.connectors.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Scripts in place of sacct and sacctmgr, beside a {@link FakeScontrol}. They note their arguments, and at first list nothing. */
public record FakeAccounting(Path folder) {
    public static FakeAccounting in(Path folder) throws IOException {
        FakeAccounting fake = new FakeAccounting(folder);
        for (String program : List.of("sacct", "sacctmgr")) {
            Path script = Files.writeString(folder.resolve(program), """
                    #!/bin/sh
                    [ "$1" != --helpformat ] || { echo Account JobID && exit; }
                    case $* in
                    'show config') exec cat "${0%/*}/slurmdbd-config" ;;
                    *'show user'*) exec cat "${0%/*}/admin-level" ;;
                    esac
                    echo "$*" >>"$0.asked"
                    for word; do case $word in --delimiter=*) d=${word#*=} ;; esac; done
                    . "$0.answer"
                    """);
            Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
            fake.runs(program, "true");
        }
        fake.keepsPrivate("none", "slurm", "");
        return fake;
    }

    /** The level is that of whoever asks. Slurm's own PrivateData, which is printed too, does not bind sacct. */
    public void keepsPrivate(String data, String slurmUser, String adminLevel) throws IOException {
        Files.write(
                folder.resolve("slurmdbd-config"),
                List.of(
                        "PrivateData            = jobs",
                        "",
                        "SlurmDBD configuration:",
                        "PrivateData            = " + data,
                        "SlurmUser              = " + slurmUser + "(64030)"));
        Files.writeString(folder.resolve("admin-level"), adminLevel + "\n");
    }

    public void runs(String program, String shell) throws IOException {
        Files.writeString(folder.resolve(program + ".answer"), shell + "\n");
    }

    /** sacct lists one run on cn01, with this text as its account. */
    public void listsRun(long job, long end, String account) throws IOException {
        Files.writeString(folder.resolve("account"), account + "\n");
        runs(
                "sacct",
                "printf \"%s$d\" " + job + " " + job + " 1001 alice batch NODE_FAIL 0:0 " + (end - 60) + " " + end
                        + " cn01 1 gres/gpu=2; cat " + folder.resolve("account"));
    }

    public List<String> asked(String program) throws IOException {
        Path file = folder.resolve(program + ".asked");
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }
}
