package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a snapshot in one file of saved or pasted output, among prose and quoting. It says only what the output
 * shows: a node that is missing or cut off is neither out nor in service.
 */
public final class SavedOutput {
    /** A clock that is this much behind the controller's is no reason to doubt the zone. */
    private static final long CLOCK_SLACK_MILLIS = 600_000;

    private enum Doubt {
        CUT_OFF("is cut off, so what it says of nodes was left out; copy the output whole"),
        NO_NODE("has a state or a reason, but no node's name; keep the line with NodeName="),
        NO_STATE("has a reason and no State=, so its node was taken to be out"),
        TOO_MANY("goes over " + HostList.MAX_NAMES + " nodes, jobs or users, and was left out"),
        LATER_THAN_DATE("has a reason that is newer than the date above it; give the controller's --timezone"),
        BAD_POLL("is "),
        BAD_NODE_ROW("is a row about nodes that cannot be read or does not show whether they are out, so it and any"
                + " like it were left out; give the output of `scontrol show nodes`"),
        BAD_JOB_ROW("is a row about a job that is cut off, or whose name or comment imitates other fields, so it may be"
                + " missing or wrong; run sacct -P -o JobID,State,ExitCode,Start,End,NodeList"),
        BAD_EVENT_ROW(
                "is a row or header of sacctmgr that lacks a whole node name, state, start or end, so it and any like"
                        + " it were left out; run sacctmgr -P show event, with no SLURM_TIME_FORMAT"),
        NO_PLAIN_ID("tells of a task or a component without the id that its nodes log, so no incident names it or any"
                + " like it; add JobIDRaw to the columns of sacct"),
        NO_END_TIME(
                "tells of a job without a whole date for its end, so no incident names it or any like it; add End to"
                        + " the columns of sacct, and run it with no SLURM_TIME_FORMAT"),
        OTHER_DELIMITER("is the header of a table of jobs with a delimiter that is not read; run sacct -P without"
                + " --delimiter, and give its output as it is"),
        NO_JOB_ID("is the header of a table that does not say whose rows it has; add JobID to the columns");

        private final String text;

        Doubt(String text) {
            this.text = text;
        }
    }

    private static final int LONGEST_HEADER = 2000;
    private static final Pattern DELIMITED_JOBS =
            Pattern.compile("(?:\"?\\w++\"?[;,\\t])*?\"?JobID\"?[;,\\t][\\w;,\\t\"]++");
    private static final Pattern CLUSTER_LINE = Pattern.compile("CLUSTER: ([\\w.-]{1,64})");

    private final String cluster;
    private final ZoneId zone;
    private final Consumer<Snapshot> snapshots;
    private final Consumer<String> warnings;
    private final Set<Doubt> said = EnumSet.noneOf(Doubt.class);
    private final ScontrolRecords scontrol = new ScontrolRecords(this::record);
    private final OwnerLine owners = new OwnerLine();
    private final SinfoTable sinfo;
    private final JobTable jobTable;
    private final EventTable eventTable;
    private final ScontrolJob jobRecord;
    private final MailSubject mail;

    /** What stands under the names that {@code sinfo -M} prints. It keeps them only if there are several. */
    private final List<Snapshot> ofNamedClusters = new ArrayList<>();

    private @Nullable String namedCluster;
    private boolean severalClusters;
    private boolean ofJob;
    private boolean wasOfEvents;
    private SnapshotBuilder snapshot;
    private boolean dateEndsWithTable;
    private boolean unwrapped;
    private boolean understood;
    private long number;

    /**
     * @param zone the controller's, for times that state none
     * @param warnings hears each kind of doubt once, as "line N ..."
     */
    public SavedOutput(
            String cluster,
            ZoneId zone,
            Consumer<Snapshot> snapshots,
            Consumer<JobRow> jobs,
            EventListener events,
            Consumer<String> warnings) {
        this.cluster = cluster;
        this.zone = zone;
        this.snapshots = snapshots;
        this.warnings = warnings;
        sinfo = new SinfoTable(
                zone,
                node -> add(node, number),
                line -> warn(Doubt.CUT_OFF, line, ""),
                line -> warn(Doubt.BAD_NODE_ROW, line, ""));
        eventTable = new EventTable(zone, events, line -> warn(Doubt.BAD_EVENT_ROW, line, ""));
        Consumer<JobRow> rows = jobs.andThen(row -> {
            understood = true;
            if (EndedRun.lacksOnlyPlainId(row)) {
                warn(Doubt.NO_PLAIN_ID, Math.max(1, number - 1), "");
            } else if (EndedRun.lacksOnlyEndTime(row)) {
                warn(Doubt.NO_END_TIME, Math.max(1, number - 1), "");
            }
        });
        LongConsumer unreadable = line -> warn(Doubt.BAD_JOB_ROW, line, "");
        jobTable = new JobTable(zone, rows, unreadable, line -> warn(Doubt.NO_JOB_ID, line, ""));
        jobRecord = new ScontrolJob(zone, rows, unreadable);
        mail = new MailSubject(rows);
        snapshot = new SnapshotBuilder(cluster, Snapshot.UNDATED);
    }

