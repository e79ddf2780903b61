package io.slurmcoroner.input.files;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Text is UTF-8, unless a byte order mark says otherwise. A byte that does not fit becomes U+FFFD. */
public final class TextFiles {
    private TextFiles() {}

    /** The whole of a small file. */
    public static String read(Path file) throws IOException {
        try (InputStream stored = Files.newInputStream(file)) {
            return new String(asUtf8(stored).readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** The result can be marked. */
    static InputStream asUtf8(InputStream stored) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(stored)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new BufferedInputStream(
                !in.hasBOM() || in.hasBOM(ByteOrderMark.UTF_8)
                        ? in
                        : ReaderInputStream.builder()
                                .setReader(new InputStreamReader(in, in.getBOMCharsetName()))
                                .setCharset(StandardCharsets.UTF_8)
                                .get());
    }

    /** Why a file cannot be read, for an operator. */
    public static String causeOf(IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied; check its owner and mode (Slurm lets only root or SlurmUser read its logs)";
        }
        if (failure instanceof NoSuchFileException) {
            return "no such file";
        }
        if (failure instanceof FileSystemLoopException) {
            return "it links back to a folder above it";
        }
        return failure instanceof EOFException || failure.getMessage() == null
                ? "the data ends early; copy the file again"
                : failure.getMessage();
    }
}
