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

    private Catalogue(List<CatalogueEntry> entries) {
        this.entries = entries;
        routine = entries.stream().filter(entry -> entry.text() == null).toList();
    }

    private static List<CatalogueEntry> builtIn() {
        List<CatalogueEntry> entries = new ArrayList<>();
        for (String name : List.of("routine", "jobs", "nodes", "kernel", "daemons")) {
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
                                entry.explains());
            }
        }
        return null;
    }
}