    /** Whether a file that begins so is to be read line by line, though it may look like an export. */
    public static boolean isNoExport(String start) {
        return PollJson.begins(start)
                || PastedLine.hasOutputField(start)
                || start.lines()
                        .limit(3)
                        .anyMatch(line -> (line.contains("JobID") && JobColumns.ofHeader(line.strip()) != null)
                                || EventTable.isHeader(line.strip()));
    }

    /** Whether the last line was part of a job's row or record. */
    public boolean wasOfJob() {
        return ofJob;
    }

    /** Whether the next line is the rest of a job's row, however much it looks like a log's. */
    public boolean awaitsRestOfRow() {
        return jobTable.awaitsRest();
    }

    public boolean wasOfEvents() {
        return wasOfEvents;
    }

    /** A whole file for which {@link NodesJson#isSlurms} holds. */
    public void json(InputStream text) throws IOException {
        NodesJson.read(text, cluster, snapshots, line -> warn(Doubt.BAD_NODE_ROW, line, ""));
        understood = true;
    }

    public void line(String saved, long lineNumber) {
        number = lineNumber;
        ofJob = false;
        wasOfEvents = false;
        sinfo.confirm();
        if (jobTable.awaitsRest()) {
            jobTable.takeRest(saved);
            ofJob = true;
            return;
        }
        if (PollJson.begins(saved)) {
            poll(saved);
            return;
        }
        PastedLine line = PastedLine.unquoted(saved);
        // Before anything is unwrapped, since a reason's later line may look like JSON or a log's line.
        if (line.text().isEmpty() || (!unwrapped && scontrol.continuesReason(line))) {
            return;
        }
        // A row of sacct may begin with a time, as a log's line does, and a name in it may hold any quoting.
        String text = line.text();
        boolean bare = jobTable.beginsPipedRow(text)
                || (!text.startsWith("\"") && !text.startsWith("`") && !text.endsWith("`"));
        boolean triedAsEvent = bare && eventTable.isOpen();
        if (triedAsEvent && takeEvent(line)) {
            return;
        }
        if (bare && jobTable.isInSacct() && !EventTable.isHeader(text) && jobTable.take(line, number)) {
            ofJob = true;
            return;
        }
        if (mail.take(text)) {
            ofJob = true;
            return;
        }
        List<PastedLine> inner = PastedLine.in(line);
        unwrapped = inner.size() != 1 || !inner.get(0).equals(line);
        for (PastedLine each : inner) {
            if ((triedAsEvent && !unwrapped) || !takeEvent(each)) {
                take(each);
            }
        }
    }

    /** A line of slurm.conf, whose {@code NodeName=} and {@code State=} say nothing about today. */
    public void configLine(String saved) {
        understood |= snapshot.takeConfig(saved.strip()) || saved.contains("=");
    }

    /** Passes on the last word, and returns whether the file held output of Slurm's at all. */
    public boolean finish() {
        jobTable.finish();
        jobRecord.finish();
        dateFromHere(Snapshot.UNDATED);
        ofNamedClusters.forEach(each -> snapshots.accept(severalClusters ? each : each.savedIn(cluster)));
        return understood;
    }

    private boolean takeEvent(PastedLine line) {
        // The rest of a job's name may look like anything.
        if (jobTable.isBroken() || !eventTable.take(line, number, snapshot.at())) {
            return false;
        }
        jobTable.finish();
        scontrol.finish();
        sinfo.finish();
        understood = true;
        wasOfEvents = true;
        return true;
    }

    private void take(PastedLine line) {
        String text = line.text();
        if (scontrol.continuesReason(line)) {
            return;
        }
        if (text.length() < LONGEST_HEADER
                && text.contains("JobID")
                && DELIMITED_JOBS.matcher(text).matches()) {
            warn(Doubt.OTHER_DELIMITER, number, "");
        }
        Matcher named = CLUSTER_LINE.matcher(text);
        if (named.matches()) {
            beginCluster(named.group(1));
            return;
        }
        // The owners of jobs are read from the same lines below.
        ofJob = jobRecord.take(text, number) || jobTable.take(line, number);
        if (ofJob && jobTable.isInSacct()) {
            scontrol.finish();
            sinfo.finish();
            return;
        }
        Long date = SlurmTime.ofLine(text, zone);
        // A wrapped OS= leaves the kernel's build date on a line of its own.
        if (date != null && !(scontrol.awaitsState() && Character.isLetter(text.charAt(0)))) {
            dateFromHere(date);
            dateEndsWithTable = SlurmTime.headsTable(text);
        } else if (takeTable(text)) {
            scontrol.finish();
            understood = true;
        } else {
            if (dateEndsWithTable) {
                dateFromHere(Snapshot.UNDATED);
            }
            takeFields(line);
        }
    }

