package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.UserName;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Reads what a command has just printed. Unlike a paste it must be whole, so each method throws {@link
 * IllegalArgumentException} with the cause where it is not.
 */
public final class FreshOutput {
    private static final Pattern NODE = Pattern.compile("\n(?=NodeName=)");
    private static final Pattern RESERVATION = Pattern.compile("\n(?=ReservationName=)");
    private static final Pattern PRIVATE_RESERVATIONS = Pattern.compile("(?m)^PrivateData ++= .*reservation");
    /** A line of {@code getent passwd}, or of {@code scontrol show assoc_mgr}. */
    private static final Pattern USER = Pattern.compile(
            "(?m)^(?:([\\w.@-]{1,128}):[^:\\n]*+:(\\d{1,10}):|UserName=([\\w.@-]{1,128})\\((\\d{1,10})\\))");
    /** What Slurm has for an account's user whom the controller does not know. */
    private static final long NO_UID = 0xfffffffeL;

    /** With the number of records that show no name, or a state that is not known. */
    public record Nodes(Map<String, NodeSnapshot> byName, int unreadable) {}

    private FreshOutput() {}

    /** Of {@code scontrol show nodes}. */
    public static Nodes nodes(String output, ZoneId zone) {
        Map<String, NodeSnapshot> nodes = new HashMap<>();
        int unreadable = 0;
        for (String record : NODE.split(whole(output), -1)) {
            if (record.startsWith("NodeName=")) {
                NodeSnapshot node = ScontrolNode.read(new ScontrolFields(record), zone);
                if (node == null || node.stateGuessed()) {
                    unreadable++;
                } else {
                    // A comment with a line end in it can imitate a record, and must not bring a node back.
                    nodes.merge(node.nodes(), node, (first, second) -> first.isOut() ? first : second);
                }
            }
        }
        if (nodes.isEmpty() || nodes.size() > HostList.MAX_NAMES) {
            throw new IllegalArgumentException(
                    nodes.isEmpty() ? "shows no node's state" : "shows over " + HostList.MAX_NAMES + " nodes");
        }
        return new Nodes(nodes, unreadable);
    }

    /** Of {@code scontrol show reservation}. */
    public static List<Reservation> reservations(String output, ZoneId zone) {
        if (output.strip().equals(ScontrolReservation.NONE)) {
            return List.of();
        }
        List<Reservation> reservations = new ArrayList<>();
        for (String record : RESERVATION.split(whole(output), -1)) {
            ScontrolFields fields = new ScontrolFields(record);
            Reservation reservation = ScontrolReservation.read(fields, zone);
            if (reservation != null) {
                reservations.add(reservation);
            } else if (!ScontrolReservation.holdsNoNode(fields)) {
                throw new IllegalArgumentException("shows a reservation without its nodes, times or flags");
            }
        }
        return reservations;
    }

    /** Of {@code scontrol show config}. */
    public static SlurmConfig config(String output) {
        SlurmConfig config = SlurmConfig.UNKNOWN;
        for (String line : whole(output).lines().toList()) {
            config = Objects.requireNonNullElse(ConfigLine.read(line, config), config);
        }
        if (config.equals(SlurmConfig.UNKNOWN)) {
            throw new IllegalArgumentException("shows no KillWait");
        }
        return config;
    }

    /** Whether {@code scontrol show config} says that ordinary users see only their own reservations. */
    public static boolean hidesReservations(String config) {
        return PRIVATE_RESERVATIONS.matcher(config).find();
    }

    public static List<UserName> users(String output) {
        return USER.matcher(output)
                .results()
                .map(user -> user.group(1) != null
                        ? new UserName(Long.parseLong(user.group(2)), user.group(1))
                        : new UserName(Long.parseLong(user.group(4)), user.group(3)))
                .filter(user -> user.uid() < NO_UID)
                .toList();
    }

    private static String whole(String output) {
        if (!output.endsWith("\n")) {
            throw new IllegalArgumentException(output.isEmpty() ? "is empty" : "is cut off in the middle of a line");
        }
        return output;
    }
}
