package io.slurmcoroner.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bin/coroner} as it is installed, with a jar that points at this build's classes. */
class LauncherTest {
    @TempDir
    Path home;

    private record Ended(int exitCode, String output) {}

    @BeforeEach
    void install() throws IOException {
        Files.createDirectory(home.resolve("bin"));
        Files.copy(
                Coroner.ROOT.resolve("bin/coroner"), home.resolve("bin/coroner"), StandardCopyOption.COPY_ATTRIBUTES);
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(System.getProperty("java.class.path").split(":"))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(home.resolve("coroner.jar")), manifest).close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xmx512m", "-XX:+UseG1GC -XX:MaxHeapSize=100m"})
    void itStartsWithASmallerHeapOrAnotherCollector(String options) throws Exception {
        Ended status = launch(options, "status", "--help");

        assertThat(status.exitCode()).as(status.output()).isZero();
        assertThat(status.output()).startsWith("Usage: coroner status");
    }

    @Test
    void statusOutOfMemoryGivesAdviceAndNotTheExitCodeOfAFault() throws Exception {
        List<String> drains = IntStream.range(0, 200_000)
                .mapToObj(node -> "[2026-03-05T10:00:00.000] update_node: node cn" + node + " state set to DRAINED")
                .toList();
        Path log = Files.write(home.resolve("slurmctld.log"), drains);

        Ended status = launch("-Xmx24m -XX:TieredStopAtLevel=1", "status", "--exit-code", log.toString());

        assertThat(status.exitCode()).as(status.output()).isEqualTo(1);
        assertThat(status.output()).hasLineCount(1).contains("out of memory", "CORONER_JAVA_OPTS=-Xmx1g");
    }

    @Test
    void theInstallationsSettingsCountUnlessAFileIsNamed() throws Exception {
        Path installed = Files.writeString(home.resolve("in-etc.conf"), "cluster = installed\n");
        Files.createSymbolicLink(home.resolve("coroner.conf"), installed);
        String named = Files.writeString(home.resolve("named.conf"), "timezone = UTC\n")
                .toString();
        String logs = Coroner.ROOT.resolve("samples/stuck-batch").toString();
        String quick = "-XX:TieredStopAtLevel=1";

        assertThat(launch(quick, "analyze", "--format=json", logs).output()).contains("\"cluster\":\"installed\"");
        assertThat(launch(quick, "analyze", "--format=json", "--config", named, logs)
                        .output())
                .contains("\"cluster\":\"default\"");
    }

    private Ended launch(String options, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(home.resolve("bin/coroner").toString());
        command.command().addAll(List.of(arguments));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("CORONER_JAVA_OPTS", options + " -Xshare:auto");
        try (Child child = new Child(home, command)) {
            return new Ended(child.exitCode(), child.output());
        }
    }
}
