package io.slurmcoroner.cli.settings;

import io.slurmcoroner.cli.settings.KnownSettings.NamedSetting;
import io.slurmcoroner.input.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The checked values of the settings file, the environment and the command line, the later of which wins. A value
 * for one cluster wins over a general one. Slurm ignores the case of a cluster's name, and so do these.
 */
public final class Settings {
    private static final Set<String> LAUNCHER_VARIABLES = Set.of("CORONER_JAVA_OPTS", "CORONER_CONFIG");

    private final Map<String, GivenValue> general = new HashMap<>();
    private final Map<String, Map<String, GivenValue>> ofClusters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> warnings = new ArrayList<>();

    /** A value, and where it was given: an option, a variable, or a key with its file and line. */
    private record GivenValue(Setting<?> setting, String text, String origin, boolean isOption) {
        String described() {
            return setting.isSecret() ? origin : origin + " (\"" + text + "\")";
        }

        Failure refusal(@Nullable String cause) {
            return Failure.usage("bad value for " + described() + ": " + cause);
        }
    }

    private Settings() {}

    public static Settings load(@Nullable Path file, Map<String, String> environment, Map<String, String> options) {
        return load(file, environment, options, key -> key);
    }

    /**
     * Reads and checks everything at once.
     *
     * @param optionOf the option that stands for a key of {@code options}, for messages
     * @throws Failure naming the first unknown key or bad value
     */
    public static Settings load(
            @Nullable Path file,
            Map<String, String> environment,
            Map<String, String> options,
            UnaryOperator<String> optionOf) {
        Settings settings = new Settings();
        if (file != null) {
            SettingsFile.read(file).forEach(settings::setFromFile);
        }
        environment.forEach(settings::setFromEnvironment);
        options.forEach((key, value) -> settings.set(named(key, key), value.strip(), optionOf.apply(key), true));
        return settings;
    }

    private void setFromFile(SettingsFile.Assignment line) {
        String origin = line.key() + " in " + line.place();
        NamedSetting named = named(line.key(), origin);
        if (named.setting().isPassword()) {
            if (!line.value(false).equals(line.text())) {
                warnings.add(origin + " is taken as it stands: quotes and # are part of a password");
            }
            set(named, line.text(), origin, false);
        } else {
            set(named, line.value(isPattern(named.setting(), line.value(true))), origin, false);
        }
    }

    private static boolean isPattern(Setting<?> setting, String text) {
        try {
            return setting.parser().apply(text) instanceof Pattern;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static NamedSetting named(String key, String origin) {
        return KnownSettings.byKey(key)
                .orElseThrow(() -> Failure.usage("unknown setting " + origin + "; " + KnownSettings.adviceOnKey(key)));
    }

    private void setFromEnvironment(String variable, String value) {
        if (variable.startsWith("CORONER_") && !LAUNCHER_VARIABLES.contains(variable)) {
            NamedSetting named = KnownSettings.byVariable(variable)
                    .orElseThrow(() -> Failure.usage("unknown setting " + variable + " in the environment; "
                            + KnownSettings.adviceOnVariable(variable)));
            set(named, value.strip(), variable, false);
        }
    }

    private void set(NamedSetting named, String text, String origin, boolean isOption) {
        GivenValue value = new GivenValue(named.setting(), text, origin, isOption);
        if (text.indexOf('\uFFFD') >= 0) {
            throw value.refusal("it holds a character that is not UTF-8; save it as UTF-8");
        }
        try {
            Object parsed = named.setting().parser().apply(text);
            if (parsed instanceof Pattern pattern) {
                warnOfDoubts(pattern, value);
            } else if (parsed instanceof Path && text.matches("[~$].*")) {
                warnings.add(value.described() + " is taken as it stands: ~ and variables are not expanded");
            }
        } catch (IllegalArgumentException e) {
            throw value.refusal(e.getMessage());
        }
        if (named.cluster() == null) {
            general.put(named.name(), value);
            return;
        }
        GivenValue before = ofClusters
                .computeIfAbsent(named.cluster(), cluster -> new HashMap<>())
                .put(named.name(), value);
        if (before != null && !before.text().equals(text)) {
            warnings.add(origin + " replaces " + before.origin() + ": the case of a cluster's name does not count");
        }
    }

    private void warnOfDoubts(Pattern pattern, GivenValue value) {
        if (pattern.matcher("").find() && pattern.matcher("\0").find()) {
            warnings.add(value.described() + " matches every text");
        } else if (pattern.pattern().matches(".*\\s#\\p{L}.*")) {
            warnings.add(value.described() + " is all one pattern; begin a comment with a space after its #,"
                    + " or write \\# for the character");
        }
    }

    /** What was accepted, but may not do what was meant. */
    public List<String> warnings() {
        List<String> all = new ArrayList<>(warnings);
        general.forEach((key, option) -> {
            GivenValue own = ofCluster(get(RuleSettings.CLUSTER)).get(key);
            if (option.isOption() && own != null && !own.text().equals(option.text())) {
                all.add(option.origin() + " is not used: a cluster's own setting wins, which is " + own.described());
            }
        });
        return all;
    }

    /** The failure for a value that was well formed but cannot be used. It says where the value was given. */
    public Failure refusal(Setting<?> setting, String cause) {
        return refusal(setting.key(), "", cause);
    }

    Failure refusal(String key, String cluster, String cause) {
        GivenValue value = ofCluster(cluster).getOrDefault(key, general.get(key));
        return value == null ? Failure.usage("bad value for " + key + ": " + cause) : value.refusal(cause);
    }

    /** Whether the command line set this key. */
    public boolean isFromOption(Setting<?> setting) {
        GivenValue value = general.get(setting.key());
        return value != null && value.isOption();
    }

    /** Whether anybody gave it a value, so that its default does not apply. */
    public boolean isGiven(Setting<?> setting, String cluster) {
        return ofCluster(cluster).containsKey(setting.key()) || general.containsKey(setting.key());
    }

    /** The value of a setting that has a default. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow();
    }

    public <T> Optional<T> find(Setting<T> setting) {
        return find(setting, "");
    }

    public <T> Optional<T> find(Setting<T> setting, String cluster) {
        GivenValue value = ofCluster(cluster).getOrDefault(setting.key(), general.get(setting.key()));
        return Optional.ofNullable(value == null ? setting.fallback() : value.text())
                .map(setting.parser());
    }

    /** The members of a family by the rest of their keys, sorted. */
    public <T> Map<String, T> family(Setting<T> setting, String cluster) {
        Map<String, T> members = new TreeMap<>();
        for (Map<String, GivenValue> values : List.of(general, ofCluster(cluster))) {
            values.forEach((key, value) -> {
                if (key.startsWith(setting.key())) {
                    members.put(
                            key.substring(setting.key().length()),
                            setting.parser().apply(value.text()));
                }
            });
        }
        return members;
    }

    /** The clusters that have settings of their own. The set ignores case. */
    public Set<String> clusters() {
        return Collections.unmodifiableSet(ofClusters.keySet());
    }

    /** Builds one value for each cluster that has settings of its own, and one for all the others. */
    public <T> Function<String, T> byCluster(Function<String, T> build) {
        T others = build.apply("");
        Map<String, T> special = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        clusters().forEach(cluster -> special.put(cluster, build.apply(cluster)));
        return cluster -> special.getOrDefault(cluster, others);
    }

    private Map<String, GivenValue> ofCluster(String cluster) {
        return Objects.requireNonNullElse(ofClusters.get(cluster), Map.of());
    }
}
