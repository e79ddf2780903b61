package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the shell of a batch job says of a command that failed. The path of slurmd's copy of the script names the job. */
final class ScriptLine {
    static final String KEYWORD = "/slurm_script: ";

    private static final Pattern PATH = Pattern.compile("/job(\\d{1,10})" + KEYWORD);

    private ScriptLine() {}

    static @Nullable Message read(String line) {
        if (!line.contains(KEYWORD)) {
            return null;
        }
        Matcher path = PATH.matcher(line);
        return path.find() ? Message.of(Kind.CLIENT_ERROR, JobId.plain(Long.parseLong(path.group(1))), null) : null;
    }
}
