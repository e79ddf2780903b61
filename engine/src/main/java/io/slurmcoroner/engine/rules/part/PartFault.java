package io.slurmcoroner.engine.rules.part;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Remedy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel line that says that a part has failed.
 *
 * @param device which one, where the line names it: a PCI address, a DIMM, a port, a file server
 */
public record PartFault(
        Part part, @Nullable String device, @Nullable String serial, Remedy remedy, Fact line) {
    public long at() {
        return line.at();
    }

    /** A file server is no part of the node itself. */
    public boolean isOfNode() {
        return part != Part.filesystem;
    }

    public boolean isOfSameDevice(PartFault other) {
        return part == other.part && Objects.equals(device, other.device);
    }
}
