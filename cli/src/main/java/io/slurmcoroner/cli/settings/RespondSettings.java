package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.Outputs;
import io.slurmcoroner.respond.decide.CommandLimits;
import io.slurmcoroner.respond.decide.IncidentFilter;
import io.slurmcoroner.respond.decide.PageTiming;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.decide.RoutinePolicy;
import io.slurmcoroner.respond.output.AlertTiming;
import io.slurmcoroner.respond.output.PageText;
import io.slurmcoroner.respond.output.SiteCommand;
import io.slurmcoroner.respond.output.Webhook;
import io.slurmcoroner.respond.store.ResponderTopics;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whom {@code respond} pages, what it runs, and its guards. */
public final class RespondSettings {
    private static final Setting<String> NAME = Setting.of("respond.name", Setting::name, null);
    private static final Setting<List<IncidentKind>> KINDS =
            Setting.of("respond.kind", Setting.listOf(Setting.oneOf(IncidentKind.class)), "");
    private static final Setting<Severity> SEVERITY =
            Setting.of("respond.severity", Setting.oneOf(Severity.class), "warning");
    private static final Setting<List<ReasonClass>> CLASSES =
            Setting.of("respond.class", Setting.listOf(Setting.oneOf(ReasonClass.class)), "");
    private static final Setting<List<String>> CLUSTERS =
            Setting.of("respond.cluster", Setting.listOf(Setting::name), "");
    private static final Setting<Duration> HOLD = Setting.of("respond.hold", Setting::duration, "30s");
    private static final Setting<Duration> WAIT = Setting.perCluster("respond.wait", Setting::duration, "10m");
    private static final Setting<Integer> FLAPPING_OUTAGES =
            Setting.perCluster("respond.flapping.outages", Setting.between(2, 20), "3");
    private static final Setting<Duration> FLAPPING_GAP =
            Setting.perCluster("respond.flapping.gap", Setting::duration, "1h");

    private static final Setting<Boolean> ROUTINE = Setting.perCluster("respond.routine", Setting::flag, "true");
    private static final Setting<LocalTime> DIGEST_AT =
            Setting.of("respond.digest-at", RespondSettings::timeOfDay, "08:00");

    private static final Setting<List<URI>> ALERTMANAGER =
            Setting.of("respond.alertmanager", Setting.listOf(RespondSettings::address), "");
    private static final Setting<Duration> RESEND = time("respond.alertmanager.resend", "1m");
    private static final Setting<Duration> EXPIRY = time("respond.alertmanager.expiry", "24h");
    private static final Setting<URI> WEBHOOK = Setting.of("respond.webhook", RespondSettings::address, null);
    private static final Setting<Webhook.BodyFormat> WEBHOOK_FORMAT =
            Setting.of("respond.webhook.format", Setting.oneOf(Webhook.BodyFormat.class), "json");
    private static final Setting<URI> LIVE_VIEW = Setting.of("respond.live-view.url", RespondSettings::liveView, null);
    private static final Setting<Duration> HTTP_TIMEOUT = time("respond.http-timeout", "10s");

    private static final Map<String, Setting<List<String>>> COMMANDS = commands();
    private static final Setting<Duration> COMMAND_TIMEOUT = time("respond.command-timeout", "60s");
    private static final Setting<Boolean> DRY_RUN = Setting.of("respond.dry-run", Setting::flag, "true");
    private static final Setting<Duration> STALE = time("respond.stale", "2h");
    private static final Setting<CommandLimits.Cap> NODE_CAP =
            Setting.of("respond.cap.node", RespondSettings::cap, "2/24h");
    private static final Setting<CommandLimits.Cap> CLUSTER_CAP =
            Setting.of("respond.cap.cluster", RespondSettings::cap, "5/1h");
    private static final Setting<Duration> RETRY_INTERVAL = time("respond.retry.interval", "2m");
    private static final Setting<Integer> RETRY_LIMIT =
            Setting.of("respond.retry.limit", Setting.between(0, 10_000), "60");

    static final List<Setting<?>> ALL = Stream.<Setting<?>>concat(
                    Stream.of(
                            NAME,
                            KINDS,
                            SEVERITY,
                            CLASSES,
                            CLUSTERS,
                            HOLD,
                            WAIT,
                            FLAPPING_OUTAGES,
                            FLAPPING_GAP,
                            ROUTINE,
                            DIGEST_AT,
                            LIVE_VIEW,
                            ALERTMANAGER,
                            RESEND,
                            EXPIRY,
                            WEBHOOK,
                            WEBHOOK_FORMAT,
                            HTTP_TIMEOUT,
                            COMMAND_TIMEOUT,
                            DRY_RUN,
                            STALE,
                            NODE_CAP,
                            CLUSTER_CAP,
                            RETRY_INTERVAL,
                            RETRY_LIMIT),
                    COMMANDS.values().stream())
            .toList();

    private RespondSettings() {}

    public static ResponderTopics topics(Settings settings) {
        return ResponderTopics.of(KafkaSettings.kafka(settings), settings.find(NAME));
    }