    private boolean takeTable(String text) {
        // A node's record on one line may end with anything, as a row does.
        boolean fields = ScontrolFields.KEY.matcher(text).lookingAt()
                && !SinfoRow.LIST_ROW.matcher(text).lookingAt();
        if (fields) {
            sinfo.finish();
            return false;
        }
        if (ofJob) {
            sinfo.finish();
        } else if (sinfo.take(text, number)) {
            snapshot.sawTable();
            return true;
        }
        if (owners.takeHeader(text)) {
            return true;
        }
        JobOwner owner = owners.owner(text);
        if (owner != null) {
            bounded(snapshot.add(owner), number);
        }
        return owner != null;
    }

    private void takeFields(PastedLine line) {
        String text = line.text();
        UserName user = OwnerLine.user(text);
        if (user != null) {
            bounded(snapshot.add(user), number);
        } else if (text.equals(ScontrolReservation.NONE)) {
            scontrol.finish();
            snapshot.noReservations();
            understood = true;
        } else if (snapshot.takeConfig(text)) {
            understood = true;
        } else if (!scontrol.take(line, number) && namesNoNode(text)) {
            warn(Doubt.NO_NODE, number, "");
        }
    }

    private static boolean namesNoNode(String text) {
        return (text.startsWith("Reason=") && ScontrolNode.endsWithAuthor(text))
                || (text.startsWith("State=") && text.contains(" ThreadsPerCore="));
    }

    private void record(String text, long line) {
        ScontrolFields fields = new ScontrolFields(text);
        if (text.startsWith("NodeName=")) {
            NodeSnapshot node = ScontrolNode.read(fields, zone);
            if (node != null) {
                add(node, line);
                if (node.stateGuessed()) {
                    warn(Doubt.NO_STATE, line, "");
                }
            } else if (ScontrolNode.looksCutOff(fields)) {
                warn(Doubt.CUT_OFF, line, "");
            }
        } else if (!ScontrolReservation.holdsNoNode(fields)) {
            Reservation reservation = ScontrolReservation.read(fields, zone);
            if (reservation == null) {
                warn(Doubt.CUT_OFF, line, "");
            } else {
                bounded(snapshot.add(reservation), line);
            }
        }
    }

    private void add(NodeSnapshot node, long line) {
        bounded(snapshot.add(node), line);
        Long since = node.reasonAt();
        if (since != null && since - CLOCK_SLACK_MILLIS > snapshot.at()) {
            warn(Doubt.LATER_THAN_DATE, line, "");
        }
    }

    private void poll(String json) {
        Snapshot poll;
        try {
            poll = PollJson.read(json.getBytes(StandardCharsets.UTF_8), cluster);
        } catch (IllegalArgumentException e) {
            warn(Doubt.BAD_POLL, number, String.valueOf(e.getMessage()));
            return;
        }
        understood = true;
        // The lines of files name no cluster, and a poll must meet them.
        snapshots.accept(poll.savedIn(cluster));
    }

    private void dateFromHere(long at) {
        eventTable.finish();
        scontrol.finish();
        sinfo.finish();
        snapshot.finish(namedCluster != null ? ofNamedClusters::add : snapshots);
        snapshot = new SnapshotBuilder(requireNonNullElse(namedCluster, cluster), at);
        dateEndsWithTable = false;
    }

    private void beginCluster(String name) {
        boolean datedByTable = dateEndsWithTable;
        dateFromHere(snapshot.at());
        severalClusters |= namedCluster != null && !namedCluster.equals(name);
        namedCluster = name;
        snapshot = new SnapshotBuilder(name, snapshot.at());
        dateEndsWithTable = datedByTable;
        jobTable.inCluster(name);
    }

    private void bounded(boolean added, long line) {
        understood = true;
        if (!added) {
            warn(Doubt.TOO_MANY, line, "");
        }
    }

    private void warn(Doubt doubt, long line, String detail) {
        understood = true;
        if (said.add(doubt)) {
            warnings.accept("line " + line + " " + doubt.text + detail);
        }
    }
}
