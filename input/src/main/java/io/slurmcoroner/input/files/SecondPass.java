package io.slurmcoroner.input.files;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.files.WaitingLines.Place;
import io.slurmcoroner.input.files.unpack.Unpacker;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Reads the lines of some groups that have waited in one stored file. It parses no other line. */
final class SecondPass implements Unpacker.Contents {
    private final ReadOptions options;
    private final LineParser parser;
    private final FirstPass firstPass;
    private final Consumer<ClusterFact> facts;
    private byte[] buffer = new byte[32 << 10];

    /** One for each file inside, in the order in which they are met, up to the last with a line that is wanted. */
    private final Deque<Wanted> members = new ArrayDeque<>();

    /** It is damaged if the first pass could not read all of it, and has said so. */
    record Stored(Path path, List<WaitingLines> members, boolean damaged) {}

    private record Wanted(@Nullable Place first, WaitingLines.Places rest) {}

    /** Ends the unpacking early. */
    private static final class Ended extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private boolean changed;
    private boolean damaged;

    SecondPass(ReadOptions options, ParseOptions parsing, FirstPass firstPass, Consumer<ClusterFact> facts) {
        this.options = options;
        this.parser = new LineParser(parsing);
        this.firstPass = firstPass;
        this.facts = facts;
    }

    /** @throws Failure if a line is no longer where it was. That the file has grown does no harm */
    void read(Stored file, LongPredicate groups) {
        Path path = file.path();
        damaged = file.damaged();
        for (WaitingLines member : file.members()) {
            WaitingLines.Places places = member.of(groups);
            members.add(new Wanted(places.next(), places));
        }
        while (!members.isEmpty() && members.getLast().first() == null) {
            members.removeLast();
        }
        if (members.isEmpty()) {
            return;
        }
        try (InputStream stored = Files.newInputStream(path)) {
            new Unpacker(this).unpack(path.toString(), stored, options.progress());
        } catch (IOException | Ended e) {
            changed |= !members.isEmpty();
        }
        if (changed || !members.isEmpty()) {
            throw Failure.of(path + " changed while it was read, as when a log is rotated; run this again");
        }
    }

    @Override
    public boolean wants(String member, boolean isLink) {
        return LogFiles.wantsMember(member, isLink, unread -> {});
    }

    @Override
    public void read(String name, InputStream in) {
        Wanted wanted = members.remove();
        try {
            if (wanted.first() != null) {
                readLines(name, TextFiles.asUtf8(in), wanted);
            }
        } catch (IOException e) {
            // A decompressor that meets the damage may hold back the last lines before it.
            changed = !damaged;
        }
        if (changed || members.isEmpty()) {
            throw new Ended();
        }
    }

    private void readLines(String name, InputStream text, Wanted wanted) throws IOException {
        long bufferOffset = 0;
        int filled = 0;
        for (Place place = wanted.first();
                place != null && !changed;
                place = wanted.rest().next()) {
            buffer = place.length() > buffer.length ? Arrays.copyOf(buffer, place.length()) : buffer;
            while (place.offset() + place.length() > bufferOffset + filled) {
                int passed = (int) Math.min(filled, place.offset() - bufferOffset);
                System.arraycopy(buffer, passed, buffer, 0, filled - passed);
                bufferOffset += passed;
                filled -= passed;
                int count = text.read(buffer, filled, buffer.length - filled);
                if (count < 0) {
                    throw new EOFException();
                }
                filled += count;
            }
            int start = (int) (place.offset() - bufferOffset);
            parse(name, new String(buffer, start, place.length(), StandardCharsets.ISO_8859_1), place);
        }
    }

    private void parse(String file, String text, Place place) {
        RawLine line = new RawLine(
                text, place.host(), null, file, null, 0, place.offset(), null, options.latest(), null, false);
        if (parser.parse(line, LineHead.of(text), options.now()) instanceof Parsed.Recognised known
                && firstPass.groupToWaitIn(known.fact()) == place.group()) {
            facts.accept(known.fact());
        } else {
            changed = true;
        }
    }
}
