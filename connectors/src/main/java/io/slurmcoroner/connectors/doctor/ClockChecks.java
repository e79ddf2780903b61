package io.slurmcoroner.connectors.doctor;

import static io.slurmcoroner.connectors.doctor.CheckResult.hosts;
import static io.slurmcoroner.connectors.doctor.CheckResult.span;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.parse.ClockOffset;
import io.slurmcoroner.input.summary.LogZone;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether the times of one cluster's hosts can be joined. */
final class ClockChecks {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();

    private enum ClockFault {
        ZONE,
        ZONE_OR_BACKLOG,
        ZONE_AGAINST_CONTROLLER,
        CLOCK,
        CLOCK_OR_DELAY
    }

    /** Hosts with the same symptom share a finding. */
    private record Symptom(
            ClockFault cause, long offset, @Nullable ZoneOffset readAs, boolean shipperNamesZone) {}

    private ClockChecks() {}

    static List<CheckResult> of(ClusterSample cluster, Rules rules, LogZone zone) {
        Map<String, Long> againstController = againstController(cluster);
        Map<Symptom, List<String>> symptoms = new LinkedHashMap<>();
        for (HostSample host : cluster.hosts.values()) {
            Symptom symptom = symptom(host, againstController.get(host.name), rules.join());
            if (symptom != null) {
                symptoms.computeIfAbsent(symptom, unused -> new ArrayList<>()).add(host.name);
            }
        }
        // Where another clock shows who is wrong, the controller's word would only blame the others.
        if (symptoms.keySet().stream().anyMatch(symptom -> symptom.cause() == ClockFault.ZONE)) {
            symptoms.keySet().removeIf(symptom -> symptom.cause() == ClockFault.ZONE_AGAINST_CONTROLLER);
        }
        List<CheckResult> found = new ArrayList<>();
        symptoms.forEach((symptom, hosts) -> found.add(finding(symptom, hosts)));
        zone.text().ifPresent(text -> found.add(ofFiles(zone, text)));
        if (found.isEmpty()) {
            boolean measured = !againstController.isEmpty()
                    || cluster.hosts.values().stream()
                            .anyMatch(host -> host.offset().known());
            found.add(
                    CheckResult.note(
                            measured
                                    ? "no host's times show a wrong zone or clock. --hosts lists each offset."
                                    : "time offsets were not measured: no line is live, and no job's start is in both daemons' logs."));
        }
        return found;
    }

    /** Hosts that are all read in one wrong zone agree with each other, so only what the input states can show it. */
    private static CheckResult ofFiles(LogZone zone, String text) {
        String what = Character.toLowerCase(text.charAt(0)) + text.substring(1);
        String fix =
                "Put the zone's name into the setting timezone, or set LogTimeFormat=rfc5424_ms in slurm.conf so that each line states it.";
        if (zone.isContradicted()) {
            return CheckResult.problem("wrong time zone: " + what, fix);
        }
        return zone.basis() == LogZone.Basis.LEARNED
                ? CheckResult.warning(
                        "the logs are not in this machine's time zone: " + what
                                + " Without those lines, the times would be wrong.",
                        fix)
                : CheckResult.note(what);
    }

    /** By host, the median of how much later it launched a job than the controller started it. */
    static Map<String, Long> againstController(ClusterSample cluster) {
        Map<String, List<Long>> gaps = new HashMap<>();
        for (ClusterSample.BatchLaunch launch : cluster.launches) {
            Long at = launch.at();
            if (at == null) {
                continue;
            }
            cluster.starts.getOrDefault(launch.job(), List.of()).stream()
                    .map(start -> at - start)
                    .min(Comparator.comparingLong(Math::abs))
                    .ifPresent(gap -> gaps.computeIfAbsent(launch.host().name, host -> new ArrayList<>())
                            .add(gap));
        }
        Map<String, Long> medians = new HashMap<>();
        gaps.forEach(
                (host, all) -> medians.put(host, all.stream().sorted().toList().get(all.size() / 2)));
        return medians;
    }

    private static @Nullable Symptom symptom(HostSample host, @Nullable Long againstController, long joinWindow) {
        ClockOffset offset = host.offset();
        long zone = host.readAs == null ? 0 : ClockOffset.asZone(offset.millis());
        long zoneByJobs = againstController == null ? 0 : ClockOffset.asZone(againstController);
        if (zone != 0 && (offset.certain() || zone == zoneByJobs)) {
            return new Symptom(ClockFault.ZONE, zone, host.readAs, host.shipperNamesZone);
        }
        ClockOffset clock = host.againstKafka;
        if (clock.known() && clock.certain() && Math.abs(clock.millis()) > joinWindow) {
            long minutes = Math.round((double) clock.millis() / MINUTE) * MINUTE;
            return new Symptom(minutes > 0 ? ClockFault.CLOCK : ClockFault.CLOCK_OR_DELAY, minutes, null, false);
        }
        if (zoneByJobs != 0) {
            return new Symptom(ClockFault.ZONE_AGAINST_CONTROLLER, zoneByJobs, host.readAs, host.shipperNamesZone);
        }
        return zone == 0 ? null : new Symptom(ClockFault.ZONE_OR_BACKLOG, zone, host.readAs, host.shipperNamesZone);
    }

    private static CheckResult finding(Symptom symptom, List<String> hosts) {
        String by = "the times of " + hosts(hosts) + " are " + span(symptom.offset())
                + (symptom.offset() > 0 ? " ahead of " : " behind ");
        return switch (symptom.cause()) {
            case ZONE ->
                CheckResult.problem(
                        "wrong time zone: " + by + "the moment at which they were shipped.", zoneFix(symptom, hosts));
            case ZONE_AGAINST_CONTROLLER ->
                CheckResult.problem(
                        "wrong time zone: " + by + "the controller's for the same jobs.",
                        "If the controller's zone is right: " + zoneFix(symptom, hosts));
            case ZONE_OR_BACKLOG ->
                CheckResult.warning(
                        by + "the moment at which they were shipped: a wrong time zone, or a shipper catching up.",
                        "Run this again in a few minutes. If it stays: " + zoneFix(symptom, hosts));
            case CLOCK ->
                CheckResult.problem(
                        "wrong clock: " + by + "Kafka's, too far for a drain to be joined to its step.",
                        "Check NTP there and on the brokers.");
            case CLOCK_OR_DELAY ->
                CheckResult.warning(
                        by + "Kafka's: a slow clock, or a shipper that is always this late.",
                        "Check NTP there, and the shipper's queue.");
        };
    }

    private static String zoneFix(Symptom symptom, List<String> hosts) {
        ZoneOffset readAs = symptom.readAs();
        long seconds = readAs == null ? Long.MAX_VALUE : readAs.getTotalSeconds() + symptom.offset() / 1000;
        if (readAs == null || Math.abs(seconds) > ZoneOffset.MAX.getTotalSeconds()) {
            return "Check the clock and the zone of those hosts and of the controller.";
        }
        String where = symptom.shipperNamesZone()
                ? "Correct the timezone that the shipper sends (--timezone of `coroner ship`)"
                : "Put their zone into the setting timezone, or host-timezone."
                        + (hosts.size() == 1 ? hosts.get(0) : "HOST");
        return "They are read as " + utc(readAs) + " but written in " + utc(ZoneOffset.ofTotalSeconds((int) seconds))
                + ". " + where + ", or set LogTimeFormat=rfc5424_ms in slurm.conf so that each line states it.";
    }

    private static String utc(ZoneOffset offset) {
        return offset.equals(ZoneOffset.UTC) ? "UTC" : "UTC" + offset;
    }
}
