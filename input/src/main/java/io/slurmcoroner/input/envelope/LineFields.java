package io.slurmcoroner.input.envelope;

import org.jspecify.annotations.Nullable;

/** The best value so far for each role of one line. */
public final class LineFields {
    private final @Nullable String[] values = new String[FieldRole.COUNT];
    private final int[] ranks = new int[FieldRole.COUNT];
    private EnvelopeFormat format = EnvelopeFormat.JSON;

    boolean wants(RankedRole field) {
        int slot = slot(field.role());
        return values[slot] == null || field.rank() < ranks[slot];
    }

    /** Placeholders such as {@code -} and {@code %{host}} are passed over, so that the next best field counts. */
    public void offer(@Nullable RankedRole field, String value) {
        if (field != null && wants(field) && usable(field.role(), value)) {
            values[slot(field.role())] = value;
            ranks[slot(field.role())] = field.rank();
        }
    }

    private static boolean usable(FieldRole role, String value) {
        return switch (role) {
            case MESSAGE -> true;
            case HOST -> Names.isHost(value);
            case TIME -> EnvelopeTime.looksLikeOne(value);
            case PID, OFFSET -> Names.number(value) >= 0;
            case FILE, TAG, CURSOR ->
                value.length() <= EnvelopeLimits.FILE_CHARS && !value.isEmpty() && !value.equals("-");
            default -> !value.isEmpty();
        };
    }

    /** Takes what a batch says about all of its lines, where this line has nothing better. */
    void inherit(LineFields shared) {
        for (int slot = 0; slot < FieldRole.COUNT; slot++) {
            boolean better = values[slot] == null || shared.ranks[slot] < ranks[slot];
            if (slot != slot(FieldRole.MESSAGE) && shared.values[slot] != null && better) {
                values[slot] = shared.values[slot];
                ranks[slot] = shared.ranks[slot];
            }
        }
    }

    public @Nullable String get(FieldRole role) {
        return values[slot(role)];
    }

    /**
     * The line, where no Kafka record carried it.
     *
     * @throws UnreadableException if there is no message, or a field is bad
     */
    public RawLine toLine() {
        return RawLines.of(this, RecordOrigin.NONE);
    }

    void mark(@Nullable EnvelopeFormat seen) {
        if (seen != null && seen.compareTo(format) < 0) {
            format = seen;
        }
    }

    EnvelopeFormat format() {
        return format;
    }

    @SuppressWarnings("EnumOrdinal") // Only an index, never stored.
    private static int slot(FieldRole role) {
        return role.ordinal();
    }
}
