package io.slurmcoroner.views.terminal;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.incident.NodeReason;
import io.slurmcoroner.views.status.BrokenNode;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.NamedNode;
import io.slurmcoroner.views.status.NodeDetails;
import io.slurmcoroner.views.status.OutGroup;
import io.slurmcoroner.views.status.OutNode;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is out, and one node, for a terminal or a mail. */
public final class StatusText {
    private static final int OPEN_LISTED = 20;
    private static final int WIDEST_HOSTLIST = 40;

    private final TerminalLayout layout;
    private final Times times;

    public StatusText(TerminalLayout layout, Times times) {
        this.layout = layout;
        this.times = times;
    }

    public void print(ClusterStatus status) {
        layout.title(status.headline() + (status.tally().isEmpty() ? "." : ": " + status.tally() + "."));
        layout.coverage(status.coverage());
        printOut(status);
    }

    /** The nodes and the other open incidents, with no headline. */
    void printOut(ClusterStatus status) {
        boolean manyClusters = status.coverage().severalClusters();
        printBroken(status.broken(), manyClusters);
        OutGroup.Section section = null;
        for (OutGroup group : status.groups()) {
            if (group.section() != section) {
                section = group.section();
                layout.heading(section.title());
            }
            layout.out.println("  "
                    + layout.style.plain(
                            (manyClusters ? "cluster " + group.cluster() + ", " : "") + group.cause() + ": ")
                    + (group.resumeAdvised()
                            ? layout.style.command(group.hostlist())
                            : layout.style.plain(group.hostlist()))
                    + (group.warning().isEmpty() ? "" : "  " + layout.style.caution("(" + group.warning() + ")")));
            printNodes(group);
        }
        if (!status.open().isEmpty()) {
            layout.heading(
                    status.groups().isEmpty() && status.broken().isEmpty() ? "Open incidents" : "Other open incidents");
            for (ClusterStatus.OpenIncident open :
                    status.open().stream().limit(OPEN_LISTED).toList()) {
                layout.line("  " + open.summary());
                layout.aside("    " + open.id());
            }
            if (status.open().size() > OPEN_LISTED) {
                layout.aside("  and " + Text.number(status.open().size() - OPEN_LISTED)
                        + " more; --format json has them all");
            }
        }
    }

    private void printBroken(List<BrokenNode> broken, boolean manyClusters) {
        if (!broken.isEmpty()) {
            layout.heading("Broken and still in service");
        }
        for (BrokenNode node : broken.subList(0, Math.min(broken.size(), OPEN_LISTED))) {
            layout.line("  " + (manyClusters ? "cluster " + node.cluster() + ", " : "") + node.summary());
            if (!node.harm().isEmpty()) {
                layout.aside("    " + node.harm());
            }
            if (!node.command().isEmpty()) {
                layout.command("    ", node.command());
            }
        }
        if (broken.size() > OPEN_LISTED) {
            layout.aside("  and "
                    + HostList.fold(broken.stream()
                            .skip(OPEN_LISTED)
                            .map(BrokenNode::node)
                            .distinct()
                            .toList()) + "; --format json has them all");
        }
    }

    /** As in sinfo -R, nodes whose lines would be the same share one. A storm's members go without their jobs. */
    private void printNodes(OutGroup group) {
        Map<List<String>, List<OutNode>> alike = new LinkedHashMap<>();
        for (OutNode node : group.nodes()) {
            NodeReason reason = node.reason();
            List<String> line = List.of(
                    reason.state(),
                    node.since(times),
                    reason.words(),
                    group.storm() != null && group.nodes().size() > IncidentText.MEMBERS_SHOWN ? "" : node.answer(),
                    node.note());
            alike.computeIfAbsent(line, any -> new ArrayList<>()).add(node);
        }
        List<List<String>> rows = new ArrayList<>();
        alike.forEach((line, nodes) -> rows.add(List.of(
                Text.shorten(HostList.fold(nodes.stream().map(OutNode::node).toList()), WIDEST_HOSTLIST),
                line.get(0),
                line.get(1),
                nodes.get(0).outFor().isEmpty() ? "" : "out " + nodes.get(0).outFor(),
                line.get(2))));
        Iterator<String> aligned = TerminalLayout.align(rows, column -> false).iterator();
        for (List<String> line : alike.keySet()) {
            layout.line("    " + aligned.next());
            line.subList(3, 5).stream().filter(text -> !text.isEmpty()).forEach(text -> layout.aside("      " + text));
        }
    }

    public void print(NamedNode node) {
        if (node.clusters().isEmpty()) {
            layout.title(node.nothingKnown());
        }
        node.clusters().forEach(this::print);
        layout.coverage(node.coverage());
    }

    private void print(NodeDetails node) {
        layout.title(node.headline() + ", in cluster " + node.cluster() + ".");
        node.facts().forEach(fact -> layout.labelled(fact.label(), fact.text()));
        layout.labelled("Notes", node.notes());
        layout.resume(node.resume());
        layout.steps(node.steps());
        layout.commands(node.commands());
        layout.labelled(
                "Past",
                node.past().size() < node.incidents()
                        ? "the newest " + node.past().size()
                        : "newest first");
        for (NodeDetails.PastIncident past : node.past()) {
            layout.line("    " + (past.startedAt() == null ? "no time" : times.minute(past.startedAt())) + "  "
                    + past.status() + ": " + past.summary());
            layout.aside("      " + past.id());
        }
        layout.blank();
    }
}
