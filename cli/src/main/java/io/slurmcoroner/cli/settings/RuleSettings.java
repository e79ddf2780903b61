package io.slurmcoroner.cli.settings;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.parse.KernelWordings;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Duration;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/** The figures of the rules. Their defaults stand once, in {@link Rules#DEFAULTS}. */
public final class RuleSettings {
    private static final Rules DEFAULTS = Rules.DEFAULTS;

    public static final Setting<String> CLUSTER = Setting.of("cluster", Setting::name, "default");
    public static final Setting<ZoneId> TIMEZONE =
            Setting.perCluster("timezone", Setting::zone, ZoneId.systemDefault().getId());

    static final Setting<Duration> KILL_WAIT =
            Setting.perCluster("kill-wait", Setting::duration, DEFAULTS.killWait() + "ms");
    static final Setting<Duration> UNKILLABLE_TIMEOUT = time("unkillable-timeout", DEFAULTS.unkillableTimeout());
    private static final Setting<Duration> NEIGHBOUR = time("neighbour-window", DEFAULTS.neighbour());
    private static final Setting<Duration> JOIN = time("join-window", DEFAULTS.join());
    private static final Setting<Duration> RETURN_PROOF = time("return-proof", DEFAULTS.returnProof());
    private static final Setting<Duration> SILENCE = time("completing-silence", DEFAULTS.silence());
    private static final Setting<Duration> KERNEL_BEFORE = time("kernel-before", DEFAULTS.kernelBefore());
    private static final Setting<Duration> KERNEL_AFTER = time("kernel-after", DEFAULTS.kernelAfter());
    private static final Setting<Integer> STORM_NODES =
            count("storm.nodes", DEFAULTS.storms().nodes());
    private static final Setting<Duration> STORM_GAP =
            time("storm.gap", DEFAULTS.storms().gap());
    private static final Setting<Duration> STORM_PAST =
            time("storm.past", DEFAULTS.storms().past());
    private static final Setting<Duration> STORM_CHANCE =
            time("storm.chance", DEFAULTS.storms().chance());
    private static final Setting<Pattern> MAINTENANCE = Setting.perCluster(
            "maintenance-names",
            Setting::pattern,
            DEFAULTS.planned().maintenance().pattern());
    private static final Setting<Duration> REBOOT_WAIT =
            time("reboot-wait", DEFAULTS.planned().rebootWait());
    private static final Setting<Duration> STORM_INTERVAL =
            time("storm.interval", DEFAULTS.pacing().stormInterval());
    private static final Setting<Duration> SUSPICION_HOLD =
            time("suspicion-hold", DEFAULTS.pacing().suspicionHold());
    private static final Setting<Integer> REPEAT_COUNT =
            count("repeats.count", DEFAULTS.repeats().count());
    private static final Setting<Duration> REPEAT_WINDOW =
            time("repeats.window", DEFAULTS.repeats().window());
    private static final Setting<Duration> REPEAT_YOUNGEST =
            time("repeats.youngest", DEFAULTS.repeats().youngest());
    private static final Setting<Duration> REPEAT_OLDEST =
            time("repeats.oldest", DEFAULTS.repeats().oldest());
    private static final Setting<Duration> REPEAT_SPREAD =
            time("repeats.spread", DEFAULTS.repeats().spread());
    private static final Setting<Duration> LATENESS =
            time("lateness", DEFAULTS.retention().lateness());
    private static final Setting<Duration> KEEP_INCIDENTS =
            time("keep-incidents", DEFAULTS.retention().incidents());
    private static final Setting<Duration> KEEP_RUNNING =
            time("keep-running-jobs", DEFAULTS.retention().runningJobs());
    private static final Setting<String> ALIAS = Setting.perCluster("alias.", Setting::name, null);
    private static final Setting<Pattern> REASON_CLASS = Setting.perCluster("reason-class.", Setting::pattern, null);

    private static final Setting<Catalogue> CATALOGUE = Setting.perCluster("catalogue", SiteCatalogue::read, null);

    static final List<Setting<?>> ALL = List.of(
            CLUSTER,
            TIMEZONE,
            KILL_WAIT,
            UNKILLABLE_TIMEOUT,
            NEIGHBOUR,
            JOIN,
            RETURN_PROOF,
            SILENCE,
            KERNEL_BEFORE,
            KERNEL_AFTER,
            STORM_NODES,
            STORM_GAP,
            STORM_PAST,
            STORM_CHANCE,
            MAINTENANCE,
            REBOOT_WAIT,
            STORM_INTERVAL,
            SUSPICION_HOLD,
            REPEAT_COUNT,
            REPEAT_WINDOW,
            REPEAT_YOUNGEST,
            REPEAT_OLDEST,
            REPEAT_SPREAD,
            LATENESS,
            KEEP_INCIDENTS,
            KEEP_RUNNING,
            ALIAS,
            REASON_CLASS,
            CATALOGUE);

