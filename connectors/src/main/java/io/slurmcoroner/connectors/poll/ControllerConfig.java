package io.slurmcoroner.connectors.poll;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code scontrol show config} says of the controller.
 *
 * @param log null if it logs to syslog or the journal
 * @param hosts the primary and its backups
 * @param hasAccounting whether it stores its jobs and events in a slurmdbd
 */
public record ControllerConfig(
        @Nullable String cluster, @Nullable Path log, List<String> hosts, boolean hasAccounting) {
    /**
     * Asks Slurm.
     *
     * @throws Failure if this machine has no Slurm, or its controller does not answer
     */
    public static ControllerConfig ask(PollOptions options) {
        try {
            return new SlurmQuestions(options, InstantSource.system(), () -> false).controller();
        } catch (PollTrouble trouble) {
            throw trouble.kind() == PollTrouble.Kind.MISSING
                    ? Failure.usage("this machine has no Slurm: " + trouble.reason()
                            + ". To try coroner without one, run `coroner demo`")
                    : Failure.of(
                            "Slurm's controller cannot be asked: " + trouble.reason()
                                    + ". To try coroner without Slurm, run `coroner demo`",
                            trouble);
        }
    }

    static ControllerConfig read(String output) {
        List<String> logs = values(output, "SlurmctldLogFile");
        if (logs.isEmpty()) {
            throw new IllegalArgumentException("shows no SlurmctldLogFile");
        }
        return new ControllerConfig(
                values(output, "ClusterName").stream().findFirst().orElse(null),
                logs.get(0).startsWith("/") ? Path.of(logs.get(0)) : null,
                values(output, "SlurmctldHost\\[\\d+]").stream()
                        .flatMap(names ->
                                Stream.of(names.replaceFirst("\\(.*", "").split(",", -1)))
                        .toList(),
                values(output, "AccountingStorageType").contains("accounting_storage/slurmdbd"));
    }

    private static List<String> values(String output, String key) {
        return Pattern.compile("(?m)^" + key + " *= *(.*)")
                .matcher(output)
                .results()
                .map(line -> line.group(1).strip())
                .toList();
    }

    /** A log server can have one cluster's commands, and another's log under the same path. */
    public boolean runsOn(String machine) {
        return hosts.isEmpty()
                || hosts.stream()
                        .map(ControllerConfig::shortName)
                        .anyMatch(host -> host.equals("localhost") || host.equalsIgnoreCase(shortName(machine)));
    }

    boolean logsTo(Path file) {
        try {
            return log != null && Files.isSameFile(log, file);
        } catch (IOException notThere) {
            return false;
        }
    }

    private static String shortName(String host) {
        return host.replaceFirst("\\..*", "");
    }
}
