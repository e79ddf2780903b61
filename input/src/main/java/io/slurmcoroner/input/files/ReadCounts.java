package io.slurmcoroner.input.files;

import io.slurmcoroner.input.summary.UnreadFile;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a stored file, with all that is inside it.
 *
 * @param files how many were read: one, or the members of an archive
 * @param lines the lines in them
 * @param skipped the lines that were not passed on by themselves; only reasons that occurred
 * @param warnings each names the file, the cause and the way out; they may quote its name, which is untrusted text
 * @param unread the files of which all or part is missing
 * @param refusal why the file is of no use, if nothing of it could be read or it is an archive past the limits. It is
 *     among {@code unread} too, and a wrong call only where the operator named the file
 */
public record ReadCounts(
        int files,
        long lines,
        Map<Skip, Long> skipped,
        List<String> warnings,
        List<UnreadFile> unread,
        @Nullable UnreadFile refusal) {
    /** Why a line was not passed on. */
    public enum Skip {
        NOISE,
        BLANK,
        /** It was joined to the line that it continues. */
        CONTINUATION,
        /** It is the rest of a text that a user wrote, by its place or by its form. */
        USER_TEXT,
        TOO_LONG,
        /** It is a broken row of an export. */
        UNREADABLE
    }

    public long skipped(Skip reason) {
        return skipped.getOrDefault(reason, 0L);
    }
}
