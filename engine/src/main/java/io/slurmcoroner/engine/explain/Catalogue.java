package io.slurmcoroner.engine.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.facts.Fact;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Known wordings with what they mean and what to do. The first entry that fits a line counts. */
public final class Catalogue {
    public static final Catalogue BUILT_IN = new Catalogue(builtIn());

    private final List<CatalogueEntry> entries;
    /** Every error is tried against these, so they stand apart. */
    private final List<CatalogueEntry> routine;

    private final List<CatalogueEntry> ofLogs;
    private final List<CatalogueEntry> ofOutput;
    private final List<CatalogueEntry> ofPending;

    private Catalogue(List<CatalogueEntry> entries) {
        this.entries = entries;
        ofOutput = entries.stream()
                .filter(entry -> entry.explains().contains(LineMeaning.OUTPUT))
                .toList();
        ofPending = entries.stream()
                .filter(entry -> entry.explains().contains(LineMeaning.PENDING))
                .toList();
        ofLogs = entries.stream()
                .filter(entry -> !ofOutput.contains(entry) && !ofPending.contains(entry))
                .toList();
        routine = ofLogs.stream().filter(entry -> entry.text() == null).toList();
    }

    private static List<CatalogueEntry> builtIn() {
        List<CatalogueEntry> entries = new ArrayList<>();
        for (String name : List.of("routine", "jobs", "nodes", "kernel", "daemons", "output", "pending")) {
            try (InputStream in = requireNonNull(Catalogue.class.getResourceAsStream(name + ".catalogue"))) {
                entries.addAll(CatalogueFile.read(name, new String(in.readAllBytes(), StandardCharsets.UTF_8)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return entries;
    }

    /**
     * With a site's entries in front. One with the name of a built-in entry replaces it.
     *
     * @throws Failure that names the file and its broken entry
     */
    public Catalogue with(String fileName, String text) {
        List<CatalogueEntry> all = new ArrayList<>(CatalogueFile.read(fileName, text));
        Set<String> own = all.stream().map(CatalogueEntry::code).collect(Collectors.toSet());
        entries.stream().filter(entry -> !own.contains(entry.code())).forEach(all::add);
        return new Catalogue(all);
    }

    List<CatalogueEntry> entries() {
        return entries;
    }

    /** Whether it is chatter that healthy clusters log. */
    public boolean isRoutine(Fact fact) {
        String line = fact.line().text();
        for (CatalogueEntry entry : routine) {
            if (entry.findIn(line) != null) {
                return meaningOf(fact) == null;
            }
        }
        return false;
    }

    public @Nullable LineMeaning meaningOf(Fact fact) {
        return meaningOf(
                fact.line().text(),
                ErrorLines.writerOf(fact),
                requireNonNullElse(fact.message().text(), ""));
    }

    public @Nullable LineMeaning meaningOf(String line, String daemon, String detail) {
        return firstIn(ofLogs, line, daemon, detail);
    }

    /** Of a line that a job's own program printed. */
    public @Nullable LineMeaning meaningOfOutput(String line) {
        return firstIn(ofOutput, line, "the program", "");
    }

    /** The lower, the more likely that such output tells of a cause, and not of what followed from it. */
    public int rankOfOutput(LineMeaning meaning) {
        return ofOutput.stream().map(CatalogueEntry::code).toList().indexOf(meaning.code());
    }

    /** Of the reason for which a job waits. scontrol prints underscores for its spaces. */
    public @Nullable LineMeaning meaningOfPending(String reason) {
        return firstIn(ofPending, "Reason=" + reason.replace('_', ' '), "Slurm", "");
    }

    private static @Nullable LineMeaning firstIn(
            List<CatalogueEntry> entries, String line, String daemon, String detail) {
        for (CatalogueEntry entry : entries) {
            Map<String, String> values = entry.findIn(line);
            if (values != null) {
                values.putIfAbsent(CatalogueEntry.DAEMON, daemon);
                values.putIfAbsent(CatalogueEntry.DETAIL, detail);
                return entry.text() == null
                        ? null
                        : new LineMeaning(
                                entry.code(),
                                CatalogueEntry.fill(entry.text(), values),
                                entry.advice() == null ? null : CatalogueEntry.fill(entry.advice(), values),
                                entry.explains(),
                                Map.copyOf(values));
            }
        }
        return null;
    }
}
