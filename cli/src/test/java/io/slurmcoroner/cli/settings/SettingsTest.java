package io.slurmcoroner.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path folder;

    private Settings load(Map<String, String> environment, Map<String, String> options, String... lines)
            throws IOException {
        return Settings.load(Files.write(folder.resolve("coroner.conf"), List.of(lines)), environment, options);
    }

    private Settings load(String... lines) throws IOException {
        return load(Map.of(), Map.of(), lines);
    }

    /** By their text, since no two patterns are equal. */
    private static void assertDefaults(Rules rules) {
        assertThat(rules).hasToString(Rules.DEFAULTS.toString());
    }

    @Test
    void withNothingSetTheRulesAreTheDefaults() throws IOException {
        assertDefaults(RuleSettings.rules(load("# nothing")).apply("any"));
    }

    @Test
    void theEnvironmentOverridesTheFileAndAnOptionOverridesBoth() throws IOException {
        Settings settings = load(
                Map.of("CORONER_KILL_WAIT", "40", "CORONER_UNKILLABLE_TIMEOUT", "70"),
                Map.of("kill-wait", "50"),
                "kill-wait = 35",
                "unkillable-timeout = 65");

        assertThat(RuleSettings.rules(settings).apply("any"))
                .extracting(Rules::killWait, Rules::unkillableTimeout)
                .containsExactly(50_000L, 70_000L);
    }

    @Test
    void aClustersOwnValueHoldsForItAlone() throws IOException {
        Function<String, Rules> rules =
                RuleSettings.rules(load("cluster.east.v2.storm.gap = 20m", "cluster.east.v2.alias.nid7 = a1"));

        assertThat(rules.apply("east.v2").storms().gap()).isEqualTo(1_200_000);
        assertThat(rules.apply("east.v2").nodeOf("nid7.example.org")).isEqualTo("a1");
        assertDefaults(rules.apply("west"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "kil-wait = 30|unknown setting kil-wait",
                "cluster.a.partitions = 2|unknown setting cluster.a.partitions",
                "kill-wait = soon|bad value for kill-wait",
                "timezone = Mars/Olympus|bad value for timezone",
                "reason-class.prolog = (|bad value for reason-class.prolog",
                "kill-wait 30|line 1 of"
            })
    void aFaultIsRefusedByName(String line, String message) {
        assertThatThrownBy(() -> RuleSettings.rules(load(line)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @Test
    void everySettingIsInTheManual() throws IOException {
        StringBuilder manual = new StringBuilder();
        try (Stream<Path> pages = Files.list(Coroner.ROOT.resolve("docs"))) {
            for (Path page :
                    pages.filter(path -> path.toString().endsWith(".md")).toList()) {
                manual.append(Files.readString(page));
            }
        }

        assertThat(KnownSettings.all().stream().map(Setting::key).filter(key -> manual.indexOf("`" + key) < 0))
                .isEmpty();
    }
}
