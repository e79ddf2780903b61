package io.slurmcoroner.input.snapshot.read;

import java.util.function.ObjLongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers pasted lines into the records of {@code scontrol show node} and {@code scontrol show reservation}. */
final class ScontrolRecords {
    private static final int MAX_LENGTH = 256 * 1024;
    /** A wrapped line or an elision leaves so many lines with no field inside a record. */
    private static final int MAX_GAP = 2;

    private static final Pattern OTHER_RECORD = Pattern.compile("(?:JobId|PartitionName|StepId|SwitchName)=|--$");
    /** The command names the node when grep has dropped {@code NodeName}. */
    private static final Pattern COMMAND =
            Pattern.compile("scontrol(?: -\\w{1,9})? show nodes?[ =]([\\w.-]{1,128}) {0,9}(?:\\||$)");

    private final ObjLongConsumer<String> records;
    private final StringBuilder record = new StringBuilder();
    private long firstLine;
    private int gap;
    private boolean hasState;
    private boolean inFreeText;
    private boolean reasonUnfinished;
    private int reasonIndent = -1;

    /** Each record comes with the number of its first line. */
    ScontrolRecords(ObjLongConsumer<String> records) {
        this.records = records;
    }

    /** Takes the line if it is a later line of a reason, which scontrol indents, whatever it holds. */
    boolean continuesReason(PastedLine line) {
        boolean later = reasonIndent >= 0 && line.indent() >= reasonIndent + "Reason=".length();
        if (later) {
            append(ScontrolNode.NEXT_LINE, line.text());
        }
        return later;
    }

    /** Returns whether the line is part of a record. */
    boolean take(PastedLine line, long number) {
        String text = line.text();
        reasonIndent = -1;
        if (text.startsWith("NodeName=") || ScontrolReservation.begins(text)) {
            begin(number);
        } else if (text.contains("scontrol ")
                && !ScontrolFields.KEY.matcher(text).lookingAt()) {
            finish();
            Matcher command = COMMAND.matcher(text);
            if (command.find()) {
                begin(number);
                record.append("NodeName=").append(command.group(1));
            }
            return false;
        } else if (record.isEmpty() || !belongs(text)) {
            return false;
        }
        gap = 0;
        append(record.isEmpty() ? "" : "\n", text);
        hasState |= text.startsWith("State=") || text.contains(" State=");
        boolean reason = !inFreeText && (text.startsWith("Reason=") || text.contains(" Reason="));
        reasonUnfinished = (reason || reasonUnfinished) && !ScontrolNode.endsWithAuthor(text);
        reasonIndent = text.startsWith("Reason=") ? line.indent() : -1;
        inFreeText |= reason;
        return true;
    }

    boolean awaitsState() {
        return !hasState && record.indexOf("OS=") >= 0;
    }

    void finish() {
        if (!record.isEmpty()) {
            records.accept(record.toString(), firstLine);
        }
        record.setLength(0);
        hasState = false;
        inFreeText = false;
        reasonUnfinished = false;
        reasonIndent = -1;
    }

    private void begin(long number) {
        finish();
        firstLine = number;
        gap = 0;
    }

    private boolean belongs(String text) {
        // A second state or reason is that of a node whose name is not shown.
        boolean repeats = (hasState && text.startsWith("State=")) || (inFreeText && text.startsWith("Reason="));
        boolean ownPartition = text.startsWith("PartitionName=") && record.charAt(0) == 'R';
        if (!repeats && (ownPartition || !OTHER_RECORD.matcher(text).lookingAt())) {
            Matcher key = ScontrolFields.KEY.matcher(text);
            if (key.lookingAt()
                    || (reasonUnfinished && ScontrolNode.endsWithAuthor(text))
                    || (!inFreeText && key.reset().find() && key.find())) {
                return true;
            }
            if (gap++ < MAX_GAP) {
                // Keeps a value that was wrapped in its middle from looking whole.
                if (!inFreeText && !text.startsWith("...")) {
                    append("\n", "...");
                }
                return false;
            }
        }
        finish();
        return false;
    }

    private void append(String separator, String text) {
        if (record.length() < MAX_LENGTH) {
            record.append(separator).append(text);
        }
    }
}
