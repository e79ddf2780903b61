package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.explain.Catalogue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What only files hold of a job.
 *
 * @param severalClusters whether the rows name more than one, and so keep their own
 * @param mention the first line of any kind that names the job
 * @param overflowed whether rows or outputs were left out for their number
 * @param cluster that of input which names none
 */
record FileEvidence(
        List<RowStory.ShownRun> runs,
        boolean severalClusters,
        List<JobOutput> outputs,
        LineMeanings meanings,
        @Nullable String mention,
        boolean overflowed,
        String cluster,
        Catalogue catalogue) {

    static final FileEvidence NONE =
            new FileEvidence(List.of(), false, List.of(), new LineMeanings(), null, false, "", Catalogue.BUILT_IN);

    /** The outputs with a line that the catalogue knows. */
    List<JobOutput> telling() {
        return outputs.stream().filter(output -> output.words().saysAnything()).toList();
    }

    boolean tellsAnything() {
        return !runs.isEmpty() || !telling().isEmpty();
    }
}
