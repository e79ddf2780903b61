package io.slurmcoroner.input.facts;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A recognised line. Facts that compare as equal are the same line, however often and in whatever way it arrived.
 */
public record Fact(Line line, Message message) implements Comparable<Fact> {
    public long at() {
        return line.at();
    }

    public Kind kind() {
        return message.kind();
    }

    public boolean is(Kind kind) {
        return message.kind() == kind;
    }

    /** Whether this is the controller saying that a kill failed. */
    public boolean isKillFailure() {
        String text = message.text();
        return (is(Kind.NODE_REASON_SET)
                        || is(Kind.BATCH_NODE_ERROR)
                        || is(Kind.BATCH_ERROR_NO_DRAIN)
                        || is(Kind.NODE_SNAPSHOT))
                && text != null
                && ReasonText.isKillFailure(text);
    }

    /** Whether it only explains what happened to its job, and is no part of a kill. */
    public boolean isRemark() {
        return switch (kind().subject()) {
            case ERROR, CLIENT -> true;
            case NODE -> !isKillFailure();
            default -> false;
        };
    }

    /** Whether {@link #at()} is a time at all. */
    public boolean timed() {
        return line.timing() != Timing.ORDER_ONLY;
    }

    /** The same line with one node, or none, in place of its host list. */
    public Fact about(@Nullable String node) {
        Message all = message;
        return Objects.equals(node, all.nodes())
                ? this
                : new Fact(
                        line,
                        new Message(
                                all.kind(),
                                all.job(),
                                all.step(),
                                node,
                                all.target(),
                                all.uid(),
                                all.number(),
                                all.text(),
                                all.saidAt(),
                                all.details()));
    }

    /** Whether this line, if it is later, can end what another began. */
    public boolean canEnd(Fact earlier) {
        return earlier.line.canBeEndedBy(line.minutesAhead());
    }

    @Override
    public int compareTo(Fact other) {
        int order = Long.compare(at(), other.at());
        order = order != 0 ? order : Long.compare(line.offset(), other.line.offset());
        order = order != 0 ? order : kind().compareTo(other.kind());
        order = order != 0 ? order : line.text().compareTo(other.line.text());
        order = order != 0 ? order : line.source().compareTo(other.line.source());
        order = order != 0 ? order : line.host().compareTo(other.line.host());
        order = order != 0 ? order : Long.compare(line.pid(), other.line.pid());
        // A line with a host list is filed as one fact for each node.
        return order != 0 ? order : String.valueOf(message.nodes()).compareTo(String.valueOf(other.message.nodes()));
    }
}
