package io.slurmcoroner.input.files.unpack;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Tells a meter how much is read. Once it has failed it fails on every read, and closing it closes nothing. */
final class MeteredStream extends InputStream {
    /** It may refuse to go on. */
    interface ByteMeter {
        void add(int bytes) throws IOException;
    }

    private final InputStream source;
    private final ByteMeter meter;
    private @Nullable IOException failure;

    MeteredStream(InputStream source, ByteMeter meter) {
        this.source = source;
        this.meter = meter;
    }

    /** The libraries meet some damage with an unchecked exception. */
    static IOException damaged(RuntimeException cause) {
        return new IOException("the data is damaged; copy the file again", cause);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        if (failure != null) {
            throw failure;
        }
        try {
            int count = source.read(into, from, length);
            meter.add(Math.max(count, 0));
            return count;
        } catch (IOException e) {
            failure = e;
            throw e;
        } catch (RuntimeException e) {
            failure = damaged(e);
            throw failure;
        }
    }
}
