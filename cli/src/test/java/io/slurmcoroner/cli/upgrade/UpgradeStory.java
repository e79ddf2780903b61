package io.slurmcoroner.cli.upgrade;

import io.slurmcoroner.engine.support.Story;
import java.time.Instant;

/** What a cluster logs before and after its upgrade. The saved releases were told this, so only add to it. */
final class UpgradeStory {
    private static final double NOW = 30_000;

    static final Instant RECORDED_AT = Story.at(NOW);
    static final Instant UPGRADED_AT = Story.at(NOW + 300);

    Story before() {
        return before(new Story());
    }

    Story after() {
        return after(new Story());
    }

    Story whole() {
        return after(before());
    }

    private Story before(Story story) {
        // Over: an outage.
        story.drain(NOW - 6000, "cn03", "bad DIMM").state(NOW - 5000, "cn03", "IDLE");
        // Open: a kill failure and a storm, which page, and an administrator's drain, which does not.
        story.hang("cn01", NOW - 3000, 7, 1001)
                .controller(NOW - 2000, "error: Nodes sw[1-3] not responding, setting DOWN")
                .drain(NOW - 1500, "cn04", "new fan");
        // Half told: a cancel that will hang, and one that will not.
        return story.start(NOW - 900, 8, "cn02")
                .launch("cn02", NOW - 900, 8, 1002)
                .request(NOW - 300, 8, 1003)
                .cancelLine("cn02", NOW - 300, 8, "batch")
                .start(NOW - 800, 9, "cn05")
                .launch("cn05", NOW - 800, 9, 1004)
                .request(NOW - 290, 9, 1004);
    }

    private Story after(Story story) {
        return story.cancelLine("cn05", NOW - 290, 9, "batch")
                .done("cn05", NOW - 289, 9, "batch")
                .verdict("cn02", NOW - 210, 8, "batch")
                .drain(NOW - 210, "cn02", "Kill task failed")
                .state(NOW - 100, "cn04", "IDLE")
                .state(NOW - 90, "cn01", "IDLE");
    }

    /** What today's rules read otherwise than those of 0.1.0. */
    Story readOtherwise() {
        Story story = new Story();
        // So many nodes stop responding here that three at a time are chance.
        for (int past = 1; past <= 6; past++) {
            double at = NOW - 12_000 - 2000 * past;
            story.controller(at, "error: Nodes old" + past + " not responding, setting DOWN")
                    .controller(at + 100, "node_did_resp: node old" + past + " returned to service");
        }
        story.controller(NOW - 2000, "error: Nodes ib[1-3] not responding, setting DOWN");
        // That return no longer ends a drain which is older than the request.
        story.drain(NOW - 9000, "boot1", "new BIOS")
                .controller(NOW - 8000, "reboot request queued for nodes boot1")
                .controller(NOW - 7000, "node boot1 returned to service");
        // A kill failure after the node's return is now an incident of its own.
        hangTwice(story, "twice1", NOW - 10_000, 20).state(NOW - 8000, "twice1", "IDLE");
        return hangTwice(story, "twice2", NOW - 5000, 21);
    }

    private static Story hangTwice(Story story, String node, double at, long job) {
        return story.hang(node, at, job, 1001)
                .state(at + 500, node, "IDLE")
                .verdict(node, at + 1000, job, "extern")
                .drain(at + 1000, node, "Kill task failed");
    }

    Story oneOfTheStormReturns() {
        return new Story().controller(NOW - 50, "node_did_resp: node ib1 returned to service");
    }

    /** A cluster that is polled. Somebody takes gpu2 in hand, and silences gpu3. */
    Story polled() {
        return new Story().hang("gpu1", NOW - 3000, 30, 1001).hang("gpu2", NOW - 1000, 31, 1002);
    }

    String polledNodes() {
        return node("gpu1", "Kill task failed", NOW - 2910)
                + node("gpu2", "Kill task failed", NOW - 910)
                + node("gpu3", "bad fan", NOW - 500);
    }

    private static String node(String name, String reason, double since) {
        return "NodeName=%s Gres=gpu:4 State=IDLE+DRAIN Weight=1 Reason=%s [root@%d]\n"
                .formatted(name, reason, Story.at(since).getEpochSecond());
    }

    /** Another cluster's. It has long been over, so it pages nobody. */
    static Story elsewhere() {
        return new Story().hang("gpu1", 0, 70, 1001).state(900, "gpu1", "IDLE");
    }
}
