package io.slurmcoroner.cli.ship;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.Programs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One host's real rsyslog, in a folder of its own, with a recipe that we ship. Only what a site would set is changed. */
final class Rsyslog implements AutoCloseable {
    /** Stands for /var/log/slurm, /var/log/slurm-nodes and the spool. */
    final Path home;

    private final Path rsyslogd;
    private final RandomAccessFile kernel;
    private Child daemon;

    Rsyslog(Path folder, String host, String recipe, Map<String, String> site) throws Exception {
        home = Files.createDirectory(folder.resolve(host));
        String ours = Files.readString(Coroner.ROOT.resolve("connectors/rsyslog/" + recipe))
                .replaceAll("/var/log/slurm(-nodes)?|/var/spool/rsyslog", home.toString())
                .replace("/etc/rsyslog.d/coroner", folder.toString());
        for (Map.Entry<String, String> setting : site.entrySet()) {
            assertThat(ours).contains(setting.getKey());
            ours = ours.replace(setting.getKey(), setting.getValue());
        }
        String module = ours.contains("omkafka") ? "omkafka" : "omrelp";
        Path probe = Files.writeString(
                home.resolve("module.conf"),
                "module(load=\"" + module + "\")\naction(type=\"omfile\" file=\"/dev/null\")\n");
        rsyslogd = Programs.requireThatPasses("rsyslog with " + module, "rsyslogd", "-N1", "-f", probe.toString());

        // A pipe stands in for /proc/kmsg.
        run(home, "mkfifo", "kmsg");
        kernel = new RandomAccessFile(home.resolve("kmsg").toFile(), "rw");
        Files.writeString(home.resolve("rsyslog.conf"), """
                global(workDirectory="%1$s" localHostname="%2$s")
                module(load="imklog" LogPath="%1$s/kmsg")
                module(load="imuxsock" SysSock.Use="off")
                input(type="imuxsock" Socket="%1$s/socket" HostName="%2$s")
                """.formatted(home, host) + ours);
        start();
    }

    void start() throws IOException {
        Files.deleteIfExists(home.resolve("socket"));
        ProcessBuilder command = new ProcessBuilder(rsyslogd.toString(), "-n", "-iNONE", "-f", home + "/rsyslog.conf");
        // Eight hours behind the service, which is told nothing of it.
        command.environment().put("TZ", "PST8");
        daemon = new Child(home, command);
        daemon.eventually(() -> assertThat(home.resolve("socket")).exists());
    }

    void kill() {
        daemon.close();
    }

    /** Waits until it has noted a place in slurmd's log beyond this one, and so holds the lines up to there. */
    void awaitReadingPast(long offset) {
        daemon.eventually(() -> {
            try (Stream<Path> files = Files.list(home)) {
                assertThat(files.filter(file -> file.toString().contains("imfile-state")))
                        .anyMatch(state -> Pattern.compile("\"curr_offs\": *(\\d+)")
                                .matcher(contentOf(state.toFile()))
                                .results()
                                .anyMatch(place -> Long.parseLong(place.group(1)) > offset));
            }
        });
    }

    void kernelLogs(String line) throws IOException {
        kernel.write(("<3>" + line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    void programLogs(String tag, String line) throws Exception {
        run(home, "logger", "-u", "socket", "-t", tag, line);
    }

    static void run(Path folder, String program, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(Programs.require(program).toString()).directory(folder.toFile());
        command.command().addAll(List.of(arguments));
        try (Child child = new Child(folder, command)) {
            assertThat(child.exitCode()).as(child.output()).isZero();
        }
    }

    @Override
    public void close() throws IOException {
        kill();
        kernel.close();
    }
}
