package io.slurmcoroner.cli.respond;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.settings.RespondSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.SnapshotSoup;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.respond.decide.Decisions;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.OutGroup;
import io.slurmcoroner.views.status.OutNode;
import io.slurmcoroner.views.support.Examples;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Random stories go through the engine, and everything that speaks of a resume must say what the record decided. */
class OneDecisionTest {
    private static final int STORIES = 300;
    private static final List<String> NODES = List.of("a1", "a2", "a3", "a4");

    /** Only the guards that are about the incident itself are left. */
    private final ResponsePolicy policy = RespondSettings.policy(Settings.load(
            null,
            Map.of(),
            Map.of(
                    "respond.command.resume",
                    "/bin/true",
                    "respond.hold",
                    "0",
                    "respond.severity",
                    "info",
                    "respond.stale",
                    "3000d",
                    "respond.cap.node",
                    "100/1h",
                    "respond.cap.cluster",
                    "100/1h")));

    @Test
    void theActionTheCopyListAndTheGuardAllFollowResumeAllowed() {
        Set<ResumeCode> objections = EnumSet.noneOf(ResumeCode.class);
        int resumes = 0;
        for (int seed = 0; seed < STORIES; seed++) {
            List<Incident> incidents = story(new Random(seed)).incidents();
            incidents.forEach(OneDecisionTest::asIfLive);
            Set<String> allowed = nodes(incidents, OneDecisionTest::isAllowed);
            Set<String> commanded = commanded(incidents);

            assertThat(nodes(incidents, each -> each.getResume() != null && !isAllowed(each)))
                    .as("another incident of the node, seed %d", seed)
                    .noneMatch(allowed::contains);
            assertThat(nodes(incidents, OneDecisionTest::advisesResume))
                    .as("the action, seed %d", seed)
                    .isEqualTo(allowed);
            assertThat(copyList(incidents)).as("the Copy list, seed %d", seed).isEqualTo(allowed);
            assertThat(commanded)
                    .as("the guard, seed %d", seed)
                    .isEqualTo(nodes(incidents, each -> isAllowed(each) && each.getActionable()));

            resumes += commanded.size();
            incidents.stream()
                    .filter(each -> each.getResume() != null)
                    .flatMap(each -> each.getResume().getAgainst().stream())
                    .map(Objection::getCode)
                    .forEach(objections::add);
        }
        assertThat(resumes).isGreaterThan(20);
        assertThat(objections).containsExactlyInAnyOrder(ResumeCode.values());
    }

    /** The stories are months old, and what is historical runs no command. */
    private static void asIfLive(Incident incident) {
        incident.setHistorical(false);
        incident.setActionable(Incidents.isActionable(incident));
    }

    private static boolean isAllowed(Incident incident) {
        return incident.getResume() != null && incident.getResume().getAllowed();
    }

    private static boolean advisesResume(Incident incident) {
        return incident.getActions().stream().anyMatch(action -> action.getKind() == ActionKind.resume);
    }

    private static Set<String> nodes(List<Incident> incidents, Predicate<Incident> test) {
        return incidents.stream()
                .filter(test)
                .flatMap(each -> each.getNodes().stream())
                .collect(Collectors.toSet());
    }

    private static Set<String> copyList(List<Incident> incidents) {
        return ClusterStatus.of(Examples.fromLogs(incidents), RecordFilter.NONE).groups().stream()
                .filter(OutGroup::resumeAdvised)
                .flatMap(group -> group.nodes().stream())
                .map(OutNode::node)
                .collect(Collectors.toSet());
    }

    /** Each incident has a responder of its own, since a storm's latch also stops what is not its member. */
    private Set<String> commanded(List<Incident> incidents) {
        return nodes(incidents, incident -> {
            Decisions decisions = new Decisions(policy, List.of(), (cluster, now) -> Optional.empty());
            decisions.accept(incident, Story.NOW);
            assertThat(decisions.decide(Story.NOW)).isEmpty();
            return decisions.changes().audits().stream().map(AuditRecord::event).anyMatch("dry_run"::equals);
        });
    }

    private static Story story(Random chance) {
        Story story = new Story();
        int apart = chance.nextInt(5) == 0 ? 20 : 4000;
        List<String> nodes = NODES.subList(0, 1 + chance.nextInt(NODES.size()));
        for (int index = 0; index < nodes.size(); index++) {
            hang(story, nodes.get(index), index * apart, 100 + 10 * index, chance);
        }
        if (chance.nextInt(4) > 0) {
            story.says(Polled.poll(
                    20_000,
                    nodes.stream()
                            .map(node -> Polled.out(
                                    node,
                                    chance.nextInt(8) == 0 ? "DOWN+DRAIN" : "DRAIN",
                                    "Kill task failed",
                                    nodes.indexOf(node) * apart + 90))
                            .toArray(NodeSnapshot[]::new)));
        }
        return chance.nextInt(3) == 0 ? SnapshotSoup.addTo(story, chance) : story;
    }

    /** A kill failure 90 s after this time, with one complication in two stories out of three. */
    private static void hang(Story story, String node, int at, long job, Random chance) {
        int complication = chance.nextInt(14);
        if (complication == 0) {
            story.drain(at + 90, node, "Kill task failed");
            return;
        }
        story.hang(node, at, job, 1001);
        switch (complication) {
            case 1 ->
                story.syslog(node, at - 30, "kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.");
            case 2 -> story.syslog(node, at - 30, "kernel: nfs: server fs1 not responding, still trying");
            case 3 -> story.drain(at - 100, node, "bad DIMM");
            case 4 -> story.resend(at + 150, job, node);
            case 5 -> story.noted(Polled.silence(at + 100, node, 90_000));
            case 6 -> story.controller(at + 200, "error: Nodes " + node + " not responding, setting DOWN");
            case 7 -> story.state(at + 300, node, "IDLE");
            case 8 -> {
                for (int day = 1; day <= 2; day++) {
                    story.hang(node, at - day * 86_400, job + day, 1001 + day)
                            .state(at - day * 86_400 + 900, node, "IDLE");
                }
            }
            case 9 -> story.controller(at - 50, "reboot request queued for nodes " + node);
            default -> {}
        }
    }
}
