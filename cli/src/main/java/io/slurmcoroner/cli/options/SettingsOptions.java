package io.slurmcoroner.cli.options;

import io.slurmcoroner.cli.settings.InstalledSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.views.text.Notices;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * {@code --config}, and the settings that result. The options of {@link LogOptions}, {@link TimeoutOptions} and
 * {@link KafkaOptions} are found by name, so a command to which one means something else declares it, as a String, with
 * its own help.
 */
public final class SettingsOptions {
    /** Each has an option of the same name. */
    private static final List<String> KEYS = List.of(
            "cluster",
            "timezone",
            "kill-wait",
            "unkillable-timeout",
            "bootstrap-server",
            "command-config",
            "credentials-dir");

    private final Map<String, String> overrides = new LinkedHashMap<>();
    private final Set<String> warned = new HashSet<>();

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The settings file (default: $CORONER_CONFIG, else the installation's).")
    @Nullable
    Path config;

    /** Lets a command's own option override a setting; null leaves it alone. */
    public void override(String key, @Nullable Object value) {
        if (value != null) {
            overrides.put(key, value.toString());
        }
    }

    /** Whether the command line set this key. */
    public boolean overrides(String key) {
        return fromOptions().containsKey(key);
    }

    public @Nullable String node() {
        return valueOf("--node");
    }

    /** Loads the settings, and prints each warning about them once. */
    public Settings settings() {
        String fromEnvironment = System.getenv().getOrDefault("CORONER_CONFIG", "");
        Path file = config == null && !fromEnvironment.isEmpty() ? Path.of(fromEnvironment) : config;
        Settings settings = Settings.load(
                file == null ? InstalledSettings.ifReadable() : file, System.getenv(), fromOptions(), this::optionOf);
        settings.warnings().stream()
                .filter(warned::add)
                .forEach(warning -> Notices.print(command.commandLine().getErr(), warning));
        return settings;
    }

    private Map<String, String> fromOptions() {
        Map<String, String> values = new LinkedHashMap<>();
        Stream.concat(KEYS.stream(), Stream.of("display-timezone"))
                .forEach(key -> values.compute(key, (same, none) -> valueOf("--" + key)));
        values.putAll(overrides);
        return values;
    }

    private @Nullable String valueOf(String name) {
        OptionSpec option = command.findOption(name);
        return option == null ? null : option.getValue();
    }

    /** {@code --kind} for {@code respond.kind}. */
    private String optionOf(String key) {
        return Stream.of(key.replace('.', '-'), key.substring(key.lastIndexOf('.') + 1))
                .map(name -> "--" + name)
                .filter(name -> command.findOption(name) != null)
                .findFirst()
                .orElse(key);
    }
}
