package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.parse.LineHead;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Takes what is read, one file after another. Each member of an archive is a file. */
@FunctionalInterface
public interface LineSink {
    default void beginFile(String name) {}

    /**
     * A line of a text file as it was saved, in order, quoting and all: for a reader of what spans lines, such as a
     * command's pasted output. It comes before its {@link #line}. With the sieve on, noise that begins with a time and
     * stands between two such lines is left out.
     */
    default void savedText(String text, long number) {}

    /** A file that one of Slurm's commands printed with {@code --json}, in place of its lines. */
    default void savedJson(InputStream text) throws IOException {}

    /** Text for which a line is wanted, although the sieve would leave it out. */
    default @Nullable String sought() {
        return null;
    }

    /** A log line that stands alone. */
    void line(RawLine line);

    /** The same for one that stands in its file at its offset just as it is, in ASCII, and has this head. */
    default void verbatimLine(RawLine line, LineHead head) {
        line(line);
    }

    /**
     * May take a line as its bytes, in place of any other call for it. It is offered only those that no other line depends
     * on, and only when all before them have been passed on.
     */
    default boolean skim(byte[] bytes, int from, int to, long offset) {
        return false;
    }

    /** Returns whether the sink found something in the file, which then counts as understood whatever its form. */
    default boolean endFile() {
        return false;
    }
}
