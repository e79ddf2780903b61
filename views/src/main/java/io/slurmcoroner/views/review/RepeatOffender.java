package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.views.model.NodeId;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node with two or more faults of its own.
 *
 * @param jobs the distinct jobs that its faults name; null if none names one
 * @param users the same for their owners
 * @param reading where the figures point, or empty
 */
public record RepeatOffender(
        String cluster,
        String node,
        int faults,
        @Nullable Integer jobs,
        int faultsWithNoJob,
        @Nullable Integer users,
        int faultsWithNoUser,
        String reading) {

    /** Worst first. */
    static List<RepeatOffender> of(List<Incident> incidents) {
        return incidents.stream()
                .filter(each -> each.getCountsAgainstNode() && NodeId.of(each) != null)
                .collect(Collectors.groupingBy(
                        each -> requireNonNull(NodeId.of(each)), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(node -> node.getValue().size() > 1)
                .map(node -> of(node.getKey(), node.getValue()))
                .sorted(Comparator.comparing(RepeatOffender::faults).reversed())
                .toList();
    }

    private static RepeatOffender of(NodeId node, List<Incident> faults) {
        List<Job> jobs =
                faults.stream().map(Incident::getJob).filter(Objects::nonNull).toList();
        List<Job> owned = jobs.stream()
                .filter(job -> job.getUid() != null || job.getUserName() != null)
                .toList();
        Integer users = distinct(owned, job -> job.getUid() != null ? job.getUid() : job.getUserName());
        String reading = "";
        if (faults.stream()
                .anyMatch(each -> each.getHistory() != null && each.getHistory().getRepeatOffender())) {
            reading = "perhaps the node";
        } else if (Objects.equals(users, 1) && owned.size() == faults.size()) {
            reading = "all jobs of "
                    + Users.inFull(owned.get(0).getUserName(), owned.get(0).getUid());
        }
        return new RepeatOffender(
                node.cluster(),
                node.name(),
                faults.size(),
                distinct(jobs, Job::getId),
                faults.size() - jobs.size(),
                users,
                faults.size() - owned.size(),
                reading);
    }

    private static @Nullable Integer distinct(List<Job> jobs, Function<Job, Object> key) {
        return jobs.isEmpty() ? null : (int) jobs.stream().map(key).distinct().count();
    }
}