    private RuleSettings() {}

    private static Setting<Duration> time(String key, long millis) {
        return Setting.perCluster(
                key, Setting::positiveDuration, millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms");
    }

    private static Setting<Integer> count(String key, int fallback) {
        return Setting.perCluster(key, Setting.between(2, 1000), Integer.toString(fallback));
    }

    /** The rules by cluster. */
    public static Function<String, Rules> rules(Settings settings) {
        return settings.byCluster(cluster -> rules(settings, cluster));
    }

    private static Rules rules(Settings settings, String cluster) {
        ToLongFunction<Setting<Duration>> time =
                key -> settings.find(key, cluster).orElseThrow().toMillis();
        if (time.applyAsLong(KEEP_INCIDENTS) < time.applyAsLong(LATENESS)
                || time.applyAsLong(KEEP_RUNNING) < time.applyAsLong(LATENESS)) {
            throw settings.refusal(
                    LATENESS.key(),
                    cluster,
                    "keep-incidents and keep-running-jobs must be at least as long as lateness");
        }
        return new Rules(
                new Rules.Timeouts(
                        time.applyAsLong(KILL_WAIT),
                        !settings.isGiven(KILL_WAIT, cluster),
                        time.applyAsLong(UNKILLABLE_TIMEOUT),
                        !settings.isGiven(UNKILLABLE_TIMEOUT, cluster)),
                time.applyAsLong(NEIGHBOUR),
                time.applyAsLong(JOIN),
                time.applyAsLong(RETURN_PROOF),
                time.applyAsLong(SILENCE),
                time.applyAsLong(KERNEL_BEFORE),
                time.applyAsLong(KERNEL_AFTER),
                new Rules.Storms(
                        settings.find(STORM_NODES, cluster).orElseThrow(),
                        time.applyAsLong(STORM_GAP),
                        time.applyAsLong(STORM_PAST),
                        time.applyAsLong(STORM_CHANCE)),
                new Rules.Planned(settings.find(MAINTENANCE, cluster).orElseThrow(), time.applyAsLong(REBOOT_WAIT)),
                new Rules.Repeats(
                        settings.find(REPEAT_COUNT, cluster).orElseThrow(),
                        time.applyAsLong(REPEAT_WINDOW),
                        time.applyAsLong(REPEAT_YOUNGEST),
                        time.applyAsLong(REPEAT_OLDEST),
                        time.applyAsLong(REPEAT_SPREAD)),
                new Rules.Pacing(time.applyAsLong(SUSPICION_HOLD), time.applyAsLong(STORM_INTERVAL)),
                new Rules.Retention(
                        time.applyAsLong(LATENESS), time.applyAsLong(KEEP_INCIDENTS), time.applyAsLong(KEEP_RUNNING)),
                settings.family(ALIAS, cluster),
                settings.family(REASON_CLASS, cluster).entrySet().stream()
                        .map(site ->
                                new Rules.ReasonPattern(reasonClass(settings, cluster, site.getKey()), site.getValue()))
                        .toList(),
                settings.find(CATALOGUE, cluster).orElse(Catalogue.BUILT_IN));
    }

    private static ReasonClass reasonClass(Settings settings, String cluster, String name) {
        // A kill failure opens a hang, so only Slurm's own words may mean one.
        List<ReasonClass> open = List.copyOf(EnumSet.complementOf(EnumSet.of(ReasonClass.kill_failed)));
        try {
            return Setting.oneOf(open).apply(name);
        } catch (IllegalArgumentException e) {
            throw settings.refusal(REASON_CLASS.key() + name, cluster, name + " is no class; " + e.getMessage());
        }
    }

    /** One parser reads the lines of all clusters, so it knows the wordings of all their catalogues. */
    static KernelWordings kernelWordings(Settings settings) {
        Set<String> clusters = new TreeSet<>(settings.clusters());
        clusters.addAll(List.of("", settings.get(CLUSTER)));
        return Catalogue.kernelWordings(clusters.stream()
                .map(cluster -> settings.find(CATALOGUE, cluster).orElse(Catalogue.BUILT_IN))
                .distinct()
                .toList());
    }
}
