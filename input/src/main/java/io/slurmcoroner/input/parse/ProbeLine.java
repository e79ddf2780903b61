package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The probe's line about one process: {@code job=4101 step=batch pid=123 state=D wchan=W stack=F,G comm=cat}. The
 * user chooses the command's name, so it comes last and nothing is read from it.
 */
final class ProbeLine {
    static final String TAG = "coroner-probe";
    static final List<String> KEYWORDS = List.of(TAG, " wchan=");

    private static final int MAX_FRAMES = 16;
    private static final int MAX_WORD = 100;

    private ProbeLine() {}

    static @Nullable Message read(String line, int start) {
        Cursor in = new Cursor(line, start);
        long job = in.take("job=") ? in.number() : Cursor.NONE;
        String step = in.take(" step=") ? StepId.readName(in, false) : null;
        long pid = in.take(" pid=") ? in.number() : Cursor.NONE;
        String state = value(in, " state=");
        String wchan = value(in, " wchan=");
        String stack = value(in, " stack=");
        if (job == Cursor.NONE || step == null || pid == Cursor.NONE || state == null) {
            return null;
        }
        if (wchan == null || stack == null || !in.take(" comm=")) {
            return null;
        }
        List<String> frames = Arrays.stream(stack.split(",", MAX_FRAMES + 1))
                .limit(MAX_FRAMES)
                .filter(frame -> !isAbsent(frame))
                .map(ProbeLine::shorten)
                .toList();
        Details.Probed process = new Details.Probed(
                pid, shorten(state), shorten(line.substring(in.at)), isAbsent(wchan) ? null : shorten(wchan), frames);
        return new Message(
                Kind.PROBE_PROCESS,
                JobId.plain(job),
                step.isEmpty() ? null : step,
                null,
                null,
                null,
                null,
                null,
                null,
                process);
    }

    private static @Nullable String value(Cursor in, String key) {
        return in.take(key) ? in.word() : null;
    }

    private static boolean isAbsent(String value) {
        return value.isEmpty() || value.equals("-") || value.equals("0");
    }

    private static String shorten(String text) {
        return text.length() <= MAX_WORD ? text : text.substring(0, text.offsetByCodePoints(MAX_WORD, -1));
    }
}
