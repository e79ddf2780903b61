package io.slurmcoroner.input.files;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import java.util.List;

/** Says which lines can wait for a second pass, and takes note of them. Several threads call it at once. */
public interface FirstPass {
    long NOW = -1;

    /** For a reader that wants every line at once. */
    FirstPass ONLY = new FirstPass() {
        @Override
        public long groupToWaitIn(ClusterFact line) {
            return NOW;
        }

        @Override
        public void noteWaiting(List<Fact> lines) {}
    };

    /** A number for the lines that will be needed or not together with this one, as one job's are; or {@link #NOW}. */
    long groupToWaitIn(ClusterFact line);

    /** Some lines that wait, in the order of their file. The list is used again afterwards. */
    void noteWaiting(List<Fact> lines);
}