    public static ResponsePolicy policy(Settings settings) {
        Function<String, Boolean> routine =
                settings.byCluster(cluster -> settings.find(ROUTINE, cluster).orElseThrow());
        return new ResponsePolicy(
                new IncidentFilter(
                        Set.copyOf(settings.get(KINDS)),
                        settings.get(SEVERITY),
                        Set.copyOf(settings.get(CLASSES)),
                        Set.copyOf(settings.get(CLUSTERS))),
                settings.get(HOLD),
                settings.byCluster(cluster -> new PageTiming(
                        settings.find(WAIT, cluster).orElseThrow(),
                        settings.find(FLAPPING_OUTAGES, cluster).orElseThrow(),
                        settings.find(FLAPPING_GAP, cluster).orElseThrow())),
                List.copyOf(programs(settings).keySet()),
                new CommandLimits(
                        settings.get(DRY_RUN),
                        settings.get(STALE),
                        settings.get(NODE_CAP),
                        settings.get(CLUSTER_CAP),
                        settings.get(RETRY_INTERVAL),
                        settings.get(RETRY_LIMIT)),
                new RoutinePolicy(
                        routine::apply,
                        settings.get(DIGEST_AT),
                        ViewSettings.times(settings).zone()));
    }

    /** The outputs, checked against each other and against this machine. */
    public static Outputs outputs(Settings settings) {
        if (settings.get(EXPIRY).compareTo(settings.get(RESEND).multipliedBy(2)) < 0) {
            throw Failure.usage(EXPIRY.key() + " must be at least twice " + RESEND.key() + ", or alerts would flap");
        }
        missingPrograms(settings).stream().findFirst().ifPresent(refusal -> {
            throw refusal;
        });
        return new Outputs(
                settings.get(ALERTMANAGER),
                new AlertTiming(settings.get(RESEND), settings.get(EXPIRY)),
                settings.find(WEBHOOK),
                settings.get(WEBHOOK_FORMAT),
                settings.get(HTTP_TIMEOUT),
                new PageText(settings.find(LIVE_VIEW)),
                programs(settings));
    }

    public static boolean hasCommand(Settings settings) {
        return !programs(settings).isEmpty();
    }

    /** Not checked with the values, since one file serves machines that run no command. */
    public static List<Failure> missingPrograms(Settings settings) {
        List<Failure> refusals = new ArrayList<>();
        for (Setting<List<String>> setting : COMMANDS.values()) {
            settings.find(setting)
                    .map(words -> Path.of(words.get(0)))
                    .filter(file -> !Files.isRegularFile(file) || !Files.isExecutable(file))
                    .ifPresent(file -> refusals.add(settings.refusal(
                            setting,
                            file
                                    + (Files.exists(file)
                                            ? " is not a program that this user can run"
                                            : " is not there"))));
        }
        return refusals;
    }

    private static Map<String, SiteCommand> programs(Settings settings) {
        Map<String, SiteCommand> programs = new TreeMap<>();
        COMMANDS.forEach((action, setting) -> settings.find(setting)
                .ifPresent(words -> programs.put(action, new SiteCommand(words, settings.get(COMMAND_TIMEOUT)))));
        return programs;
    }

    private static Map<String, Setting<List<String>>> commands() {
        Map<String, Setting<List<String>>> commands = new TreeMap<>();
        Stream.concat(
                        Stream.of(ResponsePolicy.ANY),
                        Arrays.stream(ActionKind.values())
                                // A drain is only ever advice: Slurm cannot confirm the fault that calls for it.
                                .filter(kind -> kind != ActionKind.drain)
                                .map(ActionKind::name))
                .forEach(action ->
                        commands.put(action, Setting.of("respond.command." + action, RespondSettings::words, null)));
        return commands;
    }

    private static Setting<Duration> time(String key, String fallback) {
        return Setting.of(key, Setting::positiveDuration, fallback);
    }

    private static List<String> words(String text) {
        if (!text.startsWith("/") || text.chars().anyMatch(c -> "\"'|;<>`$\0".indexOf(c) >= 0)) {
            throw new IllegalArgumentException(
                    "write a program's full path and plain arguments; no shell reads this, so put anything else in a script");
        }
        // The settings file has taken its comments off, but a variable of the environment has not.
        if (text.matches("(?s).*\\s#.*")) {
            throw new IllegalArgumentException("the program would get the comment as its arguments; take it off");
        }
        return List.of(text.split("\\s+"));
    }

    private static CommandLimits.Cap cap(String text) {
        String[] parts = text.split("\\s*/\\s*", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException("write a count and a time, such as 2/24h");
        }
        return new CommandLimits.Cap(Setting.between(0, 100_000).apply(parts[0]), Setting.positiveDuration(parts[1]));
    }

    private static LocalTime timeOfDay(String text) {
        try {
            return LocalTime.parse(text, DateTimeFormatter.ofPattern("H:mm", Locale.ROOT));
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("write a time of day, such as 08:00", e);
        }
    }

    /** People paste it from a browser, with the place that it was at, or as serve prints it. A page never holds the token. */
    private static URI liveView(String text) {
        return Endpoint.url(text.replaceFirst("[?#].*", ""));
    }

    private static URI address(String text) {
        try {
            URI address = new URI(text);
            if (text.matches("https?://.*") && address.getHost() != null && address.getPort() <= 65_535) {
                return address;
            }
        } catch (URISyntaxException ignored) {
            // Its message would quote the address, which may be a secret.
        }
        throw new IllegalArgumentException("write an address such as https://host:9093");
    }
}
